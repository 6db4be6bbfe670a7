// The client's transport over plain datagrams. It needs no dialling: if its address changes, the
// server simply hears a new peer.
#include "base/error.h"
#include "base/memory.h"
#include "net/transport.h"
#include "net/udp/client_link.h"
#include "net/udp/transports.h"

enum {
    DATAGRAM_BYTES = COOKIE_BYTES + INSTEP_MAX_PACKET_BYTES,
    ROUND_DATAGRAMS = 16384 // so that a flood cannot keep an update from ending
};

typedef struct plain_client {
    instep_transport transport;
    client_link route;
    instep_traffic traffic;
    uint32_t read_in_round;
    uint8_t incoming[DATAGRAM_BYTES];
    uint8_t outgoing[DATAGRAM_BYTES]; // its cookie stays from one packet to the next
} plain_client;

static bool client_receive(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    plain_client *client = user;
    socket_datagram datagram = {.data = client->incoming};
    while (client->read_in_round++ < ROUND_DATAGRAMS &&
           socket_receive(client->route.socket, &datagram, 1, DATAGRAM_BYTES) > 0) {
        client->traffic.datagrams_received++;
        client->traffic.bytes_received +=
            datagram.size + address_header_bytes(datagram.path.remote);
        if (datagram.size > COOKIE_BYTES &&
            address_answers(&client->route.server, &datagram.path.remote)) {
            memcpy(client->outgoing, datagram.data, COOKIE_BYTES);
            *packet = (instep_packet){.data = datagram.data + COOKIE_BYTES,
                                      .size = datagram.size - COOKIE_BYTES};
            return true;
        }
    }
    client->read_in_round = 0;
    return false;
}

static void client_send(void *user, uint64_t server, const uint8_t *data, size_t size) {
    (void)server;
    plain_client *client = user;
    if (size == 0 || size > INSTEP_MAX_PACKET_BYTES) {
        return;
    }
    memcpy(client->outgoing + COOKIE_BYTES, data, size);
    const socket_datagram datagram = {
        .path.remote = client->route.server, .data = client->outgoing, .size = COOKIE_BYTES + size};
    client_link_start_clock(&client->route);
    socket_send(client->route.socket, &datagram, 1);
    client->traffic.datagrams_sent++;
    client->traffic.bytes_sent += datagram.size + address_header_bytes(client->route.server);
}

// Each packet has left already, in a datagram of its own.
static void client_flush(void *user) {
    (void)user;
}

static void client_traffic(void *user, instep_traffic *traffic) {
    *traffic = ((const plain_client *)user)->traffic;
}

static size_t client_prepare_wait(void *user, intptr_t *sockets, size_t capacity,
                                  uint64_t *timeout_us) { // NOLINT(readability-non-const-parameter)
    (void)capacity, (void)timeout_us;
    sockets[0] = ((const plain_client *)user)->route.socket;
    return 1;
}

static void client_wait(void *user, uint64_t timeout_us) {
    transport_wait_on_sockets(&((const plain_client *)user)->transport, timeout_us);
}

static instep_status client_set_link(void *user, const instep_link *link, instep_error *error) {
    return client_link_set(&((plain_client *)user)->route, link, error);
}

static bool client_get_link(void *user, instep_link *link) {
    return client_link_get(&((const plain_client *)user)->route, link);
}

static void client_destroy(void *user) {
    plain_client *client = user;
    socket_close(client->route.socket);
    client_link_close(&client->route);
    memory_free(client);
}

instep_transport *plain_transport_connect(socket_address server, const instep_link *link,
                                          instep_error *error) {
    plain_client *client = memory_allocate(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    client->transport = (instep_transport){.size = sizeof(instep_transport),
                                           .user = client,
                                           .receive = client_receive,
                                           .send = client_send,
                                           .flush = client_flush,
                                           .traffic = client_traffic,
                                           .wait = client_wait,
                                           .set_link = link ? client_set_link : NULL,
                                           .destroy = client_destroy,
                                           .get_link = client_get_link,
                                           .prepare_wait = client_prepare_wait};
    socket_address local = address_facing(server);
    client->route =
        (client_link){.socket = socket_open(&local, CLIENT_BUFFER_BYTES), .server = server};
    if (client->route.socket == SOCKET_NONE) {
        const char *cause = socket_last_error() == SOCKET_FOREIGN_ADDRESS
                                ? "this machine has no IPv6"
                                : socket_last_error_text();
        error_set(error, INSTEP_ERROR_NETWORK, "cannot reach %s: %s", address_format(server).text,
                  cause);
    } else if (!link || client_set_link(client, link, error) == INSTEP_OK) {
        return &client->transport;
    }
    client_destroy(client);
    return NULL;
}
