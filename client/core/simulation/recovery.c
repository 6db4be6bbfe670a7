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

static span copy_of(buffer *storage, span bytes) {
    buffer_clear(storage);
    if (!bytes.data || !buffer_grow(storage, bytes.size + 1)) {
        return (span){0};
    }
    put_bytes(storage, bytes.data, bytes.size);
    return buffer_span(storage);
}

static void keep_evidence(simulation *sim, uint64_t tick, bool tied) {
    recovery *r = &sim->recovery;
    const confirmed *c = &sim->confirmed;
    desync_record *record = &r->record;
    *record = (desync_record){.tick = tick,
                              .seat = sim->config.header.seat,
                              .loop = sim->config.loop->loop,
                              .tied = tied,
                              .server_build = sim->config.server_build,
                              .client_build = sim->config.header.build,
                              .client_state = copy_of(&r->bad, states_find(sim, tick).state)};
    const char *seated_as =
        record->seat == INSTEP_NO_SEAT ? "" : world_seats(c->now)[record->seat].name;
    memcpy(record->name, seated_as[0] ? seated_as : sim->config.name, sizeof record->name);
    if (tick == 0) {
        return;
    }
    if (sim->state == SIMULATION_TIED) {
        record->agreed.tick = tick - 1; // no state of ours has been agreed on since the tie
        return;
    }
    const snapshot agreed = states_find_agreed(sim);
    record->agreed.tick = agreed.tick;
    record->agreed.roster = copy_of(&r->agreed_roster, agreed.roster);
    if (record->agreed.roster.data) {
        record->agreed.state = copy_of(&r->agreed_state, agreed.state);
    }
    // `before` was copied as the step began, so it shows anything written since the last hash.
    const bool has_copy = c->before && !sim->config.rules->game.load && !is_relayed(sim);
    if (has_copy && c->step_dt_us == 0 && world_encode(c->before, &r->before, NULL) == INSTEP_OK &&
        !span_equal(buffer_span(&r->before), agreed.state)) {
        record->client_before = buffer_span(&r->before);
    }
}

static void announce_desync(simulation *sim, uint64_t tick, bool tied) {
    if (sim->recovery.desyncs++ == 0) {
        sim->recovery.first_desync_tick = tick;
    }
    instep_event event = simulation_event(sim, INSTEP_EVENT_DESYNC);
    event.tick = tick;
    const char *finding =
        is_relayed(sim) ? "our state is not the other players'" : "our state is not the server's";
    if (tied) {
        event.seat = INSTEP_NO_SEAT;
        event.name = "";
        finding = TIE_WORDS;
        recorder_mark_tie(&sim->recorder, tick);
    } else {
        recorder_mark_desync(&sim->recorder, tick, sim->config.header.seat);
    }
    events_add(sim->config.events, event, "desync on tick %" PRIu64 ": %s", tick, finding);
}

void recovery_note_tie(simulation *sim, uint64_t tick) {
    simulation_set_state(sim, SIMULATION_TIED);
    announce_desync(sim, tick, true);
}

void recovery_begin(simulation *sim, uint64_t tick, bool tied) {
    recovery *r = &sim->recovery;
    keep_evidence(sim, tick, tied);
    simulation_set_state(sim, SIMULATION_AWAITING_EVIDENCE);
    sim->prediction.valid = false;
    r->opened_us = sim->config.clock->awake_us;
    if (r->opened_us - r->repaired_us > FORGIVEN_US) {
        r->strikes = 0;
    }
    if (r->strikes == 0) {
        r->followed_load = sim->confirmed.was_loaded && sim->config.rules->game.load;
    }
    r->strikes += sim->config.loop->exact && !tied;
    r->report_due = true;
    announce_desync(sim, tick, tied);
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
        max_u64(max_u64(queue->first, 1), sub_or_zero(record.agreed.tick + 1, CONTEXT_FRAMES));
    const uint64_t end = min_u64(queue->checked_end, record.tick + 1 + CONTEXT_FRAMES);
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
        simulation_set_state(sim,
                             sim->recovery.record.tied ? SIMULATION_TIED : SIMULATION_DIVERGED);
    }
}

instep_status unpack_snapshot(const simulation *sim, reader *in, buffer *seats, buffer *state,
                              snapshot *out, instep_error *error) {
    out->roster = pack_get(in, sim->max_snapshot_bytes, seats);
    out->state = pack_get(in, sim->max_snapshot_bytes, state);
    if (seats->failed || state->failed) {
        return error_no_memory(error);
    }
    return in->failed
               ? error_set(error, INSTEP_ERROR_DAMAGED, "the server sent a state that is malformed")
               : INSTEP_OK;
}

instep_status recovery_take_evidence(simulation *sim, const down_state *evidence,
                                     instep_error *error) {
    recovery *r = &sim->recovery;
    if (sim->state != SIMULATION_AWAITING_EVIDENCE || evidence->tick != r->record.tick) {
        return INSTEP_OK; // we have stopped waiting for it
    }
    snapshot theirs = {0}, before = {.tick = r->record.agreed.tick};
    reader in = reader_of(evidence->packed);
    instep_status status = INSTEP_OK;
    if (!evidence->withdrawn) {
        status = unpack_snapshot(sim, &in, &r->server_roster, &r->server_state, &theirs, error);
        r->record.server_build = evidence->build;
    }
    if (status == INSTEP_OK && in.left > 0 && !r->record.agreed.state.data &&
        before.tick + 1 == evidence->tick) {
        status = unpack_snapshot(sim, &in, &r->agreed_roster, &r->agreed_state, &before, error);
        if (status == INSTEP_OK && before.roster.data) {
            r->record.agreed = before;
        }
    }
    if (status != INSTEP_OK) {
        return status;
    }
    r->record.server_state = theirs.state;
    if (theirs.roster.data && theirs.state.data && !r->record.tied) {
        save_desync_log(sim);
        simulation_set_state(sim, SIMULATION_REPAIRABLE);
    } else {
        recovery_stop_waiting(sim);
    }
    return INSTEP_OK;
}

static repair give_up(const simulation *sim, instep_error *why) {
    const recovery *r = &sim->recovery;
    if (rules_require_saving(sim->config.rules, "a repair", why) != INSTEP_OK) {
        error_set(why, INSTEP_ERROR_DESYNC,
                  "left the match, since the desync on tick %" PRIu64 " is final: %s",
                  r->record.tick, why->message);
        return REPAIR_HOPELESS;
    }
    const char *cause = is_relayed(sim) ? "this build does not play the game as the others do"
                                        : "this build does not play the game as the server's does";
    error_set(why, INSTEP_ERROR_DESYNC,
              "left the match after %" PRIu32 " desyncs in a row, the first on tick %" PRIu64
              ": %s%s; `instep desync` explains the logs",
              r->strikes, r->first_desync_tick,
              r->followed_load
                  ? "each came to a state that had been loaded, so the game's `save` or "
                    "`load` probably leaves something out, which `instep synctest` finds; or else "
                  : "",
              cause);
    return REPAIR_HOPELESS;
}

repair recovery_advise(simulation *sim, bool in_a_hurry, bool state_is_arriving, snapshot *state,
                       instep_error *why) {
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
    if (r->strikes > MOST_REPAIRS || !sim->config.rules->can_save) {
        return give_up(sim, why);
    }
    if (r->strikes >= 2 && !in_a_hurry && waited_us < SECOND << (r->strikes - 2)) {
        return REPAIR_NOT_NOW;
    }
    *state = (snapshot){r->record.tick, buffer_span(&r->server_roster), r->record.server_state};
    return sim->state == SIMULATION_REPAIRABLE ? REPAIR_FROM_EVIDENCE : REPAIR_FROM_SNAPSHOT;
}
