#include "tools/instep/soak/slow_disk.h"

#include "base/error.h"

enum {
    RETRY_S = 10 // a log that was refused has offered a keyframe again within this much play
};

static instep_status write_log(void *user, const void *data, size_t size, instep_error *error) {
    const memory_log *log = user;
    slow_disk *d = (slow_disk *)log->store;
    const rig *r = *d->rig;
    d->writes++;
    if (r && r->now_us < d->busy_until_us) {
        d->refused = d->writes > 1; // the first is only the header, which is offered again
        d->recovered_by = instep_server_get_info(r->server)->tick +
                          (uint64_t)RETRY_S * r->config.server.tick_rate;
        return error_set(error, INSTEP_ERROR_BUSY, "the disk is behind");
    }
    const instep_status status = d->write(user, data, size, error);
    d->failed |= status != INSTEP_OK;
    return status;
}

static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    slow_disk *d = user;
    const instep_status status = memory_store_use(&d->files).open(&d->files, name, sink, error);
    if (status == INSTEP_OK) {
        d->write = sink->write;
        sink->write = write_log;
    }
    return status;
}

instep_store slow_disk_use(slow_disk *d, rig *const *clock) {
    d->rig = clock;
    return (instep_store){.user = d, .open = open_log};
}
