#include "tools/instep/desync/verdict.h"

#include "base/error.h"
#include "tools/instep/desync/rerun.h"
#include "tools/instep/synctest/poison.h"
#include "tools/instep/synctest/poisoned_calls.h"

const char *cause_name(cause which) {
    static const char *const names[] = {"write-outside-step", "delta-time-loop",  "not-repeatable",
                                        "one-side",           "different-builds", "neither-side",
                                        "same-states",        "not-rerun",        "lossy-save"};
    return names[which];
}

// Memory that the game must not read holds other bytes on each run, as on another machine.
static void poison_unused_memory(world *w, const rules *r, uint8_t byte) {
    memset(world_last_step(w)->scratch, byte, r->game.scratch_size);
    if (!r->game.create) {
        poisoner *p = poisoner_create(r->state);
        poison_state(p, world_state(w), byte, byte);
        poisoner_destroy(p);
    }
}

static bool run_once(const desync_record *record, const rerun_code *by, int run, buffer *state,
                     uint64_t *hash, instep_error *error) {
    const uint8_t byte = poison_byte(run > 0, (uint64_t)run);
    rules poisoned = *by->rules;
    // In a real match a described struct starts from zero, so a field that `save` never writes
    // would be a false lead.
    poisoned_calls_install(&poisoned.game, !poisoned.state);
    poisoned_calls_set(byte, byte);
    world *w = rerun_begin(record, &poisoned, by->setup, error);
    if (!w) {
        return false;
    }
    poison_unused_memory(w, by->rules, byte);
    const bool done = rerun_finish(w, record, error) == INSTEP_OK &&
                      world_encode_and_hash(w, state, hash, error) == INSTEP_OK;
    world_destroy(w);
    return done;
}

// Sets the cause if the runs differ. A game that cannot save is run only once, since each run is
// the whole match.
static bool run_repeatedly(verdict *v, const desync_record *record, const schema *state,
                           const rerun_code *by, instep_error *error) {
    uint64_t first, later;
    if (!by->rules || !rerun_is_possible(record, by->rules) ||
        !run_once(record, by, 0, &v->rerun, &first, error)) {
        return false;
    }
    v->reproduced = side_with_hash(&v->checks, first);
    v->runs = by->rules->can_save ? VERDICT_RUNS : 1;
    buffer again = {0};
    bool done = true;
    for (int run = 1; done && run < v->runs && v->cause != CAUSE_NOT_REPEATABLE; run++) {
        done = run_once(record, by, run, &again, &later, error);
        if (done && later != first) {
            v->cause = CAUSE_NOT_REPEATABLE;
            diff_states(state, buffer_span(&v->rerun), buffer_span(&again), VERDICT_MAX_FIELDS,
                        &v->unsteady, NULL);
        }
    }
    buffer_free(&again);
    return done;
}

// When the re-runs match one side, the other is blamed only if it ran the same build as they did. A
// different build might rightly give another result.
static void find_cause_from_reruns(verdict *v, const desync_record *record, const rerun_code *by) {
    const side other = v->reproduced == SIDE_SERVER ? SIDE_CLIENT : SIDE_SERVER;
    const build_info *theirs = other == SIDE_CLIENT ? &record->client_build : &record->server_build;
    if (!v->checks.has_server && !v->checks.has_client) {
        error_set(&v->failure, INSTEP_ERROR_END, "the log holds no hash of it to compare with");
    } else if (v->reproduced == SIDE_UNKNOWN) {
        v->cause = CAUSE_NEITHER_SIDE;
    } else if (rerun_code_is(by, theirs) ||
               builds_agree(&record->server_build, &record->client_build, by->built_in)) {
        v->cause = CAUSE_ONE_SIDE;
        v->diverged = other;
    } else {
        v->cause = CAUSE_DIFFERENT_BUILDS;
    }
}

static void compare_states(verdict *v, const desync_record *record, const schema *state) {
    v->server_rebuilt = !record->server_state.data && v->reproduced == SIDE_SERVER && v->rerun.data;
    const span server = v->server_rebuilt ? buffer_span(&v->rerun) : record->server_state;
    v->compared = server.data && record->client_state.data &&
                  diff_states(state, server, record->client_state, VERDICT_MAX_FIELDS, &v->fields,
                              NULL) == INSTEP_OK;
    // That state may have been copied through `load`, so a lossy one would look like a write.
    if (record->client_before.data && record->agreed.state.data && v->loss != LOSS_ON_LOADING) {
        diff_states(state, record->agreed.state, record->client_before, VERDICT_MAX_FIELDS,
                    &v->written, NULL);
    }
}

void verdict_reach(verdict *v, const desync_record *record, const schema *state,
                   const rerun_code *by) {
    *v = (verdict){.cause = CAUSE_NOT_RERUN, .checks = side_checks_find(record, by)};
    v->loss = loss_find(record, by, &v->checks, &v->failure);
    instep_error ignored;
    const bool ran =
        run_repeatedly(v, record, state, by, v->loss == LOSS_ON_LOADING ? &ignored : &v->failure);
    const bool repeats = v->cause != CAUSE_NOT_REPEATABLE;
    compare_states(v, record, state);
    if (record->client_before.data && v->loss != LOSS_ON_LOADING) {
        v->cause = CAUSE_WRITE_OUTSIDE_STEP;
        v->diverged = SIDE_CLIENT;
    } else if (record->loop == INSTEP_LOOP_DELTA && record->tick > 0) {
        v->cause = CAUSE_DELTA_TIME_LOOP;
        v->diverged = SIDE_CLIENT;
    } else if (v->loss != LOSS_NONE && (repeats || v->loss == LOSS_ON_LOADING)) {
        v->cause = CAUSE_LOSSY_SAVE;
        v->diverged = v->loss == LOSS_PROVED ? SIDE_CLIENT : SIDE_UNKNOWN;
    } else if (v->compared && v->fields.total == 0 && (repeats || !by->rules->hashes_itself)) {
        v->cause = CAUSE_SAME_STATES;
    } else if (ran && repeats) {
        find_cause_from_reruns(v, record, by);
    }
    if (record->tied) {
        v->diverged = SIDE_UNKNOWN;
    }
}

void verdict_free(verdict *v) {
    diff_free(&v->fields);
    diff_free(&v->written);
    diff_free(&v->unsteady);
    buffer_free(&v->rerun);
}
