// The receiving end of a stream: puts segments back in order.
#ifndef PROTOCOL_INBOX_H
#define PROTOCOL_INBOX_H

#include "protocol/stream.h"

// Starts from zero.
typedef struct inbox {
    fifo data;           // from `read_offset` on, with holes past `ack_offset`
    buffer ranges;       // of stream_range: what has come past `ack_offset`, in order and apart
    int64_t read_offset; // everything before this has been consumed
    int64_t ack_offset;  // everything before this has been received
} inbox;

void inbox_free(inbox *in);

// Stores a segment. One outside the window, or that there is no room to track, is left for the
// sender to repair.
void inbox_put(inbox *in, int64_t offset, span bytes);

// What has arrived in order and is not yet read. It lasts until the next put or consume.
static inline span inbox_unread(const inbox *in) {
    return (span){fifo_front(&in->data), (size_t)(in->ack_offset - in->read_offset)};
}

// Discards the first `size` unread bytes.
void inbox_consume(inbox *in, size_t size);

static inline size_t inbox_range_count(const inbox *in) {
    return in->ranges.size / sizeof(stream_range);
}

static inline const stream_range *inbox_ranges(const inbox *in) {
    return (const void *)in->ranges.data;
}

// Bytes received and not yet read, in order or not.
size_t inbox_received_bytes(const inbox *in);

#endif
