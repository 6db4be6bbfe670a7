// Comparing our hashes with the server's checks, and logging the frames once they have theirs. A
// server with the game sends each check with its frame, so a tick is compared as it is stepped. A
// relay has first to hear the players' hashes.
#include <inttypes.h>

#include "client/core/simulation/parts.h"
#include "protocol/limits.h"

static uint64_t ticks_of(const simulation *sim, uint32_t seconds) {
    return (uint64_t)seconds * sim->config.header.setup.tick_rate;
}

// A delta-time loop is known to be wrong, and should not make a tie with one who is right.
static bool has_a_vote(const simulation *sim) {
    return is_relayed(sim) && sim->config.header.seat != INSTEP_NO_SEAT &&
           sim->config.loop->loop != INSTEP_LOOP_DELTA;
}

static void keep_in_history(simulation *sim, const snapshot *state) {
    history_entry *entry = history_begin(&sim->checks.history, state->tick);
    put_bytes(&entry->roster, state->roster.data, state->roster.size);
    buffer_grow(&entry->state, 1); // an empty state is not a missing one
    put_bytes(&entry->state, state->state.data, state->state.size);
    if (!history_commit(&sim->checks.history)) {
        events_warn_of_memory(sim->config.events, state->tick, "a state was not kept as evidence");
    }
}

static void cast_vote(simulation *sim) {
    const confirmed *c = &sim->confirmed;
    if (has_a_vote(sim)) {
        put_bytes(&sim->checks.votes, &(vote){c->tick, c->hash}, sizeof(vote));
    } else if (sim->config.header.seat != INSTEP_NO_SEAT) {
        sim->checks.unvoted_tick = c->tick;
    }
}

bool simulation_holds_up_checks(const simulation *sim) {
    const uint64_t tick = sim->checks.unvoted_tick;
    return tick > 0 && tick >= sim->frames.checked_end && has_a_vote(sim) &&
           sim->confirmed.tick > tick + ticks_of(sim, 2 * VOTE_WAIT_S);
}

instep_status checks_note_hash(simulation *sim, instep_error *error) {
    confirmed *c = &sim->confirmed;
    queued_frame *entry = frame_queue_entry(&sim->frames, c->tick);
    entry->has_own_check = true;
    entry->own_check = (uint32_t)c->hash;
    if (!is_relayed(sim)) {
        return INSTEP_OK;
    }
    // A tick that was settled long ago is of interest only if our desync begins there.
    const bool is_of_interest =
        c->tick + ticks_of(sim, VOTE_WAIT_S) >= sim->frames.checked_end ||
        (sim->in_sync && entry->own_check != entry->check && entry->basis != CHECK_TIED);
    if (is_of_interest) {
        cast_vote(sim);
    }
    const instep_status status = states_save_current(sim, error);
    if (c->current.is_saved) {
        world_encode_roster(c->now, &c->roster);
        keep_in_history(
            sim, &(snapshot){c->tick, buffer_span(&c->roster), buffer_span(&c->current.bytes)});
    }
    return sim->checks.votes.failed ? error_no_memory(error) : status;
}

static void agree(simulation *sim, uint64_t tick) {
    checks *k = &sim->checks;
    k->agreed_tick = tick;
    sim->confirmed.current.is_agreed = tick == sim->confirmed.tick;
    if (tick == k->logged_tick && (k->keyframe_due || log_wants_keyframe(sim->recorder.log))) {
        const snapshot state = states_find(sim, tick);
        if (state.state.data) {
            k->keyframe_due = false;
            recorder_keyframe(&sim->recorder, &state);
        }
    }
}

static void compare(simulation *sim, uint64_t tick, const queued_frame *entry) {
    const bool same = entry->own_check == entry->check;
    // Our own hash, had it come in time, would have tied with a lone player's.
    const bool tied =
        entry->basis == CHECK_TIED || (entry->basis == CHECK_ALONE && !same && has_a_vote(sim));
    if (tied) {
        sim->checks.tied_tick = tick;
    }
    // A tie from before our hashes counted says nothing of us, and they are about to end it.
    const uint64_t caught_up_tick = sim->checks.caught_up_tick;
    if (entry->basis == CHECK_TIED &&
        (sim->is_catching_up ||
         (caught_up_tick > 0 && tick < caught_up_tick + ticks_of(sim, VOTE_WAIT_S)))) {
        return;
    }
    if (sim->state == SIMULATION_TIED && same &&
        tick > sim->checks.tied_tick + ticks_of(sim, TIE_FORGOTTEN_S)) {
        simulation_set_state(sim, SIMULATION_IN_SYNC);
        events_add(sim->config.events, simulation_event(sim, INSTEP_EVENT_RESYNCED),
                   "the players agree again on tick %" PRIu64, tick);
    }
    if (sim->state == SIMULATION_IN_SYNC && same && !tied) {
        agree(sim, tick);
    } else if (sim->state == SIMULATION_IN_SYNC && same) {
        recovery_note_tie(sim, tick);
    } else if (!same &&
               (sim->state == SIMULATION_IN_SYNC || (sim->state == SIMULATION_TIED && !tied))) {
        recovery_begin(sim, tick, tied);
    }
}

static void log_next_frame(simulation *sim) {
    const uint64_t tick = ++sim->checks.logged_tick;
    const queued_frame *entry = frame_queue_entry(&sim->frames, tick);
    sealed_frame frame = frame_queue_at(&sim->frames, tick);
    if (!frame_queue_has_check(&sim->frames, tick)) {
        frame.check = entry->own_check;
    }
    log_frame(sim->recorder.log, frame, entry->has_own_check ? entry->own_check : frame.check);
}

void checks_follow(simulation *sim) {
    checks *k = &sim->checks;
    while (k->next_tick <= sim->confirmed.tick &&
           frame_queue_has_check(&sim->frames, k->next_tick)) {
        const uint64_t tick = k->next_tick++;
        if (tick > k->logged_tick) {
            log_next_frame(sim);
        }
        const queued_frame *entry = frame_queue_entry(&sim->frames, tick);
        if (entry->has_own_check) {
            compare(sim, tick, entry);
        }
    }
}

bool simulation_add_check(simulation *sim, uint32_t check, check_basis basis) {
    if (sim->frames.checked_end == sim->frames.end) {
        return false;
    }
    frame_queue_check(&sim->frames, check, basis);
    if (simulation_has_world(sim)) {
        checks_follow(sim);
    }
    return true;
}

void checks_note_load(simulation *sim, const snapshot *state) {
    checks *k = &sim->checks;
    k->next_tick = state->tick + 1;
    k->agreed_tick = state->tick;
    sim->confirmed.current.is_agreed = true;
    k->keyframe_due = state->tick < k->logged_tick;
    if (!k->keyframe_due) {
        k->logged_tick = state->tick;
        recorder_keyframe(&sim->recorder, state);
    }
    if (is_relayed(sim)) {
        keep_in_history(sim, state);
        cast_vote(sim); // which tells the relay that we count again
    }
    // The hashes of the world that has gone are no longer ours.
    for (uint64_t tick = k->next_tick; tick <= k->logged_tick && tick < sim->frames.end; tick++) {
        frame_queue_entry(&sim->frames, tick)->has_own_check = false;
    }
}

void checks_log_the_rest(simulation *sim) {
    const frame_queue *frames = &sim->frames;
    for (uint64_t tick = sim->checks.logged_tick + 1;
         tick <= sim->confirmed.newest_tick && frame_queue_has(frames, tick); tick++) {
        if (!frame_queue_has_check(frames, tick) &&
            !frame_queue_entry(frames, tick)->has_own_check) {
            return;
        }
        log_next_frame(sim);
    }
}
