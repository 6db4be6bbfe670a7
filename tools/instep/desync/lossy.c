#include "tools/instep/desync/lossy.h"

#include <inttypes.h>

#include "base/error.h"
#include "tools/instep/desync/rerun.h"

// Another build may rightly refuse a state or hash it otherwise, but it should still save what it
// has loaded.
static bool is_lost_on_loading(const desync_record *record, const rerun_code *by, uint64_t tick,
                               span state, instep_error *why) {
    const trial_run run = state.data ? trial_load(by, tick, state) : (trial_run){0};
    const sealed_frame *frame = evidence_frame(record, tick);
    const bool is_own = rerun_code_is(by, &record->server_build);
    if (is_own && run.error.status == INSTEP_ERROR_DAMAGED) {
        *why = run.error;
        return true;
    }
    const bool lost = by->rules->hashes_itself
                          ? is_own && frame && frame->check != (uint32_t)run.hash
                          : run.hash != hash_bytes(state);
    if (run.done && lost) {
        error_set(why, INSTEP_ERROR_GAME,
                  "the state of tick %" PRIu64 ", loaded into a new game, %s", tick,
                  by->rules->hashes_itself ? "has another `hash` than it had"
                                           : "is not the same when it is saved again");
    }
    return run.done && lost;
}

loss loss_find(const desync_record *record, const rerun_code *by, const side_checks *checks,
               instep_error *why) {
    if (!by->rules || !by->rules->game.load || record->tick == 0) {
        return LOSS_NONE;
    }
    if (is_lost_on_loading(record, by, record->agreed.tick, record->agreed.state, why) ||
        is_lost_on_loading(record, by, record->tick, record->server_state, why)) {
        return LOSS_ON_LOADING;
    }
    if (by->rules->hashes_itself && record->server_state.data && record->client_state.data &&
        span_equal(record->server_state, record->client_state) &&
        rerun_code_is(by, &record->server_build) && rerun_code_is(by, &record->client_build)) {
        return LOSS_IN_HASH;
    }
    const trial_run loaded = evidence_can_rerun(record) ? trial_rerun(by, record) : (trial_run){0};
    if (!loaded.done || side_with_hash(checks, loaded.hash) == SIDE_SERVER) {
        return LOSS_NONE;
    }
    if (!by->whole_match) {
        return rerun_code_is(by, &record->server_build) ? LOSS_LIKELY : LOSS_NONE;
    }
    const trial_run played = trial_rerun(by, by->whole_match);
    return played.done && side_with_hash(checks, played.hash) == SIDE_SERVER ? LOSS_PROVED
                                                                             : LOSS_NONE;
}
