// Datagrams that wait for their time. Buffers are reused, so a warm line allocates nothing.
#ifndef NET_DELAY_LINE_H
#define NET_DELAY_LINE_H

#include "base/bytes.h"

typedef struct delayed {
    uint64_t due_us, order;
    uint64_t tag; // the caller's
    uint8_t *data;
    uint32_t size, capacity;
} delayed;

// Start from zero, with `most_bytes` set. Each datagram counts at least 256 bytes.
typedef struct delay_line {
    size_t most_bytes;

    delayed *heap; // `count` that wait, then spare buffers up to `capacity`
    size_t count, capacity, bytes;
    uint64_t next_order;
    delayed taken;
} delay_line;

void delay_line_free(delay_line *line);

// False if there is no room.
bool delay_line_put(delay_line *line, uint64_t due_us, uint64_t tag, span datagram);

// When the first is due; UINT64_MAX if there is none.
static inline uint64_t delay_line_due_us(const delay_line *line) {
    return line->count > 0 ? line->heap[0].due_us : UINT64_MAX;
}

// The earliest that is due, or NULL. Ties keep their order. It lasts until another is taken.
const delayed *delay_line_take(delay_line *line, uint64_t now_us);

static inline span delayed_span(const delayed *datagram) {
    return (span){datagram->data, datagram->size};
}

#endif
