#include "protocol/inbox.h"

#include <assert.h>

enum {
    MAX_RANGES = 512
};

void inbox_free(inbox *in) {
    fifo_free(&in->data);
    buffer_free(&in->ranges);
}

// Adds a range to the list, merged with any that it touches.
static void add_range(inbox *in, stream_range added) {
    const size_t count = inbox_range_count(in);
    if (!buffer_grow(&in->ranges, sizeof added)) {
        in->data.bytes.failed = true;
        return;
    }
    stream_range *ranges = (void *)in->ranges.data;
    size_t first = 0;
    while (first < count && ranges[first].end < added.start) {
        first++;
    }
    size_t after = first;
    for (; after < count && ranges[after].start <= added.end; after++) {
        added.start = min_i64(added.start, ranges[after].start);
        added.end = max_i64(added.end, ranges[after].end);
    }
    if (after == first && count >= MAX_RANGES) {
        return;
    }
    memmove(ranges + first + 1, ranges + after, (count - after) * sizeof added);
    ranges[first] = added;
    in->ranges.size = (first + 1 + count - after) * sizeof added;
}

static void advance_ack_offset(inbox *in, int64_t end) {
    size_t joined = 0;
    for (; joined < inbox_range_count(in) && inbox_ranges(in)[joined].start <= end; joined++) {
        end = max_i64(end, inbox_ranges(in)[joined].end);
    }
    if (joined > 0) {
        buffer_drop(&in->ranges, joined * sizeof(stream_range));
    }
    in->ack_offset = end;
}

void inbox_put(inbox *in, int64_t offset, span bytes) {
    const stream_range fresh = {max_i64(offset, in->ack_offset), offset + (int64_t)bytes.size};
    if (fresh.end <= fresh.start || fresh.end > in->ack_offset + STREAM_WINDOW_BYTES) {
        return;
    }
    const size_t needed = (size_t)(fresh.end - in->read_offset);
    if (!buffer_extend(&in->data.bytes, (size_t)sub_or_zero(needed, fifo_size(&in->data)))) {
        return;
    }
    memcpy(in->data.bytes.data + in->data.head + (fresh.start - in->read_offset),
           bytes.data + (fresh.start - offset), (size_t)(fresh.end - fresh.start));
    if (fresh.start == in->ack_offset) {
        advance_ack_offset(in, fresh.end);
    } else {
        add_range(in, fresh);
    }
    assert(inbox_range_count(in) == 0 || inbox_ranges(in)[0].start > in->ack_offset);
}

void inbox_consume(inbox *in, size_t size) {
    assert(size <= inbox_unread(in).size);
    in->read_offset += (int64_t)size;
    fifo_pop(&in->data, size);
    fifo_shrink(&in->data);
}

size_t inbox_received_bytes(const inbox *in) {
    int64_t bytes = in->ack_offset - in->read_offset;
    for (size_t i = 0; i < inbox_range_count(in); i++) {
        bytes += inbox_ranges(in)[i].end - inbox_ranges(in)[i].start;
    }
    return (size_t)bytes;
}
