// A desync: keeping the evidence, saving it, and choosing the repair.
#include <inttypes.h>

#include "base/memory.h"
#include "client/core/simulation/parts.h"
#include "log/pack.h"
#include "protocol/limits.h"

enum {
    EVIDENCE_WAIT_US = 60 * SECOND,
    MOST_LOGS = 8,
    // Repairs come after 0, 1, 2, 4 and 8 s. A long enough time in sync starts the count again.
    MOST_REPAIRS = 5,
    FORGIVEN_US = 30 * SECOND
};

static const char NOT_IN_FULL[] = "the desync cannot be saved in full";

void recovery_free(recovery *r) {
    buffer_free(&r->agreed_roster);
    buffer_free(&r->agreed_state);
    buffer_free(&r->before);
    buffer_free(&r->bad);
    buffer_free(&r->server_roster);
    buffer_free(&r->server_state);
}

static span copy_of(buffer *storage, const buffer *from) {
    buffer_clear(storage);
    put_bytes(storage, from->data, from->size);
    return storage->failed ? (span){0} : buffer_span(storage);
}

static void keep_evidence(simulation *sim, bool fixed_step) {
    recovery *r = &sim->recovery;
    const confirmed *c = &sim->confirmed;
    desync_record *record = &r->record;
    *record = (desync_record){.tick = c->tick,
                              .seat = sim->config.header.seat,
                              .loop = sim->config.loop->loop,
                              .server_build = sim->config.server_build,
                              .client_build = sim->config.header.build,
                              .client_state = copy_of(&r->bad, &c->encoded)};
    const char *seated_as =
        record->seat == INSTEP_NO_SEAT ? "" : world_seats(c->now)[record->seat].name;
    memcpy(record->name, seated_as[0] ? seated_as : sim->config.name, sizeof record->name);
    if (record->tick == 0) {
        return;
    }
    record->agreed.tick = c->agreed_tick;
    world_encode_roster(c->before, &r->agreed_roster);
    if (!r->agreed_roster.failed) {
        record->agreed.roster = buffer_span(&r->agreed_roster);
        record->agreed.state = copy_of(&r->agreed_state, &c->agreed);
    }
    // `before` was copied as the step began, so it shows anything written since the last hash.
    if (fixed_step && world_encode(c->before, &r->before, NULL) == INSTEP_OK &&
        !span_equal(buffer_span(&r->before), buffer_span(&c->agreed))) {
        record->client_before = buffer_span(&r->before);
    }
}

void recovery_begin(simulation *sim, bool fixed_step) {
    recovery *r = &sim->recovery;
    const uint64_t tick = sim->confirmed.tick;
    simulation_set_state(sim, SIMULATION_AWAITING_EVIDENCE);
    sim->prediction.valid = false;
    if (r->desyncs++ == 0) {
        r->first_desync_tick = tick;
    }
    r->opened_us = sim->config.clock->awake_us;
    if (r->opened_us - r->repaired_us > FORGIVEN_US) {
        r->strikes = 0;
    }
    r->strikes += sim->config.loop->exact;
    r->report_due = true;
    keep_evidence(sim, fixed_step);
    recorder_mark_desync(&sim->recorder, tick, sim->config.header.seat);
    events_add(sim->config.events, simulation_event(sim, INSTEP_EVENT_DESYNC),
               "desync on tick %" PRIu64 ": our state is not the server's", tick);
    if (r->bad.failed || r->agreed_roster.failed || r->agreed_state.failed || r->before.failed) {
        events_warn_of_memory(sim->config.events, tick, NOT_IN_FULL);
    }
}

const desync_record *recovery_take_report(simulation *sim) {
    const bool due = sim->recovery.report_due;
    sim->recovery.report_due = false;
    return due ? &sim->recovery.record : NULL;
}

static void save_desync_log(simulation *sim) {
    if (sim->recovery.logs++ >= MOST_LOGS) {
        return;
    }
    const frame_queue *queue = &sim->frames;
    desync_record record = sim->recovery.record;
    record.first_frame_tick =
        max_u64(queue->first, sub_or_zero(record.agreed.tick + 1, CONTEXT_FRAMES));
    const uint64_t end = min_u64(queue->end, record.tick + 1 + CONTEXT_FRAMES);
    const size_t count = (size_t)sub_or_zero(end, record.first_frame_tick);
    sealed_frame *frames = memory_allocate(count + 1, sizeof *frames);
    if (!frames) {
        events_warn_of_memory(sim->config.events, record.tick, NOT_IN_FULL);
    }
    for (; frames && record.frame_count < count; record.frame_count++) {
        frames[record.frame_count] =
            frame_queue_at(queue, record.first_frame_tick + record.frame_count);
    }
    record.frames = frames;
    recorder_desync(&sim->recorder, &record);
    memory_free(frames);
}

void recovery_stop_waiting(simulation *sim) {
    if (sim->state == SIMULATION_AWAITING_EVIDENCE) {
        save_desync_log(sim);
        simulation_set_state(sim, SIMULATION_DIVERGED);
    }
}

instep_status unpack_snapshot(const simulation *sim, span packed, buffer *roster, buffer *state,
                              snapshot *out, instep_error *error) {
    reader in = reader_of(packed);
    out->roster = pack_get(&in, sim->max_snapshot_bytes, roster);
    out->state = pack_get(&in, sim->max_snapshot_bytes, state);
    if (roster->failed || state->failed) {
        return error_no_memory(error);
    }
    return reader_done(&in) ? INSTEP_OK
                            : error_set(error, INSTEP_ERROR_DAMAGED,
                                        "the server sent a state that is malformed");
}

instep_status recovery_take_evidence(simulation *sim, uint64_t tick, span packed,
                                     instep_error *error) {
    recovery *r = &sim->recovery;
    if (sim->state != SIMULATION_AWAITING_EVIDENCE || tick != r->record.tick) {
        return INSTEP_OK; // we have stopped waiting for it
    }
    if (!packed.data) {
        recovery_stop_waiting(sim);
        return INSTEP_OK;
    }
    snapshot theirs = {.tick = tick};
    const instep_status status =
        unpack_snapshot(sim, packed, &r->server_roster, &r->server_state, &theirs, error);
    if (status == INSTEP_OK) {
        r->record.server_state = theirs.state;
        save_desync_log(sim);
        simulation_set_state(sim, theirs.roster.data && theirs.state.data ? SIMULATION_REPAIRABLE
                                                                          : SIMULATION_DIVERGED);
    }
    return status;
}

repair recovery_advise(simulation *sim, bool in_a_hurry, bool state_is_arriving, snapshot *state) {
    recovery *r = &sim->recovery;
    const int64_t waited_us = sim->config.clock->awake_us - r->opened_us;
    if (waited_us > EVIDENCE_WAIT_US && !state_is_arriving) {
        recovery_stop_waiting(sim);
    }
    if (sim->state != SIMULATION_REPAIRABLE && sim->state != SIMULATION_DIVERGED) {
        return REPAIR_NOT_NOW;
    }
    if (!sim->config.loop->exact) {
        // Holding on to the evidence would mean keeping every frame from then on.
        if (sim->state == SIMULATION_REPAIRABLE) {
            simulation_set_state(sim, SIMULATION_DIVERGED);
        }
        return REPAIR_NOT_NOW;
    }
    if (r->strikes > MOST_REPAIRS) {
        return REPAIR_HOPELESS;
    }
    if (r->strikes >= 2 && !in_a_hurry && waited_us < SECOND << (r->strikes - 2)) {
        return REPAIR_NOT_NOW;
    }
    *state = (snapshot){r->record.tick, buffer_span(&r->server_roster), r->record.server_state};
    return sim->state == SIMULATION_REPAIRABLE ? REPAIR_FROM_EVIDENCE : REPAIR_FROM_SNAPSHOT;
}
