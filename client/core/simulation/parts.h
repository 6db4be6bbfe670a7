// What the files of the simulation ask of one another.
#ifndef CLIENT_CORE_SIMULATION_PARTS_H
#define CLIENT_CORE_SIMULATION_PARTS_H

#include "base/life_cycle.h"
#include "client/core/simulation/simulation.h"

static inline void simulation_set_state(simulation *sim, simulation_state next) {
    ASSERT_MOVE(
        sim->state, next, [SIMULATION_EMPTY] = TO(SIMULATION_IN_SYNC) | TO(SIMULATION_BROKEN),
        [SIMULATION_IN_SYNC] =
            TO(SIMULATION_IN_SYNC) | TO(SIMULATION_AWAITING_EVIDENCE) | TO(SIMULATION_BROKEN),
        [SIMULATION_AWAITING_EVIDENCE] = TO(SIMULATION_REPAIRABLE) | TO(SIMULATION_DIVERGED),
        [SIMULATION_REPAIRABLE] =
            TO(SIMULATION_IN_SYNC) | TO(SIMULATION_DIVERGED) | TO(SIMULATION_BROKEN),
        [SIMULATION_DIVERGED] = TO(SIMULATION_IN_SYNC) | TO(SIMULATION_BROKEN));
    sim->state = next;
    if (next != SIMULATION_BROKEN) {
        sim->in_sync = next == SIMULATION_IN_SYNC;
    }
}

// Prediction may step a tick long before it is confirmed, so an effect is remembered for this long.
static inline bool take_effects(simulation *sim, const world *stepped) {
    const uint64_t window_ticks =
        max_u64(sim->config.header.setup.tick_rate, 2 * (uint64_t)sim->config.max_predict_ticks);
    return effects_take(&sim->effects, world_last_step(stepped), window_ticks);
}

// The confirmed state as it was last hashed, with the seats of this world. It allocates nothing.
static inline snapshot confirmed_snapshot(confirmed *c, const world *seats) {
    world_encode_roster(seats, &c->roster);
    return (snapshot){c->tick, buffer_span(&c->roster),
                      buffer_span(c->is_agreed ? &c->agreed : &c->encoded)};
}

// prediction.c
// False if out of memory.
bool prediction_make_worlds(simulation *sim);
// Compares a frame that has come with the guess for its tick.
void prediction_check_guess(prediction *p, uint64_t tick, span body);

// recovery.c
// The state in `confirmed.encoded` is not the server's. `fixed_step` says how it was made.
void recovery_begin(simulation *sim, bool fixed_step);
// Stops waiting for evidence, if we are, and saves the desync with whatever is known.
void recovery_stop_waiting(simulation *sim);
// Unpacks a state of the server's into the two buffers. Either span may turn out to be missing.
instep_status unpack_snapshot(const simulation *sim, span packed, buffer *roster, buffer *state,
                              snapshot *out, instep_error *error);
void recovery_free(recovery *r);

#endif
