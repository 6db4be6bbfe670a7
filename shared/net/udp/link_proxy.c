#include "net/udp/link_proxy.h"

#include <assert.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    FAMILIES = 2,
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
    socket_address server;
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
    socket_watch *sockets; // one to listen on for each family, then each route's to the server
    uint8_t datagram[LARGEST_DATAGRAM];
};

static void send_datagram(const socket_watch *from, socket_path path, span bytes) {
    const socket_datagram datagram = {path, (uint8_t *)bytes.data, bytes.size};
    socket_send(from->socket, &datagram, 1);
}

// False once the socket is empty.
static bool read_datagram(link_proxy *proxy, const socket_watch *watch, socket_path *from,
                          span *bytes) {
    socket_datagram datagram = {.data = proxy->datagram};
    const size_t count = socket_receive(watch->socket, &datagram, 1, sizeof proxy->datagram);
    *from = datagram.path;
    *bytes = (span){datagram.data, datagram.size};
    return count > 0;
}

static socket_watch *socket_of(const link_proxy *proxy, const route *path) {
    return &proxy->sockets[FAMILIES + (path - proxy->routes)];
}

static void report(const link_proxy *proxy, link_proxy_event event, const route *path) {
    if (proxy->config.report) {
        proxy->config.report(proxy->config.user, event, &path->client);
    }
}

static void close_socket(socket_watch *watch) {
    socket_close(watch->socket);
    *watch = (socket_watch){.socket = SOCKET_NONE};
}

// The old socket closes only afterwards, so that the port is sure to change.
static bool bind_route(link_proxy *proxy, route *path, uint64_t now_us) {
    socket_address source = address_facing(path->server);
    const intptr_t made = socket_open(&source, SOCKET_BUFFER_BYTES);
    if (made == SOCKET_NONE) {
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

static void start_route(link_proxy *proxy, route *vacant, socket_path client) {
    proxy->route_count += vacant == &proxy->routes[proxy->route_count];
    instep_link link = proxy->link;
    link.seed += proxy->arrivals++;
    vacant->client.number = proxy->arrivals;
    vacant->client.path = client;
    vacant->client.link = link_model_of(&link);
    vacant->client.link.header_bytes = address_header_bytes(vacant->server);
    report(proxy, LINK_PROXY_ARRIVED, vacant);
}

static void take_over(link_proxy *proxy, const link_proxy_takeover *takeover) {
    assert(proxy->config.idle_us == 0 && proxy->config.rebind_us == 0);
    route *path = &proxy->routes[0];
    socket_of(proxy, path)->socket = takeover->socket;
    path->borrowed_socket = true;
    path->server = proxy->config.server;
    start_route(proxy, path, (socket_path){.remote = proxy->config.only_client});
    path->client.link.started = takeover->has_sent;
    path->client.link.start_us = takeover->first_sent_us;
}

static route *route_for(link_proxy *proxy, socket_path client, uint64_t now_us) {
    route *vacant = &proxy->routes[proxy->route_count];
    for (uint32_t i = proxy->route_count; i-- > 0;) {
        route *path = &proxy->routes[i];
        if (path->client.number == 0) {
            vacant = path;
        } else if (memcmp(&path->client.path, &client, sizeof client) == 0) {
            return path;
        }
    }
    const bool full = vacant == &proxy->routes[proxy->config.most_clients];
    if (!full) {
        const socket_address other = proxy->config.other_server;
        const bool fits = other.port != 0 && other.family == client.remote.family;
        vacant->server = fits ? other : proxy->config.server;
    }
    if (full || !bind_route(proxy, vacant, now_us)) {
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

static void read_clients(link_proxy *proxy, const socket_watch *listening, uint64_t now_us) {
    const socket_address only = proxy->config.only_client;
    socket_path from;
    span datagram;
    for (int i = 0; i < MOST_READS_AT_ONCE && read_datagram(proxy, listening, &from, &datagram);
         i++) {
        route *path = only.port == 0 || socket_address_equal(&from.remote, &only)
                          ? route_for(proxy, from, now_us)
                          : NULL;
        if (path) {
            impair(proxy, path, LINK_UP, datagram, now_us);
        }
    }
}

static void read_server(link_proxy *proxy, route *path, uint64_t now_us) {
    socket_path from;
    span datagram;
    for (int i = 0;
         i < MOST_READS_AT_ONCE && read_datagram(proxy, socket_of(proxy, path), &from, &datagram);
         i++) {
        if (address_answers(&path->server, &from.remote)) {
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
            send_datagram(socket_of(proxy, path), (socket_path){.remote = path->server},
                          delayed_span(due));
        } else if (downward_too) {
            send_datagram(&proxy->sockets[path->client.path.remote.family], path->client.path,
                          delayed_span(due));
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
    for (size_t family = 0; family < FAMILIES; family++) {
        if (proxy->sockets[family].readable) {
            read_clients(proxy, &proxy->sockets[family], now_us);
        }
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
    sockets_wait(proxy->sockets, FAMILIES + proxy->route_count, timeout_us);
}

void link_proxy_wake(const link_proxy *proxy) {
    const socket_address itself = link_proxy_address(proxy);
    const socket_watch listening = {.socket = proxy->sockets[itself.family].socket};
    send_datagram(&listening, (socket_path){.remote = itself}, (span){(const uint8_t *)"", 1});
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

socket_address link_proxy_address(const link_proxy *proxy) {
    return proxy->config.listen.items[0];
}

uint64_t link_proxy_turned_away(const link_proxy *proxy) {
    return proxy->turned_away;
}

static bool would_hear_itself(socket_address listen, socket_address server) {
    return socket_address_equal(&listen, &server) ||
           (socket_address_is_any(&listen) && listen.family == server.family &&
            listen.port == server.port && address_is_loopback(server));
}

static instep_status link_proxy_open(link_proxy *proxy, instep_error *error) {
    const uint32_t most = proxy->config.most_clients;
    proxy->routes = memory_allocate(most, sizeof *proxy->routes);
    proxy->sockets =
        proxy->routes ? memory_allocate(FAMILIES + most, sizeof *proxy->sockets) : NULL;
    if (!proxy->sockets) {
        return error_no_memory(error);
    }
    for (uint32_t i = 0; i < FAMILIES + most; i++) {
        proxy->sockets[i].socket = SOCKET_NONE;
    }
    address_list *listen = &proxy->config.listen;
    intptr_t opened[FAMILIES];
    instep_status status = address_open_sockets(listen, SOCKET_BUFFER_BYTES, opened, error);
    const size_t count = status == INSTEP_OK ? listen->count : 0;
    for (size_t i = 0; i < count; i++) {
        proxy->sockets[listen->items[i].family].socket = opened[i];
        if (would_hear_itself(listen->items[i], proxy->config.server) ||
            would_hear_itself(listen->items[i], proxy->config.other_server)) {
            status =
                error_set(error, INSTEP_ERROR_ARGUMENT,
                          "%s is where the proxy itself would listen; give the server's address",
                          address_format(proxy->config.server).text);
        }
    }
    return status;
}

static void link_proxy_free(link_proxy *proxy) {
    for (size_t family = 0; proxy->sockets && family < FAMILIES; family++) {
        close_socket(&proxy->sockets[family]);
    }
    delay_line_free(&proxy->waiting);
    memory_free(proxy->sockets);
    memory_free(proxy->routes);
    memory_free(proxy);
}

link_proxy *link_proxy_create(const link_proxy_config *config, instep_error *error) {
    assert(config->most_clients >= 1 && config->most_clients <= LINK_PROXY_MOST_CLIENTS);
    link_proxy *proxy = memory_allocate(1, sizeof *proxy);
    if (!proxy) {
        error_no_memory(error);
        return NULL;
    }
    assert(config->listen.count >= 1 && config->listen.count <= FAMILIES);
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
    link_proxy_free(proxy);
}
