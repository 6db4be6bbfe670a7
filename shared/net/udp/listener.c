// The server's ENet transport.

#include <instep/system.h>

#include "base/error.h"
#include "base/memory.h"
#include "net/udp/outlet.h"

enum {
    // A client dials several times at once, and a full server needs slots to refuse from.
    SLOTS_PER_CLIENT = 4,
    SPARE_SLOTS = 64,
    BUFFER_BYTES = 4 << 20,
    HALF_OPEN_MS = 7000,
    EVICTABLE_US = 3000000,
    UNHEARD_US = 1000000,
    GATHER_FROM_PEERS = 16,
    GATHER_US_PER_PEER = 8,
    MOST_GATHER_US = 2000
};

// What we know of the ENet peer with the same index.
typedef struct slot {
    uint64_t peer;       // the index under a generation; 0 unless connected
    uint64_t heard_us;   // its last packet, or when it first dialled
    uint64_t knocked_us; // the last datagram of packets that named it, usable or not
} slot;

typedef struct listener {
    instep_transport transport;
    outlet outlet;
    uint64_t now_us;
    uint64_t generation;
    slot slots[];
} listener;

static slot *slot_of(listener *l, const ENetPeer *peer) {
    return &l->slots[peer->incomingPeerID];
}

static void drop(listener *l, ENetPeer *peer) {
    slot_of(l, peer)->peer = 0;
    enet_peer_reset(peer);
}

// Decides on a new connection, and frees a slot for it if that is fair. One address may hold half
// the slots half-open, which is two for every client that the server has room for.
static bool admit(listener *l, ENetHost *host) {
    ENetPeer *vacant = NULL, *quietest = NULL;
    uint64_t quietest_us = EVICTABLE_US;
    size_t half_open = 0;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        const uint64_t quiet_us = l->now_us - slot_of(l, peer)->heard_us;
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            vacant = vacant ? vacant : peer;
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
    drop(l, chosen);
    enet_peer_timeout(chosen, ENET_PEER_TIMEOUT_LIMIT, HALF_OPEN_MS, HALF_OPEN_MS);
    slot_of(l, chosen)->heard_us = l->now_us;
    return true;
}

static int screen(ENetHost *host, ENetEvent *event) {
    (void)event;
    listener *l = outlet_owner(host);
    uint32_t index = 0;
    const ENetProtocolCommand command = outlet_inspect(host, &index);
    if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED && index < host->peerCount) {
        l->slots[index].knocked_us = l->now_us;
    }
    if (command == ENET_PROTOCOL_COMMAND_CONNECT) {
        return index != ENET_PROTOCOL_MAXIMUM_PEER_ID || !admit(l, host);
    }
    return command == ENET_PROTOCOL_COMMAND_NONE;
}

static bool listener_receive(void *user, uint64_t now_us, instep_packet *packet) {
    listener *l = user;
    l->now_us = now_us;
    for (ENetEvent event; outlet_next(&l->outlet, now_us, &event);) {
        slot *s = slot_of(l, event.peer);
        span bytes = {(const uint8_t *)"", 0};
        if (event.type == ENET_EVENT_TYPE_RECEIVE && event.packet->dataLength > 0) {
            bytes = (span){event.packet->data, event.packet->dataLength};
        } else if (event.type == ENET_EVENT_TYPE_CONNECT && outlet_adopt(event.peer)) {
            s->peer = ++l->generation << 16 | event.peer->incomingPeerID;
        } else {
            continue;
        }
        s->heard_us = s->knocked_us = now_us;
        *packet = (instep_packet){s->peer, ENET_NET_TO_HOST_32(event.peer->address.host),
                                  bytes.data, bytes.size};
        return true;
    }
    return false;
}

static ENetPeer *find_peer(listener *l, uint64_t peer) {
    ENetHost *host = l->outlet.host;
    const size_t index = (uint16_t)peer;
    return peer != 0 && index < host->peerCount && l->slots[index].peer == peer
               ? &host->peers[index]
               : NULL;
}

// A client whose address has changed may still hear us at the old one, while ENet discards all that
// it says. Only our silence makes it dial again.
static bool is_talking_in_vain(const listener *l, const slot *s) {
    return s->knocked_us - s->heard_us > UNHEARD_US && l->now_us - s->knocked_us < UNHEARD_US;
}

static void listener_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    listener *l = user;
    ENetPeer *found = find_peer(l, peer);
    if (found && !is_talking_in_vain(l, slot_of(l, found))) {
        outlet_send(&l->outlet, found, (span){data, size});
    }
}

static void listener_flush(void *user) {
    outlet_flush(&((listener *)user)->outlet);
}

// The client is not told: ENet's disconnect would wipe out a refusal that it has not read yet.
static void listener_close(void *user, uint64_t peer) {
    listener *l = user;
    ENetPeer *found = find_peer(l, peer);
    if (found) {
        outlet_flush(&l->outlet);
        drop(l, found);
    }
}

static void listener_traffic(void *user, instep_traffic *traffic) {
    *traffic = outlet_traffic(&((listener *)user)->outlet);
}

// Every reading walks all the peers, so in a crowd it pays to let a few datagrams gather first.
static void listener_wait(void *user, uint64_t timeout_us) {
    listener *l = user;
    const uint64_t peers = l->outlet.host->connectedPeers;
    if (peers >= GATHER_FROM_PEERS && !l->outlet.in_round) {
        const uint64_t start_us = instep_now_us();
        uint64_t gather_us = peers * GATHER_US_PER_PEER;
        gather_us = gather_us < MOST_GATHER_US ? gather_us : MOST_GATHER_US;
        instep_sleep_us(gather_us < timeout_us ? gather_us : timeout_us);
        const uint64_t slept_us = instep_now_us() - start_us;
        if (slept_us >= timeout_us || slept_us < gather_us) {
            return;
        }
        timeout_us -= slept_us;
    }
    outlet_wait(&l->outlet, timeout_us);
}

static void listener_destroy(void *user) {
    listener *l = user;
    outlet_close(&l->outlet);
    memory_free(l);
}

static listener *listener_create(ENetAddress address, uint32_t clients, instep_error *error) {
    size_t slots = (size_t)clients * SLOTS_PER_CLIENT + SPARE_SLOTS;
    slots = slots < ENET_PROTOCOL_MAXIMUM_PEER_ID ? slots : ENET_PROTOCOL_MAXIMUM_PEER_ID;
    listener *l = memory_allocate(1, sizeof *l + slots * sizeof(slot));
    if (!l) {
        error_no_memory(error);
        return NULL;
    }
    if (outlet_open(&l->outlet, address, slots, BUFFER_BYTES, screen, l, error) != INSTEP_OK) {
        memory_free(l);
        return NULL;
    }
    l->transport = (instep_transport){.size = sizeof(instep_transport),
                                      .user = l,
                                      .receive = listener_receive,
                                      .send = listener_send,
                                      .flush = listener_flush,
                                      .close = listener_close,
                                      .traffic = listener_traffic,
                                      .wait = listener_wait,
                                      .destroy = listener_destroy};
    return l;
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
    listener *l = address_to_bind(address, *port, &local, error) == INSTEP_OK
                      ? listener_create(local, clients, error)
                      : NULL;
    if (!l) {
        return NULL;
    }
    *port = l->outlet.host->address.port;
    return &l->transport;
}
