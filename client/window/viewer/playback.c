#include "client/window/viewer/playback.h"

#include <instep/system.h>
#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "inspect/ending.h"

enum {
    MAX_DIFFERENCES = 500
};

// Only the first problem is kept, since later ones usually follow from it.
static void warn(log_playback *log, const instep_error *problem) {
    if (log->warning.status == INSTEP_OK) {
        log->warning = *problem;
    }
}

static void open_replay(log_playback *log) {
    instep_replay_config config = instep_replay_config_default();
    config.game = log->game;
    instep_error error;
    log->replay = replay_of_file(log->file, &config, &error);
    log->replays = log->replay != NULL;
    if (!log->replay) {
        warn(log, &error);
    }
}

static void find_game(log_playback *log, const instep_game *const *games) {
    instep_replay_config config = instep_replay_config_default();
    config.games = games;
    const instep_game *game = log_pick_game(log->file, &config, &log->no_game);
    log->rules = game ? log_rules(log->file, game, &log->no_game) : NULL;
    if (log->rules &&
        rules_check_setup(log->rules, &log->file->header.setup, &log->no_game) == INSTEP_OK) {
        log->game = game;
    }
    if (log->game && log->file->keyframe_count > 0) {
        open_replay(log);
    }
}

static span bad_state(const log_playback *log, bad_side which) {
    const desync_record *record = &log->evidence.record;
    return which == BAD_SERVER ? record->server_state : record->client_state;
}

static void drop_bad_worlds(log_playback *log) {
    for (size_t i = 0; i < BAD_SIDES; i++) {
        world_destroy(log->worlds[i]);
        log->worlds[i] = NULL;
    }
}

// The replay and the two sides take turns with the game's one world. Between the sides it is only
// loaded, since that happens on every render frame.
static world *take_single_world(log_playback *log, bad_side which, instep_error *error) {
    instep_replay_close(log->replay);
    log->replay = NULL;
    world *w = log->worlds[!which];
    if (!w) {
        return evidence_world(&log->evidence.record, bad_state(log, which), log->rules,
                              &log->file->header.setup, error);
    }
    log->worlds[!which] = NULL;
    if (evidence_load(w, &log->evidence.record, bad_state(log, which), error) != INSTEP_OK) {
        world_destroy(w);
        return NULL;
    }
    return w;
}

const world *playback_bad_world(log_playback *log, bad_side which) {
    if (log->file->is_desync && !log->worlds[which] && !log->lacks[which]) {
        instep_error error;
        log->worlds[which] = log->rules->game.single_world
                                 ? take_single_world(log, which, &error)
                                 : evidence_world(&log->evidence.record, bad_state(log, which),
                                                  log->rules, &log->file->header.setup, &error);
        if (!log->worlds[which]) {
            log->lacks[which] = true;
            warn(log, &error);
        }
    }
    return log->worlds[which];
}

// NULL if the log cannot be replayed. A replay that had given up its world starts afresh.
static instep_replay *take_replay(log_playback *log) {
    if (log->replays && !log->replay) {
        drop_bad_worlds(log);
        open_replay(log);
    }
    return log->replay;
}

static void read_evidence(log_playback *log) {
    const desync_record *record = &log->evidence.record;
    instep_error error;
    if (evidence_read(log->file, &log->evidence, &error) != INSTEP_OK ||
        (record->server_state.data && record->client_state.data &&
         diff_states(log->file->state, record->server_state, record->client_state, MAX_DIFFERENCES,
                     &log->diff, &error) != INSTEP_OK)) {
        warn(log, &error);
    }
    for (bad_side which = BAD_SERVER; which < BAD_SIDES; which++) {
        log->lacks[which] = !log->game || !bad_state(log, which).data;
        playback_bad_world(log, which); // to warn now of a state that the game refuses
    }
    const uint64_t tick = log->file->desync.tick;
    if (log->file->keyframe_count == 0) {
        log->first_tick = log->last_tick = tick;
    } else {
        log->first_tick = min_u64(log->first_tick, tick);
        log->last_tick = max_u64(log->last_tick, tick);
    }
}

instep_status playback_open(log_playback *log, instep_source source,
                            const instep_game *const *games, instep_error *error) {
    instep_error problem;
    *log = (log_playback){.file = log_file_open(source, &problem)};
    if (!log->file) {
        return error_set(error, problem.status, "%s", problem.message);
    }
    if (log->file->keyframe_count == 0 && !log->file->is_desync) {
        return error_set(error, INSTEP_ERROR_DAMAGED, "the log ends before its first state");
    }
    log->first_tick = log->file->first_tick;
    log->last_tick = log->file->last_tick;
    log->warning = log->file->damage;
    if (log->file->has_failed_step && log->warning.status == INSTEP_OK) {
        error_set(&log->warning, INSTEP_ERROR_GAME, "%s; `instep replay --verify` repeats it",
                  failed_step_words(&log->file->failed_step).text);
    } else if (log->file->truncated && log->warning.status == INSTEP_OK) {
        error_set(&log->warning, INSTEP_ERROR_END,
                  "the log ends early, at tick %" PRIu64
                  ": it was cut, or its writer was killed or is still running",
                  log->last_tick);
    }
    if (log_timeline_read(log->file, &log->timeline, &problem) != INSTEP_OK) {
        warn(log, &problem);
    }
    if (network_history_read(&log->network, log->file, &problem) != INSTEP_OK) {
        warn(log, &problem);
    }
    network_history_spread_outages(&log->network, log->file->header.setup.tick_rate);
    find_game(log, games);
    if (log->file->is_desync) {
        read_evidence(log);
    }
    playback_seek(log, log->first_tick);
    return INSTEP_OK;
}

void playback_close(log_playback *log) {
    drop_bad_worlds(log);
    diff_free(&log->diff);
    evidence_free(&log->evidence);
    stored_state_free(&log->stored);
    instep_replay_close(log->replay);
    rules_destroy(log->rules);
    network_history_free(&log->network);
    log_timeline_free(&log->timeline);
    log_file_close(log->file);
}

bool playback_at_desync(const log_playback *log) {
    return log->file->is_desync && log->tick == log->file->desync.tick;
}

static void load_stored(log_playback *log) {
    const log_entry *keyframe = log_keyframe_before(log->file, log->tick);
    if (!keyframe || !keyframe->has_state ||
        (log->stored.snapshot.state.data && log->stored.snapshot.tick == keyframe->tick)) {
        return;
    }
    instep_error error;
    if (log_read_keyframe(log->file, keyframe, &log->stored, &error) != INSTEP_OK) {
        log->stored.snapshot = (snapshot){0};
        warn(log, &error);
    }
}

void playback_seek(log_playback *log, uint64_t tick) {
    log->tick = min_u64(max_u64(tick, log->first_tick), log->last_tick);
    instep_error error;
    if (!take_replay(log)) {
        load_stored(log);
    } else if (instep_replay_seek(log->replay, log->tick, &error) != INSTEP_OK) {
        warn(log, &error);
    } else if (!playback_at_desync(log)) {
        log->tick = instep_replay_get_info(log->replay)->tick;
    }
}

bool playback_seek_until(log_playback *log, uint64_t tick, uint64_t deadline_us) {
    if (!log->replay || log->rules->can_save) {
        playback_seek(log, tick);
        return true;
    }
    tick = log_nearest_tick(log->file, tick);
    if (tick < log->tick) {
        playback_seek(log, log->first_tick);
    }
    while (log->tick < tick) {
        const uint64_t before = log->tick;
        playback_advance(log);
        if (log->tick <= before) {
            break;
        }
        if (log->tick < tick && instep_now_us() > deadline_us) {
            return false;
        }
    }
    return true;
}

const instep_effects *playback_advance(log_playback *log) {
    if (!log->replay || !instep_replay_view(log->replay, 1)) {
        playback_seek(log, log->tick + 1);
        return NULL;
    }
    instep_error error;
    if (instep_replay_step(log->replay, &error) != INSTEP_OK) {
        if (error.status != INSTEP_ERROR_END) {
            warn(log, &error);
        }
        playback_seek(log, error.status == INSTEP_ERROR_END ? log->last_tick : log->tick + 1);
        return NULL;
    }
    log->tick = instep_replay_get_info(log->replay)->tick;
    const instep_tick *step = instep_replay_last_step(log->replay);
    return step ? step->effects : NULL;
}

// Takes `tick` if it lies between here and the best so far.
static void keep_if_nearer(uint64_t *best, uint64_t here, uint64_t tick) {
    if ((*best < tick && tick < here) || (here < tick && tick < *best)) {
        *best = tick;
    }
}

uint64_t playback_adjacent_tick(const log_playback *log, bool backwards) {
    uint64_t best = backwards ? log->first_tick : log->last_tick;
    const uint64_t next = backwards ? log->tick - 1 : log->tick + 1;
    if (log->replays) {
        keep_if_nearer(&best, log->tick, log_nearest_tick(log->file, next));
    }
    if (log->file->is_desync) {
        keep_if_nearer(&best, log->tick, log->file->desync.tick);
    }
    for (size_t i = 0; i < log_entry_count(log->file); i++) {
        if (log_entry_at(log->file, i)->frame_count == 0) {
            keep_if_nearer(&best, log->tick, log_entry_at(log->file, i)->tick);
        }
    }
    return best;
}

const instep_view *playback_view(log_playback *log, float blend) {
    const world *bad = NULL;
    for (bad_side which = BAD_SERVER; playback_at_desync(log) && !bad && which < BAD_SIDES;
         which++) {
        bad = playback_bad_world(log, which);
    }
    if (!bad) {
        return log->replay ? instep_replay_view(log->replay, blend) : NULL;
    }
    log->desync_view = (instep_view){.previous = world_state(bad),
                                     .current = world_state(bad),
                                     .blend = 1,
                                     .tick = log->tick,
                                     .confirmed = world_state(bad),
                                     .confirmed_tick = log->tick,
                                     .seats = world_seats(bad),
                                     .seat_count = log->file->header.setup.seat_count};
    return &log->desync_view;
}

span playback_encoded(const log_playback *log, uint64_t *tick) {
    const desync_record *record = &log->evidence.record;
    const span bad = record->server_state.data ? record->server_state : record->client_state;
    *tick = log->tick;
    if (playback_at_desync(log) && bad.data) {
        return bad;
    }
    if (log->replay) {
        return instep_replay_view(log->replay, 1) ? replay_encoded(log->replay) : (span){0};
    }
    *tick = log->stored.snapshot.tick;
    return log->stored.snapshot.state;
}
