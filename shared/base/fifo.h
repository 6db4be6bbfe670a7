// A first-in, first-out queue of bytes or of equal-sized items, always contiguous in memory.
#ifndef BASE_FIFO_H
#define BASE_FIFO_H

#include "base/bytes.h"

// Starts from zero. Append to `bytes`.
typedef struct fifo {
    buffer bytes;
    size_t head;
} fifo;

static inline size_t fifo_size(const fifo *f) {
    return f->bytes.size - f->head;
}

static inline void *fifo_front(const fifo *f) {
    return f->bytes.data ? f->bytes.data + f->head : NULL;
}

// Moves what is left down only once it is the smaller part, so a pop takes constant time on
// average.
static inline void fifo_pop(fifo *f, size_t size) {
    f->head += size;
    if (f->head >= fifo_size(f)) {
        buffer_drop(&f->bytes, f->head);
        f->head = 0;
    }
}

static inline void fifo_clear(fifo *f) {
    buffer_clear(&f->bytes);
    f->head = 0;
}

static inline void fifo_free(fifo *f) {
    buffer_free(&f->bytes);
    f->head = 0;
}

// Gives memory back after a transfer or a backlog has passed through.
static inline void fifo_shrink(fifo *f) {
    if (fifo_size(f) == 0 && f->bytes.capacity > 128 * 1024) {
        fifo_free(f);
    }
}

#endif
