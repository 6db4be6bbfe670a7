#include "net/udp/client_link.h"

#include <instep/system.h>

#include "base/error.h"

// The proxy takes over the client's socket, and the client gets a new one on loopback, so the
// server sees no change of address and no datagram is lost.
static instep_status start_proxy(client_link *route, const instep_link *link, instep_error *error) {
    const socket_address loopback = address_loopback(route->server.family, 0);
    link_proxy_config config = {.listen = {1, {loopback}},
                                .server = route->server,
                                .only_client = loopback,
                                .link = link,
                                .takeover = &route->direct,
                                .most_clients = 1};
    const intptr_t inner = socket_open(&config.only_client, CLIENT_BUFFER_BYTES);
    if (inner == SOCKET_NONE) {
        return address_bind_failed(loopback, error);
    }
    route->direct.socket = route->socket;
    instep_error cause = {0};
    route->proxy = link_proxy_thread_start(&config, &cause);
    if (!route->proxy) {
        socket_close(inner);
        return error_set(error, cause.status, "%s", cause.message);
    }
    route->socket = inner;
    route->server = link_proxy_thread_address(route->proxy);
    return INSTEP_OK;
}

// A link that has always been perfect costs no thread. Once started, the proxy stays, since it may
// hold datagrams that are still on their way.
instep_status client_link_set(client_link *route, const instep_link *link, instep_error *error) {
    instep_link checked;
    instep_status status = link_adopt(&checked, link, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (route->has_link) {
        checked.seed = route->link.seed;
    }
    if (route->proxy) {
        status = link_proxy_thread_set_link(route->proxy, &checked, error);
    } else if (!link_is_perfect(&checked)) {
        status = start_proxy(route, &checked, error);
    }
    if (status == INSTEP_OK) {
        route->link = checked;
        route->has_link = true;
    }
    return status;
}

bool client_link_get(const client_link *route, instep_link *link) {
    if (route->has_link) {
        config_offer(link, link->size, &route->link, sizeof route->link);
    }
    return route->has_link;
}

void client_link_start_clock(client_link *route) {
    if (route->has_link && !route->direct.has_sent) {
        route->direct.has_sent = true;
        route->direct.first_sent_us = instep_now_us();
    }
}

void client_link_close(client_link *route) {
    if (route->proxy) {
        link_proxy_thread_stop(route->proxy);
        socket_close(route->direct.socket);
    }
}
