#include "inspect/timeline.h"
#include "tests/log/recording.h"

static void assert_stands_on(instep_replay *replay, const recording *r, uint64_t tick) {
    const instep_replay_info *info = instep_replay_get_info(replay);
    assert_int_equal(info->tick, tick);
    assert_int_equal(info->hash, recording_hash(r, tick));
    assert_true(info->in_sync);
    assert_int_equal(instep_replay_view(replay, 1)->tick, tick);
}

TEST(stepping_gives_every_tick_with_its_view_and_then_the_end) {
    recording *r = recording_of(1, 250);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    assert_stands_on(replay, r, 0);
    assert_null(instep_replay_last_step(replay));
    for (uint64_t tick = 1; tick <= 250; tick++) {
        const uint64_t sum = ((const tally_state *)instep_replay_view(replay, 1)->current)->sum;
        assert_int_equal(instep_replay_step(replay, NULL), INSTEP_OK);
        assert_stands_on(replay, r, tick);
        const instep_view *view = instep_replay_view(replay, 0.5f);
        assert_int_equal(((const tally_state *)view->previous)->sum, sum);
        assert_string_equal(view->seats[1].name, "bo");
        assert_int_equal(instep_replay_last_step(replay)->number, tick);
    }
    assert_int_equal(instep_replay_step(replay, NULL), INSTEP_ERROR_END);
    assert_stands_on(replay, r, 250);
    assert_false(instep_replay_get_info(replay)->strayed);
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(a_seek_steps_no_further_than_from_one_keyframe_to_the_next) {
    recording *r = recording_of(2, 3600 * RECORDING_TICK_RATE);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    for (int i = 0; i < 200; i++) {
        const uint64_t tick = instep_rng_below(&r->rng, 36001), steps = tally_steps;
        assert_int_equal(instep_replay_seek(replay, tick, NULL), INSTEP_OK);
        assert_stands_on(replay, r, tick);
        assert_true(tally_steps - steps < 10 * RECORDING_TICK_RATE);
    }
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(stepping_backwards_seldom_goes_back_to_a_keyframe) {
    recording *r = recording_of(2, 99);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    const uint64_t steps = tally_steps;
    for (uint64_t tick = 99; tick > 69; tick--) {
        assert_int_equal(instep_replay_seek(replay, tick, NULL), INSTEP_OK);
        assert_stands_on(replay, r, tick);
    }
    assert_true(tally_steps - steps < 99 + 30 * 20);
    instep_replay_close(replay);
    recording_destroy(r);
}

// Joins late, and then at random plays, skips ahead, or is out of sync until it is repaired.
static void record_rough_client(recording *r, bool *held, uint64_t ticks) {
    r->header.author = LOG_BY_CLIENT;
    for (uint32_t late = instep_rng_below(&r->rng, 30); late > 0; late--) {
        recording_step(r);
    }
    recording_open(r);
    held[world_tick(r->world)] = true;
    while (world_tick(r->world) + 130 < ticks) {
        const uint32_t mode = instep_rng_below(&r->rng, 3);
        for (uint32_t left = instep_rng_below(&r->rng, 130); left > 0; left--) {
            recording_step(r);
            if (mode > 0) {
                log_frame(r->log, r->frame, r->frame.check + (mode == 2));
                held[world_tick(r->world)] = true;
            }
        }
        recording_keyframe(r);
        held[world_tick(r->world)] = true;
    }
    recording_close(r);
}

TEST(any_mix_of_seeks_and_steps_in_a_log_with_gaps_gives_the_servers_states) {
    enum {
        TICKS = 900
    };
    for (uint64_t seed = 0; seed < 30; seed++) {
        bool held[TICKS] = {false};
        recording *r = recording_create(seed, 0);
        record_rough_client(r, held, TICKS);
        instep_replay *replay = must_open_replay(recording_bytes(r));
        const instep_replay_info *info = instep_replay_get_info(replay);
        for (int move = 0; move < 100; move++) {
            uint64_t tick = instep_rng_below(&r->rng, TICKS);
            assert_int_equal(instep_replay_seek(replay, tick, NULL), INSTEP_OK);
            for (tick = tick < info->first_tick ? info->first_tick : tick; !held[tick];) {
                tick--;
            }
            assert_stands_on(replay, r, tick);
            if (instep_replay_step(replay, NULL) == INSTEP_OK) {
                while (!held[++tick]) {
                }
            }
            assert_stands_on(replay, r, tick);
        }
        assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
        assert_stands_on(replay, r, world_tick(r->world));
        instep_replay_close(replay);
        recording_destroy(r);
    }
}

TEST(a_game_that_has_changed_strays_on_its_first_bad_tick_and_recovers_at_a_keyframe) {
    recording *r = recording_of(3, 250);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    tally_fault.wrong_tick = 130;
    instep_error error;
    assert_int_equal(instep_replay_verify(replay, 129, &error), INSTEP_OK);
    assert_int_equal(instep_replay_verify(replay, 150, &error), INSTEP_ERROR_DESYNC);
    assert_says(error.message, "tick 130");
    assert_false(instep_replay_get_info(replay)->in_sync);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, &error), INSTEP_ERROR_DESYNC);
    assert_int_equal(instep_replay_get_info(replay)->first_stray_tick, 130);
    assert_stands_on(replay, r, 250);
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(an_init_that_has_changed_strays_on_tick_0) {
    recording *r = recording_of(3, 10);
    tally_fault.wrong_init = true;
    instep_replay *replay = must_open_replay(recording_bytes(r));
    instep_error error;
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, &error), INSTEP_ERROR_DESYNC);
    assert_says(error.message, "tick 0");
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(the_game_is_picked_from_a_list_by_name_and_rules_version) {
    recording *r = recording_of(1, 5);
    instep_game older = tally_game, newer = tally_game, other = tally_game;
    older.rules_version = 2;
    newer.rules_version = 4;
    other.name = "other";
    instep_replay_config config = instep_replay_config_default();
    instep_error error;
    assert_null(instep_replay_open(memory_source(recording_bytes(r)), &config, &error));
    assert_int_equal(error.status, INSTEP_ERROR_ARGUMENT);

    config.games = (const instep_game *[]){&other, &older, &tally_game, &newer, NULL};
    instep_replay *replay = instep_replay_open(memory_source(recording_bytes(r)), &config, NULL);
    assert_ptr_equal(instep_replay_get_info(replay)->game, &tally_game);
    instep_replay_close(replay);

    config.games = (const instep_game *[]){&other, NULL};
    assert_null(instep_replay_open(memory_source(recording_bytes(r)), &config, &error));
    assert_int_equal(error.status, INSTEP_ERROR_OTHER_GAME);
    assert_says(error.message, "tally");
    recording_destroy(r);
}

TEST(a_setting_that_the_log_lacks_is_named) {
    recording *r = recording_of(1, 10);
    instep_game other = tally_game;
    other.settings = &(const instep_setting){"novelty", "", 0, 1, 0};
    other.setting_count = 1;
    const instep_error error = refusal_of(recording_bytes(r), &other);
    assert_int_equal(error.status, INSTEP_ERROR_OTHER_GAME);
    assert_says(error.message, "novelty");
    recording_destroy(r);
}

TEST(another_rules_version_is_named_and_its_stored_states_can_still_be_read) {
    recording *r = recording_of(1, 150);
    instep_game newer = tally_game;
    newer.rules_version = 47;
    const instep_error error = refusal_of(recording_bytes(r), &newer);
    assert_int_equal(error.status, INSTEP_ERROR_OTHER_GAME);
    assert_says(error.message, "47");
    assert_says(error.message, "3");

    log_file *file = must_open_file(recording_bytes(r));
    stored_state stored = {0};
    assert_int_equal(log_read_keyframe(file, log_keyframe_before(file, 149), &stored, NULL),
                     INSTEP_OK);
    assert_int_equal(stored.snapshot.tick, 100);
    assert_int_equal(hash_bytes(stored.snapshot.state), recording_hash(r, 100));
    assert_int_equal(schema_check(file->state, stored.snapshot.state, NULL), INSTEP_OK);
    stored_state_free(&stored);
    log_file_close(file);
    recording_destroy(r);
}

TEST(the_timeline_has_seat_changes_desyncs_and_resyncs_in_order) {
    recording *r = recording_create(1, 0);
    r->header.author = LOG_BY_CLIENT;
    r->header.seat = 1;
    recording_open(r);
    recording_play(r, 49);
    log_desync_mark(r->log, 25, 2);
    for (int i = 0; i < 3; i++) {
        recording_step(r);
        log_frame(r->log, r->frame, r->frame.check + 1);
    }
    log_desync_mark(r->log, 50, 1);
    recording_keyframe(r);
    recording_close(r);

    const log_mark wanted[] = {
        {INSTEP_EVENT_JOINED, 1, 0, "ada", false},  {INSTEP_EVENT_JOINED, 1, 1, "bo", false},
        {INSTEP_EVENT_JOINED, 20, 2, "cy", false},  {INSTEP_EVENT_DESYNC, 25, 2, "cy", false},
        {INSTEP_EVENT_LEFT, 40, 2, "cy", false},    {INSTEP_EVENT_DESYNC, 50, 1, "bo", false},
        {INSTEP_EVENT_RESYNCED, 52, 1, "bo", false}};
    log_file *file = must_open_file(recording_bytes(r));
    log_timeline timeline;
    assert_int_equal(log_timeline_read(file, &timeline, NULL), INSTEP_OK);
    assert_int_equal(timeline.count, 7);
    assert_int_equal(timeline.desyncs, 2);
    for (size_t i = 0; i < 7; i++) {
        assert_int_equal(timeline.marks[i].kind, wanted[i].kind);
        assert_int_equal(timeline.marks[i].tick, wanted[i].tick);
        assert_int_equal(timeline.marks[i].seat, wanted[i].seat);
        assert_string_equal(timeline.marks[i].name, wanted[i].name);
    }
    log_timeline_free(&timeline);
    log_file_close(file);
    recording_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_gives_every_tick_with_its_view_and_then_the_end),
        cmocka_unit_test(a_seek_steps_no_further_than_from_one_keyframe_to_the_next),
        cmocka_unit_test(stepping_backwards_seldom_goes_back_to_a_keyframe),
        cmocka_unit_test(any_mix_of_seeks_and_steps_in_a_log_with_gaps_gives_the_servers_states),
        cmocka_unit_test(
            a_game_that_has_changed_strays_on_its_first_bad_tick_and_recovers_at_a_keyframe),
        cmocka_unit_test(an_init_that_has_changed_strays_on_tick_0),
        cmocka_unit_test(the_game_is_picked_from_a_list_by_name_and_rules_version),
        cmocka_unit_test(a_setting_that_the_log_lacks_is_named),
        cmocka_unit_test(another_rules_version_is_named_and_its_stored_states_can_still_be_read),
        cmocka_unit_test(the_timeline_has_seat_changes_desyncs_and_resyncs_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
