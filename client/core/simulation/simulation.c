// A simulation's life, and the frames that it keeps.
#include <inttypes.h>

#include "client/core/simulation/parts.h"
#include "protocol/limits.h"

enum {
    MAX_BACKLOG_BYTES = 256 * 1024 * 1024
};

instep_status simulation_open(simulation *sim, const simulation_config *config,
                              instep_error *error) {
    *sim = (simulation){.config = *config,
                        .in_sync = true,
                        .prediction.depth = config->max_predict_ticks,
                        .recorder = {.store = config->logs,
                                     .rules = config->rules,
                                     .events = config->events,
                                     .header = config->header}};
    confirmed *c = &sim->confirmed;
    c->now = world_create(config->rules, &config->header.setup, error);
    c->before = c->now ? world_create(config->rules, &config->header.setup, error) : NULL;
    if (!c->before) {
        return error->status;
    }
    sim->max_snapshot_bytes =
        rules_max_snapshot_size(config->rules, config->header.setup.seat_count);
    const size_t seat_bytes = 2 + INSTEP_MAX_NAME_BYTES + config->rules->held_size;
    const bool made = buffer_grow(&c->roster, config->header.setup.seat_count * seat_bytes) &&
                      (!config->predicts_from_start || prediction_make_worlds(sim));
    return made ? INSTEP_OK : error_no_memory(error);
}

void simulation_end_logs(simulation *sim) {
    recovery_stop_waiting(sim);
    recorder_end(&sim->recorder, sim->confirmed.newest_tick, sim->confirmed.newest_hash);
}

bool simulation_awaits_disk(simulation *sim, bool overdue) {
    if (!overdue) {
        recorder_update(&sim->recorder, sim->confirmed.tick, sim->config.clock->now_us);
    }
    return recorder_is_worth_awaiting(&sim->recorder, sim->confirmed.tick, overdue);
}

void simulation_close(simulation *sim) {
    recovery_stop_waiting(sim);
    recorder_close(&sim->recorder, sim->confirmed.newest_tick, sim->confirmed.newest_hash);
    recovery_free(&sim->recovery);
    effects_free(&sim->effects);
    frame_queue_free(&sim->frames);
    frame_queue_free(&sim->prediction.guesses);
    buffer_free(&sim->prediction.guess);
    world_destroy(sim->prediction.now);
    world_destroy(sim->prediction.before);
    buffer_free(&sim->confirmed.encoded);
    buffer_free(&sim->confirmed.agreed);
    buffer_free(&sim->confirmed.roster);
    world_destroy(sim->confirmed.now);
    world_destroy(sim->confirmed.before);
}

void simulation_expect_frames_after(simulation *sim, uint64_t tick) {
    // Both a desync log and a repair from evidence need the frames that are about to go.
    recovery_stop_waiting(sim);
    if (sim->state == SIMULATION_REPAIRABLE) {
        simulation_set_state(sim, SIMULATION_DIVERGED);
    }
    frame_queue_reset(&sim->frames, tick + 1);
}

instep_status simulation_add_frame(simulation *sim, sealed_frame frame, int64_t seal_us,
                                   instep_error *error) {
    const uint64_t tick = sim->frames.end;
    if (frame_queue_bytes(&sim->frames) > MAX_BACKLOG_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "this client is %" PRIu64 " ticks behind, and has no room for more frames",
                         tick - sim->confirmed.tick);
    }
    if (!frame_queue_push(&sim->frames, frame, seal_us)) {
        return error_no_memory(error);
    }
    prediction_check_guess(&sim->prediction, tick, frame.body);
    return INSTEP_OK;
}

instep_status simulation_load_packed(simulation *sim, uint64_t tick, span packed,
                                     instep_error *error) {
    buffer roster = {0}, state = {0};
    snapshot theirs = {.tick = tick};
    instep_status status = unpack_snapshot(sim, packed, &roster, &state, &theirs, error);
    if (status == INSTEP_OK &&
        (tick + 1 != sim->frames.first || !theirs.roster.data || !theirs.state.data)) {
        status = error_set(error, INSTEP_ERROR_DAMAGED,
                           "the server sent a snapshot that is malformed or out of turn");
    }
    if (status == INSTEP_OK) {
        status = simulation_load(sim, &theirs, error);
    }
    buffer_free(&roster);
    buffer_free(&state);
    return status;
}

void simulation_drop_old_frames(simulation *sim) {
    const bool may_rewind =
        sim->state == SIMULATION_AWAITING_EVIDENCE || sim->state == SIMULATION_REPAIRABLE;
    const uint64_t tick = may_rewind ? sim->recovery.record.agreed.tick : sim->confirmed.tick;
    frame_queue_drop_before(&sim->frames, sub_or_zero(tick + 1, CONTEXT_FRAMES));
}
