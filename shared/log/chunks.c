#include "log/chunks.h"
#include "base/arithmetic.h"

enum {
    WINDOW_BYTES = 64 * 1024
};

span chunks_bytes(chunk_source *chunks, uint64_t offset, size_t size) {
    if (chunks->failed || offset >= chunks->source.size) {
        return (span){0};
    }
    const uint64_t left = chunks->source.size - offset;
    size = (size_t)min_u64(left, size);
    if (offset < chunks->window_at || offset + size > chunks->window_at + chunks->window.size) {
        const size_t wanted = (size_t)min_u64(left, max_u64(size, WINDOW_BYTES));
        buffer_clear(&chunks->window);
        uint8_t *place = buffer_extend(&chunks->window, wanted);
        chunks->window_at = offset;
        if (!place || !chunks->source.read(chunks->source.user, offset, place, wanted)) {
            chunks->failed = true;
            return (span){0};
        }
    }
    return (span){chunks->window.data + (offset - chunks->window_at), size};
}

static bool is_head(const uint8_t *bytes, chunk_head *head) {
    return chunk_head_get(bytes, head) && head->size <= CHUNK_MAX_BYTES;
}

// The first sound head from `offset` on, or the end of the file.
static uint64_t find_head(chunk_source *chunks, uint64_t offset) {
    for (;; offset++) {
        const span bytes = chunks_bytes(chunks, offset, CHUNK_HEAD_BYTES);
        chunk_head head;
        if (bytes.size < CHUNK_HEAD_BYTES) {
            return chunks->source.size;
        }
        if (bytes.data[0] >= 'A' && bytes.data[0] <= 'Z' && is_head(bytes.data, &head)) {
            return offset;
        }
    }
}

chunk chunks_read(chunk_source *chunks, uint64_t offset) {
    chunk found = {.state = CHUNK_CUT, .offset = offset, .next = chunks->source.size};
    const span bytes = chunks_bytes(chunks, offset, CHUNK_HEAD_BYTES);
    chunk_head head;
    if (bytes.size < CHUNK_HEAD_BYTES) {
        return found;
    }
    if (!is_head(bytes.data, &head)) {
        found.state = CHUNK_DAMAGED;
        found.next = find_head(chunks, offset + 1);
        return found;
    }
    found.kind = head.kind;
    found.body = chunks_bytes(chunks, offset + CHUNK_HEAD_BYTES, head.size);
    if (found.body.size == head.size) {
        found.state = chunk_body_matches(&head, found.body) ? CHUNK_WHOLE : CHUNK_DAMAGED;
        found.next = offset + CHUNK_HEAD_BYTES + head.size;
    }
    return found;
}

void chunks_close(chunk_source *chunks) {
    if (chunks->source.close) {
        chunks->source.close(chunks->source.user);
    }
    buffer_free(&chunks->window);
}
