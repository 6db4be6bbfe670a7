#include "log/replay.h"

#include <assert.h>
#include <inttypes.h>

#include "base/error.h"
#include "base/memory.h"
#include "log/cursor.h"

// A long seek keeps the state of this many ticks before its goal, so that stepping backwards does
// not go all the way from a keyframe each time.
enum {
    BOOKMARK_TICKS = 32
};

struct instep_replay {
    instep_replay_info status;
    log_file *file;
    bool owns_file;
    rules *rules;
    world *world, *previous;
    bool has_previous; // `previous` holds the tick before
    bool stepped;      // this tick was stepped rather than loaded
    instep_error failure;
    buffer encoded;
    log_cursor cursor;
    stored_state keyframe, bookmark;
    instep_view view;
};

static void note_mismatch(instep_replay *replay, uint64_t tick) {
    instep_replay_info *status = &replay->status;
    if (!status->strayed || tick < status->first_stray_tick) {
        status->first_stray_tick = tick;
    }
    status->strayed = true;
    status->in_sync = false;
}

static instep_status hash_world(instep_replay *replay) {
    const instep_status status = world_encode(replay->world, &replay->encoded, &replay->failure);
    replay->status.hash = hash_bytes(buffer_span(&replay->encoded));
    return status;
}

// The world has refused some bytes, which is reported as damage to the chunk that they came from.
static instep_status report_as_damage(instep_replay *replay, instep_status status,
                                      uint64_t offset) {
    if (status == INSTEP_ERROR_MEMORY) {
        return status;
    }
    return log_damaged(offset, replay->status.tick, replay->failure.message, &replay->failure);
}

static instep_status load(instep_replay *replay, const snapshot *state, uint64_t offset) {
    const instep_status status = world_load(replay->world, state, &replay->failure);
    if (status != INSTEP_OK) {
        return report_as_damage(replay, status, offset);
    }
    replay->status.tick = state->tick;
    replay->status.in_sync = true;
    replay->has_previous = replay->stepped = false;
    return hash_world(replay);
}

// A keyframe of the current tick is loaded only if it differs from our state, which is a mismatch.
static instep_status compare_or_load_keyframe(instep_replay *replay, const log_entry *entry) {
    const instep_status status =
        log_read_keyframe(replay->file, entry, &replay->keyframe, &replay->failure);
    const snapshot *stored = &replay->keyframe.snapshot;
    if (status != INSTEP_OK) {
        return status;
    }
    if (stored->tick == replay->status.tick) {
        if (span_equal(stored->state, buffer_span(&replay->encoded))) {
            return INSTEP_OK;
        }
        note_mismatch(replay, stored->tick);
    }
    return load(replay, stored, entry->offset);
}

static instep_status play_frame(instep_replay *replay) {
    const sealed_frame frame = replay->cursor.frame.sealed;
    instep_status status = world_feed(replay->world, frame.body, &replay->failure);
    if (status != INSTEP_OK) {
        return report_as_damage(replay, status, replay->cursor.entry->offset);
    }
    world_step(replay->world, 0);
    replay->status.tick++;
    replay->stepped = true;
    status = hash_world(replay);
    replay->status.in_sync = (uint32_t)replay->status.hash == frame.check;
    if (!replay->status.in_sync) {
        note_mismatch(replay, replay->status.tick);
    }
    return status;
}

// Plays the log's items until the tick is `goal` or later. The caller knows that it holds one.
static instep_status play_to(instep_replay *replay, uint64_t goal) {
    instep_status status = INSTEP_OK;
    log_cursor *cursor = &replay->cursor;
    while (status == INSTEP_OK && replay->status.tick < goal) {
        replay->has_previous = false;
        status = log_cursor_next(cursor, &replay->failure);
        if (status == INSTEP_OK && log_cursor_at_keyframe(cursor)) {
            status = compare_or_load_keyframe(replay, cursor->entry);
        } else if (status == INSTEP_OK && cursor->entry->playable) {
            status = play_frame(replay);
        }
    }
    return status;
}

static instep_status step_keeping_previous(instep_replay *replay) {
    instep_status status = world_copy(replay->previous, replay->world, &replay->failure);
    if (status == INSTEP_OK) {
        status = play_to(replay, replay->status.tick + 1);
        replay->has_previous = replay->stepped;
    }
    return status;
}

static instep_status last_failure(const instep_replay *replay, instep_error *error) {
    if (error && replay->failure.status != INSTEP_OK) {
        *error = replay->failure;
    }
    return replay->failure.status;
}

instep_status instep_replay_step(instep_replay *replay, instep_error *error) {
    if (replay->failure.status == INSTEP_OK) {
        if (replay->status.tick >= replay->status.last_tick) {
            return error_set(error, INSTEP_ERROR_END, "the log ends on tick %" PRIu64,
                             replay->status.tick);
        }
        step_keeping_previous(replay);
    }
    return last_failure(replay, error);
}

static void keep_bookmark(instep_replay *replay) {
    stored_state *mark = &replay->bookmark;
    world_encode_roster(replay->world, &mark->roster);
    buffer_clear(&mark->state);
    put_bytes(&mark->state, replay->encoded.data, replay->encoded.size);
    mark->snapshot = (snapshot){0};
    if (replay->status.in_sync && !mark->roster.failed && !mark->state.failed) {
        mark->snapshot =
            (snapshot){replay->status.tick, buffer_span(&mark->roster), buffer_span(&mark->state)};
    }
}

// Moves to the latest state from which frames lead to `goal`: the current one if `may_stay`, the
// bookmark, or a keyframe.
static instep_status start_before(instep_replay *replay, uint64_t goal, bool may_stay) {
    const log_entry *keyframe = log_keyframe_before(replay->file, goal);
    if (may_stay && replay->status.tick >= keyframe->tick && replay->status.tick <= goal) {
        return INSTEP_OK;
    }
    const snapshot *start = &replay->bookmark.snapshot;
    instep_status status = INSTEP_OK;
    if (start->tick <= keyframe->tick || start->tick >= goal) {
        status = log_read_keyframe(replay->file, keyframe, &replay->keyframe, &replay->failure);
        start = &replay->keyframe.snapshot;
    }
    if (status == INSTEP_OK) {
        status = load(replay, start, keyframe->offset);
    }
    if (status == INSTEP_OK) {
        status = log_cursor_skip_through(&replay->cursor, start->tick, &replay->failure);
    }
    return status;
}

instep_status instep_replay_seek(instep_replay *replay, uint64_t tick, instep_error *error) {
    const uint64_t goal = log_nearest_tick(replay->file, tick);
    const bool may_stay = replay->failure.status == INSTEP_OK && replay->status.in_sync;
    replay->failure.status = INSTEP_OK;
    instep_status status = start_before(replay, goal, may_stay);
    if (status == INSTEP_OK && goal - replay->status.tick > BOOKMARK_TICKS) {
        status = play_to(replay, goal - BOOKMARK_TICKS);
        if (status == INSTEP_OK) {
            keep_bookmark(replay);
        }
    }
    if (status == INSTEP_OK && replay->status.tick < goal &&
        play_to(replay, goal - 1) == INSTEP_OK) {
        step_keeping_previous(replay);
    }
    return last_failure(replay, error);
}

instep_status replay_go_to(instep_replay *replay, uint64_t tick, instep_error *error) {
    const uint64_t goal = log_nearest_tick(replay->file, tick);
    replay->failure.status = INSTEP_OK;
    if (start_before(replay, goal, false) == INSTEP_OK) {
        play_to(replay, goal);
    }
    return last_failure(replay, error);
}

instep_status instep_replay_verify(instep_replay *replay, uint64_t tick, instep_error *error) {
    const log_file *file = replay->file;
    if (replay->failure.status != INSTEP_OK ||
        play_to(replay, tick < file->last_tick ? tick : file->last_tick) != INSTEP_OK) {
        return last_failure(replay, error);
    }
    if (replay->status.strayed) {
        return error_set(error, INSTEP_ERROR_DESYNC,
                         "tick %" PRIu64 " does not come out as it did on the server",
                         replay->status.first_stray_tick);
    }
    if (file->damage.status != INSTEP_OK && tick >= file->last_good_tick) {
        return error_set(error, file->damage.status, "%s", file->damage.message);
    }
    return INSTEP_OK;
}

static instep_status run_failed_step(instep_replay *replay, reader *in) {
    const uint64_t offset = replay->file->failed_step_at;
    snapshot before;
    const failed_step step = failed_step_get(in, &before);
    // A world that has played its way here is kept, since whatever it holds outside its encoding
    // may have had a part in the failure.
    const bool is_there =
        replay->failure.status == INSTEP_OK && replay->status.tick == step.from &&
        (before.roster.size == 0 || span_equal(before.state, buffer_span(&replay->encoded)));
    instep_status status = is_there ? INSTEP_OK : load(replay, &before, offset);
    for (uint64_t tick = step.from + 1; status == INSTEP_OK && tick <= step.tick; tick++) {
        const span body = get_span(in);
        status = in->failed ? error_set(&replay->failure, INSTEP_ERROR_DAMAGED, "a frame is cut")
                            : world_feed(replay->world, body, &replay->failure);
        if (status != INSTEP_OK) {
            return report_as_damage(replay, status, offset);
        }
        if (step.predicted && tick < step.tick) {
            world_step(replay->world, 0);
            // Prediction does not call `save` on every tick, so it may have stepped on from an
            // overflow and crashed.
            if (step.cause == STEP_OVERFLOWED) {
                status = hash_world(replay);
            }
        }
    }
    if (status != INSTEP_OK) {
        return status;
    }
    world_step(replay->world, step.dt_us);
    return hash_world(replay);
}

instep_status replay_repeat_failed_step(instep_replay *replay, instep_error *error) {
    assert(replay->file->has_failed_step);
    span body;
    instep_status status =
        log_read_chunk(replay->file, replay->file->failed_step_at, &body, &replay->failure);
    if (status == INSTEP_OK) {
        reader in = reader_of(body);
        status = run_failed_step(replay, &in);
    }
    if (status != INSTEP_OK) {
        return last_failure(replay, error);
    }
    error_set(&replay->failure, INSTEP_ERROR_END, "the replay has run past the end of its log");
    return INSTEP_OK;
}

const instep_view *instep_replay_view(instep_replay *replay, float blend) {
    if (replay->failure.status != INSTEP_OK) {
        return NULL;
    }
    const void *current = world_state(replay->world);
    replay->view = (instep_view){
        .previous = replay->has_previous ? world_state(replay->previous) : current,
        .current = current,
        .blend = blend,
        .tick = replay->status.tick,
        .confirmed = current,
        .confirmed_tick = replay->status.tick,
        .seats = world_seats(replay->world),
        .seat_count = replay->status.setup.seat_count,
    };
    return &replay->view;
}

const instep_tick *instep_replay_last_step(const instep_replay *replay) {
    const bool known = replay->failure.status == INSTEP_OK && replay->stepped;
    return known ? world_last_step(replay->world) : NULL;
}

const instep_replay_info *instep_replay_get_info(const instep_replay *replay) {
    return &replay->status;
}

span replay_encoded(const instep_replay *replay) {
    return buffer_span(&replay->encoded);
}

world *replay_world(const instep_replay *replay) {
    return replay->world;
}

// Goes to the first keyframe. If that is tick 0, it is also a check of the game's `init`.
static instep_status start(instep_replay *replay) {
    const log_file *file = replay->file;
    if (file->keyframe_count == 0 && file->damage.status != INSTEP_OK) {
        replay->failure = file->damage;
    } else if (file->keyframe_count == 0) {
        error_set(&replay->failure, INSTEP_ERROR_END, "the log holds no state to start from");
    } else if (hash_world(replay) == INSTEP_OK) {
        const uint64_t init_hash = replay->status.hash;
        if (start_before(replay, file->first_tick, false) == INSTEP_OK && file->first_tick == 0) {
            replay->status.strayed = replay->status.hash != init_hash;
        }
    }
    return replay->failure.status;
}

instep_replay *replay_of_file(log_file *file, const instep_replay_config *config,
                              instep_error *error) {
    instep_replay *replay = memory_allocate(1, sizeof *replay);
    if (!replay) {
        error_no_memory(error);
        return NULL;
    }
    replay->file = replay->cursor.file = file;
    replay->status = (instep_replay_info){.setup = file->header.setup,
                                          .seat = file->header.seat,
                                          .first_tick = file->first_tick,
                                          .last_tick = file->last_tick,
                                          .truncated = file->truncated,
                                          .damage = file->damage};
    replay->status.game = log_pick_game(file, config, &replay->failure);
    if (replay->status.game) {
        replay->rules = log_rules(file, replay->status.game, &replay->failure);
    }
    if (replay->rules) {
        replay->world = world_create(replay->rules, &file->header.setup, &replay->failure);
    }
    if (replay->world) {
        replay->previous = world_create(replay->rules, &file->header.setup, &replay->failure);
    }
    if (!replay->previous || start(replay) != INSTEP_OK) {
        last_failure(replay, error);
        instep_replay_close(replay);
        return NULL;
    }
    return replay;
}

void instep_replay_config_init(instep_replay_config *config, size_t size) {
    const instep_replay_config defaults = {0};
    config_offer(config, size, &defaults, sizeof defaults);
}

instep_replay *instep_replay_open(instep_source source, const instep_replay_config *config,
                                  instep_error *error) {
    log_file *file = log_file_open(source, error);
    instep_replay *replay = file ? replay_of_file(file, config, error) : NULL;
    if (!replay) {
        log_file_close(file);
        return NULL;
    }
    replay->owns_file = true;
    return replay;
}

void instep_replay_close(instep_replay *replay) {
    if (!replay) {
        return;
    }
    world_destroy(replay->world);
    world_destroy(replay->previous);
    rules_destroy(replay->rules);
    buffer_free(&replay->encoded);
    log_cursor_free(&replay->cursor);
    stored_state_free(&replay->keyframe);
    stored_state_free(&replay->bookmark);
    if (replay->owns_file) {
        log_file_close(replay->file);
    }
    memory_free(replay);
}
