// An ENet host, tamed: what the server's and the client's transports have in common.
#ifndef NET_UDP_OUTLET_H
#define NET_UDP_OUTLET_H

#include <instep/transport.h>

#include "base/bytes.h"
#include "net/udp/address.h"

typedef struct outlet {
    ENetHost *host;
    ENetPacket *lent; // the last packet received, whose bytes the caller may still be reading
    instep_traffic traffic;
    bool unflushed;

    // A round of reading lasts until the socket is empty.
    bool in_round;
    uint64_t round_us;
    uint32_t round_budget; // in datagrams
} outlet;

// `screen` sees each datagram before ENet does, and returns 1 to discard it.
instep_status outlet_open(outlet *o, ENetAddress address, size_t peers, int buffer_bytes,
                          ENetInterceptCallback screen, void *owner, instep_error *error);
// Flushes first. Does nothing to an outlet that is all zero.
void outlet_close(outlet *o);

static inline void *outlet_owner(const ENetHost *host) {
    return host->peers[0].data; // a host has no user pointer of its own
}

// Readies the datagram being screened for ENet. Returns its first command, or
// ENET_PROTOCOL_COMMAND_NONE if it should be discarded. Stores the number of the peer that it is
// addressed to.
ENetProtocolCommand outlet_inspect(ENetHost *host, uint32_t *peer_number);

// Call on each connect event. Returns false, having reset the peer, if it is unusable.
bool outlet_adopt(ENetPeer *peer);

// The next event, or false at the end of a round. An event's packet lasts until the next call.
bool outlet_next(outlet *o, uint64_t now_us, ENetEvent *event);

void outlet_send(outlet *o, ENetPeer *peer, span packet);
void outlet_flush(outlet *o);
void outlet_wait(outlet *o, uint64_t timeout_us);
instep_traffic outlet_traffic(outlet *o);

#endif
