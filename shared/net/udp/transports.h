// The transports over UDP, each for one address: ENet for IPv4, and plain datagrams for IPv6.
//
// A plain datagram is a cookie and one packet. The server makes the cookie from the client's
// address, and the client repeats the last one that it got, which shows that the address is its
// own.
#ifndef NET_UDP_TRANSPORTS_H
#define NET_UDP_TRANSPORTS_H

#include <instep/transport.h>

#include "platform/socket_address.h"

enum {
    COOKIE_BYTES = 4
};

// Fails with INSTEP_ERROR_NETWORK in a library that was built without ENet.
instep_status enet_transport_available(instep_error *error);

// These take over `socket`, which is bound to `address`, unless they return NULL.
instep_transport *enet_transport_listen(intptr_t socket, socket_address address, uint32_t clients,
                                        instep_error *error);
instep_transport *plain_transport_listen(intptr_t socket, socket_address address, uint32_t clients,
                                         instep_error *error);

instep_transport *enet_transport_connect(socket_address server, const instep_link *link,
                                         instep_error *error);
instep_transport *plain_transport_connect(socket_address server, const instep_link *link,
                                          instep_error *error);

// Starts each of the clients' transports in turn, and keeps the first that brings an answer. Takes
// them over, unless it returns NULL.
instep_transport *race_transports(instep_transport *const *clients, size_t count,
                                  instep_error *error);

#endif
