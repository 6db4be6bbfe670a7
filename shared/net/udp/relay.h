// Passes UDP datagrams between clients and one server, through a link model for each client. The
// server sees each client at a port of its own.
#ifndef NET_UDP_RELAY_H
#define NET_UDP_RELAY_H

#include "net/link_model.h"
#include "net/udp/address.h"

#define RELAY_MOST_CLIENTS 2000u

typedef struct relay relay;

typedef struct relay_client {
    uint64_t number; // from 1, in order of arrival; 0 for a vacant place
    ENetAddress address;
    uint16_t source_port; // as the server sees it
    link_model link;
} relay_client;

typedef enum relay_event {
    RELAY_ARRIVED,
    RELAY_REBOUND,
    RELAY_EXPIRED,
    RELAY_ENDED // the relay is being destroyed
} relay_event;

typedef struct relay_config {
    ENetAddress listen, server;
    ENetAddress only_client; // serve nobody else; all zero for anybody
    const instep_link *link; // client N has its seed plus N - 1
    uint32_t most_clients;
    uint64_t idle_us;   // forget a client after this long without a datagram; 0 for never
    uint64_t rebind_us; // give each client a new source port this often; 0 for never
    void *user;
    void (*report)(void *user, relay_event event, const relay_client *client); // optional
} relay_config;

// Returns NULL with INSTEP_ERROR_ARGUMENT, INSTEP_ERROR_NETWORK or INSTEP_ERROR_MEMORY.
relay *relay_create(const relay_config *config, instep_error *error);

// What is on its way to the server is delivered at once, so that no goodbye is lost. NULL is
// ignored.
void relay_destroy(relay *r);

ENetAddress relay_address(const relay *r);

// Datagrams that were dropped because there was no room for their sender.
uint64_t relay_turned_away(const relay *r);

// For every client, present and future.
instep_status relay_set_link(relay *r, const instep_link *link, instep_error *error);

// Call these two in turn. The first sleeps until there is something to read, and may run beside
// relay_set_link. The second returns the time by which it must run again.
void relay_wait(relay *r, uint64_t timeout_us);
uint64_t relay_pump(relay *r, uint64_t now_us);

// Ends a wait that another thread is in.
void relay_wake(const relay *r);

#endif
