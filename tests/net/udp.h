// A plain UDP socket on loopback.
#ifndef TESTS_NET_UDP_H
#define TESTS_NET_UDP_H

#include "net/udp/address.h"

// How long to wait for what is sure to come. Only a failing test waits it out.
#define PATIENCE_US UINT64_C(30000000)

typedef struct udp {
    intptr_t socket;
    socket_address address;
} udp;

udp udp_open(void); // on 127.0.0.1
udp udp_open_at(socket_address address);
void udp_close(const udp *u);

// Sends `size` bytes, each of them `filling`.
void udp_send(const udp *u, socket_address to, size_t size, uint8_t filling);

// Waits for a datagram, checks that it is that one, and returns its sender.
socket_address udp_expect(const udp *u, size_t size, uint8_t filling);

bool udp_is_empty(const udp *u);

#endif
