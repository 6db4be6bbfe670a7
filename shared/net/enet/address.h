// IPv4 addresses as people type them.
#ifndef NET_ENET_ADDRESS_H
#define NET_ENET_ADDRESS_H

#include <enet/enet.h>

#include <instep/base.h>

#define ADDRESS_LOOPBACK ENET_HOST_TO_NET_32(0x7f000001)

typedef struct address_text {
    char text[24];
} address_text;

// Both fail with INSTEP_ERROR_ARGUMENT for what can be no address, and INSTEP_ERROR_NETWORK for a
// name that is unknown. One reads "HOST" or "HOST:PORT"; the other reads "HOST" alone.
instep_status address_to_dial(const char *typed, ENetAddress *address, instep_error *error);
instep_status address_to_bind(const char *typed, uint16_t port, ENetAddress *address,
                              instep_error *error);

// "127.0.0.1:7420".
address_text address_format(ENetAddress address);

// Explains why a socket could not be opened on `address`. Returns INSTEP_ERROR_NETWORK.
instep_status address_bind_failed(ENetAddress address, instep_error *error);

static inline bool address_equal(ENetAddress a, ENetAddress b) {
    return a.host == b.host && a.port == b.port;
}

static inline bool address_is_loopback(ENetAddress address) {
    return ENET_NET_TO_HOST_32(address.host) >> 24 == 127;
}

// Where to bind a socket that talks only to `remote`: on loopback, if that is enough.
static inline ENetAddress address_facing(ENetAddress remote) {
    return (ENetAddress){.host = address_is_loopback(remote) ? ADDRESS_LOOPBACK : ENET_HOST_ANY};
}

// Whether a datagram comes from the one we dialled. A server on every address answers 127.0.1.1,
// which is Debian's address for the machine's own name, from 127.0.0.1.
static inline bool address_answers(ENetAddress dialled, ENetAddress from) {
    return from.port == dialled.port &&
           (from.host == dialled.host ||
            (from.host == ADDRESS_LOOPBACK && address_is_loopback(dialled)));
}

#endif
