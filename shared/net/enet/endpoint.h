// An ENet host with its throttle, timeouts and filters turned off, so that it only moves packets.
// The server's and the client's transports each have one.
#ifndef NET_ENET_ENDPOINT_H
#define NET_ENET_ENDPOINT_H

#include <instep/transport.h>

#include "base/bytes.h"
#include "net/enet/address.h"

typedef struct enet_endpoint {
    ENetHost *host;
    ENetPacket *last_packet; // kept because the caller may still be reading its bytes
    instep_traffic traffic;
    bool unflushed;

    // A round of reading lasts until the socket is empty.
    bool in_round;
    uint64_t round_us;
    uint32_t round_budget; // in datagrams
} enet_endpoint;

// `filter` sees each datagram before ENet does, and returns 1 to discard it.
instep_status enet_endpoint_open(enet_endpoint *endpoint, ENetAddress address, size_t peers,
                                 int buffer_bytes, ENetInterceptCallback filter, void *owner,
                                 instep_error *error);
// Flushes first. Does nothing to an endpoint that is all zero.
void enet_endpoint_close(enet_endpoint *endpoint);

static inline void *enet_endpoint_owner(const ENetHost *host) {
    return host->peers[0].data; // a host has no user pointer of its own
}

// Readies the datagram being filtered for ENet. Returns its first command, or
// ENET_PROTOCOL_COMMAND_NONE if it should be discarded. Stores the number of the peer that it is
// addressed to.
ENetProtocolCommand enet_endpoint_inspect(ENetHost *host, uint32_t *peer_number);

// Call on each connect event. Returns false, having reset the peer, if it is unusable.
bool enet_endpoint_configure_peer(ENetPeer *peer);

// The next event, or false at the end of a round. An event's packet lasts until the next call.
bool enet_endpoint_next_event(enet_endpoint *endpoint, uint64_t now_us, ENetEvent *event);

void enet_endpoint_send(enet_endpoint *endpoint, ENetPeer *peer, span packet);
void enet_endpoint_flush(enet_endpoint *endpoint);
instep_traffic enet_endpoint_traffic(enet_endpoint *endpoint);

#endif
