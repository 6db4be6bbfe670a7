#include "tests/match/wiretap.h"

#include "server/core/server.h"

typedef void send_function(void *user, uint64_t peer, const uint8_t *data, size_t size);

static struct {
    send_function *send[2]; // the transports' own, by link_way
    buffer packets;
} tap;

static void overhear(link_way way, void *user, uint64_t peer, span bytes) {
    overheard packet = {way, peer, bytes.size, {0}};
    assert_in_range(bytes.size, 1, sizeof packet.bytes);
    memcpy(packet.bytes, bytes.data, bytes.size);
    put_bytes(&tap.packets, &packet, sizeof packet);
    tap.send[way](user, peer, bytes.data, bytes.size);
}

static void send_up(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    overhear(LINK_UP, user, peer, (span){data, size});
}

static void send_down(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    overhear(LINK_DOWN, user, peer, (span){data, size});
}

static instep_transport *connect_tapped(void *network, const instep_link *link,
                                        instep_error *error) {
    instep_transport *transport = instep_network_connect(network, link, error);
    assert_non_null(transport);
    tap.send[LINK_UP] = transport->send;
    transport->send = send_up;
    return transport;
}

rig *wiretap_open(rig_config config) {
    rig *r = stage_open(config);
    buffer_clear(&tap.packets);
    r->config.wires.connect = connect_tapped;
    tap.send[LINK_DOWN] = r->server_transport->send;
    r->server->room.io.transport.send = send_down;
    return r;
}

void wiretap_close(rig *r) {
    rig_destroy(r);
    buffer_free(&tap.packets);
}

size_t wiretap_count(void) {
    return tap.packets.size / sizeof(overheard);
}

overheard wiretap_packet(size_t index) {
    overheard packet;
    assert_true(index < wiretap_count());
    memcpy(&packet, tap.packets.data + index * sizeof packet, sizeof packet);
    return packet;
}

bool wiretap_saw(const void *bytes, size_t size) {
    for (size_t i = 0; i < wiretap_count(); i++) {
        const overheard packet = wiretap_packet(i);
        for (size_t at = 0; at + size <= packet.size; at++) {
            if (memcmp(packet.bytes + at, bytes, size) == 0) {
                return true;
            }
        }
    }
    return false;
}

handshake_kind overheard_kind(const overheard *packet) {
    return packet_is_data((span){packet->bytes, packet->size}) ? HANDSHAKE_NONE
                                                               : (handshake_kind)packet->bytes[0];
}

void wiretap_run(rig *r, uint64_t duration_us, void (*meddle)(rig *r, overheard packet)) {
    for (uint64_t done_us = 0; done_us < duration_us; done_us += MS) {
        size_t next = wiretap_count();
        rig_run(r, MS);
        for (; next < wiretap_count(); next++) {
            meddle(r, wiretap_packet(next));
        }
    }
}
