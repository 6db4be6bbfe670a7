#include "tests/match/puppet.h"

puppet puppet_dial(rig *r, const char *password) {
    puppet p = {.rig = r,
                .transport = instep_network_connect(r->network, NULL, NULL),
                .hand = hand_of(instep_rng_u64(&r->rng)),
                .join = {.name = "puppet", .seat = INSTEP_NO_SEAT}};
    assert_int_equal(packet_io_open(&p.io, p.transport, NULL), INSTEP_OK);
    assert_int_equal(password_key_make(password, &p.password, NULL), INSTEP_OK);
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

void puppet_say_hello(puppet *p) {
    const handshake hello = hand_hello(&p->hand);
    puppet_say(p, &hello);
}

void puppet_say_sealed(puppet *p, const control *message) {
    hand_seal(&p->hand, message, &p->io.packet);
    packet_io_send(&p->io, 0);
    packet_io_flush(&p->io);
}

void puppet_say_nothing(puppet *p) {
    const route to = {&p->io, 0, &p->hand.envelope};
    envelope_begin(&to);
    envelope_send(&to);
    packet_io_flush(&p->io);
}

static void hear(puppet *p, span bytes) {
    handshake packet;
    control message;
    if (!handshake_read(bytes, &packet)) {
        opened_packet opened;
        if (!p->deaf && envelope_open(&p->hand.envelope, bytes, &opened)) {
            channel_receive(p->channel, &opened, (int64_t)p->rig->now_us);
        }
    } else if (hand_take_answer(&p->hand, &packet)) {
        p->join.game.identity = p->hand.offer.game;
        p->join.proof = password_proof(&p->password, &p->hand.hash);
        if (!p->hand.has_keys) {
            puppet_say_hello(p);
        }
    } else if (hand_open(&p->hand, &packet, &message) == CONTROL_FAREWELL) {
        p->dismissed = true;
        p->farewell = message.reason;
    }
}

static void beat(puppet *p) {
    instep_packet packet;
    while (packet_io_receive(&p->io, p->rig->now_us, &packet)) {
        hear(p, (span){packet.data, packet.size});
    }
    channel_discard(p->channel);
    if (p->channel->status.heard && !p->dismissed) {
        channel_send(p->channel, (route){&p->io, 0, &p->hand.envelope}, (int64_t)p->rig->now_us);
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

void puppet_greet(puppet *p) {
    puppet_say_hello(p);
    puppet_run(p, 100 * MS);
}

bool puppet_join(puppet *p) {
    puppet_greet(p);
    puppet_say_sealed(p, &(control){.kind = CONTROL_JOIN, .join = p->join});
    up_put(puppet_stream(p, LANE_LIVE), &(up_message){.kind = UP_LOADED});
    puppet_run(p, 300 * MS);
    return p->channel->status.heard && !p->dismissed;
}
