// Either end of a handshake, worked by hand.
#ifndef TESTS_PROTOCOL_HAND_H
#define TESTS_PROTOCOL_HAND_H

#include "protocol/control.h"

typedef struct hand {
    noise_key_pair ephemeral;
    mac cookie;
    bool has_keys;
    offer offer;
    noise_key hash;
    envelope envelope;
} hand;

static inline hand hand_of(uint64_t seed) {
    noise_key secret = {0};
    memcpy(secret.bytes + 1, &seed, sizeof seed);
    return (hand){.ephemeral = noise_key_pair_of(&secret)};
}

static inline handshake hand_hello(const hand *client) {
    return (handshake){.kind = HANDSHAKE_HELLO,
                       .version = PROTOCOL_VERSION,
                       .ephemeral = client->ephemeral.public_key,
                       .cookie = client->cookie};
}

// Takes a cookie or keys from an answer to our hello. Returns whether it was one.
static inline bool hand_take_answer(hand *client, const handshake *packet) {
    if (client->has_keys || memcmp(packet->echo, &client->ephemeral.public_key, ECHO_BYTES) != 0) {
        return false;
    }
    noise_key server;
    noise_result keys;
    if (packet->kind == HANDSHAKE_RETRY) {
        client->cookie = packet->cookie;
    } else if (handshake_finish(packet, &client->ephemeral, &client->offer, &server, &keys)) {
        client->has_keys = true;
        client->hash = keys.hash;
        client->envelope =
            (envelope){.seal = seal_of(&keys), .sends_id = true, .id = client->offer.tunnel.id};
    }
    return true;
}

// Appends the response that makes `server->offer`. One key pair serves as both of the server's.
static inline void hand_respond(hand *server, const noise_key *client, buffer *out) {
    noise_result keys;
    if (handshake_respond(out, client, &server->ephemeral, &server->ephemeral, &server->offer,
                          &keys)) {
        server->has_keys = true;
        server->hash = keys.hash;
        server->envelope = (envelope){.seal = seal_of(&keys), .receives_id = true};
    }
}

static inline void hand_seal(hand *h, const control *message, buffer *out) {
    control_seal(out, &h->envelope.seal, h->envelope.receives_id ? NULL : &h->offer.tunnel,
                 message);
}

// The kind of control message that a packet holds, if it is authentic.
static inline control_kind hand_open(hand *h, const handshake *packet, control *message) {
    const bool is_control =
        packet->kind == HANDSHAKE_CONTROL_UP || packet->kind == HANDSHAKE_CONTROL_DOWN;
    return is_control && control_open(&h->envelope.seal, packet, message) != SEAL_FORGED
               ? message->kind
               : CONTROL_NONE;
}

#endif
