// Fetching and checking the chunks of a log, through a window that keeps reads few and large.
#ifndef LOG_CHUNKS_H
#define LOG_CHUNKS_H

#include <instep/storage.h>

#include "log/format.h"

typedef struct chunk_source {
    instep_source source;
    buffer window;
    uint64_t window_at;
    bool failed; // the source could not be read, or memory ran out; it sticks
} chunk_source;

typedef enum chunk_state {
    CHUNK_WHOLE,
    CHUNK_CUT, // the file ends within it; the body is what there is, unchecked
    CHUNK_DAMAGED
} chunk_state;

typedef struct chunk {
    chunk_state state;
    uint8_t kind; // 0 if the head is cut or damaged
    span body;    // lasts until the next read
    uint64_t offset;
    uint64_t next; // where the one after it starts
} chunk;

// Up to `size` bytes: fewer at the end of the file, and none after a failure.
span chunks_bytes(chunk_source *chunks, uint64_t offset, size_t size);
chunk chunks_read(chunk_source *chunks, uint64_t offset);
void chunks_close(chunk_source *chunks);

#endif
