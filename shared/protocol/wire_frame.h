// A frame's body on the wire. It is that of sim/frame.h, except that each record names its seat by
// the gap from the record before, which takes one byte however many seats there are.
#ifndef PROTOCOL_WIRE_FRAME_H
#define PROTOCOL_WIRE_FRAME_H

#include "sim/frame.h"

// With this many seats or fewer a seat's own number takes one byte, and the two forms are the same.
static inline bool wire_frame_differs(uint32_t seat_count) {
    return seat_count > 32;
}

// Each replaces the contents of `out`. Decoding returns false if the bytes make no sense.
void wire_frame_encode(span body, uint32_t seat_count, size_t held_size, buffer *out);
bool wire_frame_decode(span encoded, uint32_t seat_count, size_t held_size, buffer *out);

#endif
