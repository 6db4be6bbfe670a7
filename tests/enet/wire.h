// Sockets and a clock in virtual time, under the real ENet and the real transports. A client's link
// sits in its socket. There is one wire for the whole process.
#ifndef TESTS_ENET_WIRE_H
#define TESTS_ENET_WIRE_H

#include <instep/transport.h>

#include "net/enet/address.h"
#include "net/link_model.h"

typedef struct wire_socket {
    ENetAddress address;          // as others see it
    ENetAddress old_address;      // also reaches it, if set
    bool unreachable;             // sending to it fails
    bool vanished;                // what is sent to it sits in the sender's buffer for 3 s
    bool (*drops)(span datagram); // optional: loses what it sends
    link_model link;
    delay_line inbox;
    delay_line stuck; // sent to sockets that have vanished
} wire_socket;

extern uint64_t wire_now_us;
extern int64_t wire_wall_clock_error_s; // ENet reads the wall clock, which can jump

extern int wire_buffer_bytes; // what the system grants each socket; ample after a reset

// Forgets every socket and starts time again.
void wire_reset(void);

// The socket that was bound last, by a transport or by ENet itself. It is on a host of its own.
wire_socket *wire_last_socket(void);

instep_transport *wire_listen(uint32_t clients, instep_error *error);
ENetAddress wire_server_address(void);

// The transport's set_link changes the socket's link.
instep_transport *wire_connect(const instep_link *link, instep_error *error);
wire_socket *wire_socket_of(const instep_transport *transport);

void wire_change_port(wire_socket *socket);

// Delivers a datagram at once.
void wire_inject(wire_socket *to, ENetAddress from, span datagram);

#endif
