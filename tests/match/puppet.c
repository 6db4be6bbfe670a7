#include "tests/match/puppet.h"

puppet puppet_dial(rig *r, const char *password) {
    puppet p = {.rig = r,
                .transport = instep_network_connect(r->network, NULL, NULL),
                .password = password_key_of(password),
                .join = {.kind = HANDSHAKE_JOIN, .name = "puppet", .seat = INSTEP_NO_SEAT}};
    assert_int_equal(packet_io_open(&p.io, p.transport, NULL), INSTEP_OK);
    for (size_t i = 0; i < NONCE_BYTES; i++) {
        p.join.instance.bytes[i] = (uint8_t)instep_rng_u64(&r->rng);
    }
    p.join.tag = p.envelope.tag = p.join.instance.bytes[0] % ENVELOPE_TAGS;
    p.channel = channel_create((int64_t)r->now_us);
    return p;
}

void puppet_free(puppet *p) {
    channel_destroy(p->channel);
    packet_io_close(&p->io);
    instep_transport_destroy(p->transport);
}

void puppet_say(puppet *p, const handshake *packet) {
    handshake_put(&p->io.packet, packet);
    packet_io_send(&p->io, 0);
    packet_io_flush(&p->io);
}

static void hear(puppet *p, span bytes) {
    handshake packet;
    if (!handshake_read(bytes, &packet)) {
        opened_packet opened;
        if (!p->deaf && envelope_open(&p->envelope, bytes, &opened)) {
            channel_receive(p->channel, &opened, (int64_t)p->rig->now_us);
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
    while (packet_io_receive(&p->io, p->rig->now_us, &packet)) {
        hear(p, (span){packet.data, packet.size});
    }
    channel_discard(p->channel);
    if (p->channel->status.heard && !p->dismissed) {
        channel_send(p->channel, (route){&p->io, 0, &p->envelope}, (int64_t)p->rig->now_us);
        packet_io_flush(&p->io);
    }
}

void puppet_run(puppet *p, uint64_t duration_us) {
    beat(p);
    for (uint64_t done_us = 0; done_us < duration_us; done_us += TICK_US) {
        rig_run(p->rig, TICK_US);
        beat(p);
    }
}

void puppet_say_hello(puppet *p) {
    puppet_say(p, &(handshake){.kind = HANDSHAKE_HELLO,
                               .version = PROTOCOL_VERSION,
                               .instance = p->join.instance});
}

void puppet_greet(puppet *p) {
    puppet_say_hello(p);
    puppet_run(p, 100 * MS);
}

bool puppet_join(puppet *p) {
    puppet_greet(p);
    puppet_say(p, &p->join);
    up_put(puppet_stream(p, LANE_LIVE), &(up_message){.kind = UP_LOADED});
    puppet_run(p, 300 * MS);
    return p->channel->status.heard && !p->dismissed;
}
