#include "net/enet/link_proxy.h"

#include <assert.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/socket.h"

enum {
    LARGEST_DATAGRAM = 65536,
    SOCKET_BUFFER_BYTES = 4 << 20,
    DIRECTION_BYTES = 16 << 20, // on their way, for one client
    MOST_READS_AT_ONCE = 256,   // from one socket, so that a flood delays nobody else for long
    SWEEP_US = 100000
};
#define ALL_CLIENTS_BYTES ((size_t)256 << 20)

// One client, and its datagrams on their way to and from the server.
typedef struct route {
    link_proxy_client client;
    bool borrowed_socket;
    uint64_t active_us, bound_us;
    size_t waiting_bytes[2]; // by link_way
} route;

struct link_proxy {
    link_proxy_config config;
    instep_link link;
    delay_line waiting;
    uint64_t arrivals, turned_away, next_sweep_us;
    uint32_t route_count; // none beyond this is in use
    route *routes;
    socket_watch *sockets; // the one that listens, then each route's towards the server
    uint8_t datagram[LARGEST_DATAGRAM];
};

ENetSocket link_proxy_open_socket(ENetAddress *address, instep_error *error) {
    const ENetSocket made = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (made == ENET_SOCKET_NULL || enet_socket_bind(made, address) != 0 ||
        enet_socket_get_address(made, address) != 0) {
        address_bind_failed(*address, error);
        enet_socket_destroy(made);
        return ENET_SOCKET_NULL;
    }
    enet_socket_set_option(made, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(made, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    socket_close_on_exec(made);
    return made;
}

static void send_datagram(const socket_watch *from, ENetAddress to, span datagram) {
    const ENetBuffer bytes = {.data = (void *)datagram.data, .dataLength = datagram.size};
    enet_socket_send((ENetSocket)from->socket, &to, &bytes, 1);
}

// False once the socket is empty. ENet returns 0 both for that and for a datagram of no bytes.
static bool read_datagram(link_proxy *proxy, const socket_watch *watch, ENetAddress *from,
                          span *datagram) {
    ENetBuffer room = {.data = proxy->datagram, .dataLength = sizeof proxy->datagram};
    socket_clear_error();
    const int size = enet_socket_receive((ENetSocket)watch->socket, from, &room, 1);
    *datagram = (span){proxy->datagram, size > 0 ? (size_t)size : 0};
    return size > 0 || (size == 0 && socket_last_error() == SOCKET_NO_ERROR);
}

static socket_watch *socket_of(const link_proxy *proxy, const route *path) {
    return &proxy->sockets[1 + (path - proxy->routes)];
}

static void report(const link_proxy *proxy, link_proxy_event event, const route *path) {
    if (proxy->config.report) {
        proxy->config.report(proxy->config.user, event, &path->client);
    }
}

static void close_socket(socket_watch *watch) {
    enet_socket_destroy((ENetSocket)watch->socket);
    *watch = (socket_watch){.socket = ENET_SOCKET_NULL};
}

// The old socket closes only afterwards, so that the port is sure to change.
static bool bind_route(link_proxy *proxy, route *path, uint64_t now_us) {
    ENetAddress source = address_facing(proxy->config.server);
    const ENetSocket made = link_proxy_open_socket(&source, NULL);
    if (made == ENET_SOCKET_NULL) {
        return false;
    }
    close_socket(socket_of(proxy, path));
    socket_of(proxy, path)->socket = made;
    path->client.source_port = source.port;
    path->bound_us = now_us;
    return true;
}

static void close_route(link_proxy *proxy, route *path, link_proxy_event event) {
    report(proxy, event, path);
    if (!path->borrowed_socket) {
        close_socket(socket_of(proxy, path));
    }
    *path = (route){0};
}

static void start_route(link_proxy *proxy, route *vacant, ENetAddress client) {
    proxy->route_count += vacant == &proxy->routes[proxy->route_count];
    instep_link link = proxy->link;
    link.seed += proxy->arrivals++;
    vacant->client.number = proxy->arrivals;
    vacant->client.address = client;
    vacant->client.link = link_model_of(&link);
    report(proxy, LINK_PROXY_ARRIVED, vacant);
}

static void take_over(link_proxy *proxy, const link_proxy_takeover *takeover) {
    assert(proxy->config.idle_us == 0 && proxy->config.rebind_us == 0);
    route *path = &proxy->routes[0];
    socket_of(proxy, path)->socket = takeover->socket;
    path->borrowed_socket = true;
    start_route(proxy, path, proxy->config.only_client);
    path->client.link.started = takeover->has_sent;
    path->client.link.start_us = takeover->first_sent_us;
}

static route *route_for(link_proxy *proxy, ENetAddress client, uint64_t now_us) {
    route *vacant = &proxy->routes[proxy->route_count];
    for (uint32_t i = proxy->route_count; i-- > 0;) {
        route *path = &proxy->routes[i];
        if (path->client.number == 0) {
            vacant = path;
        } else if (address_equal(path->client.address, client)) {
            return path;
        }
    }
    if (vacant == &proxy->routes[proxy->config.most_clients] ||
        !bind_route(proxy, vacant, now_us)) {
        proxy->turned_away++;
        return NULL;
    }
    start_route(proxy, vacant, client);
    return vacant;
}

// Even an empty datagram takes up a buffer in the delay line.
static size_t queued_cost_bytes(size_t size) {
    return size + 256;
}

static void impair(link_proxy *proxy, route *path, link_way way, span datagram, uint64_t now_us) {
    delay_line no_room = {0}; // refuses everything, so that the model counts an overflow
    const uint64_t tag = (uint64_t)(path - proxy->routes) << 1 | way;
    delay_line *line = path->waiting_bytes[way] < DIRECTION_BYTES ? &proxy->waiting : &no_room;
    path->waiting_bytes[way] +=
        queued_cost_bytes(datagram.size) *
        link_model_carry(&path->client.link, way, now_us, datagram, line, tag);
    path->active_us = now_us;
    delay_line_free(&no_room);
}

static void read_clients(link_proxy *proxy, uint64_t now_us) {
    const ENetAddress only = proxy->config.only_client;
    ENetAddress from;
    span datagram;
    for (int i = 0;
         i < MOST_READS_AT_ONCE && read_datagram(proxy, &proxy->sockets[0], &from, &datagram);
         i++) {
        route *path =
            only.port == 0 || address_equal(from, only) ? route_for(proxy, from, now_us) : NULL;
        if (path) {
            impair(proxy, path, LINK_UP, datagram, now_us);
        }
    }
}

static void read_server(link_proxy *proxy, route *path, uint64_t now_us) {
    ENetAddress from;
    span datagram;
    for (int i = 0;
         i < MOST_READS_AT_ONCE && read_datagram(proxy, socket_of(proxy, path), &from, &datagram);
         i++) {
        if (address_answers(proxy->config.server, from)) {
            impair(proxy, path, LINK_DOWN, datagram, now_us);
        }
    }
}

static void deliver(link_proxy *proxy, uint64_t now_us, bool downward_too) {
    for (const delayed_datagram *due; (due = delay_line_take(&proxy->waiting, now_us));) {
        route *path = &proxy->routes[due->tag >> 1];
        const link_way way = (link_way)(due->tag & 1);
        path->waiting_bytes[way] -= queued_cost_bytes(due->size);
        path->active_us = now_us;
        if (way == LINK_UP) {
            send_datagram(socket_of(proxy, path), proxy->config.server, delayed_span(due));
        } else if (downward_too) {
            send_datagram(&proxy->sockets[0], path->client.address, delayed_span(due));
        }
    }
}

static void expire_and_rebind(link_proxy *proxy, uint64_t now_us) {
    const uint64_t idle_us = proxy->config.idle_us, rebind_us = proxy->config.rebind_us;
    for (route *path = proxy->routes; path < proxy->routes + proxy->route_count; path++) {
        if (path->client.number == 0) {
            continue;
        }
        const bool empty = path->waiting_bytes[LINK_UP] + path->waiting_bytes[LINK_DOWN] == 0;
        if (idle_us > 0 && empty && now_us - path->active_us >= idle_us) {
            close_route(proxy, path, LINK_PROXY_EXPIRED);
        } else if (rebind_us > 0 && now_us - path->bound_us >= rebind_us &&
                   bind_route(proxy, path, now_us)) {
            report(proxy, LINK_PROXY_REBOUND, path);
        }
    }
    proxy->next_sweep_us = now_us + SWEEP_US;
}

uint64_t link_proxy_pump(link_proxy *proxy, uint64_t now_us) {
    if (proxy->sockets[0].readable) {
        read_clients(proxy, now_us);
    }
    for (route *path = proxy->routes; path < proxy->routes + proxy->route_count; path++) {
        if (socket_of(proxy, path)->readable) {
            read_server(proxy, path, now_us);
        }
    }
    deliver(proxy, now_us, true);
    if (now_us >= proxy->next_sweep_us) {
        expire_and_rebind(proxy, now_us);
    }
    const uint64_t due_us = delay_line_due_us(&proxy->waiting);
    return due_us < proxy->next_sweep_us ? due_us : proxy->next_sweep_us;
}

void link_proxy_wait(link_proxy *proxy, uint64_t timeout_us) {
    sockets_wait(proxy->sockets, 1 + proxy->route_count, timeout_us);
}

void link_proxy_wake(const link_proxy *proxy) {
    const socket_watch listening = {.socket = proxy->sockets[0].socket};
    send_datagram(&listening, proxy->config.listen, (span){(const uint8_t *)"", 1});
}

instep_status link_proxy_set_link(link_proxy *proxy, const instep_link *link, instep_error *error) {
    instep_link checked;
    const instep_status status = link_adopt(&checked, link, error);
    if (status == INSTEP_OK) {
        checked.seed = proxy->link.seed;
        proxy->link = checked;
        for (route *path = proxy->routes; path < proxy->routes + proxy->route_count; path++) {
            link_model_change(&path->client.link, &checked, NULL);
        }
    }
    return status;
}

ENetAddress link_proxy_address(const link_proxy *proxy) {
    return proxy->config.listen;
}

uint64_t link_proxy_turned_away(const link_proxy *proxy) {
    return proxy->turned_away;
}

static instep_status link_proxy_open(link_proxy *proxy, instep_error *error) {
    const uint32_t most = proxy->config.most_clients;
    proxy->routes = memory_allocate(most, sizeof *proxy->routes);
    proxy->sockets = memory_allocate(1 + most, sizeof *proxy->sockets);
    if (!proxy->routes || !proxy->sockets) {
        return error_no_memory(error);
    }
    for (uint32_t i = 1; i <= most; i++) {
        proxy->sockets[i].socket = ENET_SOCKET_NULL;
    }
    proxy->sockets[0].socket = link_proxy_open_socket(&proxy->config.listen, error);
    if (proxy->sockets[0].socket == ENET_SOCKET_NULL) {
        return INSTEP_ERROR_NETWORK;
    }
    const ENetAddress listen = proxy->config.listen, server = proxy->config.server;
    if (address_equal(listen, server) ||
        (listen.host == ENET_HOST_ANY && listen.port == server.port &&
         address_is_loopback(server))) {
        close_socket(&proxy->sockets[0]);
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "%s is where the proxy itself would listen; give the server's address",
                         address_format(server).text);
    }
    return INSTEP_OK;
}

static void link_proxy_free(link_proxy *proxy) {
    delay_line_free(&proxy->waiting);
    memory_free(proxy->sockets);
    memory_free(proxy->routes);
    memory_free(proxy);
    enet_deinitialize();
}

link_proxy *link_proxy_create(const link_proxy_config *config, instep_error *error) {
    assert(config->most_clients >= 1 && config->most_clients <= LINK_PROXY_MOST_CLIENTS);
    link_proxy *proxy = memory_allocate(1, sizeof *proxy);
    if (!proxy) {
        error_no_memory(error);
        return NULL;
    }
    enet_initialize();
    proxy->config = *config;
    proxy->waiting.most_bytes = ALL_CLIENTS_BYTES;
    if (link_adopt(&proxy->link, config->link, error) != INSTEP_OK ||
        link_proxy_open(proxy, error) != INSTEP_OK) {
        link_proxy_free(proxy);
        return NULL;
    }
    if (config->takeover) {
        take_over(proxy, config->takeover);
    }
    return proxy;
}

void link_proxy_destroy(link_proxy *proxy) {
    if (!proxy) {
        return;
    }
    deliver(proxy, UINT64_MAX, false);
    for (route *path = proxy->routes; path < proxy->routes + proxy->route_count; path++) {
        if (path->client.number != 0) {
            close_route(proxy, path, LINK_PROXY_ENDED);
        }
    }
    close_socket(&proxy->sockets[0]);
    link_proxy_free(proxy);
}
