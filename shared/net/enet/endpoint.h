// The settings that the server's and the client's ENet hosts share.
#ifndef NET_ENET_ENDPOINT_H
#define NET_ENET_ENDPOINT_H

#include "net/enet/address.h"

// A host that is bound to `address`, which may be NULL. `filter` sees each datagram before ENet
// does, and returns 1 to keep it from ENet. Returns NULL on failure.
ENetHost *enet_endpoint_open(const ENetAddress *address, size_t peers, ENetInterceptCallback filter,
                             void *owner);
// NULL is ignored.
void enet_endpoint_close(ENetHost *host);

static inline void *enet_endpoint_owner(const ENetHost *host) {
    return host->peers[0].data; // a host has no user pointer of its own
}

// Call on each connect event. Returns false, having reset the peer, if it is unusable.
bool enet_endpoint_configure_peer(ENetPeer *peer);

// enet_host_service, without waiting. Returns whether there is an event.
bool enet_endpoint_service(ENetHost *host, ENetEvent *event);

#endif
