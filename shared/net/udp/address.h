// Addresses as people type them.
#ifndef NET_UDP_ADDRESS_H
#define NET_UDP_ADDRESS_H

#include <instep/base.h>

#include "platform/socket_address.h"

enum {
    MOST_ADDRESSES = 8
};

typedef struct address_list {
    size_t count;
    socket_address items[MOST_ADDRESSES];
} address_list;

typedef struct address_text {
    char text[72];
} address_text;

// Both fail with INSTEP_ERROR_ARGUMENT for what can be no address, and INSTEP_ERROR_NETWORK for a
// name that is unknown.
//
// Reads "HOST", "HOST:PORT" or "[IPV6]:PORT". Gives the addresses in the order in which to try
// them: IPv4 first, and then the families by turns.
instep_status address_to_dial(const char *typed, address_list *addresses, instep_error *error);
// Reads a host alone. "localhost" and "any" give an IPv4 and an IPv6 address, and the rest give
// one.
instep_status address_to_bind(const char *typed, uint16_t port, address_list *addresses,
                              instep_error *error);

// "127.0.0.1:7420" or "[::1]:7420".
address_text address_format(socket_address address);

// Explains why a socket could not be opened on `address`. Returns INSTEP_ERROR_NETWORK.
instep_status address_bind_failed(socket_address address, instep_error *error);

// Opens a socket on each address, all on one port, and stores that port. Of two addresses, one that
// this machine does not have is taken off the list.
instep_status address_open_sockets(address_list *addresses, int buffer_bytes, intptr_t *sockets,
                                   instep_error *error);

socket_address address_loopback(uint16_t family, uint16_t port);
bool address_is_loopback(socket_address address);

// Where to bind a socket that talks only to `remote`: on loopback, if that is enough.
socket_address address_facing(socket_address remote);

// Whether a datagram comes from the one we dialled.
bool address_answers(const socket_address *dialled, const socket_address *from);

// Of IP and UDP, on each datagram.
static inline uint32_t address_header_bytes(socket_address address) {
    return address.family == SOCKET_IPV6 ? 48 : 28;
}

#endif
