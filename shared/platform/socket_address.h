// IPv4 and IPv6 addresses, and the system's resolver.
#ifndef PLATFORM_SOCKET_ADDRESS_H
#define PLATFORM_SOCKET_ADDRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    SOCKET_IPV4,
    SOCKET_IPV6
};

// It has no padding and what is unused is zero, so it can be compared and hashed as bytes. A host
// of all zeros stands for every address of its family.
typedef struct socket_address {
    uint8_t host[16]; // in network order; IPv4 uses the first four
    uint32_t scope;   // the interface of a link-local IPv6 address
    uint16_t port;
    uint16_t family;
} socket_address;

static inline bool socket_address_equal(const socket_address *a, const socket_address *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool socket_address_is_any(const socket_address *address) {
    static const uint8_t zeros[sizeof address->host] = {0};
    return memcmp(address->host, zeros, sizeof zeros) == 0;
}

typedef struct host_text {
    char text[64];
} host_text;

// "127.0.0.1", "::1" or "fe80::1%eth0".
host_text socket_address_host(const socket_address *address);

// Reads what socket_address_host writes, and never asks the resolver. The port is 0.
bool socket_address_parse(const char *host, socket_address *address);

// Stores a name's addresses in the resolver's order, and returns how many. It may block.
size_t socket_address_resolve(const char *name, socket_address *addresses, size_t capacity);

#endif
