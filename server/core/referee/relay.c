#include "server/core/referee/relay.h"

#include "base/error.h"
#include "base/memory.h"

static state_answer request_state(referee *self, uint64_t tick, snapshot *state,
                                  build_info *build) {
    return donations_request(&((relay *)self)->donations, tick, state, build);
}

static void destroy(referee *self) {
    relay *r = (relay *)self;
    frame_queue_free(&self->frames);
    roster_close(&r->roster);
    history_close(&r->settled);
    donations_close(&r->donations);
    votes_close(&r->votes);
    fifo_free(&r->findings);
    memory_free(r);
}

relay *relay_create(const rules *game, const instep_setup *setup, size_t history_bytes,
                    const steady_clock *clock, instep_error *error) {
    static const referee_kind kind = {referee_keep_frame, request_state, destroy};
    relay *r = memory_allocate(1, sizeof *r);
    if (!r) {
        error_no_memory(error);
        return NULL;
    }
    const size_t most_bytes = game->can_save ? rules_max_snapshot_size(game, setup->seat_count) : 0;
    r->referee = (referee){.kind = &kind,
                           .frame_budget_bytes = history_bytes,
                           .tick_rate = setup->tick_rate,
                           .max_snapshot_bytes = most_bytes,
                           .expected_snapshot_bytes = most_bytes};
    r->donations = (donations){.votes = &r->votes,
                               .frames = &r->referee.frames,
                               .settled = &r->settled,
                               .clock = clock,
                               .findings = &r->findings,
                               .max_state_bytes = most_bytes,
                               .can_verify = !game->hashes_itself};
    if (!roster_open(&r->roster, setup->seat_count, game->held_size) ||
        !history_open(&r->settled, setup->tick_rate, SIZE_MAX) ||
        !votes_open(&r->votes, setup, &r->findings) || !donations_open(&r->donations) ||
        referee_keep_frame(&r->referee, (span){0}, NULL) != INSTEP_OK) {
        destroy(&r->referee);
        error_no_memory(error);
        return NULL;
    }
    return r;
}

void relay_seat_player(relay *r, uint32_t seat, const build_info *build) {
    votes_reset(&r->votes, seat, build != NULL);
    donations_reset_donor(&r->donations, seat, build);
}

instep_status relay_update(relay *r, instep_error *error) {
    frame_queue *frames = &r->referee.frames;
    for (uint64_t hash; votes_settle(&r->votes, frames, r->donations.clock->awake_us, &hash);) {
        const uint64_t tick = frames->checked_end - 1;
        r->referee.tick = tick;
        r->referee.hash = hash;
        roster_apply(&r->roster, frame_queue_at(frames, tick).body, tick);
        history_entry *entry = history_begin(&r->settled, tick);
        entry->hash = hash;
        roster_encode(&r->roster, &entry->roster);
        if (!history_commit(&r->settled)) {
            return error_no_memory(error);
        }
    }
    donations_update(&r->donations);
    if (r->findings.bytes.failed) {
        fifo_free(&r->findings);
        return error_no_memory(error);
    }
    return INSTEP_OK;
}

bool relay_next_finding(relay *r, finding *found) {
    if (fifo_size(&r->findings) == 0) {
        return false;
    }
    memcpy(found, fifo_front(&r->findings), sizeof *found);
    fifo_pop(&r->findings, sizeof *found);
    return true;
}
