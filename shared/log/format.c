#include "log/format.h"

#include "sim/schema.h"

enum {
    HEAD_CHECK_AT = 9
};

static uint32_t check_of(const uint8_t *data, size_t size) {
    return (uint32_t)hash_bytes((span){data, size});
}

void buffer_patch(buffer *out, size_t offset, uint64_t value, size_t width) {
    for (size_t i = 0; !out->failed && i < width; i++) {
        out->data[offset + i] = (uint8_t)(value >> (8 * i));
    }
}

size_t chunk_begin(buffer *out, chunk_kind kind) {
    const size_t start = out->size;
    const uint8_t head[CHUNK_HEAD_BYTES] = {(uint8_t)kind};
    put_bytes(out, head, sizeof head);
    return start;
}

void chunk_end(buffer *out, size_t start) {
    if (out->failed) {
        return;
    }
    uint8_t *head = out->data + start;
    const size_t size = out->size - start - CHUNK_HEAD_BYTES;
    chunk_head_put(head,
                   (chunk_head){head[0], (uint32_t)size, check_of(head + CHUNK_HEAD_BYTES, size)});
}

void chunk_head_put(uint8_t bytes[CHUNK_HEAD_BYTES], chunk_head head) {
    buffer out = {.data = bytes, .capacity = CHUNK_HEAD_BYTES};
    put_uint(&out, head.kind, 1);
    put_uint(&out, head.size, 4);
    put_uint(&out, head.check, 4);
    put_uint(&out, check_of(bytes, HEAD_CHECK_AT), 4);
}

bool chunk_head_get(const uint8_t *bytes, chunk_head *head) {
    reader in = reader_of((span){bytes, CHUNK_HEAD_BYTES});
    head->kind = (uint8_t)get_uint(&in, 1);
    head->size = (uint32_t)get_uint(&in, 4);
    head->check = (uint32_t)get_uint(&in, 4);
    return get_uint(&in, 4) == check_of(bytes, HEAD_CHECK_AT);
}

bool chunk_body_matches(const chunk_head *head, span body) {
    return head->check == check_of(body.data, body.size);
}
