// The least that can talk over the ENet transports in virtual time. Sixty times a second each
// client sends a packet, and the server sends one to whichever peer last spoke for each client.
#ifndef TESTS_ENET_CHAT_H
#define TESTS_ENET_CHAT_H

#include "base/units.h"
#include "tests/enet/wire.h"

enum {
    CHAT_MOST_CLIENTS = 300,
    CHAT_TICK_US = 16667
};

typedef struct chat_client {
    instep_transport *transport;
    wire_socket *socket;
    bool frozen;
    uint64_t sent, heard;               // packets, by the client
    uint64_t server_sent, server_heard; // for and from this client
    uint64_t peer;                      // 0 until the server hears it
} chat_client;

typedef struct chat {
    instep_transport *server;
    wire_socket *server_socket;
    uint32_t announced; // new connections
    uint32_t strays;    // packets that no client of the chat sent
    uint32_t count;
    chat_client clients[CHAT_MOST_CLIENTS];
} chat;

// There is one chat at a time.
chat *chat_start(uint32_t room);
// The same on a system that grants its sockets no more than this.
chat *chat_start_with_buffers(uint32_t room, int buffer_bytes);
void chat_end(chat *c);

// A NULL profile is a perfect link.
chat_client *chat_add(chat *c, const char *profile, uint64_t seed);

void chat_run(chat *c, uint64_t duration_us);

// Runs until each end has had a new packet from the other. Returns how long that took; fails the
// test after a minute.
uint64_t chat_until_heard(chat *c, const chat_client *client);

// A server with one client that has been talking for ten seconds.
chat *chat_settled(const char *profile);

#endif
