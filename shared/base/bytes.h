// Bytes in and out: a span, a growing buffer, and the one bounded reader. Integers are
// little-endian; a varint holds seven bits a byte, low bits first.
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Somebody else's bytes. Where bytes are optional, a NULL `data` means that they are missing.
typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

static inline bool span_equal(span a, span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

// Starts from zero. If it cannot grow, `failed` sticks and writes are dropped until it is cleared.
typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} buffer;

// Makes room for `extra` more bytes; afterwards `data` is not NULL.
bool buffer_grow(buffer *out, size_t extra);
void buffer_free(buffer *out);
// Removes the first `size` bytes.
void buffer_drop(buffer *out, size_t size);

static inline void buffer_clear(buffer *out) {
    out->size = 0;
    out->failed = false;
}

static inline span buffer_span(const buffer *out) {
    return (span){out->data, out->size};
}

// Appends `size` bytes for the caller to fill in, or returns NULL.
static inline uint8_t *buffer_extend(buffer *out, size_t size) {
    if (out->failed ||
        ((!out->data || size > out->capacity - out->size) && !buffer_grow(out, size))) {
        return NULL;
    }
    out->size += size;
    return out->data + out->size - size;
}

static inline void put_bytes(buffer *out, const void *data, size_t size) {
    uint8_t *place = buffer_extend(out, size);
    if (place && size > 0) {
        memcpy(place, data, size);
    }
}

// The low `width` bytes of `value`.
static inline void put_uint(buffer *out, uint64_t value, size_t width) {
    uint8_t *place = buffer_extend(out, width);
    for (size_t i = 0; place && i < width; i++) {
        place[i] = (uint8_t)(value >> (8 * i));
    }
}

static inline void put_varint(buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        put_uint(out, value | 0x80, 1);
    }
    put_uint(out, value, 1);
}

// A varint length, then the bytes.
static inline void put_span(buffer *out, span bytes) {
    put_varint(out, bytes.size);
    put_bytes(out, bytes.data, bytes.size);
}

static inline void put_text(buffer *out, const char *text) {
    put_span(out, (span){(const uint8_t *)text, strlen(text)});
}

// Reading past the end sets `failed`, which sticks; every read then gives zero or an empty span.
typedef struct reader {
    const uint8_t *data;
    size_t left;
    bool failed;
} reader;

static inline reader reader_of(span bytes) {
    return (reader){bytes.data, bytes.size, false};
}

static inline void reader_fail(reader *in) {
    in->failed = true;
    in->left = 0;
}

// Whether everything was read, and nothing more.
static inline bool reader_done(const reader *in) {
    return !in->failed && in->left == 0;
}

static inline span get_bytes(reader *in, uint64_t size) {
    if (size > in->left) {
        reader_fail(in);
        size = 0;
    }
    const span bytes = {in->data, (size_t)size};
    if (size > 0) {
        in->data += bytes.size;
        in->left -= bytes.size;
    }
    return bytes;
}

static inline uint64_t get_uint(reader *in, size_t width) {
    const span bytes = get_bytes(in, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        value |= (uint64_t)bytes.data[i] << (8 * i);
    }
    return value;
}

static inline uint64_t get_varint(reader *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = get_uint(in, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            return in->failed ? 0 : value;
        }
    }
    reader_fail(in);
    return 0;
}

// A varint that fails the reader if it is above `most`.
static inline uint32_t get_bounded(reader *in, uint32_t most) {
    const uint64_t value = get_varint(in);
    if (value > most) {
        reader_fail(in);
        return 0;
    }
    return (uint32_t)value;
}

static inline span get_span(reader *in) {
    return get_bytes(in, get_varint(in));
}

// Fills `size` bytes at `out`, with zeros on failure.
void get_into(reader *in, void *out, size_t size);

// Reads what put_text wrote. Fails the reader unless it fits and is plain text (see text.h).
void get_text(reader *in, char *out, size_t capacity);

#endif
