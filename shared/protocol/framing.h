// How messages are delimited in a stream: each is the varint size * 16 + kind, then that many
// bytes. A kind from 15 up is written as 15, and adds a last byte that is the kind less 15.
#ifndef PROTOCOL_FRAMING_H
#define PROTOCOL_FRAMING_H

#include "base/bytes.h"

typedef struct raw_message {
    uint32_t kind;
    span body;
    size_t size; // with its head
} raw_message;

typedef enum message_state {
    MESSAGE_WHOLE,
    MESSAGE_PARTIAL, // `size` is 0 until its head has come
    MESSAGE_TOO_LARGE
} message_state;

// Finds the message at the front of `unread`, whose body may take at most `most_bytes`.
message_state message_peek(span unread, size_t most_bytes, raw_message *next);

// Leaves room for a head and returns where it is. Append the body, then call message_end.
static inline size_t message_begin(buffer *out) {
    const size_t start = out->size;
    buffer_extend(out, 1);
    return start;
}

void message_end(buffer *out, size_t start, unsigned kind);

#endif
