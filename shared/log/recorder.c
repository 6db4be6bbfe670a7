#include "log/recorder.h"

#include <inttypes.h>

#include "base/units.h"

static const char NOT_RECORDED[] = "play goes on without a log";

void recorder_keyframe(recorder *r, const snapshot *state) {
    if (!r->opened && r->store.open) {
        instep_error error;
        r->log = log_open(&r->store, r->rules, &r->header, &error);
        if (!r->log) {
            events_warn(r->events, state->tick, NOT_RECORDED, &error);
        }
    }
    r->opened = true;
    log_keyframe(r->log, state);
    if (r->init_differed) {
        r->init_differed = false;
        log_desync_mark(r->log, 0, r->header.seat);
    }
}

void recorder_mark_desync(recorder *r, uint64_t tick, uint32_t seat) {
    r->init_differed = !r->opened;
    log_desync_mark(r->log, tick, seat);
}

void recorder_update(recorder *r, uint64_t tick, int64_t now_us) {
    if (now_us - r->flushed_us < SECOND) {
        return;
    }
    r->flushed_us = now_us;
    instep_error error;
    if (log_flush(r->log, &error) != INSTEP_OK) {
        events_warn(r->events, tick, NOT_RECORDED, &error);
    }
}

void recorder_close(recorder *r, uint64_t tick, uint64_t hash) {
    instep_error error;
    if (log_close(r->log, tick, hash, &error) != INSTEP_OK) {
        events_warn(r->events, tick, "the log ends early", &error);
    }
    r->log = NULL;
}

void recorder_desync(recorder *r, const desync_record *record) {
    if (!r->store.open) {
        return;
    }
    char path[INSTEP_MAX_PATH_BYTES];
    instep_error error;
    if (log_write_desync(&r->store, r->rules, &r->header, record, path, &error) != INSTEP_OK) {
        events_warn(r->events, record->tick, "the desync could not be saved", &error);
        return;
    }
    events_add(r->events,
               (instep_event){.kind = INSTEP_EVENT_DESYNC_SAVED,
                              .tick = record->tick,
                              .seat = record->seat,
                              .name = record->name,
                              .path = path},
               "the desync on tick %" PRIu64 " is saved in %s", record->tick, path);
}
