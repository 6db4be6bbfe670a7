#include "tests/net/udp.h"

#include <string.h>

#include "platform/socket.h"
#include "tests/unit.h"

static uint8_t bytes[65536];

udp udp_open(void) {
    udp u = {enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM), {.host = ADDRESS_LOOPBACK}};
    assert_int_equal(enet_socket_bind(u.socket, &u.address), 0);
    assert_int_equal(enet_socket_get_address(u.socket, &u.address), 0);
    return u;
}

void udp_close(const udp *u) {
    enet_socket_destroy(u->socket);
}

void udp_send(const udp *u, ENetAddress to, size_t size, uint8_t filling) {
    memset(bytes, filling, size);
    const ENetBuffer data = {.data = bytes, .dataLength = size};
    assert_int_equal(enet_socket_send(u->socket, &to, &data, 1), size);
}

static bool has_datagram(const udp *u, uint64_t timeout_us) {
    socket_watch watch = {.socket = u->socket};
    sockets_wait(&watch, 1, timeout_us);
    return watch.readable;
}

ENetAddress udp_expect(const udp *u, size_t size, uint8_t filling) {
    assert_true(has_datagram(u, PATIENCE_US));
    memset(bytes, ~filling, size);
    ENetAddress from;
    ENetBuffer room = {.data = bytes, .dataLength = sizeof bytes};
    assert_int_equal(enet_socket_receive(u->socket, &from, &room, 1), size);
    assert_true(size == 0 || (bytes[0] == filling && bytes[size - 1] == filling));
    return from;
}

bool udp_is_empty(const udp *u) {
    return !has_datagram(u, 0);
}
