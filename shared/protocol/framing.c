#include "protocol/framing.h"

#include <assert.h>

enum {
    KIND_BITS = 4,
    LONG_KIND = (1 << KIND_BITS) - 1,
    MAX_VARINT_BYTES = 10
};

message_state message_peek(span unread, size_t most_bytes, raw_message *next) {
    next->size = 0;
    reader rest = reader_of(unread);
    const uint64_t head = get_varint(&rest);
    if (rest.failed) {
        return unread.size < MAX_VARINT_BYTES ? MESSAGE_PARTIAL : MESSAGE_TOO_LARGE;
    }
    const uint64_t size = head >> KIND_BITS;
    if (size > most_bytes) {
        return MESSAGE_TOO_LARGE;
    }
    next->kind = (uint32_t)(head % (1u << KIND_BITS));
    next->size = unread.size - rest.left + (size_t)size;
    next->body = get_bytes(&rest, size);
    if (rest.failed) {
        return MESSAGE_PARTIAL;
    }
    if (next->kind == LONG_KIND) {
        next->kind =
            size == 0 ? UINT32_MAX : (uint32_t)LONG_KIND + next->body.data[--next->body.size];
    }
    return MESSAGE_WHOLE;
}

void message_end(buffer *out, size_t start, unsigned kind) {
    assert(kind <= LONG_KIND + UINT8_MAX);
    if (kind >= LONG_KIND) {
        put_uint(out, kind - LONG_KIND, 1);
        kind = LONG_KIND;
    }
    if (out->failed) {
        out->size = start; // the peer must never see half a message
        return;
    }
    const size_t size = out->size - start - 1;
    uint64_t head = (uint64_t)size << KIND_BITS | kind;
    size_t extra = 0;
    for (uint64_t rest = head; rest >= 0x80; rest >>= 7) {
        extra++;
    }
    if (extra > 0) {
        if (!buffer_extend(out, extra)) {
            out->size = start;
            return;
        }
        memmove(out->data + start + 1 + extra, out->data + start + 1, size);
    }
    for (size_t i = 0; i < extra; i++, head >>= 7) {
        out->data[start + i] = (uint8_t)(head | 0x80);
    }
    out->data[start + extra] = (uint8_t)head;
}
