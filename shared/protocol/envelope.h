// What wraps each packet of a channel: the seal, and on the way to the server a session id, by
// which the server finds the keys whatever address the packet comes from.
#ifndef PROTOCOL_ENVELOPE_H
#define PROTOCOL_ENVELOPE_H

#include "protocol/packet_io.h"
#include "protocol/seal.h"

enum {
    SESSION_ID_BYTES = 2,
    ENVELOPE_TAIL_BYTES = NOISE_TAG_BYTES // that envelope_send adds after the contents
};

// Two that are all zero can talk to each other, which suits a test of what is inside.
typedef struct envelope {
    seal seal;
    bool sends_id, receives_id; // a client's, and a server's
    uint16_t id;
} envelope;

// Where a channel's packets go.
typedef struct route {
    packet_io *io;
    uint64_t peer;
    envelope *envelope;
} route;

// Starts a packet. Append its contents to the result, then send it.
buffer *envelope_begin(const route *to);
void envelope_send(const route *to);

typedef struct opened_packet {
    uint16_t sequence; // rises by one with each packet sent
    span contents;
    size_t size; // with the envelope
    seal_verdict verdict;
    uint8_t room[INSTEP_MAX_PACKET_BYTES]; // holds the contents
} opened_packet;

// The session id that a client's data packet claims.
static inline uint16_t envelope_id(span bytes) {
    return bytes.size < SESSION_ID_BYTES ? 0 : (uint16_t)(bytes.data[0] | bytes.data[1] << 8);
}

// False unless the packet is authentic and new. It sets `packet->verdict` either way.
bool envelope_open(envelope *e, span bytes, opened_packet *packet);

#endif
