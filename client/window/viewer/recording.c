#include "client/window/viewer/recording.h"

#include <inttypes.h>

#include "base/error.h"

enum {
    MAX_DIFFERENCES = 500
};

// The first trouble is the one to tell.
static void warn(recording *r, const instep_error *trouble) {
    if (r->warning.status == INSTEP_OK) {
        r->warning = *trouble;
    }
}

static void find_game(recording *r, const instep_game *const *games) {
    instep_replay_config config = instep_replay_config_default();
    config.games = games;
    const instep_game *game = log_pick_game(r->file, &config, &r->no_game);
    r->rules = game ? log_rules(r->file, game, &r->no_game) : NULL;
    if (r->rules && rules_check_setup(r->rules, &r->file->header.setup, &r->no_game) == INSTEP_OK) {
        r->game = game;
    }
    instep_error error;
    if (r->game && r->file->keyframe_count > 0) {
        r->replay = replay_of_file(r->file, &config, &error);
        if (!r->replay) {
            warn(r, &error);
        }
    }
}

static world *bad_world(recording *r, span state) {
    if (!r->game || !state.data) {
        return NULL;
    }
    instep_error error;
    world *w = evidence_world(&r->evidence.record, state, r->rules, &r->file->header.setup, &error);
    if (!w) {
        warn(r, &error);
    }
    return w;
}

static void read_evidence(recording *r) {
    const desync_record *record = &r->evidence.record;
    instep_error error;
    if (evidence_read(r->file, &r->evidence, &error) != INSTEP_OK ||
        (record->server_state.data && record->client_state.data &&
         diff_states(r->file->state, record->server_state, record->client_state, MAX_DIFFERENCES,
                     &r->diff, &error) != INSTEP_OK)) {
        warn(r, &error);
    }
    r->server_world = bad_world(r, record->server_state);
    r->client_world = bad_world(r, record->client_state);
    const uint64_t tick = r->file->desync.tick;
    const bool playable = r->file->keyframe_count > 0;
    r->first_tick = playable && r->first_tick < tick ? r->first_tick : tick;
    r->last_tick = playable && r->last_tick > tick ? r->last_tick : tick;
}

instep_status recording_open(recording *r, instep_source source, const instep_game *const *games,
                             instep_error *error) {
    instep_error trouble;
    *r = (recording){.file = log_file_open(source, &trouble)};
    if (!r->file) {
        return error_set(error, trouble.status, "%s", trouble.message);
    }
    if (r->file->keyframe_count == 0 && !r->file->is_desync) {
        return error_set(error, INSTEP_ERROR_DAMAGED, "the log ends before its first state");
    }
    r->first_tick = r->file->first_tick;
    r->last_tick = r->file->last_tick;
    r->warning = r->file->damage;
    if (r->file->truncated && r->warning.status == INSTEP_OK) {
        error_set(&r->warning, INSTEP_ERROR_END,
                  "the log ends early, at tick %" PRIu64
                  ": it was cut, or its writer was killed or is still running",
                  r->last_tick);
    }
    if (log_timeline_read(r->file, &r->timeline, &trouble) != INSTEP_OK) {
        warn(r, &trouble);
    }
    find_game(r, games);
    if (r->file->is_desync) {
        read_evidence(r);
    }
    recording_seek(r, r->first_tick);
    return INSTEP_OK;
}

void recording_close(recording *r) {
    world_destroy(r->server_world);
    world_destroy(r->client_world);
    diff_free(&r->diff);
    evidence_free(&r->evidence);
    stored_state_free(&r->stored);
    instep_replay_close(r->replay);
    rules_destroy(r->rules);
    log_timeline_free(&r->timeline);
    log_file_close(r->file);
}

bool recording_at_desync(const recording *r) {
    return r->file->is_desync && r->tick == r->file->desync.tick;
}

static void load_stored(recording *r) {
    const log_entry *keyframe = log_keyframe_before(r->file, r->tick);
    if (!keyframe || (r->stored.snapshot.state.data && r->stored.snapshot.tick == keyframe->tick)) {
        return;
    }
    instep_error error;
    if (log_read_keyframe(r->file, keyframe, &r->stored, &error) != INSTEP_OK) {
        r->stored.snapshot = (snapshot){0};
        warn(r, &error);
    }
}

void recording_seek(recording *r, uint64_t tick) {
    r->tick = tick < r->first_tick ? r->first_tick : tick > r->last_tick ? r->last_tick : tick;
    instep_error error;
    if (!r->replay) {
        load_stored(r);
    } else if (instep_replay_seek(r->replay, r->tick, &error) != INSTEP_OK) {
        warn(r, &error);
    } else if (!recording_at_desync(r)) {
        r->tick = instep_replay_get_info(r->replay)->tick;
    }
}

const instep_effects *recording_advance(recording *r) {
    if (!r->replay || !instep_replay_view(r->replay, 1)) {
        recording_seek(r, r->tick + 1);
        return NULL;
    }
    instep_error error;
    if (instep_replay_step(r->replay, &error) != INSTEP_OK) {
        if (error.status != INSTEP_ERROR_END) {
            warn(r, &error);
        }
        recording_seek(r, error.status == INSTEP_ERROR_END ? r->last_tick : r->tick + 1);
        return NULL;
    }
    r->tick = instep_replay_get_info(r->replay)->tick;
    const instep_tick *step = instep_replay_last_step(r->replay);
    return step ? step->effects : NULL;
}

// Takes `tick` if it lies between here and the best so far.
static void consider(uint64_t *best, uint64_t here, uint64_t tick) {
    if ((*best < tick && tick < here) || (here < tick && tick < *best)) {
        *best = tick;
    }
}

uint64_t recording_neighbour(const recording *r, bool backwards) {
    uint64_t best = backwards ? r->first_tick : r->last_tick;
    const uint64_t next = backwards ? r->tick - 1 : r->tick + 1;
    if (r->replay) {
        consider(&best, r->tick, log_nearest_tick(r->file, next));
    }
    if (r->file->is_desync) {
        consider(&best, r->tick, r->file->desync.tick);
    }
    for (size_t i = 0; i < log_entry_count(r->file); i++) {
        if (log_entry_at(r->file, i)->frame_count == 0) {
            consider(&best, r->tick, log_entry_at(r->file, i)->tick);
        }
    }
    return best;
}

const instep_view *recording_view(recording *r, float blend) {
    const world *bad = r->server_world ? r->server_world : r->client_world;
    if (!bad || !recording_at_desync(r)) {
        return r->replay ? instep_replay_view(r->replay, blend) : NULL;
    }
    r->bad_view = (instep_view){.previous = world_state(bad),
                                .current = world_state(bad),
                                .blend = 1,
                                .tick = r->tick,
                                .confirmed = world_state(bad),
                                .confirmed_tick = r->tick,
                                .seats = world_seats(bad),
                                .seat_count = r->file->header.setup.seat_count};
    return &r->bad_view;
}

span recording_encoded(const recording *r, uint64_t *tick) {
    const desync_record *record = &r->evidence.record;
    const span bad = record->server_state.data ? record->server_state : record->client_state;
    *tick = r->tick;
    if (recording_at_desync(r) && bad.data) {
        return bad;
    }
    if (r->replay) {
        return instep_replay_view(r->replay, 1) ? replay_encoded(r->replay) : (span){0};
    }
    *tick = r->stored.snapshot.tick;
    return r->stored.snapshot.state;
}
