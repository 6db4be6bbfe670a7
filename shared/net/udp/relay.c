#include "net/udp/relay.h"

#include <assert.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/socket.h"

enum {
    LARGEST_DATAGRAM = 65536,
    SOCKET_BUFFER_BYTES = 4 << 20,
    DIRECTION_BYTES = 16 << 20, // on their way, for one client
    READS_A_TURN = 256,         // from one socket, so that a flood delays nobody else for long
    SWEEP_US = 100000
};
#define ALL_CLIENTS_BYTES ((size_t)256 << 20)

typedef struct route {
    relay_client client;
    uint64_t active_us, bound_us;
    size_t waiting_bytes[2]; // by link_way
} route;

struct relay {
    relay_config config;
    instep_link link;
    delay_line waiting;
    uint64_t arrivals, turned_away, next_sweep_us;
    uint32_t route_count;  // none beyond this is in use
    route *routes;         //
    socket_watch *sockets; // the one that listens, then each route's towards the server
    uint8_t datagram[LARGEST_DATAGRAM];
};

// Stores the port that it got. ENET_SOCKET_NULL on failure.
static ENetSocket open_socket(ENetAddress *address, instep_error *error) {
    const ENetSocket made = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (made == ENET_SOCKET_NULL || enet_socket_bind(made, address) != 0 ||
        enet_socket_get_address(made, address) != 0) {
        address_bind_failed(*address, error);
        enet_socket_destroy(made);
        return ENET_SOCKET_NULL;
    }
    enet_socket_set_option(made, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(made, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    socket_keep_private(made);
    return made;
}

static void send_datagram(const socket_watch *from, ENetAddress to, span datagram) {
    const ENetBuffer bytes = {.data = (void *)datagram.data, .dataLength = datagram.size};
    enet_socket_send((ENetSocket)from->socket, &to, &bytes, 1);
}

// False once the socket is empty. A datagram of no bytes is a datagram all the same.
static bool read_datagram(relay *r, const socket_watch *watch, ENetAddress *from, span *datagram) {
    ENetBuffer room = {.data = r->datagram, .dataLength = sizeof r->datagram};
    socket_trouble_forget();
    const int size = enet_socket_receive((ENetSocket)watch->socket, from, &room, 1);
    *datagram = (span){r->datagram, size > 0 ? (size_t)size : 0};
    return size > 0 || (size == 0 && socket_last_trouble() == SOCKET_FINE);
}

static socket_watch *socket_of(const relay *r, const route *path) {
    return &r->sockets[1 + (path - r->routes)];
}

static void report(const relay *r, relay_event event, const route *path) {
    if (r->config.report) {
        r->config.report(r->config.user, event, &path->client);
    }
}

static void close_socket(socket_watch *watch) {
    enet_socket_destroy((ENetSocket)watch->socket);
    *watch = (socket_watch){.socket = ENET_SOCKET_NULL};
}

// The old socket closes only afterwards, so that the port is sure to change.
static bool bind_route(relay *r, route *path, uint64_t now_us) {
    ENetAddress source = address_facing(r->config.server);
    const ENetSocket made = open_socket(&source, NULL);
    if (made == ENET_SOCKET_NULL) {
        return false;
    }
    close_socket(socket_of(r, path));
    socket_of(r, path)->socket = made;
    path->client.source_port = source.port;
    path->bound_us = now_us;
    return true;
}

static void close_route(relay *r, route *path, relay_event event) {
    report(r, event, path);
    close_socket(socket_of(r, path));
    *path = (route){0};
}

static route *route_for(relay *r, ENetAddress client, uint64_t now_us) {
    route *vacant = &r->routes[r->route_count];
    for (uint32_t i = r->route_count; i-- > 0;) {
        route *path = &r->routes[i];
        if (path->client.number == 0) {
            vacant = path;
        } else if (address_equal(path->client.address, client)) {
            return path;
        }
    }
    if (vacant == &r->routes[r->config.most_clients] || !bind_route(r, vacant, now_us)) {
        r->turned_away++;
        return NULL;
    }
    r->route_count += vacant == &r->routes[r->route_count];
    instep_link link = r->link;
    link.seed += r->arrivals++;
    vacant->client.number = r->arrivals;
    vacant->client.address = client;
    vacant->client.link = link_model_of(&link);
    report(r, RELAY_ARRIVED, vacant);
    return vacant;
}

static size_t charge_bytes(size_t size) {
    return size + 256;
}

static void carry(relay *r, route *path, link_way way, span datagram, uint64_t now_us) {
    delay_line no_room = {0};
    const uint64_t tag = (uint64_t)(path - r->routes) << 1 | way;
    delay_line *line = path->waiting_bytes[way] < DIRECTION_BYTES ? &r->waiting : &no_room;
    path->waiting_bytes[way] +=
        charge_bytes(datagram.size) *
        link_model_carry(&path->client.link, way, now_us, datagram, line, tag);
    path->active_us = now_us;
    delay_line_free(&no_room);
}

static void read_clients(relay *r, uint64_t now_us) {
    const ENetAddress only = r->config.only_client;
    ENetAddress from;
    span datagram;
    for (int i = 0; i < READS_A_TURN && read_datagram(r, &r->sockets[0], &from, &datagram); i++) {
        route *path =
            only.port == 0 || address_equal(from, only) ? route_for(r, from, now_us) : NULL;
        if (path) {
            carry(r, path, LINK_UP, datagram, now_us);
        }
    }
}

static void read_server(relay *r, route *path, uint64_t now_us) {
    ENetAddress from;
    span datagram;
    for (int i = 0; i < READS_A_TURN && read_datagram(r, socket_of(r, path), &from, &datagram);
         i++) {
        if (address_answers(r->config.server, from)) {
            carry(r, path, LINK_DOWN, datagram, now_us);
        }
    }
}

static void deliver(relay *r, uint64_t now_us, bool downward_too) {
    for (const delayed *due; (due = delay_line_take(&r->waiting, now_us));) {
        route *path = &r->routes[due->tag >> 1];
        const link_way way = (link_way)(due->tag & 1);
        path->waiting_bytes[way] -= charge_bytes(due->size);
        path->active_us = now_us;
        if (way == LINK_UP) {
            send_datagram(socket_of(r, path), r->config.server, delayed_span(due));
        } else if (downward_too) {
            send_datagram(&r->sockets[0], path->client.address, delayed_span(due));
        }
    }
}

static void sweep(relay *r, uint64_t now_us) {
    const uint64_t idle_us = r->config.idle_us, rebind_us = r->config.rebind_us;
    for (route *path = r->routes; path < r->routes + r->route_count; path++) {
        if (path->client.number == 0) {
            continue;
        }
        const bool empty = path->waiting_bytes[LINK_UP] + path->waiting_bytes[LINK_DOWN] == 0;
        if (idle_us > 0 && empty && now_us - path->active_us >= idle_us) {
            close_route(r, path, RELAY_EXPIRED);
        } else if (rebind_us > 0 && now_us - path->bound_us >= rebind_us &&
                   bind_route(r, path, now_us)) {
            report(r, RELAY_REBOUND, path);
        }
    }
    r->next_sweep_us = now_us + SWEEP_US;
}

uint64_t relay_pump(relay *r, uint64_t now_us) {
    if (r->sockets[0].readable) {
        read_clients(r, now_us);
    }
    for (route *path = r->routes; path < r->routes + r->route_count; path++) {
        if (socket_of(r, path)->readable) {
            read_server(r, path, now_us);
        }
    }
    deliver(r, now_us, true);
    if (now_us >= r->next_sweep_us) {
        sweep(r, now_us);
    }
    const uint64_t due_us = delay_line_due_us(&r->waiting);
    return due_us < r->next_sweep_us ? due_us : r->next_sweep_us;
}

void relay_wait(relay *r, uint64_t timeout_us) {
    sockets_wait(r->sockets, 1 + r->route_count, timeout_us);
}

void relay_wake(const relay *r) {
    const socket_watch listening = {.socket = r->sockets[0].socket};
    send_datagram(&listening, r->config.listen, (span){(const uint8_t *)"", 1});
}

instep_status relay_set_link(relay *r, const instep_link *link, instep_error *error) {
    instep_link checked;
    const instep_status status = link_adopt(&checked, link, error);
    if (status == INSTEP_OK) {
        checked.seed = r->link.seed;
        r->link = checked;
        for (route *path = r->routes; path < r->routes + r->route_count; path++) {
            link_model_change(&path->client.link, &checked, NULL);
        }
    }
    return status;
}

ENetAddress relay_address(const relay *r) {
    return r->config.listen;
}

uint64_t relay_turned_away(const relay *r) {
    return r->turned_away;
}

static instep_status relay_open(relay *r, instep_error *error) {
    const uint32_t most = r->config.most_clients;
    r->routes = memory_allocate(most, sizeof *r->routes);
    r->sockets = memory_allocate(1 + most, sizeof *r->sockets);
    if (!r->routes || !r->sockets) {
        return error_no_memory(error);
    }
    for (uint32_t i = 1; i <= most; i++) {
        r->sockets[i].socket = ENET_SOCKET_NULL;
    }
    r->sockets[0].socket = open_socket(&r->config.listen, error);
    if (r->sockets[0].socket == ENET_SOCKET_NULL) {
        return INSTEP_ERROR_NETWORK;
    }
    const ENetAddress listen = r->config.listen, server = r->config.server;
    if (address_equal(listen, server) ||
        (listen.host == ENET_HOST_ANY && listen.port == server.port &&
         address_is_loopback(server))) {
        close_socket(&r->sockets[0]);
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "%s is where the relay itself would listen; give the server's address",
                         address_format(server).text);
    }
    return INSTEP_OK;
}

static void relay_free(relay *r) {
    delay_line_free(&r->waiting);
    memory_free(r->sockets);
    memory_free(r->routes);
    memory_free(r);
    enet_deinitialize();
}

relay *relay_create(const relay_config *config, instep_error *error) {
    assert(config->most_clients >= 1 && config->most_clients <= RELAY_MOST_CLIENTS);
    relay *r = memory_allocate(1, sizeof *r);
    if (!r) {
        error_no_memory(error);
        return NULL;
    }
    enet_initialize();
    r->config = *config;
    r->waiting.most_bytes = ALL_CLIENTS_BYTES;
    if (link_adopt(&r->link, config->link, error) != INSTEP_OK ||
        relay_open(r, error) != INSTEP_OK) {
        relay_free(r);
        return NULL;
    }
    return r;
}

void relay_destroy(relay *r) {
    if (!r) {
        return;
    }
    deliver(r, UINT64_MAX, false);
    for (route *path = r->routes; path < r->routes + r->route_count; path++) {
        if (path->client.number != 0) {
            close_route(r, path, RELAY_ENDED);
        }
    }
    close_socket(&r->sockets[0]);
    relay_free(r);
}
