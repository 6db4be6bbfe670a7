#include "tests/net/udp.h"

#include "platform/socket.h"
#include "tests/unit.h"

static uint8_t bytes[65536];

udp udp_open_at(socket_address address) {
    const intptr_t socket = socket_open(&address, 1 << 20);
    assert_int_not_equal(socket, SOCKET_NONE);
    return (udp){socket, address};
}

udp udp_open(void) {
    return udp_open_at(address_loopback(SOCKET_IPV4, 0));
}

void udp_close(const udp *u) {
    socket_close(u->socket);
}

void udp_send(const udp *u, socket_address to, size_t size, uint8_t filling) {
    memset(bytes, filling, size);
    socket_send(u->socket, &(socket_datagram){.path.remote = to, .data = bytes, .size = size}, 1);
}

static bool has_datagram(const udp *u, uint64_t timeout_us) {
    socket_watch watch = {.socket = u->socket};
    sockets_wait(&watch, 1, timeout_us);
    return watch.readable;
}

socket_address udp_expect(const udp *u, size_t size, uint8_t filling) {
    assert_true(has_datagram(u, PATIENCE_US));
    memset(bytes, ~filling, size);
    socket_datagram datagram = {.data = bytes};
    assert_int_equal(socket_receive(u->socket, &datagram, 1, sizeof bytes), 1);
    assert_int_equal(datagram.size, size);
    assert_true(size == 0 || (bytes[0] == filling && bytes[size - 1] == filling));
    return datagram.path.remote;
}

bool udp_is_empty(const udp *u) {
    return !has_datagram(u, 0);
}
