// The receiving end of a stream: puts segments back in order.
#ifndef PROTOCOL_INBOX_H
#define PROTOCOL_INBOX_H

#include "protocol/stream.h"

// Starts from zero.
typedef struct inbox {
    fifo data;     // from `read` on, with holes past `whole`
    buffer ranges; // of stream_range: what is held past `whole`, in order and apart
    int64_t read;
    int64_t whole;
} inbox;

void inbox_free(inbox *in);

// Stores a segment. One outside the window, or that there is no room to track, is left for the
// sender to repair.
void inbox_put(inbox *in, int64_t offset, span bytes);

// What has arrived in order and is not yet read. It lasts until the next put or consume.
static inline span inbox_unread(const inbox *in) {
    return (span){fifo_front(&in->data), (size_t)(in->whole - in->read)};
}

void inbox_consume(inbox *in, size_t size);

static inline size_t inbox_range_count(const inbox *in) {
    return in->ranges.size / sizeof(stream_range);
}

static inline const stream_range *inbox_ranges(const inbox *in) {
    return (const void *)in->ranges.data;
}

// Bytes held and not yet read, in order or not.
size_t inbox_held(const inbox *in);

#endif
