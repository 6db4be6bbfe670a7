#include "base/shared_bytes.h"

#include <assert.h>

#include "base/memory.h"

shared_bytes *shared_bytes_take(buffer *bytes, size_t *total) {
    shared_bytes *shared = bytes->failed ? NULL : memory_allocate(1, sizeof *shared);
    if (!shared) {
        buffer_free(bytes);
        return NULL;
    }
    *shared = (shared_bytes){1, *bytes, total};
    *bytes = (buffer){0};
    if (total) {
        *total += shared->bytes.size;
    }
    return shared;
}

void shared_bytes_release(shared_bytes *shared) {
    assert(!shared || shared->owners > 0);
    if (shared && --shared->owners == 0) {
        if (shared->total) {
            *shared->total -= shared->bytes.size;
        }
        buffer_free(&shared->bytes);
        memory_free(shared);
    }
}
