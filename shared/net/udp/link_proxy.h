// Passes UDP datagrams between clients and one server, through a link model for each client. The
// server sees each client at a port of its own.
#ifndef NET_UDP_LINK_PROXY_H
#define NET_UDP_LINK_PROXY_H

#include "net/link_model.h"
#include "net/udp/address.h"
#include "platform/socket.h"

#define LINK_PROXY_MOST_CLIENTS 2000u

typedef struct link_proxy link_proxy;

typedef struct link_proxy_client {
    uint64_t number; // from 1, in order of arrival; 0 for a vacant place
    socket_path path;
    uint16_t source_port; // as the server sees it
    link_model link;
} link_proxy_client;

typedef enum link_proxy_event {
    LINK_PROXY_ARRIVED,
    LINK_PROXY_REBOUND,
    LINK_PROXY_EXPIRED,
    LINK_PROXY_ENDED // the proxy is being destroyed
} link_proxy_event;

// A client that has been talking to the server directly, and is to go on through the proxy.
typedef struct link_proxy_takeover {
    intptr_t socket; // which the server knows it by; the proxy uses it and never closes it
    bool has_sent;
    uint64_t first_sent_us; // the link's outage and trace are timed from this
} link_proxy_takeover;

typedef struct link_proxy_config {
    address_list listen; // one address, or one of each family
    socket_address server;
    // The same server in the other family, for the clients of that family; port 0 for none.
    socket_address other_server;
    socket_address only_client;          // serve nobody else; all zero for anybody
    const instep_link *link;             // client N has its seed plus N - 1
    const link_proxy_takeover *takeover; // of `only_client`, with no idle or rebind time; or NULL
    uint32_t most_clients;
    uint64_t idle_us;   // forget a client after this long without a datagram; 0 for never
    uint64_t rebind_us; // give each client a new source port this often; 0 for never
    void *user;
    void (*report)(void *user, link_proxy_event event, const link_proxy_client *client); // optional
} link_proxy_config;

// Returns NULL with INSTEP_ERROR_ARGUMENT, INSTEP_ERROR_NETWORK or INSTEP_ERROR_MEMORY.
link_proxy *link_proxy_create(const link_proxy_config *config, instep_error *error);

// What is on its way to the server is delivered at once, so that no goodbye is lost. NULL is
// ignored.
void link_proxy_destroy(link_proxy *proxy);

// The first of the addresses that it listens on.
socket_address link_proxy_address(const link_proxy *proxy);

// Datagrams that were dropped because there was no room for their sender.
uint64_t link_proxy_turned_away(const link_proxy *proxy);

// For every client, present and future.
instep_status link_proxy_set_link(link_proxy *proxy, const instep_link *link, instep_error *error);

// Call these two in turn. The first sleeps until there is something to read, and may run beside
// link_proxy_set_link. The second returns the time by which it must run again.
void link_proxy_wait(link_proxy *proxy, uint64_t timeout_us);
uint64_t link_proxy_pump(link_proxy *proxy, uint64_t now_us);

// Ends a wait that another thread is in.
void link_proxy_wake(const link_proxy *proxy);

#endif
