// Logs kept in memory, for matches in virtual time.
#ifndef LOG_MEMORY_STORE_H
#define LOG_MEMORY_STORE_H

#include <instep/storage.h>

#include "base/bytes.h"

typedef struct memory_log {
    struct memory_log *next; // in the order of opening
    struct memory_store *store;
    char name[64];
    buffer bytes;
} memory_log;

// Starts from zero.
typedef struct memory_store {
    memory_log *first;
    uint32_t count;
    uint64_t written; // bytes, in all of its logs
    uint64_t room;    // writes fail as on a full disk once `written` would pass this; 0 for never
    bool discard;     // count the bytes but do not keep them
} memory_store;

instep_store memory_store_use(memory_store *store);
void memory_store_free(memory_store *store);
// The first log whose name starts with `prefix`, or NULL.
const memory_log *memory_store_find(const memory_store *store, const char *prefix);

// Reads bytes that outlive the source.
instep_source memory_source(span bytes);

#endif
