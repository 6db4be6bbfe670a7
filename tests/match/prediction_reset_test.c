// Prediction starts afresh when what it was built on changes. Any rollback would do the same and so
// hide a stale prediction, which is why these matches have no busy second player.
#include "tests/match/stage.h"

static instep_client_config predicting(void) {
    instep_client_config config = instep_client_config_default();
    config.predict = true;
    return config;
}

// Nothing in these matches changes `misordered`, so a prediction must show the confirmed value.
static void compare_with_confirmed(rig_client *c) {
    const instep_view *view = instep_client_view(c->client);
    const ledger *confirmed = view->confirmed;
    assert_true(view->tick > view->confirmed_tick);
    assert_int_equal(((const ledger *)view->current)->misordered, confirmed->misordered);
    *(uint32_t *)c->user += confirmed->misordered;
}

TEST(the_prediction_follows_the_confirmed_world_into_a_desync_and_out_of_it) {
    instep_client_config config = predicting();
    config.corrupt_field = "misordered";
    config.corrupt_tick = 300;
    rig *r = stage_open(stage_config(1, 1));
    rig_client *c = stage_join(r, "mobile", config);
    assert_true(rig_run_to_tick(r, 240, SECONDS(20)));
    uint32_t corrupt_updates = 0;
    c->user = &corrupt_updates;
    c->after_update = compare_with_confirmed;
    rig_run(r, SECONDS(4));
    c->after_update = NULL;
    assert_true(corrupt_updates > 0);
    assert_int_equal(status_of(c)->resyncs, 1);
    stage_close(r);
}

// While the server is suspended, the client aims its input at ticks further and further ahead. When
// it learns that the schedule slipped, it moves that input to an earlier tick, which it may have
// predicted already. Whether it has depends on the depth of prediction, so each depth is tried.
TEST(input_that_a_slipped_schedule_brings_forward_is_shown_on_its_new_tick) {
    instep_link steady = instep_link_default();
    steady.up.delay_us = steady.down.delay_us = 60 * MS;
    for (uint32_t depth = 1; depth <= 16; depth++) {
        instep_client_config config = predicting();
        config.max_predict_ticks = depth;
        rig *r = stage_open(stage_config(1, 2));
        rig_client *c = rig_add(r, config, &steady, NULL);
        assert_true(rig_run_to_tick(r, 300, SECONDS(20)));
        r->server_frozen_until_us = r->now_us + SECONDS(1);
        rig_run(r, SECONDS(0.8));
        hold(c, 7);

        const instep_view *view = instep_client_view(c->client);
        const uint64_t stalled_tick = view->confirmed_tick;
        uint64_t last_tick_shown_without = 0;
        for (int i = 0; i < 120; i++) {
            rig_run(r, TICK_US);
            view = instep_client_view(c->client);
            if (view->confirmed_tick > stalled_tick &&
                ((const ledger *)view->current)->seats[0].held != 7) {
                last_tick_shown_without = view->tick;
            }
        }
        assert_int_equal(book_of(r)->seats[0].held, 7);
        assert_in_range(last_tick_shown_without, 0, book_of(r)->seats[0].held_tick - 1);
        stage_close(r);
    }
}

TEST(guesses_from_before_prediction_was_turned_off_cause_no_rollback_afterwards) {
    rig *r = stage_fill(stage_open(stage_config(2, 3)), "mobile");
    rig_client *c = r->clients[0];
    instep_client_set_predict(c->client, true);
    rig_run(r, SECONDS(5));
    const uint64_t rollbacks = status_of(c)->rollbacks;

    // The change lands on a tick that has been guessed, but is heard of only once prediction is
    // off.
    hold(r->clients[1], 7);
    for (int i = 0; i < 60 && book_of(r)->seats[1].held != 7; i++) {
        rig_run(r, TICK_US);
    }
    assert_true(instep_client_view(c->client)->tick >= book_of(r)->seats[1].held_tick);
    instep_client_set_predict(c->client, false);
    rig_run(r, SECONDS(1));
    instep_client_set_predict(c->client, true);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(c)->rollbacks, rollbacks);
    stage_close(r);
}

static uint32_t impossible_ticks;

// As a game would that takes it for granted that somebody is playing, and that a frame takes only
// so many commands from a seat.
static void step_strictly(void *state, const instep_tick *tick) {
    impossible_ticks += tick->seats[0] == INSTEP_SEAT_EMPTY || tick->command_count > 16;
    ledger_game.step(state, tick);
}

TEST(a_guess_is_always_a_frame_that_the_server_could_have_sealed) {
    instep_game strict = ledger_game;
    strict.step = step_strictly;
    rig *r = stage_open(rig_config_default(&strict, 1, 1));
    instep_client_config config = instep_client_config_default();
    config.predict = true;
    rig_client *c = stage_join(r, "mobile", config);
    assert_true(rig_run_to_tick(r, 300, SECONDS(20)));
    const uint64_t rollbacks = status_of(c)->rollbacks;
    for (uint32_t serial = 0; serial < 100; serial++) {
        assert_int_equal(command(c, serial, 0), INSTEP_OK);
    }
    rig_run(r, SECONDS(1));
    assert_true(status_of(c)->predicted_ticks > 300);
    assert_int_equal(impossible_ticks, 0);
    assert_int_equal(status_of(c)->rollbacks, rollbacks);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_prediction_follows_the_confirmed_world_into_a_desync_and_out_of_it),
        cmocka_unit_test(input_that_a_slipped_schedule_brings_forward_is_shown_on_its_new_tick),
        cmocka_unit_test(
            guesses_from_before_prediction_was_turned_off_cause_no_rollback_afterwards),
        cmocka_unit_test(a_guess_is_always_a_frame_that_the_server_could_have_sealed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
