// One end's keys after a handshake, and the counters that make each packet count only once.
//
// A data packet carries only the low 16 bits of its counter. Control packets, which are few, have a
// counter of their own and carry all of it. That keeps them out of the measure of loss, and lets
// them say where the other counter stands after an outage too long to bridge with 16 bits.
#ifndef PROTOCOL_SEAL_H
#define PROTOCOL_SEAL_H

#include "protocol/noise.h"

enum {
    SEAL_SEQUENCE_BYTES = 2,
    SEAL_DATA_BYTES = SEAL_SEQUENCE_BYTES + NOISE_TAG_BYTES, // what sealing adds
    SEAL_CONTROL_BYTES = 8 + 8 + NOISE_TAG_BYTES,
    REPLAY_WINDOW = 1024 // a data packet that this many have overtaken counts as a replay
};

typedef struct seal {
    noise_key send_key, receive_key;
    uint64_t data_sent, controls_sent;
    // Each is one past the highest counter of its kind that has been opened.
    uint64_t data_opened, controls_opened;
    uint64_t data_expected;            // at least `data_opened`
    uint64_t seen[REPLAY_WINDOW / 64]; // a ring of bits, by counter
} seal;

typedef enum seal_verdict {
    SEAL_FORGED,   // or damaged, or of another session; nothing has changed
    SEAL_REPLAYED, // authentic, but seen before or too old to tell; nothing has changed
    SEAL_LATE,     // new, but overtaken by another
    SEAL_NEWEST
} seal_verdict;

// What was in a packet.
typedef struct unsealed {
    seal_verdict verdict;
    uint16_t sequence; // of a data packet
    span text;
} unsealed;

seal seal_of(const noise_result *handshake);

// To seal in place, append the text between a begin and an end. `start` is what the begin returned.
size_t seal_begin_data(const seal *s, buffer *out);
void seal_end_data(seal *s, buffer *out, size_t start);
size_t seal_begin_control(const seal *s, buffer *out);
void seal_end_control(seal *s, buffer *out, size_t start);

// `room` receives the text, and must be as large as `sealed`.
unsealed seal_open_data(seal *s, span sealed, uint8_t *room);
// A control packet is never SEAL_LATE: one that was overtaken counts as replayed.
unsealed seal_open_control(seal *s, span sealed, uint8_t *room);

#endif
