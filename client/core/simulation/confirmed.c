// The confirmed world: stepping sealed frames, and checking every hash.
#include <inttypes.h>

#include "client/core/simulation/parts.h"

// Passes a status on. A failure leaves a world that cannot be trusted.
static instep_status break_on_failure(simulation *sim, instep_status status, instep_error *error) {
    if (status != INSTEP_OK) {
        recovery_stop_waiting(sim);
        simulation_set_state(sim, SIMULATION_BROKEN);
        error_set(error, status, "cannot go on from tick %" PRIu64 ": %s", sim->confirmed.tick,
                  error->message);
    }
    return status;
}

static void count_players(simulation *sim) {
    confirmed *c = &sim->confirmed;
    const instep_seat *seats = world_seats(c->now);
    c->seats_taken = 0;
    for (uint32_t i = 0; i < sim->config.header.setup.seat_count; i++) {
        c->seats_taken += seats[i].status != INSTEP_SEAT_EMPTY;
    }
}

static instep_status hash_world(confirmed *c, instep_error *error) {
    const instep_status status = world_encode(c->now, &c->encoded, error);
    if (status != INSTEP_OK) {
        return status;
    }
    c->is_agreed = false;
    c->tick = world_tick(c->now);
    c->hash = hash_bytes(buffer_span(&c->encoded));
    if (c->tick >= c->newest_tick) {
        c->newest_tick = c->tick;
        c->newest_hash = c->hash;
    }
    return INSTEP_OK;
}

// The state just hashed is the server's too, so it is kept as evidence and may be a keyframe.
static void keep_as_agreed(simulation *sim) {
    confirmed *c = &sim->confirmed;
    const buffer spare = c->agreed;
    c->agreed = c->encoded;
    c->encoded = spare;
    c->agreed_tick = c->tick;
    c->is_agreed = true;
    if (c->tick == c->newest_tick && (c->keyframe_due || log_wants_keyframe(sim->recorder.log))) {
        c->keyframe_due = false;
        const snapshot state = confirmed_snapshot(c, c->now);
        recorder_keyframe(&sim->recorder, &state);
    }
}

static void check_hash(simulation *sim, uint32_t check, bool fixed_step) {
    if (sim->state != SIMULATION_IN_SYNC) {
        return;
    }
    if ((uint32_t)sim->confirmed.hash == check) {
        keep_as_agreed(sim);
    } else {
        recovery_begin(sim, fixed_step);
    }
}

// The one place where `corrupt_field` acts: once, and not again when a repair repeats the tick.
static void corrupt_if_due(simulation *sim) {
    world *w = sim->confirmed.now;
    const uint64_t tick = sim->config.corrupt_tick;
    if (!sim->config.corrupt_field || tick > world_tick(w) ||
        (tick <= sim->confirmed.newest_tick && world_tick(w) > 0)) {
        return;
    }
    instep_error error;
    if (world_corrupt(w, sim->config.corrupt_field, &error) != INSTEP_OK) {
        events_warn(sim->config.events, tick, "nothing was corrupted", &error);
    }
}

// The world has been given a state of the server's, or one that should equal it.
static void announce_state(simulation *sim) {
    if (sim->state == SIMULATION_EMPTY) {
        events_add(sim->config.events, simulation_event(sim, INSTEP_EVENT_STARTED),
                   "%s from tick %" PRIu64,
                   sim->config.header.seat == INSTEP_NO_SEAT ? "watching" : "playing",
                   sim->confirmed.tick);
    } else {
        sim->recovery.resyncs++;
        events_add(sim->config.events, simulation_event(sim, INSTEP_EVENT_RESYNCED),
                   "took the server's state of tick %" PRIu64, sim->confirmed.tick);
    }
    simulation_set_state(sim, SIMULATION_IN_SYNC);
    sim->confirmed.keyframe_due = true;
}

instep_status simulation_start(simulation *sim, uint32_t check, instep_error *error) {
    assert(sim->state == SIMULATION_EMPTY);
    corrupt_if_due(sim);
    instep_status status = hash_world(&sim->confirmed, error);
    if (status == INSTEP_OK) {
        announce_state(sim);
        check_hash(sim, check, true);
    }
    return break_on_failure(sim, status, error);
}

instep_status simulation_load(simulation *sim, const snapshot *state, instep_error *error) {
    confirmed *c = &sim->confirmed;
    instep_status status = world_load(c->now, state, error);
    if (status == INSTEP_OK) {
        status = world_copy(c->before, c->now, error);
    }
    if (status == INSTEP_OK) {
        status = hash_world(c, error);
    }
    if (status == INSTEP_OK) {
        announce_state(sim);
        count_players(sim);
        recovery_free(&sim->recovery);
        sim->recovery.repaired_us = sim->config.clock->awake_us;
        sim->prediction.valid = false;
        keep_as_agreed(sim);
    }
    return break_on_failure(sim, status, error);
}

// Tells the log and the program of the ticks from `first_tick` on, which are stepped for the first
// time.
static void publish(simulation *sim, uint64_t first_tick) {
    const confirmed *c = &sim->confirmed;
    for (uint64_t tick = first_tick; tick <= c->tick; tick++) {
        const sealed_frame frame = frame_queue_at(&sim->frames, tick);
        log_frame(sim->recorder.log, frame, tick == c->tick ? (uint32_t)c->hash : frame.check);
    }
    const instep_tick *step = world_last_step(c->now);
    for (uint32_t i = 0; i < step->event_count; i++) {
        const instep_seat_event event = step->events[i];
        const world *named_in = event.change == INSTEP_SEAT_LEFT ? c->before : c->now;
        events_add_seat_change(sim->config.events, step->number, event,
                               world_seats(named_in)[event.seat].name);
    }
    const instep_observer *observer = &sim->config.observer;
    if (observer->tick) {
        observer->tick(observer->user, step, world_state(c->now), c->hash);
    }
}

static snapshot state_before_step(void *user) {
    confirmed *c = &((simulation *)user)->confirmed;
    return confirmed_snapshot(c, c->before);
}

static span sealed_body(void *user, uint64_t tick) {
    return frame_queue_at(&((const simulation *)user)->frames, tick).body;
}

static instep_status step_world(simulation *sim, uint32_t ticks, uint32_t dt_us,
                                instep_error *error) {
    confirmed *c = &sim->confirmed;
    instep_status status = world_copy(c->before, c->now, error);
    for (uint64_t tick = c->tick + 1; tick <= c->tick + ticks && status == INSTEP_OK; tick++) {
        status = world_feed(c->now, frame_queue_at(&sim->frames, tick).body, error);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    const step_attempt attempt = {.from = c->tick,
                                  .tick = c->tick + ticks,
                                  .dt_us = dt_us,
                                  .user = sim,
                                  .state_before = state_before_step,
                                  .frame_body = sealed_body};
    recorder_step(&sim->recorder, c->now, &attempt);
    corrupt_if_due(sim);
    status = hash_world(c, error);
    // The failed encoding may have overwritten that of the state before, so that is made again.
    if (status != INSTEP_OK && status != INSTEP_ERROR_MEMORY &&
        world_encode(c->before, &c->encoded, NULL) == INSTEP_OK) {
        recorder_step_overflowed(&sim->recorder, &attempt);
    }
    return status;
}

instep_status simulation_step(simulation *sim, uint32_t ticks, uint32_t dt_us,
                              instep_error *error) {
    confirmed *c = &sim->confirmed;
    assert(simulation_has_world(sim) && c->tick <= c->newest_tick);
    const uint64_t published = c->newest_tick;
    const bool is_repeat = c->tick < published && c->tick + ticks <= published;
    instep_status status = step_world(sim, ticks, dt_us, error);
    if (status != INSTEP_OK) {
        return break_on_failure(sim, status, error);
    }
    if (world_last_step(c->now)->event_count > 0) {
        count_players(sim);
    }
    if (c->tick > published) {
        publish(sim, published + 1);
    }
    if (!is_repeat && !take_effects(sim, c->now)) {
        status = error_no_memory(error);
    } else if (ticks > 0) {
        check_hash(sim, frame_queue_entry(&sim->frames, c->tick)->check, dt_us == 0);
    }
    return break_on_failure(sim, status, error);
}
