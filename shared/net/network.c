// The in-memory network.
#include "net/network.h"

#include "base/error.h"
#include "base/memory.h"
#include "net/bundle.h"

enum {
    CLIENT_INBOX_BYTES = 4 << 20,
    SERVER_INBOX_BYTES = 128 << 20
};

typedef struct endpoint {
    instep_transport transport;
    instep_traffic traffic;
    delay_line inbox;
    reader unread; // the rest of the datagram that was taken last
} endpoint;

// A client and the server's connection to it. It outlasts its transport until all that it sent has
// arrived, and may then serve another client.
typedef struct station {
    endpoint end;
    instep_network *network;
    uint64_t peer; // the station's index, under a generation
    uint64_t host;
    bool in_use, announced, listed;
    uint32_t on_the_way;         // datagrams in the server's inbox
    struct station *next_listed; // among those that the server has sent to since its last flush
    link_model link;
    bundle outgoing[2]; // by link_way
} station;

struct instep_network {
    uint64_t now_us; // from 0, whatever the caller's clock reads
    uint64_t clock_us;
    bool clock_known, listening;
    endpoint server;
    uint64_t unread_peer;
    station **stations, *first_listed;
    uint32_t station_count;
    uint64_t last_host;
};

static void renew_peer(station *s) {
    s->peer += UINT64_C(1) << 32;
    s->announced = false;
}

static station *find_peer(const instep_network *network, uint64_t peer) {
    const uint32_t index = (uint32_t)peer;
    station *s = index < network->station_count ? network->stations[index] : NULL;
    return s && s->peer == peer ? s : NULL;
}

static void emit(station *s, link_way way) {
    if (s->outgoing[way].packets == 0) {
        return;
    }
    instep_network *network = s->network;
    const span datagram = bundle_finish(&s->outgoing[way]);
    instep_traffic *traffic = way == LINK_UP ? &s->end.traffic : &network->server.traffic;
    traffic->datagrams_sent++;
    traffic->bytes_sent += datagram.size + UDP_IP_HEADER_BYTES;
    if (way == LINK_UP) {
        s->on_the_way += link_model_carry(&s->link, way, network->now_us, datagram,
                                          &network->server.inbox, s->peer);
    } else if (s->in_use) {
        link_model_carry(&s->link, way, network->now_us, datagram, &s->end.inbox, 0);
    }
}

static void enqueue(station *s, link_way way, span packet) {
    if (packet.size > 0 && packet.size <= INSTEP_MAX_PACKET_BYTES &&
        !bundle_add(&s->outgoing[way], packet)) {
        emit(s, way);
        bundle_add(&s->outgoing[way], packet);
    }
}

static const delayed *take_datagram(endpoint *end, uint64_t now_us) {
    const delayed *datagram = delay_line_take(&end->inbox, now_us);
    if (datagram) {
        end->traffic.datagrams_received++;
        end->traffic.bytes_received += datagram->size + UDP_IP_HEADER_BYTES;
        end->unread = bundle_open(delayed_span(datagram));
    }
    return datagram;
}

// The server's side ---------------------------------------------------------------------------

static bool server_take(instep_network *network) {
    const delayed *datagram = take_datagram(&network->server, network->now_us);
    if (datagram) {
        network->unread_peer = datagram->tag;
        network->stations[(uint32_t)datagram->tag]->on_the_way--;
    }
    return datagram != NULL;
}

static bool server_receive(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    instep_network *network = user;
    reader *unread = &network->server.unread;
    while (unread->left > 0 || server_take(network)) {
        station *s = find_peer(network, network->unread_peer);
        if (s) {
            const span bytes = s->announced ? bundle_next(unread) : (span){unread->data, 0};
            s->announced = true;
            *packet = (instep_packet){s->peer, s->host, bytes.data, bytes.size};
            return true;
        }
        unread->left = 0;
    }
    return false;
}

static void server_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    instep_network *network = user;
    station *s = find_peer(network, peer);
    if (!s || !s->announced) {
        return;
    }
    enqueue(s, LINK_DOWN, (span){data, size});
    if (!s->listed) {
        s->listed = true;
        s->next_listed = network->first_listed;
        network->first_listed = s;
    }
}

static void server_flush(void *user) {
    instep_network *network = user;
    for (station *s = network->first_listed; s; s = s->next_listed) {
        emit(s, LINK_DOWN);
        s->listed = false;
    }
    network->first_listed = NULL;
}

static void server_close(void *user, uint64_t peer) {
    station *s = find_peer(user, peer);
    if (s) {
        emit(s, LINK_DOWN);
        renew_peer(s);
    }
}

static void server_traffic(void *user, instep_traffic *traffic) {
    *traffic = ((const instep_network *)user)->server.traffic;
}

static void server_destroy(void *user) {
    instep_network *network = user;
    server_flush(network);
    network->listening = false;
    for (uint32_t i = 0; i < network->station_count; i++) {
        renew_peer(network->stations[i]);
    }
}

instep_transport *instep_network_listen(instep_network *network, instep_error *error) {
    if (network->listening) {
        error_set(error, INSTEP_ERROR_BUSY, "this network has a server already");
        return NULL;
    }
    network->listening = true;
    network->server.traffic = (instep_traffic){0};
    network->server.transport = (instep_transport){.size = sizeof(instep_transport),
                                                   .user = network,
                                                   .receive = server_receive,
                                                   .send = server_send,
                                                   .flush = server_flush,
                                                   .close = server_close,
                                                   .traffic = server_traffic,
                                                   .destroy = server_destroy};
    return &network->server.transport;
}

// A client's side -----------------------------------------------------------------------------

static bool client_receive(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    station *s = user;
    if (s->end.unread.left == 0 && !take_datagram(&s->end, s->network->now_us)) {
        return false;
    }
    const span bytes = bundle_next(&s->end.unread);
    *packet = (instep_packet){.data = bytes.data, .size = bytes.size};
    return true;
}

static void client_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    (void)peer;
    enqueue(user, LINK_UP, (span){data, size});
}

static void client_flush(void *user) {
    emit(user, LINK_UP);
}

static void client_traffic(void *user, instep_traffic *traffic) {
    *traffic = ((const station *)user)->end.traffic;
}

static instep_status client_set_link(void *user, const instep_link *link, instep_error *error) {
    return link_model_change(&((station *)user)->link, link, error);
}

static void client_destroy(void *user) {
    station *s = user;
    emit(s, LINK_UP);
    delay_line_free(&s->end.inbox);
    s->in_use = false;
}

static station *vacant_station(instep_network *network) {
    const uint32_t count = network->station_count;
    for (uint32_t i = 0; i < count; i++) {
        station *s = network->stations[i];
        if (!s->in_use && s->on_the_way == 0 && !s->listed) {
            return s;
        }
    }
    station **stations = memory_resize((void *)network->stations, (count + 1) * sizeof(station *));
    if (!stations) {
        return NULL;
    }
    network->stations = stations;
    stations[count] = memory_allocate(1, sizeof(station));
    if (stations[count]) {
        stations[count]->peer = network->station_count++;
    }
    return stations[count];
}

instep_transport *instep_network_connect(instep_network *network, const instep_link *link,
                                         instep_error *error) {
    instep_link checked;
    if (link_adopt(&checked, link, error) != INSTEP_OK) {
        return NULL;
    }
    station *s = vacant_station(network);
    if (!s) {
        error_no_memory(error);
        return NULL;
    }
    *s = (station){.end.inbox.most_bytes = CLIENT_INBOX_BYTES,
                   .network = network,
                   .peer = s->peer,
                   .host = ++network->last_host,
                   .in_use = true,
                   .link = link_model_of(&checked)};
    renew_peer(s);
    s->end.transport = (instep_transport){.size = sizeof(instep_transport),
                                          .user = s,
                                          .receive = client_receive,
                                          .send = client_send,
                                          .flush = client_flush,
                                          .traffic = client_traffic,
                                          .set_link = client_set_link,
                                          .destroy = client_destroy};
    return &s->end.transport;
}

// The network ---------------------------------------------------------------------------------

instep_network *instep_network_create(void) {
    instep_network *network = memory_allocate(1, sizeof *network);
    if (network) {
        network->server.inbox.most_bytes = SERVER_INBOX_BYTES;
    }
    return network;
}

void instep_network_destroy(instep_network *network) {
    if (!network) {
        return;
    }
    for (uint32_t i = 0; i < network->station_count; i++) {
        delay_line_free(&network->stations[i]->end.inbox);
        memory_free(network->stations[i]);
    }
    delay_line_free(&network->server.inbox);
    memory_free((void *)network->stations);
    memory_free(network);
}

void instep_network_advance(instep_network *network, uint64_t now_us) {
    const uint64_t passed_us = network->clock_known ? now_us - network->clock_us : 0;
    if (passed_us <= INT64_MAX) { // the caller's clock may wrap, but never runs back
        network->now_us += passed_us;
        network->clock_us = now_us;
        network->clock_known = true;
    }
    while (!network->listening && server_take(network)) {
        network->server.unread.left = 0;
    }
}

void network_change_peer(instep_transport *client) {
    renew_peer(client->user);
}

uint64_t network_peer(const instep_transport *client) {
    return ((const station *)client->user)->peer;
}

void network_set_host(instep_transport *client, uint64_t host) {
    ((station *)client->user)->host = host;
}

void network_inject(instep_transport *client, link_way way, const void *data, size_t size) {
    station *s = client->user;
    bundle alone = {0};
    if (size > 0 && bundle_add(&alone, (span){data, size})) {
        delay_line *inbox = way == LINK_UP ? &s->network->server.inbox : &s->end.inbox;
        const bool put = delay_line_put(inbox, s->network->now_us, s->peer, bundle_finish(&alone));
        s->on_the_way += put && way == LINK_UP;
    }
}

const link_model *network_link(const instep_transport *client) {
    return &((const station *)client->user)->link;
}
