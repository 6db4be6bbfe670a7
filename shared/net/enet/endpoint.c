#include "net/enet/endpoint.h"

#include "net/udp/transports.h"

enum {
    HOUR_MS = 3600000,
    SMALLEST_MTU = INSTEP_MAX_PACKET_BYTES + 64
};

instep_status enet_transport_available(instep_error *error) {
    (void)error;
    return INSTEP_OK;
}

ENetHost *enet_endpoint_open(const ENetAddress *address, size_t peers, ENetInterceptCallback filter,
                             void *owner) {
    // Bandwidths stay 0: any other value turns on a second throttle that discards packets.
    ENetHost *host = enet_initialize() == 0 ? enet_host_create(address, peers, 1, 0, 0) : NULL;
    if (!host) {
        enet_deinitialize();
        return NULL;
    }
    host->peers[0].data = owner;
    host->intercept = filter;
    return host;
}

// No disconnect is sent: it would make ENet discard the goodbye, if that is still unread.
void enet_endpoint_close(ENetHost *host) {
    if (host) {
        enet_host_destroy(host);
        enet_deinitialize();
    }
}

bool enet_endpoint_configure_peer(ENetPeer *peer) {
    // With a smaller MTU, the other end would split its packets into reliable fragments.
    if (peer->mtu < SMALLEST_MTU) {
        enet_peer_reset(peer);
        return false;
    }
    // The default timeouts drop links that work. The cores keep their own silence timers.
    enet_peer_timeout(peer, ENET_PEER_TIMEOUT_LIMIT, HOUR_MS, HOUR_MS);
    // The default throttle discards packets when the round trip grows. It may only be set now.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    // The cores measure round trip and loss for themselves. A ping is also reliable, so on a LAN it
    // would be sent to a vanished peer a dozen times in its first seconds.
    enet_peer_ping_interval(peer, UINT32_MAX);
    return true;
}

bool enet_endpoint_service(ENetHost *host, ENetEvent *event) {
    // Whenever a peer comes or goes, ENet would reliably send every peer its bandwidth limit.
    host->recalculateBandwidthLimits = 0;
    return enet_host_service(host, event, 0) > 0;
}
