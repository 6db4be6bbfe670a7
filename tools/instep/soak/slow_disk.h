// The place where one program keeps its logs. It can fall behind or fill up.
#ifndef TOOLS_SOAK_SLOW_DISK_H
#define TOOLS_SOAK_SLOW_DISK_H

#include "tools/rig/rig.h"

typedef struct slow_disk {
    memory_store files; // first, so that a log's store leads back to its disk
    rig *const *rig;    // which has the time, while there is one
    // The memory store's own, to which writes are passed on.
    instep_status (*write)(void *user, const void *data, size_t size, instep_error *error);
    uint64_t writes;        // that were tried
    uint64_t busy_until_us; // it refuses writes until then
    uint64_t recovered_by;  // a tick by which the log has carried on after the last refusal; or 0
    bool refused, failed;   // it has been too busy, or too full, for some of the play
    bool warned;            // its program has given a warning
} slow_disk;

instep_store slow_disk_use(slow_disk *d, rig *const *clock);

// Whether it has refused any write, if only that of a log's header.
static inline bool slow_disk_was_busy(const slow_disk *d) {
    return d->recovered_by > 0;
}

#endif
