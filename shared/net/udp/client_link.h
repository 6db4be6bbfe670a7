// Where a client's datagrams go: straight to the server, or through a proxy that impairs them.
#ifndef NET_UDP_CLIENT_LINK_H
#define NET_UDP_CLIENT_LINK_H

#include "net/udp/link_proxy_thread.h"

#define CLIENT_BUFFER_BYTES (1 << 20)

// Starts from zero, with the first two members set. The client closes `socket`.
typedef struct client_link {
    intptr_t socket;       // to send and receive on
    socket_address server; // the proxy's address if there is one

    bool has_link;
    instep_link link;
    link_proxy_thread *proxy;   // NULL until the link is first impaired
    link_proxy_takeover direct; // the socket that the server sees, once there is a proxy
} client_link;

// May change `socket` and `server`.
instep_status client_link_set(client_link *route, const instep_link *link, instep_error *error);
bool client_link_get(const client_link *route, instep_link *link);

// Call before the first datagram is sent, or before each.
void client_link_start_clock(client_link *route);

// Passes on what the client has sent.
void client_link_close(client_link *route);

#endif
