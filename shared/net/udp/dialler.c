// The client's ENet transport.
//
// ENet's handshake backs off without limit, can succeed at one end only, and cannot follow a change
// of address. So while the server is silent we keep starting new connections, keep the old ones,
// and speak on all that might work. The first to bring an answer becomes the one in use.

#include "base/error.h"
#include "base/memory.h"
#include "net/udp/outlet.h"
#include "net/udp/relay_thread.h"

enum {
    LINES = 12, // enough for a round trip of several seconds
    MOST_TRIED_AT_ONCE = 3,
    BUFFER_BYTES = 1 << 20,
    SILENCE_US = 1500000,
    EAGER_DIALS = 4,
    EAGER_DIAL_US = 400000,
    DIAL_US = 1000000,
    DOUBT_US = 250000,
    STANDBY_US = 5000000,
    LONGEST_GAP_US = 250000
};

// What we know of the ENet peer with the same index.
typedef struct line {
    uint64_t number;  // counts dials, from 1
    uint64_t used_us; // its last packet either way; 0 if it has carried none
} line;

typedef struct dialler {
    instep_transport transport;
    outlet outlet;
    relay_thread *relay; // NULL without a link
    ENetAddress server;  // or the relay

    ENetPeer *in_use;
    ENetPeer *rival;  // another line that the server has spoken on since
    bool searching;   // for a line that answers
    bool spare_lines; // some besides the one in use may be open
    uint32_t search_dials;
    uint64_t dials;
    line lines[LINES];

    uint64_t caller_us;
    uint64_t awake_us; // our own clock, which skips the gaps in the caller's updates
    uint64_t heard_us; // on any line
    uint64_t in_use_heard_us;
    uint64_t next_dial_us;
} dialler;

static line *line_of(dialler *d, const ENetPeer *peer) {
    return &d->lines[peer->incomingPeerID];
}

static void forget(dialler *d, ENetPeer *peer) {
    enet_peer_reset(peer);
    if (peer == d->in_use) {
        d->in_use = NULL;
    }
    if (peer == d->rival) {
        d->rival = NULL;
    }
}

static void hang_up(dialler *d, ENetPeer *peer) {
    if (peer->state == ENET_PEER_STATE_CONNECTED) {
        enet_peer_disconnect_now(peer, 0); // frees the server's slot, unless it is lost
    }
    forget(d, peer);
}

static void make_room(dialler *d) {
    ENetPeer *peers = d->outlet.host->peers, *oldest = NULL;
    for (ENetPeer *peer = peers; peer < peers + LINES; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            return;
        }
        if (peer != d->in_use &&
            (!oldest || line_of(d, peer)->number < line_of(d, oldest)->number)) {
            oldest = peer;
        }
    }
    if (oldest) {
        hang_up(d, oldest);
    }
}

static void dial(dialler *d) {
    make_room(d);
    const ENetPeer *peer = enet_host_connect(d->outlet.host, &d->server, 1, 0);
    if (peer) {
        *line_of(d, peer) = (line){.number = ++d->dials};
        d->spare_lines = d->outlet.unflushed = true;
        outlet_flush(&d->outlet);
    }
    d->next_dial_us = d->awake_us + (++d->search_dials < EAGER_DIALS ? EAGER_DIAL_US : DIAL_US);
}

// A line that has carried packets stands by for a while, as the server may have settled on that
// one.
static void close_spare_lines(dialler *d) {
    ENetPeer *peers = d->outlet.host->peers;
    d->spare_lines = false;
    for (ENetPeer *peer = peers; peer < peers + LINES; peer++) {
        const uint64_t used_us = line_of(d, peer)->used_us;
        if (peer == d->in_use || peer->state == ENET_PEER_STATE_DISCONNECTED) {
            continue;
        }
        if (used_us == 0 || d->awake_us - used_us > STANDBY_US) {
            hang_up(d, peer);
        } else {
            d->spare_lines = true;
        }
    }
}

static void tend_lines(dialler *d) {
    const bool silent = !d->in_use || d->awake_us - d->heard_us > SILENCE_US;
    if (silent && !d->searching) {
        d->search_dials = 0;
        d->next_dial_us = d->awake_us;
    }
    d->searching = silent;
    if (silent && d->awake_us >= d->next_dial_us) {
        dial(d);
    } else if (!silent && d->spare_lines) {
        close_spare_lines(d);
    }
}

// If the server has given this line the slot of an older one, that one is dead, and its packets
// could pass for this one's.
static void forget_namesakes(dialler *d, const ENetPeer *fresh) {
    ENetPeer *peers = d->outlet.host->peers;
    for (ENetPeer *peer = peers; peer < peers + LINES; peer++) {
        if (peer != fresh && peer->outgoingPeerID == fresh->outgoingPeerID) {
            forget(d, peer);
        }
    }
}

// The server answers on whichever line spoke last. To follow it at once would swap lines every
// round trip for ever, so we hold to ours, and only speak on its choice as well.
static void hear(dialler *d, ENetPeer *peer) {
    line_of(d, peer)->used_us = d->heard_us = d->awake_us;
    const uint64_t quiet_us = d->awake_us - d->in_use_heard_us;
    if (peer == d->in_use || !d->in_use || d->searching || quiet_us > STANDBY_US) {
        d->in_use = peer;
        d->in_use_heard_us = d->awake_us;
        d->rival = NULL;
        d->searching = false;
    } else if (quiet_us > DOUBT_US) {
        d->rival = peer;
    }
}

static bool dialler_receive(void *user, uint64_t now_us, instep_packet *packet) {
    dialler *d = user;
    const uint64_t gap_us = now_us - d->caller_us;
    d->awake_us += gap_us < LONGEST_GAP_US ? gap_us : LONGEST_GAP_US;
    d->caller_us = now_us;
    for (ENetEvent event; outlet_next(&d->outlet, now_us, &event);) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE && event.packet->dataLength > 0) {
            hear(d, event.peer);
            *packet = (instep_packet){.data = event.packet->data, .size = event.packet->dataLength};
            return true;
        }
        if (event.type == ENET_EVENT_TYPE_CONNECT && outlet_adopt(event.peer)) {
            forget_namesakes(d, event.peer);
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            forget(d, event.peer);
        }
    }
    tend_lines(d);
    return false;
}

// The newest open line, besides the one in use, that was dialled before `number`.
static ENetPeer *newest_before(dialler *d, uint64_t number) {
    ENetPeer *peers = d->outlet.host->peers, *newest = NULL;
    for (ENetPeer *peer = peers; peer < peers + LINES; peer++) {
        if (peer != d->in_use && peer->state == ENET_PEER_STATE_CONNECTED &&
            line_of(d, peer)->number < number &&
            (!newest || line_of(d, peer)->number > line_of(d, newest)->number)) {
            newest = peer;
        }
    }
    return newest;
}

static void dialler_send(void *user, uint64_t server, const uint8_t *data, size_t size) {
    (void)server;
    dialler *d = user;
    if (d->in_use) {
        outlet_send(&d->outlet, d->in_use, (span){data, size});
    }
    if (d->rival && !d->searching) {
        outlet_send(&d->outlet, d->rival, (span){data, size});
    }
    uint64_t number = UINT64_MAX;
    for (uint32_t tried = 0; d->searching && tried < MOST_TRIED_AT_ONCE; tried++) {
        ENetPeer *peer = newest_before(d, number);
        if (!peer) {
            break;
        }
        outlet_send(&d->outlet, peer, (span){data, size});
        line_of(d, peer)->used_us = d->awake_us;
        number = line_of(d, peer)->number;
    }
}

static void dialler_flush(void *user) {
    outlet_flush(&((dialler *)user)->outlet);
}

static void dialler_traffic(void *user, instep_traffic *traffic) {
    *traffic = outlet_traffic(&((dialler *)user)->outlet);
}

static void dialler_wait(void *user, uint64_t timeout_us) {
    outlet_wait(&((dialler *)user)->outlet, timeout_us);
}

static instep_status dialler_set_link(void *user, const instep_link *link, instep_error *error) {
    return relay_thread_set_link(((dialler *)user)->relay, link, error);
}

static void dialler_destroy(void *user) {
    dialler *d = user;
    outlet_close(&d->outlet);
    relay_thread_stop(d->relay);
    memory_free(d);
}

// An ENet host accepts connections from anyone. Ours only makes them.
static int screen(ENetHost *host, ENetEvent *event) {
    (void)event;
    const dialler *d = outlet_owner(host);
    uint32_t index = 0;
    if (!address_answers(d->server, host->receivedAddress) ||
        outlet_inspect(host, &index) == ENET_PROTOCOL_COMMAND_NONE || index >= LINES) {
        return 1;
    }
    host->receivedAddress = d->server;
    return 0;
}

static bool dialler_open(dialler *d, const instep_link *link, instep_error *error) {
    const ENetAddress local =
        link ? (ENetAddress){.host = ADDRESS_LOOPBACK} : address_facing(d->server);
    if (outlet_open(&d->outlet, local, LINES, BUFFER_BYTES, screen, d, error) != INSTEP_OK) {
        return false;
    }
    if (link) {
        d->relay = relay_thread_start(d->outlet.host->address, d->server, link, error);
        if (!d->relay) {
            return false;
        }
        d->server = relay_thread_address(d->relay);
    }
    return true;
}

instep_transport *instep_enet_connect(const char *address, const instep_link *link,
                                      instep_error *error) {
    ENetAddress server;
    if (address_to_dial(address, &server, error) != INSTEP_OK) {
        return NULL;
    }
    dialler *d = memory_allocate(1, sizeof *d);
    if (!d) {
        error_no_memory(error);
        return NULL;
    }
    d->server = server;
    d->awake_us = 1;
    d->transport = (instep_transport){.size = sizeof(instep_transport),
                                      .user = d,
                                      .receive = dialler_receive,
                                      .send = dialler_send,
                                      .flush = dialler_flush,
                                      .traffic = dialler_traffic,
                                      .wait = dialler_wait,
                                      .set_link = link ? dialler_set_link : NULL,
                                      .destroy = dialler_destroy};
    if (!dialler_open(d, link, error)) {
        dialler_destroy(d);
        return NULL;
    }
    return &d->transport;
}
