#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

bool buffer_grow(buffer *out, size_t extra) {
    if (out->data && extra <= out->capacity - out->size) {
        return true;
    }
    if (extra > SIZE_MAX / 4 - out->size) {
        out->failed = true;
        return false;
    }
    size_t capacity = out->capacity < 32 ? 64 : out->capacity * 2;
    if (capacity < out->size + extra) {
        capacity = out->size + extra;
    }
    uint8_t *data = memory_resize(out->data, capacity);
    if (!data) {
        out->failed = true;
        return false;
    }
    out->data = data;
    out->capacity = capacity;
    return true;
}

void buffer_free(buffer *out) {
    memory_free(out->data);
    *out = (buffer){0};
}

void buffer_drop(buffer *out, size_t size) {
    out->size -= size;
    if (size > 0 && out->size > 0) {
        memmove(out->data, out->data + size, out->size);
    }
}

void get_into(reader *in, void *out, size_t size) {
    const span bytes = get_bytes(in, size);
    memset(out, 0, size);
    if (bytes.size > 0) {
        memcpy(out, bytes.data, bytes.size);
    }
}

void get_text(reader *in, char *out, size_t capacity) {
    span text = get_span(in);
    if (text.size >= capacity || !text_is_plain(text)) {
        reader_fail(in);
        text.size = 0;
    }
    if (text.size > 0) {
        memcpy(out, text.data, text.size);
    }
    out[text.size] = '\0';
}
