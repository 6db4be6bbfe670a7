// The client's ENet transport.
//
// ENet's handshake backs off without limit, can succeed at one end only, and cannot follow a change
// of address. So while the server is silent we keep starting connection attempts, keep the old
// ones, and send on all that might work. The first to bring an answer becomes the active
// connection.

#include <instep/system.h>

#include "base/error.h"
#include "base/memory.h"
#include "net/enet/endpoint.h"
#include "net/enet/link_proxy_thread.h"
#include "platform/socket.h"

enum {
    MOST_ATTEMPTS = 12, // enough for a round trip of several seconds
    MOST_TRIED_AT_ONCE = 3,
    BUFFER_BYTES = 1 << 20,
    SILENCE_US = 1500000,
    EAGER_DIALS = 4,
    EAGER_DIAL_US = 400000,
    DIAL_US = 1000000,
    ACTIVE_QUIET_US = 250000,
    STANDBY_US = 5000000,
    LONGEST_GAP_US = 250000
};

// One attempt to connect. It belongs to the ENet peer with the same index.
typedef struct attempt {
    uint64_t number;  // counts dials, from 1
    uint64_t used_us; // its last packet either way; 0 if it has carried none
} attempt;

typedef struct enet_client {
    instep_transport transport;
    enet_endpoint endpoint;
    ENetAddress server; // the proxy's address if there is one

    bool has_link;
    instep_link link;
    link_proxy_thread *proxy;   // NULL until the link is first impaired
    link_proxy_takeover direct; // the socket that the server sees, with or without the proxy

    ENetPeer *active;
    ENetPeer *alternate; // another connection that the server used while the active one was quiet
    bool searching;      // for a connection that answers
    bool spare_attempts; // connections besides the active one may be open
    uint32_t search_dials;
    uint64_t dials;
    attempt attempts[MOST_ATTEMPTS];

    uint64_t caller_us;
    uint64_t awake_us; // our own clock, which skips the gaps in the caller's updates
    uint64_t heard_us; // the last packet on any connection
    uint64_t active_heard_us;
    uint64_t next_dial_us;
} enet_client;

static attempt *attempt_of(enet_client *client, const ENetPeer *peer) {
    return &client->attempts[peer->incomingPeerID];
}

static void forget(enet_client *client, ENetPeer *peer) {
    enet_peer_reset(peer);
    if (peer == client->active) {
        client->active = NULL;
    }
    if (peer == client->alternate) {
        client->alternate = NULL;
    }
}

static void disconnect(enet_client *client, ENetPeer *peer) {
    if (peer->state == ENET_PEER_STATE_CONNECTED) {
        enet_peer_disconnect_now(peer, 0); // frees the server's slot, unless it is lost
    }
    forget(client, peer);
}

static void make_room(enet_client *client) {
    ENetPeer *peers = client->endpoint.host->peers, *oldest = NULL;
    for (ENetPeer *peer = peers; peer < peers + MOST_ATTEMPTS; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            return;
        }
        if (peer != client->active &&
            (!oldest || attempt_of(client, peer)->number < attempt_of(client, oldest)->number)) {
            oldest = peer;
        }
    }
    if (oldest) {
        disconnect(client, oldest);
    }
}

static void dial(enet_client *client) {
    if (client->has_link && !client->direct.has_sent) {
        client->direct.has_sent = true;
        client->direct.first_sent_us = instep_now_us();
    }
    make_room(client);
    const ENetPeer *peer = enet_host_connect(client->endpoint.host, &client->server, 1, 0);
    if (peer) {
        *attempt_of(client, peer) = (attempt){.number = ++client->dials};
        client->spare_attempts = client->endpoint.unflushed = true;
        enet_endpoint_flush(&client->endpoint);
    }
    client->next_dial_us =
        client->awake_us + (++client->search_dials < EAGER_DIALS ? EAGER_DIAL_US : DIAL_US);
}

// A connection that has carried packets stays open for a while, as the server may have chosen it.
static void close_spare_attempts(enet_client *client) {
    ENetPeer *peers = client->endpoint.host->peers;
    client->spare_attempts = false;
    for (ENetPeer *peer = peers; peer < peers + MOST_ATTEMPTS; peer++) {
        const uint64_t used_us = attempt_of(client, peer)->used_us;
        if (peer == client->active || peer->state == ENET_PEER_STATE_DISCONNECTED) {
            continue;
        }
        if (used_us == 0 || client->awake_us - used_us > STANDBY_US) {
            disconnect(client, peer);
        } else {
            client->spare_attempts = true;
        }
    }
}

static void dial_if_silent(enet_client *client) {
    const bool silent = !client->active || client->awake_us - client->heard_us > SILENCE_US;
    if (silent && !client->searching) {
        client->search_dials = 0;
        client->next_dial_us = client->awake_us;
    }
    client->searching = silent;
    if (silent && client->awake_us >= client->next_dial_us) {
        dial(client);
    } else if (!silent && client->spare_attempts) {
        close_spare_attempts(client);
    }
}

// If the server has given a new connection the slot of an older one, the older one is dead, and
// its packets could be mistaken for the new one's.
static void forget_same_slot(enet_client *client, const ENetPeer *fresh) {
    ENetPeer *peers = client->endpoint.host->peers;
    for (ENetPeer *peer = peers; peer < peers + MOST_ATTEMPTS; peer++) {
        if (peer != fresh && peer->outgoingPeerID == fresh->outgoingPeerID) {
            forget(client, peer);
        }
    }
}

// The server answers on whichever connection it heard last. Following it at once would swap
// connections every round trip for ever, so we keep the active one and also send on its choice.
static void note_answer(enet_client *client, ENetPeer *peer) {
    attempt_of(client, peer)->used_us = client->heard_us = client->awake_us;
    const uint64_t quiet_us = client->awake_us - client->active_heard_us;
    if (peer == client->active || !client->active || client->searching || quiet_us > STANDBY_US) {
        client->active = peer;
        client->active_heard_us = client->awake_us;
        client->alternate = NULL;
        client->searching = false;
    } else if (quiet_us > ACTIVE_QUIET_US) {
        client->alternate = peer;
    }
}

static bool client_receive(void *user, uint64_t now_us, instep_packet *packet) {
    enet_client *client = user;
    const uint64_t gap_us = now_us - client->caller_us;
    client->awake_us += gap_us < LONGEST_GAP_US ? gap_us : LONGEST_GAP_US;
    client->caller_us = now_us;
    for (ENetEvent event; enet_endpoint_next_event(&client->endpoint, now_us, &event);) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE && event.packet->dataLength > 0) {
            note_answer(client, event.peer);
            *packet = (instep_packet){.data = event.packet->data, .size = event.packet->dataLength};
            return true;
        }
        if (event.type == ENET_EVENT_TYPE_CONNECT && enet_endpoint_configure_peer(event.peer)) {
            forget_same_slot(client, event.peer);
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            forget(client, event.peer);
        }
    }
    dial_if_silent(client);
    return false;
}

// The newest open connection, besides the active one, that was dialled before `number`.
static ENetPeer *newest_before(enet_client *client, uint64_t number) {
    ENetPeer *peers = client->endpoint.host->peers, *newest = NULL;
    for (ENetPeer *peer = peers; peer < peers + MOST_ATTEMPTS; peer++) {
        if (peer != client->active && peer->state == ENET_PEER_STATE_CONNECTED &&
            attempt_of(client, peer)->number < number &&
            (!newest || attempt_of(client, peer)->number > attempt_of(client, newest)->number)) {
            newest = peer;
        }
    }
    return newest;
}

static void client_send(void *user, uint64_t server, const uint8_t *data, size_t size) {
    (void)server;
    enet_client *client = user;
    if (client->active) {
        enet_endpoint_send(&client->endpoint, client->active, (span){data, size});
    }
    if (client->alternate && !client->searching) {
        enet_endpoint_send(&client->endpoint, client->alternate, (span){data, size});
    }
    uint64_t number = UINT64_MAX;
    for (uint32_t tried = 0; client->searching && tried < MOST_TRIED_AT_ONCE; tried++) {
        ENetPeer *peer = newest_before(client, number);
        if (!peer) {
            break;
        }
        enet_endpoint_send(&client->endpoint, peer, (span){data, size});
        attempt_of(client, peer)->used_us = client->awake_us;
        number = attempt_of(client, peer)->number;
    }
}

static void client_flush(void *user) {
    enet_endpoint_flush(&((enet_client *)user)->endpoint);
}

static void client_traffic(void *user, instep_traffic *traffic) {
    *traffic = enet_endpoint_traffic(&((enet_client *)user)->endpoint);
}

static void client_wait(void *user, uint64_t timeout_us) {
    const enet_endpoint *endpoint = &((const enet_client *)user)->endpoint;
    if (!endpoint->in_round) {
        socket_watch watch = {.socket = endpoint->host->socket};
        sockets_wait(&watch, 1, timeout_us);
    }
}

// Puts the link proxy between ENet and the server. The proxy takes over ENet's socket, and ENet
// gets a new one on loopback, so the server sees no change of address and no datagram is lost.
static instep_status start_proxy(enet_client *client, const instep_link *link,
                                 instep_error *error) {
    ENetHost *host = client->endpoint.host;
    link_proxy_config config = {.listen.host = ADDRESS_LOOPBACK,
                                .server = client->server,
                                .only_client.host = ADDRESS_LOOPBACK,
                                .link = link,
                                .takeover = &client->direct,
                                .most_clients = 1};
    const ENetSocket inner = link_proxy_open_socket(&config.only_client, error);
    if (inner == ENET_SOCKET_NULL) {
        return INSTEP_ERROR_NETWORK;
    }
    instep_error cause = {0};
    client->proxy = link_proxy_thread_start(&config, &cause);
    if (!client->proxy) {
        enet_socket_destroy(inner);
        return error_set(error, cause.status, "%s", cause.message);
    }
    host->socket = inner;
    host->address = config.only_client;
    client->server = link_proxy_thread_address(client->proxy);
    for (ENetPeer *peer = host->peers; peer < host->peers + MOST_ATTEMPTS; peer++) {
        peer->address = client->server;
    }
    return INSTEP_OK;
}

// A link that has always been perfect costs no thread. Once started, the proxy stays, since it may
// hold datagrams that are still on their way.
static instep_status client_set_link(void *user, const instep_link *link, instep_error *error) {
    enet_client *client = user;
    instep_link checked;
    instep_status status = link_adopt(&checked, link, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (client->has_link) {
        checked.seed = client->link.seed;
    }
    if (client->proxy) {
        status = link_proxy_thread_set_link(client->proxy, &checked, error);
    } else if (!link_is_perfect(&checked)) {
        status = start_proxy(client, &checked, error);
    }
    if (status == INSTEP_OK) {
        client->link = checked;
        client->has_link = true;
    }
    return status;
}

static bool client_get_link(void *user, instep_link *link) {
    const enet_client *client = user;
    if (client->has_link) {
        config_offer(link, link->size, &client->link, sizeof client->link);
    }
    return client->has_link;
}

static void client_destroy(void *user) {
    enet_client *client = user;
    enet_endpoint_close(&client->endpoint);
    if (client->proxy) {
        link_proxy_thread_stop(client->proxy);
        enet_socket_destroy(client->direct.socket);
    }
    memory_free(client);
}

// An ENet host accepts connections from anyone, so discard all but the answers to our own.
static int filter_datagram(ENetHost *host, ENetEvent *event) {
    (void)event;
    const enet_client *client = enet_endpoint_owner(host);
    uint32_t index = 0;
    if (!address_answers(client->server, host->receivedAddress) ||
        enet_endpoint_inspect(host, &index) == ENET_PROTOCOL_COMMAND_NONE ||
        index >= MOST_ATTEMPTS) {
        return 1;
    }
    host->receivedAddress = client->server;
    return 0;
}

static bool client_open(enet_client *client, const instep_link *link, instep_error *error) {
    if (enet_endpoint_open(&client->endpoint, address_facing(client->server), MOST_ATTEMPTS,
                           BUFFER_BYTES, filter_datagram, client, error) != INSTEP_OK) {
        return false;
    }
    client->direct.socket = client->endpoint.host->socket;
    return !link || client_set_link(client, link, error) == INSTEP_OK;
}

instep_transport *instep_enet_connect(const char *address, const instep_link *link,
                                      instep_error *error) {
    ENetAddress server;
    if (address_to_dial(address, &server, error) != INSTEP_OK) {
        return NULL;
    }
    enet_client *client = memory_allocate(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    client->server = server;
    client->awake_us = 1;
    client->transport = (instep_transport){.size = sizeof(instep_transport),
                                           .user = client,
                                           .receive = client_receive,
                                           .send = client_send,
                                           .flush = client_flush,
                                           .traffic = client_traffic,
                                           .wait = client_wait,
                                           .set_link = link ? client_set_link : NULL,
                                           .destroy = client_destroy,
                                           .get_link = client_get_link};
    if (!client_open(client, link, error)) {
        client_destroy(client);
        return NULL;
    }
    return &client->transport;
}
