// A priority queue of datagrams, ordered by when they are due. Buffers are reused, so it stops
// allocating once it has reached its working size.
#ifndef NET_DELAY_LINE_H
#define NET_DELAY_LINE_H

#include "base/bytes.h"

typedef struct delayed_datagram {
    uint64_t due_us, order;
    uint64_t tag; // the caller's
    uint8_t *data;
    uint32_t size, capacity;
} delayed_datagram;

// Start from zero, with `most_bytes` set. Each datagram counts at least 256 bytes.
typedef struct delay_line {
    size_t most_bytes;

    delayed_datagram *heap; // `count` that wait, then spare buffers up to `capacity`
    size_t count, capacity, bytes;
    uint64_t next_order;
    delayed_datagram taken;
} delay_line;

void delay_line_free(delay_line *line);

// False if there is no room.
bool delay_line_put(delay_line *line, uint64_t due_us, uint64_t tag, span datagram);

// When the first is due; UINT64_MAX if there is none.
static inline uint64_t delay_line_due_us(const delay_line *line) {
    return line->count > 0 ? line->heap[0].due_us : UINT64_MAX;
}

// The earliest that is due, or NULL. Ties keep their order. It lasts until another is taken.
const delayed_datagram *delay_line_take(delay_line *line, uint64_t now_us);

static inline span delayed_span(const delayed_datagram *datagram) {
    return (span){datagram->data, datagram->size};
}

#endif
