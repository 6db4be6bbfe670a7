// ENet's datagrams. The transports read and write unsequenced packets themselves, which spares each
// packet three allocations and a visit to every peer. All other commands are left to ENet.
#ifndef NET_ENET_DATAGRAM_H
#define NET_ENET_DATAGRAM_H

#include <enet/enet.h>

#include "net/bundle.h"

typedef struct enet_datagram {
    uint32_t peer_id, session_id;
    bool has_control;          // a command other than a packet
    ENetProtocolCommand first; // of its commands
    span header, commands;
} enet_datagram;

// False if the datagram is malformed, or has a command that Instep never sends. Reliable, sequenced
// and fragmented packets would let a stranger park memory in ENet's queues.
bool enet_datagram_open(span bytes, enet_datagram *datagram);

// Takes the next packet off an opened datagram's commands, or returns false.
bool enet_datagram_next_packet(span *commands, span *packet);

// Writes the datagram without its packets, addressed to `peer_id`. Returns its size.
size_t enet_datagram_copy_control(const enet_datagram *datagram, uint32_t peer_id, uint8_t *out);

// What a sender must know of a connection.
typedef struct enet_sender {
    uint16_t header;
    uint16_t packets; // wraps
} enet_sender;

enet_sender enet_sender_of(const ENetPeer *peer);

// Whether a datagram of `size` bytes is for this connection, and may take the packet too.
bool enet_datagram_can_add(const uint8_t *datagram, size_t size, const enet_sender *to,
                           span packet);

// Adds a packet to a datagram of `size` bytes, which may be 0. Returns the new size.
size_t enet_datagram_add(uint8_t *datagram, size_t size, enet_sender *to, span packet);

#endif
