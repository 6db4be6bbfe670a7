#include "tests/match/puppet.h"

puppet puppet_dial(rig *r, const char *password) {
    puppet p = {.rig = r,
                .transport = instep_network_connect(r->network, NULL, NULL),
                .password = password_key_of(password),
                .join = {.kind = HANDSHAKE_JOIN, .name = "puppet", .seat = INSTEP_NO_SEAT}};
    assert_int_equal(wire_open(&p.wire, p.transport, NULL), INSTEP_OK);
    for (size_t i = 0; i < NONCE_BYTES; i++) {
        p.join.instance.bytes[i] = (uint8_t)instep_rng_u64(&r->rng);
    }
    channel_open(&p.channel, tag_of(&p.join.instance), (int64_t)r->now_us);
    return p;
}

void puppet_free(puppet *p) {
    channel_close(&p->channel);
    wire_close(&p->wire);
    instep_transport_destroy(p->transport);
}

void puppet_say(puppet *p, const handshake *packet) {
    handshake_put(&p->wire.packet, packet);
    wire_send(&p->wire, 0);
    wire_flush(&p->wire);
}

static void hear(puppet *p, span bytes) {
    handshake packet;
    if (!handshake_read(bytes, &packet)) {
        if (!p->deaf) {
            channel_receive(&p->channel, bytes, (int64_t)p->rig->now_us);
        }
    } else if (packet.kind == HANDSHAKE_CHALLENGE) {
        p->challenged = true;
        p->join.game = packet.game;
        p->join.challenge = packet.challenge;
        password_prove(&p->password, &p->join);
    } else if (packet.kind == HANDSHAKE_FAREWELL) {
        p->dismissed = true;
        p->farewell = packet.reason;
    }
}

static void beat(puppet *p) {
    instep_packet packet;
    while (wire_receive(&p->wire, p->rig->now_us, &packet)) {
        hear(p, (span){packet.data, packet.size});
    }
    for (lane on = LANE_LIVE; on < LANE_COUNT; on++) {
        inbox_consume(&p->channel.in[on], inbox_unread(&p->channel.in[on]).size);
    }
    if (p->channel.heard && !p->dismissed) {
        channel_send(&p->channel, &p->wire, 0, (int64_t)p->rig->now_us);
        wire_flush(&p->wire);
    }
}

void puppet_run(puppet *p, uint64_t duration_us) {
    beat(p);
    for (uint64_t done_us = 0; done_us < duration_us; done_us += TICK_US) {
        rig_run(p->rig, TICK_US);
        beat(p);
    }
}

void puppet_greet(puppet *p) {
    puppet_say(p, &(handshake){.kind = HANDSHAKE_HELLO, .version = PROTOCOL_VERSION});
    puppet_run(p, 100 * MS);
}

bool puppet_join(puppet *p) {
    puppet_greet(p);
    puppet_say(p, &p->join);
    puppet_run(p, 300 * MS);
    return p->channel.heard && !p->dismissed;
}
