#include "tools/instep/desync/verdict.h"

#include "tools/instep/desync/rerun.h"
#include "tools/instep/synctest/poison.h"

const char *side_name(side which) {
    static const char *const names[] = {"unknown", "server", "client"};
    return names[which];
}

const char *cause_name(cause which) {
    static const char *const names[] = {"write-outside-step", "delta-time-loop",  "not-repeatable",
                                        "one-side",           "different-builds", "neither-side",
                                        "same-states",        "not-rerun"};
    return names[which];
}

side side_with_hash(const desync_record *record, uint64_t hash) {
    const sealed_frame *frame = evidence_frame(record, record->tick);
    if (record->server_state.data ? hash_bytes(record->server_state) == hash
                                  : frame && frame->check == (uint32_t)hash) {
        return SIDE_SERVER;
    }
    return record->client_state.data && hash_bytes(record->client_state) == hash ? SIDE_CLIENT
                                                                                 : SIDE_UNKNOWN;
}

// Memory that the game must not read holds other bytes on each run, as on another machine.
static void poison_unused_memory(world *w, const rules *r, uint8_t byte) {
    memset(world_last_step(w)->scratch, byte, r->game.scratch_size);
    if (!r->game.save) {
        poisoner *p = poisoner_create(r->state);
        poison_state(p, world_state(w), byte, byte);
        poisoner_destroy(p);
    }
}

static bool run_once(const desync_record *record, const rerun_code *by, int run, buffer *state,
                     instep_error *error) {
    world *w = rerun_begin(record, by->rules, by->setup, error);
    if (!w) {
        return false;
    }
    poison_unused_memory(w, by->rules, poison_byte(run > 0, (uint64_t)run));
    const bool done =
        rerun_finish(w, record, error) == INSTEP_OK && world_encode(w, state, error) == INSTEP_OK;
    world_destroy(w);
    return done;
}

static bool run_repeatedly(verdict *v, const desync_record *record, const schema *state,
                           const rerun_code *by) {
    bool done =
        by->rules && rerun_is_possible(record) && run_once(record, by, 0, &v->rerun, &v->failure);
    buffer again = {0};
    for (int run = 1; done && run < VERDICT_RUNS && v->unsteady.total == 0; run++) {
        done = run_once(record, by, run, &again, &v->failure) &&
               diff_states(state, buffer_span(&v->rerun), buffer_span(&again), VERDICT_MAX_FIELDS,
                           &v->unsteady, &v->failure) == INSTEP_OK;
    }
    buffer_free(&again);
    return done;
}

// Whether two builds must give the same results. A compiler's name does not show its flags, so for
// a user's game only the very same file will do.
static bool same_build(const build_info *a, const build_info *b, bool built_in) {
    if (a->id[0] && strcmp(a->id, b->id) == 0) {
        return true;
    }
    return built_in && a->version[0] && strcmp(a->version, b->version) == 0 &&
           strcmp(a->compiler, b->compiler) == 0 && strcmp(a->processor, b->processor) == 0;
}

// When the re-runs match one side, the other is blamed only if it ran the same build as they did. A
// different build might rightly give another result.
static void find_cause_from_reruns(verdict *v, const desync_record *record, const rerun_code *by) {
    const side other = v->reproduced == SIDE_SERVER ? SIDE_CLIENT : SIDE_SERVER;
    const build_info *theirs = other == SIDE_CLIENT ? &record->client_build : &record->server_build;
    if (v->unsteady.total > 0) {
        v->cause = CAUSE_NOT_REPEATABLE;
    } else if (v->reproduced == SIDE_UNKNOWN) {
        v->cause = CAUSE_NEITHER_SIDE;
    } else if (same_build(theirs, &by->build, by->built_in) ||
               same_build(&record->server_build, &record->client_build, by->built_in)) {
        v->cause = CAUSE_ONE_SIDE;
        v->diverged = other;
    } else {
        v->cause = CAUSE_DIFFERENT_BUILDS;
    }
}

static void compare_states(verdict *v, const desync_record *record, const schema *state) {
    v->server_rebuilt = !record->server_state.data && v->reproduced == SIDE_SERVER;
    const span server = v->server_rebuilt ? buffer_span(&v->rerun) : record->server_state;
    v->compared = server.data && record->client_state.data &&
                  diff_states(state, server, record->client_state, VERDICT_MAX_FIELDS, &v->fields,
                              NULL) == INSTEP_OK;
    if (record->client_before.data && record->agreed.state.data) {
        diff_states(state, record->agreed.state, record->client_before, VERDICT_MAX_FIELDS,
                    &v->written, NULL);
    }
}

void verdict_reach(verdict *v, const desync_record *record, const schema *state,
                   const rerun_code *by) {
    *v = (verdict){.cause = CAUSE_NOT_RERUN};
    const bool ran = run_repeatedly(v, record, state, by);
    if (ran) {
        v->reproduced = side_with_hash(record, hash_bytes(buffer_span(&v->rerun)));
    }
    compare_states(v, record, state);
    if (record->client_before.data) {
        v->cause = CAUSE_WRITE_OUTSIDE_STEP;
        v->diverged = SIDE_CLIENT;
    } else if (record->loop == INSTEP_LOOP_DELTA && record->tick > 0) {
        v->cause = CAUSE_DELTA_TIME_LOOP;
        v->diverged = SIDE_CLIENT;
    } else if (v->compared && v->fields.total == 0) {
        v->cause = CAUSE_SAME_STATES;
    } else if (ran) {
        find_cause_from_reruns(v, record, by);
    }
}

void verdict_free(verdict *v) {
    diff_free(&v->fields);
    diff_free(&v->written);
    diff_free(&v->unsteady);
    buffer_free(&v->rerun);
}
