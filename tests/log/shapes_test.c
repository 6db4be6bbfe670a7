// Logs and replays of every shape of game, from a server and from a relay.
#include "base/error.h"
#include "inspect/timeline.h"
#include "log/checkpoints.h"
#include "log/recorder.h"
#include "tests/log/shaped_log.h"

enum {
    BOTH = TALLY_HASH | TALLY_SAVE,
    SHAPE_COUNT = 9
};

static const unsigned SHAPES[SHAPE_COUNT] = {TALLY_HASH,
                                             TALLY_HASH | TALLY_GLOBAL,
                                             TALLY_SAVE,
                                             TALLY_SAVE | TALLY_GLOBAL,
                                             TALLY_SAVE | TALLY_DESCRIBED,
                                             BOTH,
                                             BOTH | TALLY_GLOBAL,
                                             BOTH | TALLY_DESCRIBED,
                                             BOTH | TALLY_DESCRIBED | TALLY_GLOBAL};

static void assert_stands_on(instep_replay *replay, const recording *r, uint64_t tick) {
    const instep_replay_info *info = instep_replay_get_info(replay);
    assert_int_equal(info->tick, tick);
    assert_int_equal(info->hash, recording_hash(r, tick));
    assert_true(info->in_sync);
    assert_false(info->strayed);
    assert_int_equal(((const tally *)instep_replay_view(replay, 1)->current)->tick, tick);
}

TEST(every_shape_plays_and_seeks_with_no_more_worlds_than_it_may_have) {
    for (unsigned i = 0; i < 2 * SHAPE_COUNT; i++) {
        const unsigned traits = SHAPES[i / 2];
        const bool has_two = (traits & TALLY_SAVE) && !(traits & TALLY_GLOBAL);
        recording *r = shaped_log_of(traits, i % 2, 350);
        const tally_copy *game = tally_make(1, traits);
        instep_replay *replay = shaped_replay(r, game);
        assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
        assert_stands_on(replay, r, 350);
        assert_int_equal(game->loads, 0);
        for (int move = 0; move < 40; move++) {
            uint64_t tick = move == 0 ? 0 : instep_rng_below(&r->rng, 348);
            assert_int_equal(instep_replay_seek(replay, tick, NULL), INSTEP_OK);
            assert_stands_on(replay, r, tick);
            for (int steps = 0; steps < 3; steps++) {
                const tally before = *(const tally *)instep_replay_view(replay, 1)->current;
                assert_int_equal(instep_replay_step(replay, NULL), INSTEP_OK);
                assert_stands_on(replay, r, ++tick);
                const instep_view *view = instep_replay_view(replay, 0.5f);
                assert_memory_equal(view->previous, has_two ? &before : view->current,
                                    sizeof before);
                assert_string_equal(view->seats[1].name, "bo");
            }
        }
        assert_int_equal(replay_encoded(replay).size, traits & TALLY_SAVE ? sizeof(tally) : 0);
        replay_try_load(replay);
        assert_null(replay_load_fault(replay));
        assert_int_equal(game->most_worlds, has_two ? 2 : 1);
        instep_replay_close(replay);
        assert_int_equal(game->worlds, 0);
        recording_destroy(r);
    }
}

TEST(only_a_log_that_the_first_release_would_misread_is_in_format_2) {
    for (unsigned i = 0; i < 2 * SHAPE_COUNT; i++) {
        const unsigned traits = SHAPES[i / 2];
        const bool relayed = i % 2;
        recording *r = shaped_log_of(traits, relayed, 250);
        log_file *file = must_open_file(recording_bytes(r));
        assert_int_equal(file->version, relayed || (traits & TALLY_HASH) ? 2 : 1);
        assert_int_equal(file->header.relayed, relayed);
        assert_int_equal(file->hashes_itself, (traits & TALLY_HASH) != 0);
        assert_int_equal(file->can_save, (traits & TALLY_SAVE) != 0);
        assert_int_equal(file->state_count, file->can_save && !relayed ? 3 : 0);
        log_timeline timeline;
        assert_int_equal(log_timeline_read(file, &timeline, NULL), INSTEP_OK);
        assert_int_equal(timeline.count, 2);
        log_timeline_free(&timeline);
        log_file_close(file);
        recording_destroy(r);
    }
}

TEST(a_game_with_its_own_hash_is_seldom_saved) {
    recording *r = shaped_log_of(BOTH, false, 350);
    const tally_copy *game = tally_make(1, BOTH);
    instep_replay *replay = shaped_replay(r, game);
    assert_int_equal(instep_replay_verify(replay, 100, NULL), INSTEP_OK);
    assert_int_equal(game->saves, 0);
    while (instep_replay_step(replay, NULL) == INSTEP_OK) {
    }
    assert_stands_on(replay, r, 350);
    assert_int_equal(game->saves, 1);
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(a_relays_log_is_scrubbed_from_checkpoints) {
    recording *r = shaped_log_of(BOTH | TALLY_GLOBAL, true, 20000);
    const tally_copy *game = tally_make(1, BOTH | TALLY_GLOBAL);
    instep_replay *replay = shaped_replay(r, game);
    assert_int_equal(instep_replay_seek(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_in_range(game->saves, 1, CHECKPOINT_SLOTS + 1);
    for (int move = 0; move < 100; move++) {
        const uint64_t tick = instep_rng_below(&r->rng, 20001), steps = game->steps;
        assert_int_equal(instep_replay_seek(replay, tick, NULL), INSTEP_OK);
        assert_stands_on(replay, r, tick);
        assert_true(game->steps - steps <= 20000 / CHECKPOINT_SLOTS + 1);
    }
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(checkpoints_of_a_large_state_are_thinned_to_stay_within_their_bound) {
    static const uint8_t large[CHECKPOINT_BYTES / 20];
    static checkpoints kept;
    recording *r = shaped_create(BOTH, true);
    checkpoints_plan(&kept, 1000, RECORDING_TICK_RATE);
    while (world_tick(r->world) < 1000) {
        shaped_step(r);
        if (checkpoints_want(&kept, world_tick(r->world))) {
            checkpoints_add(&kept, r->world, (span){large, sizeof large}, 0);
        }
        assert_true(kept.bytes <= CHECKPOINT_BYTES);
    }
    assert_int_equal(checkpoints_before(&kept, 1000)->stored.snapshot.tick, 960);
    assert_int_equal(checkpoints_before(&kept, 160)->stored.snapshot.tick, 80);
    assert_null(checkpoints_before(&kept, 80));
    checkpoints_free(&kept);
    recording_destroy(r);
}

TEST(a_later_build_may_gain_functions_and_is_told_which_it_has_lost) {
    const struct {
        unsigned wrote, reads;
        const char *lacks;
    } cases[] = {{TALLY_SAVE, BOTH, NULL},
                 {TALLY_HASH, BOTH, NULL},
                 {BOTH, TALLY_HASH, NULL},
                 {BOTH, TALLY_SAVE, "`hash`"},
                 {TALLY_SAVE, TALLY_HASH, "`save` and `load`"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        recording *r = shaped_log_of(cases[i].wrote, false, 250);
        const tally_copy *game = tally_make(1, cases[i].reads);
        if (cases[i].lacks) {
            const instep_error error = refusal_of(recording_bytes(r), &game->game);
            assert_int_equal(error.status, INSTEP_ERROR_OTHER_GAME);
            assert_says(error.message, cases[i].lacks);
        } else {
            instep_replay *replay = shaped_replay(r, game);
            assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
            assert_int_equal(instep_replay_seek(replay, 150, NULL), INSTEP_OK);
            assert_stands_on(replay, r, 150);
            instep_replay_close(replay);
        }
        recording_destroy(r);
    }
}

static recording *joined_late(unsigned traits) {
    recording *r = shaped_create(traits, false);
    while (world_tick(r->world) < 30) {
        shaped_step(r);
    }
    shaped_open(r, memory_store_use(&r->store));
    shaped_play(r, 60);
    recording_close(r);
    return r;
}

static bool refuse_to_load(void *world_state, const void *bytes, size_t size) {
    (void)world_state;
    (void)bytes;
    (void)size;
    return false;
}

TEST(a_log_that_starts_from_a_state_says_what_it_needs_of_load) {
    recording *r = joined_late(BOTH);
    instep_error error = refusal_of(recording_bytes(r), &tally_make(1, TALLY_HASH)->game);
    assert_int_equal(error.status, INSTEP_ERROR_GAME);
    assert_says(error.message, "`save` and `load`");

    tally_copy *game = tally_make(1, BOTH);
    game->game.load = refuse_to_load;
    error = refusal_of(recording_bytes(r), &game->game);
    assert_int_equal(error.status, INSTEP_ERROR_GAME);
    assert_says(error.message, "`load` refused the state of tick 30, though the log is sound");

    game = tally_make(1, BOTH);
    game->forgets = true;
    instep_replay *replay = shaped_replay(r, game);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_ERROR_DESYNC);
    assert_says(replay_load_fault(replay)->message, "`load` may leave out");
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(a_load_that_forgets_or_refuses_is_named_and_done_without) {
    for (unsigned i = 0; i < 8; i++) {
        const unsigned traits = (i & 1 ? BOTH : TALLY_SAVE) | TALLY_GLOBAL;
        const bool refuses = i & 2, relayed = i & 4;
        recording *r = shaped_log_of(traits, relayed, 350);
        tally_copy *game = tally_make(1, traits);
        game->forgets = true;
        if (refuses) {
            game->game.load = refuse_to_load;
        }
        instep_replay *replay = shaped_replay(r, game);
        const uint64_t ticks[] = {340, 200, 150, 0, 301};
        for (size_t k = 0; k < sizeof ticks / sizeof ticks[0]; k++) {
            assert_int_equal(instep_replay_seek(replay, ticks[k], NULL), INSTEP_OK);
            assert_stands_on(replay, r, ticks[k]);
        }
        const char *words = refuses ? "`load` refused" : "`load` leaves out";
        assert_says(replay_load_fault(replay)->message, words);
        instep_replay_close(replay);

        replay = shaped_replay(r, game);
        assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
        replay_try_load(replay);
        if (!relayed) { // a relay's log has no keyframe to try
            assert_says(replay_load_fault(replay)->message, words);
        }
        instep_replay_close(replay);
        recording_destroy(r);
    }
}

static void (*sound_step)(void *, const instep_tick *);

static void changed_step(void *world_state, const instep_tick *tick) {
    sound_step(world_state, tick);
    ((tally *)world_state)->sum += tick->number % 100 == 20;
}

TEST(a_changed_step_is_not_blamed_on_load) {
    recording *r = shaped_log_of(BOTH, false, 350);
    tally_copy *game = tally_make(1, BOTH);
    sound_step = game->game.step;
    game->game.step = changed_step;
    instep_replay *replay = shaped_replay(r, game);
    const instep_replay_info *info = instep_replay_get_info(replay);
    assert_int_equal(instep_replay_seek(replay, 250, NULL), INSTEP_OK);
    assert_int_equal(info->tick, 250);
    assert_false(info->in_sync);
    assert_int_equal(info->first_stray_tick, 20);
    assert_null(replay_load_fault(replay));
    assert_int_equal(instep_replay_seek(replay, 310, NULL), INSTEP_OK);
    assert_true(info->in_sync);
    instep_replay_close(replay);
    recording_destroy(r);
}

// A sink that is busy for any write larger than `room`.
static struct {
    buffer bytes;
    size_t room;
} narrow;

static instep_status write_narrow(void *user, const void *data, size_t size, instep_error *error) {
    (void)user;
    if (size > narrow.room) {
        return error_set(error, INSTEP_ERROR_BUSY, "no room");
    }
    put_bytes(&narrow.bytes, data, size);
    return INSTEP_OK;
}

static instep_status open_narrow(void *user, const char *name, instep_sink *sink,
                                 instep_error *error) {
    (void)user;
    (void)name;
    (void)error;
    *sink = (instep_sink){.write = write_narrow};
    return INSTEP_OK;
}

TEST(a_log_without_keyframes_loses_nothing_to_a_busy_sink) {
    for (size_t room_at_first = 0; room_at_first <= 400; room_at_first += 400) {
        recording *r = shaped_create(TALLY_HASH, false);
        narrow.room = room_at_first;
        shaped_open(r, (instep_store){.open = open_narrow});
        uint32_t warnings = 0;
        for (uint64_t second = 1; second <= 60; second++) {
            narrow.room = second % 30 < 20 && second < 60 ? 0 : 400;
            shaped_play(r, second * RECORDING_TICK_RATE);
            warnings += log_flush(r->log, NULL) == INSTEP_ERROR_BUSY;
        }
        assert_int_equal(warnings, 2);
        recording_close(r);
        instep_replay_config config = instep_replay_config_default();
        config.game = &tally_make(1, TALLY_HASH)->game;
        instep_replay *replay =
            instep_replay_open(memory_source(buffer_span(&narrow.bytes)), &config, NULL);
        assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
        assert_stands_on(replay, r, 600);
        assert_false(instep_replay_get_info(replay)->truncated);
        instep_replay_close(replay);
        buffer_free(&narrow.bytes);
        recording_destroy(r);
    }
}

TEST(past_its_bound_such_a_log_ends_early_and_keeps_what_it_held) {
    static const uint8_t body[64 * 1024];
    recording *r = shaped_create(TALLY_HASH, true);
    narrow.room = SIZE_MAX;
    shaped_open(r, (instep_store){.open = open_narrow});
    narrow.room = 0;
    instep_error error = {0};
    uint64_t ticks = 0;
    for (; error.status != INSTEP_ERROR_LIMIT && ticks < 300; ticks++) {
        log_frame(r->log, (sealed_frame){{body, sizeof body}, 0}, 0);
        log_flush(r->log, &error);
    }
    assert_int_equal(ticks, LOG_HELD_BYTES / sizeof body);
    assert_says(error.message, "stops after tick 256");
    narrow.room = SIZE_MAX;
    shaped_play(r, 5);
    assert_int_equal(log_flush(r->log, NULL), INSTEP_OK);
    recording_close(r);
    log_file *file = must_open_file(buffer_span(&narrow.bytes));
    assert_true(file->truncated);
    assert_int_equal(file->damage.status, INSTEP_OK);
    assert_int_equal(file->last_tick, 256);
    log_file_close(file);
    buffer_free(&narrow.bytes);
    recording_destroy(r);
}

TEST(a_tie_is_one_mark_that_blames_nobody) {
    recording *r = shaped_create(TALLY_HASH, true);
    recorder relay = {.store = memory_store_use(&r->store), .rules = r->rules, .header = r->header};
    recorder_mark_tie(&relay, 0);
    recorder_keyframe(&relay, &(snapshot){0});
    r->log = relay.log;
    shaped_play(r, 30);
    recorder_mark_desync(&relay, 10, 1);
    recorder_mark_tie(&relay, 10);
    recorder_mark_desync(&relay, 20, 1);
    recording_close(r);

    log_file *file = must_open_file(recording_bytes(r));
    log_timeline timeline;
    assert_int_equal(log_timeline_read(file, &timeline, NULL), INSTEP_OK);
    assert_int_equal(timeline.desyncs, 3);
    assert_true(timeline.marks[0].tied);
    assert_true(timeline.marks[3].tied);
    assert_int_equal(timeline.marks[3].seat, INSTEP_NO_SEAT);
    assert_false(timeline.marks[4].tied);
    assert_string_equal(timeline.marks[4].name, "bo");
    log_timeline_free(&timeline);
    log_file_close(file);
    recording_destroy(r);
}

TEST(a_desync_log_may_hold_a_tie_and_no_state) {
    recording *r = shaped_create(TALLY_HASH, true);
    shaped_step(r);
    const desync_record record = {.tick = 1,
                                  .seat = 1,
                                  .tied = true,
                                  .first_frame_tick = 1,
                                  .frames = &r->frame,
                                  .frame_count = 1};
    log_file *file = must_open_file(recording_write_desync(r, &record));
    evidence found = {0};
    assert_int_equal(evidence_read(file, &found, NULL), INSTEP_OK);
    assert_true(found.record.tied);
    assert_null(found.record.agreed.state.data);
    assert_int_equal(evidence_frame(&found.record, 1)->check, r->frame.check);
    assert_string_equal(log_reference_name(&file->header, true), "other side");
    assert_string_equal(log_reference_name(&file->header, false), "majority");
    evidence_free(&found);
    log_file_close(file);
    recording_destroy(r);
}

static snapshot no_state(void *user) {
    (void)user;
    return (snapshot){0};
}

static span body_of(void *bodies, uint64_t tick) {
    return buffer_span((buffer *)bodies + tick - 26);
}

TEST(a_failed_step_without_its_state_is_reached_by_playing_and_its_lead_in) {
    recording *r = shaped_create(TALLY_HASH | TALLY_GLOBAL, true);
    shaped_open(r, memory_store_use(&r->store));
    shaped_play(r, 25);
    buffer bodies[4] = {{0}};
    for (size_t i = 0; i < 4; i++) {
        shaped_step(r);
        put_bytes(&bodies[i], r->body.data, r->body.size);
    }
    const step_attempt attempt = {.from = 25,
                                  .tick = 29,
                                  .lead_in = 3,
                                  .user = bodies,
                                  .state_before = no_state,
                                  .frame_body = body_of};
    assert_true(log_rescue(r->log, &attempt, STEP_CRASHED, 11));

    const tally_copy *game = tally_make(1, TALLY_HASH | TALLY_GLOBAL);
    instep_replay *replay = shaped_replay(r, game);
    for (uint64_t times = 1; times <= 2; times++) {
        assert_int_equal(replay_repeat_failed_step(replay, NULL), INSTEP_OK);
        assert_int_equal(game->steps, times * 29);
        assert_int_equal(instep_replay_get_info(replay)->hash, recording_hash(r, 29));
    }
    instep_replay_close(replay);
    for (size_t i = 0; i < 4; i++) {
        buffer_free(&bodies[i]);
    }
    recording_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_plays_and_seeks_with_no_more_worlds_than_it_may_have),
        cmocka_unit_test(only_a_log_that_the_first_release_would_misread_is_in_format_2),
        cmocka_unit_test(a_game_with_its_own_hash_is_seldom_saved),
        cmocka_unit_test(a_relays_log_is_scrubbed_from_checkpoints),
        cmocka_unit_test(checkpoints_of_a_large_state_are_thinned_to_stay_within_their_bound),
        cmocka_unit_test(a_later_build_may_gain_functions_and_is_told_which_it_has_lost),
        cmocka_unit_test(a_log_that_starts_from_a_state_says_what_it_needs_of_load),
        cmocka_unit_test(a_load_that_forgets_or_refuses_is_named_and_done_without),
        cmocka_unit_test(a_changed_step_is_not_blamed_on_load),
        cmocka_unit_test(a_log_without_keyframes_loses_nothing_to_a_busy_sink),
        cmocka_unit_test(past_its_bound_such_a_log_ends_early_and_keeps_what_it_held),
        cmocka_unit_test(a_tie_is_one_mark_that_blames_nobody),
        cmocka_unit_test(a_desync_log_may_hold_a_tie_and_no_state),
        cmocka_unit_test(a_failed_step_without_its_state_is_reached_by_playing_and_its_lead_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
