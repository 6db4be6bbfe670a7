#include "tools/instep/bench/kit/loopback.h"

#include "platform/os/host.h"

void loopback_open(loopback *l, uint16_t server_port) {
    process_allow_many_files();
    const instep_link link = rig_link("broadband");
    const link_proxy_config config = {.listen = {1, {address_loopback(SOCKET_IPV4, 0)}},
                                      .server = address_loopback(SOCKET_IPV4, server_port),
                                      .link = &link,
                                      .most_clients = l->clients};
    instep_error error;
    l->proxy = link_proxy_create(&config, &error);
    require(l->proxy, &error);
}

void loopback_close(loopback *l) {
    link_proxy_destroy(l->proxy);
    l->proxy = NULL;
}

instep_transport *loopback_listen(loopback *l) {
    uint16_t port = 0;
    instep_error error;
    instep_transport *transport = instep_enet_listen("127.0.0.1", &port, l->clients, &error);
    require(transport, &error);
    loopback_open(l, port);
    return transport;
}

instep_transport *loopback_connect(const loopback *l) {
    instep_error error;
    instep_transport *transport =
        instep_enet_connect(address_format(link_proxy_address(l->proxy)).text, NULL, &error);
    require(transport, &error);
    return transport;
}

void loopback_pump(loopback *l, uint64_t now_us) {
    if (l->proxy && now_us >= l->next_pump_us) {
        link_proxy_wait(l->proxy, 0);
        link_proxy_pump(l->proxy, now_us);
        l->next_pump_us = now_us + MS;
    }
}

static instep_transport *wires_listen(void *user, instep_error *error) {
    (void)error;
    return loopback_listen(user);
}

static instep_transport *wires_connect(void *user, const instep_link *link, instep_error *error) {
    (void)link;
    (void)error;
    return loopback_connect(user);
}

// The rig skips from one update to the next, and datagrams must not wait for it.
static void wires_advance(void *user, uint64_t now_us) {
    loopback *l = user;
    while (l->proxy && l->next_pump_us <= now_us) {
        loopback_pump(l, l->next_pump_us);
    }
}

rig_wires loopback_wires(loopback *l) {
    return (rig_wires){l, wires_listen, wires_connect, wires_advance};
}
