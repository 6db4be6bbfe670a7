// What the two ends of a stream agree on. A stream is a run of bytes that arrives whole and in
// order over packets that may not.
#ifndef PROTOCOL_STREAM_H
#define PROTOCOL_STREAM_H

#include "base/arithmetic.h"
#include "base/fifo.h"
#include "base/units.h"

enum {
    STREAM_OFFSET_BYTES = 3,
    STREAM_OFFSET_BITS = 8 * STREAM_OFFSET_BYTES,
    STREAM_WINDOW_BYTES = 1024 * 1024, // the most that may be sent past the first missing byte
    STREAM_PIECE_BYTES = 376,          // one fits in the smallest packet, and three in the largest
    STREAM_REPORTED_RANGES = 64
};

typedef struct stream_range {
    int64_t start, end;
} stream_range;

// Which parts of the stream have been received.
typedef struct selective_ack {
    int64_t ack_offset; // everything before this offset
    stream_range ranges[STREAM_REPORTED_RANGES];
    uint32_t range_count;
    bool more; // it has further ranges, for which there was no room
} selective_ack;

#endif
