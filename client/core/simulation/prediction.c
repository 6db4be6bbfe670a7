// A copy of the world that runs ahead: through the frames that have come, then on guesses, in which
// our own input is known and everyone else holds what they held. It is only ever drawn.
//
// A game with a single world has no copy. That world runs ahead, and is loaded back to the
// confirmed tick before each confirmed step.
//
// A guess is always a frame that the server could have sealed, so a game needs no care for it.
#include <inttypes.h>

#include "client/core/simulation/parts.h"
#include "protocol/limits.h"
#include "sim/bounds.h"

enum {
    SHARE_OF_WORK = 4,
    STEPPING_PERCENT = 85, // of real time; the rest is for drawing and the network
    DEEPEN_US = 100 * MS   // a depth that has shrunk grows by a tick this often
};

void prediction_check_guess(prediction *p, uint64_t tick, span body) {
    if (p->valid && frame_queue_has(&p->guesses, tick)) {
        p->wrong |= !span_equal(frame_queue_at(&p->guesses, tick).body, body);
        frame_queue_drop_before(&p->guesses, tick + 1);
    }
}

static bool we_play_in(const simulation *sim, const world *w) {
    return world_seats(w)[sim->config.header.seat].status == INSTEP_SEAT_PLAYING;
}

static void shrink_depth(simulation *sim, uint64_t depth) {
    sim->prediction.depth = depth;
    sim->prediction.deepened_us = sim->config.clock->awake_us;
}

static int64_t tick_length_us(const simulation *sim) {
    return SECOND / sim->config.header.setup.tick_rate;
}

// Brings a mean cost up to date with some more steps, and takes their time from what is spare.
static void charge_steps(simulation *sim, int64_t *mean_us, uint64_t steps, uint64_t took_us) {
    if (steps > 0) {
        // One step that the system interrupted should not pass for a costly game.
        const int64_t cost_us = (int64_t)min_u64(took_us / steps, (uint64_t)tick_length_us(sim));
        *mean_us += (cost_us - *mean_us) / 8;
        sim->prediction.spare_us -= (int64_t)steps * *mean_us;
    }
}

static void warn_of_cost(simulation *sim) {
    prediction *p = &sim->prediction;
    if (!p->warned_of_cost && sim->config.header.seat != INSTEP_NO_SEAT) {
        p->warned_of_cost = true;
        events_add(sim->config.events, simulation_event(sim, INSTEP_EVENT_WARNING),
                   "prediction is off while steps are this slow, so input delay will be felt: "
                   "with it, a tick of %" PRId64 " ms would take %" PRId64 " ms to step",
                   tick_length_us(sim) / MS, (p->confirmed_cost_us + p->predicted_cost_us) / MS);
    }
}

void prediction_note_work(simulation *sim, uint32_t steps, uint64_t took_us) {
    prediction *p = &sim->prediction;
    const int64_t earlier_cost_us = p->confirmed_cost_us;
    p->spare_us += sim->config.clock->passed_us * STEPPING_PERCENT / 100;
    charge_steps(sim, &p->confirmed_cost_us, steps, took_us);
    p->spare_us = clamp_i64(p->spare_us, -SECOND, sim->config.max_work_us);
    if (p->too_costly) {
        // With no predicted steps to time, take any change in a confirmed one to be the game's.
        p->predicted_cost_us = clamp_i64(
            p->predicted_cost_us + p->confirmed_cost_us - earlier_cost_us, 0, p->confirmed_cost_us);
    }

    // The two bounds differ, so that the picture does not keep jumping between the two worlds.
    const int64_t percent =
        (p->confirmed_cost_us + p->predicted_cost_us) * 100 / tick_length_us(sim);
    if (!p->too_costly && percent > STEPPING_PERCENT) {
        p->too_costly = true;
        shrink_depth(sim, 0);
        warn_of_cost(sim);
    } else if (percent < STEPPING_PERCENT * 3 / 4) {
        p->too_costly = false;
    }
}

uint64_t prediction_limit(simulation *sim) {
    prediction *p = &sim->prediction;
    const int64_t awake_us = sim->config.clock->awake_us;
    if (p->spare_us < 0) {
        const uint64_t ahead = p->valid ? sub_or_zero(world_tick(p->now), sim->confirmed.tick) : 0;
        shrink_depth(sim, min_u64(sub_or_zero(p->depth, 1), ahead));
    } else if (!p->too_costly && p->depth < sim->config.max_predict_ticks &&
               awake_us - p->deepened_us > DEEPEN_US) {
        p->depth++;
        p->deepened_us = awake_us;
    }
    const uint64_t limit = sim->confirmed.tick + p->depth;
    // Until a frame has seated us, there is no telling who else it will seat, or when.
    return we_play_in(sim, sim->confirmed.now) ? limit
                                               : min_u64(limit, simulation_received_tick(sim));
}

static void guess_held(simulation *sim, const input_queue *helds, uint64_t tick) {
    frame_record record = {.kind = RECORD_HELD, .seat = sim->config.header.seat};
    queued_input input;
    for (size_t at = 0; input_queue_next(helds, &at, &input) && input.tick <= tick;) {
        record.bytes = input.bytes;
    }
    if (record.bytes.data &&
        !span_equal(record.bytes, world_held(sim->prediction.now, record.seat))) {
        frame_put(&sim->prediction.guess, &record);
    }
}

// Deals our commands out over the coming frames as the server would, and keeps those of `tick`.
static void guess_commands(simulation *sim, const input_queue *commands, uint64_t tick) {
    buffer *guess = &sim->prediction.guess;
    const size_t start = guess->size;
    uint64_t lands = simulation_received_tick(sim) + 1;
    uint32_t count = 0;
    queued_input input;
    for (size_t at = 0; input_queue_next(commands, &at, &input);) {
        const bool full =
            count == SEAT_COMMANDS_PER_FRAME || guess->size - start >= SEAT_BYTES_PER_FRAME;
        const uint64_t next = max_u64(input.tick, lands + full);
        if (next > tick) {
            break;
        }
        if (next > lands) {
            lands = next;
            count = 0;
            guess->size = start;
        }
        frame_put(guess, &(frame_record){.kind = RECORD_COMMAND,
                                         .seat = sim->config.header.seat,
                                         .bytes = input.bytes});
        count++;
    }
    if (lands != tick) {
        guess->size = start;
    }
}

// The frame that the server will seal for `tick` if nobody else does anything new, byte for byte.
static instep_status make_guess(simulation *sim, const pending_inputs *own, uint64_t tick) {
    prediction *p = &sim->prediction;
    buffer_clear(&p->guess);
    if (we_play_in(sim, p->now)) {
        guess_held(sim, &own->helds, tick);
        guess_commands(sim, &own->commands, tick);
    }
    if (p->guesses.end != tick) {
        frame_queue_reset(&p->guesses, tick);
    }
    const bool kept = !p->guess.failed && frame_queue_push(&p->guesses, buffer_span(&p->guess), 0);
    return kept ? INSTEP_OK : INSTEP_ERROR_MEMORY;
}

// The match goes on, since the server may never seal the frames that were guessed.
static void report_overflow(simulation *sim, const instep_error *cause) {
    const step_attempt attempt = states_attempt(sim, world_tick(sim->prediction.now), true);
    if (cause->status != INSTEP_ERROR_MEMORY && attempt.tick > sim->confirmed.tick &&
        recorder_step_overflowed(&sim->recorder, &attempt)) {
        events_warn(sim->config.events, attempt.tick,
                    "a predicted step failed, which `instep replay --verify` repeats from our log",
                    cause);
    }
}

static instep_status step(simulation *sim, const pending_inputs *own, bool is_last) {
    prediction *p = &sim->prediction;
    const uint64_t tick = world_tick(p->now) + 1;
    const bool is_guess = tick > simulation_received_tick(sim);
    instep_status status = is_guess ? make_guess(sim, own, tick) : INSTEP_OK;
    instep_error error;
    if (status == INSTEP_OK && p->now == sim->confirmed.now) {
        status = states_run_ahead(sim, &error);
    } else if (status == INSTEP_OK && is_last &&
               (status = world_copy(p->before, p->now, &error)) != INSTEP_OK) {
        report_overflow(sim, &error);
    }
    if (status == INSTEP_OK) {
        status = world_feed(p->now, states_frame_body(sim, tick), NULL);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    const step_attempt attempt = states_attempt(sim, tick, true);
    recorder_step(&sim->recorder, p->now, &attempt);
    p->steps++;
    // A list that is past its capacity must be neither stepped again nor drawn.
    const rules *r = sim->config.rules;
    size_t size = 0;
    if (!r->game.save &&
        schema_measure(r->state, world_state(p->now), &size, &error) != INSTEP_OK) {
        report_overflow(sim, &error);
        return error.status;
    }
    return take_effects(sim, p->now) ? INSTEP_OK : INSTEP_ERROR_MEMORY;
}

bool prediction_make_worlds(simulation *sim) {
    prediction *p = &sim->prediction;
    if (sim->config.rules->game.single_world) {
        p->now = sim->confirmed.now;
        return true;
    }
    if (!p->now) {
        p->now = world_create(sim->config.rules, &sim->config.header.setup, NULL);
    }
    if (!p->before) {
        p->before = world_create(sim->config.rules, &sim->config.header.setup, NULL);
    }
    return p->now && p->before;
}

static instep_status restart(simulation *sim) {
    prediction *p = &sim->prediction;
    frame_queue_reset(&p->guesses, 0);
    p->wrong = false;
    if (!prediction_make_worlds(sim)) {
        return INSTEP_ERROR_MEMORY;
    }
    return p->before ? world_copy(p->now, sim->confirmed.now, NULL)
                     : simulation_roll_back(sim, NULL);
}

// If the work does not fit, the depth shrinks to what did, and the rest is felt as delay.
static instep_status run_to(simulation *sim, const pending_inputs *own, uint64_t target) {
    prediction *p = &sim->prediction;
    const uint64_t began_us = stopwatch_read(&sim->config.machine);
    instep_status status = INSTEP_OK;
    uint64_t steps = 0;
    for (; status == INSTEP_OK && world_tick(p->now) < target; steps++) {
        if (steps > 0 && stopwatch_read(&sim->config.machine) - began_us >=
                             sim->config.max_work_us / SHARE_OF_WORK) {
            target = world_tick(p->now) + 1;
            shrink_depth(sim, target - sim->confirmed.tick);
        }
        status = step(sim, own, world_tick(p->now) + 1 == target);
    }
    charge_steps(sim, &p->predicted_cost_us, steps,
                 stopwatch_read(&sim->config.machine) - began_us);
    return status;
}

uint32_t prediction_run(simulation *sim, const pending_inputs *own, uint64_t target) {
    prediction *p = &sim->prediction;
    const uint64_t confirmed_tick = sim->confirmed.tick;
    if (target <= confirmed_tick) {
        p->valid = false;
        return 0;
    }
    const bool rolls_back = p->valid && p->wrong;
    p->rollbacks += rolls_back;
    // A single world that has been rolled back has no use for the guesses that it made before.
    const bool is_intact = p->before || p->is_ahead;
    const bool stands = p->valid && !p->wrong && is_intact &&
                        world_tick(p->now) >= confirmed_tick && world_tick(p->now) <= target;
    instep_status status = stands ? INSTEP_OK : restart(sim);
    if (status == INSTEP_OK) {
        status = run_to(sim, own, target);
    }
    // Any other failure is the game's, and will be reported if the confirmed world meets it too.
    if (status == INSTEP_ERROR_MEMORY) {
        events_warn_of_memory(sim->config.events, confirmed_tick, "prediction has stopped for now");
        shrink_depth(sim, 0);
    }
    p->valid = status == INSTEP_OK;
    return rolls_back ? (uint32_t)(target - confirmed_tick) : 0;
}
