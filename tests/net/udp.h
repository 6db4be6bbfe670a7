// A plain UDP socket on loopback.
#ifndef TESTS_NET_UDP_H
#define TESTS_NET_UDP_H

#include "net/enet/address.h"

// How long to wait for what is sure to come. Only a failing test waits it out.
#define PATIENCE_US UINT64_C(30000000)

typedef struct udp {
    ENetSocket socket;
    ENetAddress address;
} udp;

udp udp_open(void);
void udp_close(const udp *u);

// Sends `size` bytes, each of them `filling`.
void udp_send(const udp *u, ENetAddress to, size_t size, uint8_t filling);

// Waits for a datagram, checks that it is that one, and returns its sender.
ENetAddress udp_expect(const udp *u, size_t size, uint8_t filling);

bool udp_is_empty(const udp *u);

#endif
