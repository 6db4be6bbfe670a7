// What the files of the simulation ask of one another.
#ifndef CLIENT_CORE_SIMULATION_PARTS_H
#define CLIENT_CORE_SIMULATION_PARTS_H

#include "base/life_cycle.h"
#include "client/core/simulation/simulation.h"

static inline void simulation_set_state(simulation *sim, simulation_state next) {
    const unsigned anew = TO(SIMULATION_IN_SYNC) | TO(SIMULATION_EMPTY) | TO(SIMULATION_BROKEN);
    const unsigned desynced = TO(SIMULATION_AWAITING_EVIDENCE);
    ASSERT_MOVE(sim->state, next, [SIMULATION_EMPTY] = anew,
                [SIMULATION_IN_SYNC] = anew | desynced | TO(SIMULATION_TIED),
                [SIMULATION_AWAITING_EVIDENCE] =
                    TO(SIMULATION_REPAIRABLE) | TO(SIMULATION_DIVERGED) | TO(SIMULATION_TIED),
                [SIMULATION_REPAIRABLE] = anew | TO(SIMULATION_DIVERGED),
                [SIMULATION_DIVERGED] = anew, [SIMULATION_TIED] = anew | desynced);
    sim->state = next;
    if (next != SIMULATION_BROKEN && next != SIMULATION_EMPTY) {
        sim->in_sync = next == SIMULATION_IN_SYNC;
    }
}

// Prediction may step a tick long before it is confirmed, so an effect is remembered for this long.
static inline bool take_effects(simulation *sim, const world *stepped) {
    const uint64_t window_ticks =
        max_u64(sim->config.header.setup.tick_rate, 2 * (uint64_t)sim->config.max_predict_ticks);
    return effects_take(&sim->effects, world_last_step(stepped), window_ticks);
}

static inline bool is_relayed(const simulation *sim) {
    return sim->config.header.relayed;
}

// states.c
// Makes `current` hold the confirmed state, if the game can save.
instep_status states_save_current(simulation *sim, instep_error *error);
// Makes the confirmed state the prior one, since a step is about to begin.
instep_status states_begin_step(simulation *sim, instep_error *error);
// The confirmed world has a state that no step led to.
instep_status states_begin_afresh(simulation *sim, instep_error *error);
// Lets prediction step the confirmed world itself, until simulation_roll_back.
instep_status states_run_ahead(simulation *sim, instep_error *error);
// The body of a frame that has come, or else of the guess for it. `user` is the simulation.
span states_frame_body(void *user, uint64_t tick);
// Our state of a tick that is being compared, or of the last agreed one. Spans may be missing.
snapshot states_find(simulation *sim, uint64_t tick);
snapshot states_find_agreed(simulation *sim);
// The steps from the confirmed state to `tick`, for the log to hold if the last one fails.
step_attempt states_attempt(simulation *sim, uint64_t tick, bool predicted);

// checks.c
// The confirmed world has just been hashed for its tick.
instep_status checks_note_hash(simulation *sim, instep_error *error);
// Logs and compares the ticks that have both been stepped and had their checks.
void checks_follow(simulation *sim);
// The confirmed world has been given this state, which needs no check.
void checks_note_load(simulation *sim, const snapshot *state);
// Logs the frames that we have stepped and that have no checks, with our own. That is only for the
// end, since ours may be wrong.
void checks_log_the_rest(simulation *sim);

// prediction.c
// False if out of memory.
bool prediction_make_worlds(simulation *sim);
// Compares a frame that has come with the guess for its tick.
void prediction_check_guess(prediction *p, uint64_t tick, span body);

// recovery.c
// Our state of `tick` does not have the server's check.
void recovery_begin(simulation *sim, uint64_t tick, bool tied);
// It has, but as many players have another.
void recovery_note_tie(simulation *sim, uint64_t tick);
// Stops waiting for evidence, if we are, and saves the desync with whatever is known.
void recovery_stop_waiting(simulation *sim);
// Unpacks a state of the server's into the two buffers. Either span may turn out to be missing.
instep_status unpack_snapshot(const simulation *sim, reader *in, buffer *seats, buffer *state,
                              snapshot *out, instep_error *error);
void recovery_free(recovery *r);

#endif
