// The server's ENet transport.

#include <instep/system.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "net/enet/endpoint.h"
#include "net/enet/socket_buffers.h"
#include "net/transport.h"

enum {
    // A client dials several times at once, and a full server needs slots to refuse from.
    SLOTS_PER_CLIENT = 4,
    SPARE_SLOTS = 64,
    HALF_OPEN_MS = 7000,
    EVICTABLE_US = 3000000,
    UNHEARD_US = 1000000,
    GATHER_FROM_PEERS = 16,
    GATHER_US_PER_PEER = 8,
    MOST_GATHER_US = 2000
};

// What we know of the ENet peer with the same index.
typedef struct slot {
    uint64_t peer;         // the index in 16 bits, under a count of connections; 0 if there is none
    uint64_t heard_us;     // its last packet, or when it first dialled
    uint64_t addressed_us; // the last datagram with this slot's number, from any address
} slot;

typedef struct enet_server {
    instep_transport transport;
    enet_endpoint endpoint;
    socket_buffers buffers;
    uint64_t now_us;
    uint64_t generation;
    slot slots[];
} enet_server;

static slot *slot_of(enet_server *server, const ENetPeer *peer) {
    return &server->slots[peer->incomingPeerID];
}

static void free_slot(enet_server *server, ENetPeer *peer) {
    slot_of(server, peer)->peer = 0;
    enet_peer_reset(peer);
}

// Decides on a new connection, and frees a slot for it if that is fair. One address may hold half
// the slots half-open, which is two for every client that the server has room for.
static bool admit(enet_server *server, ENetHost *host) {
    ENetPeer *vacant = NULL, *quietest = NULL;
    uint64_t quietest_us = EVICTABLE_US;
    size_t half_open = 0;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        const uint64_t quiet_us = server->now_us - slot_of(server, peer)->heard_us;
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            if (!vacant) {
                vacant = peer;
            }
        } else if (quiet_us >= quietest_us) {
            quietest = peer;
            quietest_us = quiet_us;
        }
        half_open += peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT &&
                     peer->address.host == host->receivedAddress.host;
    }
    ENetPeer *chosen = vacant ? vacant : quietest;
    if (!chosen || half_open >= host->peerCount / 2) {
        return false;
    }
    // ENet takes the first vacant slot, and would leave it half-open for 30 s.
    free_slot(server, chosen);
    enet_peer_timeout(chosen, ENET_PEER_TIMEOUT_LIMIT, HALF_OPEN_MS, HALF_OPEN_MS);
    slot_of(server, chosen)->heard_us = server->now_us;
    return true;
}

static int filter_datagram(ENetHost *host, ENetEvent *event) {
    (void)event;
    enet_server *server = enet_endpoint_owner(host);
    uint32_t index = 0;
    const ENetProtocolCommand command = enet_endpoint_inspect(host, &index);
    if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED && index < host->peerCount) {
        server->slots[index].addressed_us = server->now_us;
    }
    if (command == ENET_PROTOCOL_COMMAND_CONNECT) {
        return index != ENET_PROTOCOL_MAXIMUM_PEER_ID || !admit(server, host);
    }
    return command == ENET_PROTOCOL_COMMAND_NONE;
}

static bool server_receive(void *user, uint64_t now_us, instep_packet *packet) {
    enet_server *server = user;
    server->now_us = now_us;
    for (ENetEvent event; enet_endpoint_next_event(&server->endpoint, now_us, &event);) {
        slot *s = slot_of(server, event.peer);
        span bytes = {(const uint8_t *)"", 0};
        if (event.type == ENET_EVENT_TYPE_RECEIVE && event.packet->dataLength > 0) {
            bytes = (span){event.packet->data, event.packet->dataLength};
        } else if (event.type == ENET_EVENT_TYPE_CONNECT &&
                   enet_endpoint_configure_peer(event.peer)) {
            s->peer = ++server->generation << 16 | event.peer->incomingPeerID;
        } else {
            continue;
        }
        s->heard_us = s->addressed_us = now_us;
        *packet = (instep_packet){s->peer, ENET_NET_TO_HOST_32(event.peer->address.host),
                                  bytes.data, bytes.size};
        return true;
    }
    return false;
}

static ENetPeer *find_peer(enet_server *server, uint64_t peer) {
    ENetHost *host = server->endpoint.host;
    const size_t index = (uint16_t)peer;
    return peer != 0 && index < host->peerCount && server->slots[index].peer == peer
               ? &host->peers[index]
               : NULL;
}

// A client whose address has changed may still receive at the old one, while ENet discards all
// that it sends from the new one. It dials again only if we stop sending to it.
static bool has_changed_address(const enet_server *server, const slot *s) {
    return s->addressed_us - s->heard_us > UNHEARD_US &&
           server->now_us - s->addressed_us < UNHEARD_US;
}

static void server_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    enet_server *server = user;
    ENetPeer *found = find_peer(server, peer);
    if (!found || has_changed_address(server, slot_of(server, found))) {
        return;
    }
    const uint64_t silent_us = server->now_us - slot_of(server, found)->heard_us;
    if (socket_buffers_admit(&server->buffers, &server->endpoint, size, silent_us,
                             server->now_us)) {
        enet_endpoint_send(&server->endpoint, found, (span){data, size});
    }
}

static void server_flush(void *user) {
    enet_endpoint_flush(&((enet_server *)user)->endpoint);
}

// The client is not told: ENet's disconnect would wipe out a refusal that it has not read yet.
static void server_close(void *user, uint64_t peer) {
    enet_server *server = user;
    ENetPeer *found = find_peer(server, peer);
    if (found) {
        enet_endpoint_flush(&server->endpoint);
        free_slot(server, found);
    }
}

static void server_traffic(void *user, instep_traffic *traffic) {
    *traffic = enet_endpoint_traffic(&((enet_server *)user)->endpoint);
}

// ENet visits every peer on each read, so with many peers it is cheaper to read in batches.
// Returns what is left of the timeout, which is nothing if a signal came.
static uint64_t let_datagrams_gather(uint64_t peers, uint64_t timeout_us) {
    if (peers < GATHER_FROM_PEERS) {
        return timeout_us;
    }
    const uint64_t start_us = instep_now_us();
    const uint64_t gather_us = min_u64(peers * GATHER_US_PER_PEER, MOST_GATHER_US);
    instep_sleep_us(min_u64(gather_us, timeout_us));
    const uint64_t slept_us = instep_now_us() - start_us;
    return slept_us < gather_us ? 0 : sub_or_zero(timeout_us, slept_us);
}

static size_t server_prepare_wait(void *user, intptr_t *sockets, size_t capacity,
                                  uint64_t *timeout_us) {
    (void)capacity;
    const enet_endpoint *endpoint = &((const enet_server *)user)->endpoint;
    if (endpoint->in_round) {
        *timeout_us = 0;
    } else {
        *timeout_us = let_datagrams_gather(endpoint->host->connectedPeers, *timeout_us);
    }
    sockets[0] = endpoint->host->socket;
    return 1;
}

static void server_wait(void *user, uint64_t timeout_us) {
    transport_wait_on_sockets(&((const enet_server *)user)->transport, timeout_us);
}

static bool server_next_warning(void *user, instep_error *warning) {
    return socket_buffers_next_warning(&((enet_server *)user)->buffers, warning);
}

static void server_destroy(void *user) {
    enet_server *server = user;
    enet_endpoint_close(&server->endpoint);
    memory_free(server);
}

static enet_server *server_create(ENetAddress address, uint32_t clients, instep_error *error) {
    const size_t slots = (size_t)min_u64((uint64_t)clients * SLOTS_PER_CLIENT + SPARE_SLOTS,
                                         ENET_PROTOCOL_MAXIMUM_PEER_ID);
    enet_server *server = memory_allocate(1, sizeof *server + slots * sizeof(slot));
    if (!server) {
        error_no_memory(error);
        return NULL;
    }
    if (enet_endpoint_open(&server->endpoint, address, slots, SERVER_BUFFER_BYTES, filter_datagram,
                           server, error) != INSTEP_OK) {
        memory_free(server);
        return NULL;
    }
    server->buffers = socket_buffers_of(&server->endpoint, clients);
    server->transport = (instep_transport){.size = sizeof(instep_transport),
                                           .user = server,
                                           .receive = server_receive,
                                           .send = server_send,
                                           .flush = server_flush,
                                           .close = server_close,
                                           .traffic = server_traffic,
                                           .wait = server_wait,
                                           .destroy = server_destroy,
                                           .next_warning = server_next_warning,
                                           .prepare_wait = server_prepare_wait};
    return server;
}

instep_transport *instep_enet_listen(const char *address, uint16_t *port, uint32_t clients,
                                     instep_error *error) {
    if (!port) {
        error_set(error, INSTEP_ERROR_ARGUMENT, "the port is missing");
        return NULL;
    }
    if (clients > INSTEP_MAX_ENET_CLIENTS) {
        error_set(error, INSTEP_ERROR_LIMIT,
                  "room for %u clients was asked for, and the limit over ENet is %u",
                  (unsigned)clients, INSTEP_MAX_ENET_CLIENTS);
        return NULL;
    }
    ENetAddress local;
    enet_server *server = address_to_bind(address, *port, &local, error) == INSTEP_OK
                              ? server_create(local, clients, error)
                              : NULL;
    if (!server) {
        return NULL;
    }
    *port = server->endpoint.host->address.port;
    return &server->transport;
}
