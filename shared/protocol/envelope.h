// What wraps each packet of a channel: a tag that tells its session from others, and a sequence
// number.
#ifndef PROTOCOL_ENVELOPE_H
#define PROTOCOL_ENVELOPE_H

#include "protocol/packet_io.h"

enum {
    ENVELOPE_TAGS = 128,
    ENVELOPE_TAIL_BYTES = 0 // that envelope_send adds after the contents
};

// Set `tag`, and leave the rest zero.
typedef struct envelope {
    uint8_t tag;
    uint16_t next_sequence;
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
} opened_packet;

// False if the packet is not this session's.
bool envelope_open(envelope *e, span bytes, opened_packet *packet);

#endif
