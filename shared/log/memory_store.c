#include "log/memory_store.h"

#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"

// Like a disk, it takes as much as fits.
static instep_status write_log(void *user, const void *data, size_t size, instep_error *error) {
    memory_log *log = user;
    memory_store *store = log->store;
    size_t taken = size;
    if (store->room > 0 && store->written + size > store->room) {
        taken = store->room > store->written ? (size_t)(store->room - store->written) : 0;
    }
    store->written += taken;
    if (!store->discard) {
        put_bytes(&log->bytes, data, taken);
    }
    if (log->bytes.failed) {
        return error_no_memory(error);
    }
    if (taken < size) {
        return error_set(error, INSTEP_ERROR_FILE, "cannot write %s: No space left on device",
                         log->name);
    }
    return INSTEP_OK;
}

static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    memory_store *store = user;
    memory_log *log = memory_allocate(1, sizeof *log);
    if (!log) {
        return error_no_memory(error);
    }
    log->store = store;
    store->count++;
    if (memory_store_find(store, name)) {
        const int stem = (int)strcspn(name, ".");
        snprintf(log->name, sizeof log->name, "%.*s-%u%s", stem, name, store->count, name + stem);
    } else {
        snprintf(log->name, sizeof log->name, "%s", name);
    }
    memory_log **last = &store->first;
    while (*last) {
        last = &(*last)->next;
    }
    *last = log;
    *sink = (instep_sink){.user = log, .write = write_log};
    memcpy(sink->path, log->name, sizeof log->name);
    return INSTEP_OK;
}

instep_store memory_store_use(memory_store *store) {
    return (instep_store){.user = store, .open = open_log};
}

void memory_store_free(memory_store *store) {
    while (store->first) {
        memory_log *log = store->first;
        store->first = log->next;
        buffer_free(&log->bytes);
        memory_free(log);
    }
    *store = (memory_store){0};
}

const memory_log *memory_store_find(const memory_store *store, const char *prefix) {
    const memory_log *log = store->first;
    while (log && strncmp(log->name, prefix, strlen(prefix)) != 0) {
        log = log->next;
    }
    return log;
}

static bool read_bytes(void *user, uint64_t offset, void *data, size_t size) {
    if (size > 0) {
        memcpy(data, (const uint8_t *)user + offset, size);
    }
    return true;
}

instep_source memory_source(span bytes) {
    return (instep_source){.user = (void *)bytes.data, .size = bytes.size, .read = read_bytes};
}
