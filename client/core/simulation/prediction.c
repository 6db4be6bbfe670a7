// A copy of the world that runs ahead: through the frames that have come, then on guesses, in which
// our own input is known and everyone else holds what they held. It is only ever drawn.
//
// A guess is always a frame that the server could have sealed, so a game needs no care for it.
#include "client/core/simulation/parts.h"
#include "protocol/limits.h"

enum {
    SHARE_OF_WORK = 4,
    DEEPEN_US = 100 * MS // a depth that has shrunk grows by a tick this often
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

uint64_t prediction_limit(simulation *sim) {
    prediction *p = &sim->prediction;
    const int64_t awake_us = sim->config.clock->awake_us;
    if (p->depth < sim->config.max_predict_ticks && awake_us - p->deepened_us > DEEPEN_US) {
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
    const bool kept =
        !p->guess.failed &&
        frame_queue_push(&p->guesses, (sealed_frame){.body = buffer_span(&p->guess)}, 0);
    return kept ? INSTEP_OK : INSTEP_ERROR_MEMORY;
}

static instep_status step(simulation *sim, const pending_inputs *own, bool is_last) {
    prediction *p = &sim->prediction;
    const uint64_t tick = world_tick(p->now) + 1;
    const bool is_guess = tick > simulation_received_tick(sim);
    instep_status status = is_guess ? make_guess(sim, own, tick) : INSTEP_OK;
    if (status == INSTEP_OK && is_last) {
        status = world_copy(p->before, p->now, NULL);
    }
    if (status == INSTEP_OK) {
        status = world_feed(p->now,
                            frame_queue_at(is_guess ? &p->guesses : &sim->frames, tick).body, NULL);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    world_step(p->now, 0);
    p->steps++;
    return take_effects(sim, p->now) ? INSTEP_OK : INSTEP_ERROR_MEMORY;
}

static instep_status restart(simulation *sim) {
    prediction *p = &sim->prediction;
    if (!p->now) {
        p->now = world_create(sim->config.rules, &sim->config.header.setup, NULL);
    }
    if (!p->before) {
        p->before = world_create(sim->config.rules, &sim->config.header.setup, NULL);
    }
    frame_queue_reset(&p->guesses, 0);
    p->wrong = false;
    return p->now && p->before ? world_copy(p->now, sim->confirmed.now, NULL) : INSTEP_ERROR_MEMORY;
}

static void shrink_depth(simulation *sim, uint64_t depth) {
    sim->prediction.depth = depth;
    sim->prediction.deepened_us = sim->config.clock->awake_us;
}

// If the work does not fit, the depth shrinks to what did, and the rest is felt as delay.
static instep_status run_to(simulation *sim, const pending_inputs *own, uint64_t target) {
    prediction *p = &sim->prediction;
    const uint64_t began_us = stopwatch_read(&sim->config.machine);
    instep_status status = INSTEP_OK;
    for (uint64_t steps = 0; status == INSTEP_OK && world_tick(p->now) < target; steps++) {
        if (steps > 0 && stopwatch_read(&sim->config.machine) - began_us >=
                             sim->config.max_work_us / SHARE_OF_WORK) {
            target = world_tick(p->now) + 1;
            shrink_depth(sim, target - sim->confirmed.tick);
        }
        status = step(sim, own, world_tick(p->now) + 1 == target);
    }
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
    const bool stands = p->valid && !p->wrong && world_tick(p->now) >= confirmed_tick &&
                        world_tick(p->now) <= target;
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
