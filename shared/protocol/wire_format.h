// The few facts of the wire format that every layer of the protocol needs.
#ifndef PROTOCOL_WIRE_FORMAT_H
#define PROTOCOL_WIRE_FORMAT_H

#include <instep/base.h>

#include "base/bytes.h"

enum {
    PROTOCOL_VERSION = 2,
    WIRE_TIME_US = 64 // the unit of every time on the wire
};

// Each direction of a session has two streams of messages.
typedef enum lane {
    LANE_LIVE = 0, // inputs, frames and control: sent redundantly, and never kept waiting
    LANE_BULK = 1, // states: paced
    LANE_COUNT
} lane;

// Follows the first byte of every packet but a channel's.
#define PACKET_MAGIC "instep"

// No byte is spent on marking a data packet. The one in 2^40 that looks like another kind is lost.
static inline bool packet_is_data(span bytes) {
    const size_t magic_bytes = sizeof PACKET_MAGIC - 1;
    return bytes.size > magic_bytes && memcmp(bytes.data + 1, PACKET_MAGIC, magic_bytes) != 0;
}

// A seat is sent as its number plus one, so that INSTEP_NO_SEAT is zero.
static inline void put_seat(buffer *out, uint32_t index) {
    put_varint(out, (uint32_t)(index + 1));
}

static inline uint32_t get_seat(reader *in, uint32_t seat_count) {
    return get_bounded(in, seat_count) - 1;
}

#endif
