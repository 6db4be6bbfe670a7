// IPv4 addresses as ENet keeps them.
#ifndef NET_ENET_ADDRESS_H
#define NET_ENET_ADDRESS_H

#include <enet/enet.h>

#include "net/udp/address.h"

#define ADDRESS_LOOPBACK ENET_HOST_TO_NET_32(0x7f000001)

static inline ENetAddress address_to_enet(socket_address address) {
    ENetAddress converted = {.port = address.port};
    memcpy(&converted.host, address.host, sizeof converted.host);
    return converted;
}

static inline socket_address address_from_enet(ENetAddress address) {
    socket_address converted = {.port = address.port, .family = SOCKET_IPV4};
    memcpy(converted.host, &address.host, sizeof address.host);
    return converted;
}

static inline bool address_equal(ENetAddress a, ENetAddress b) {
    return a.host == b.host && a.port == b.port;
}

#endif
