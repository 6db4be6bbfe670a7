// Writing messages by hand, so that a test can say what no struct would.
#ifndef TESTS_PROTOCOL_RAW_H
#define TESTS_PROTOCOL_RAW_H

#include "protocol/channel_parts.h"
#include "protocol/down.h"
#include "protocol/limits.h"
#include "protocol/up.h"

// The head of a message, whether or not a body of that size follows.
static inline void message_put_head(buffer *out, unsigned kind, size_t size) {
    put_varint(out, (uint64_t)size * 16 + kind);
}

static inline void message_put(buffer *out, unsigned kind, span body) {
    message_put_head(out, kind, body.size);
    put_bytes(out, body.data, body.size);
}

static inline void message_put_numbers(buffer *out, unsigned kind, size_t count,
                                       const uint64_t *numbers) {
    const size_t start = message_begin(out);
    for (size_t i = 0; i < count; i++) {
        put_varint(out, numbers[i]);
    }
    message_end(out, start, kind);
}

#endif
