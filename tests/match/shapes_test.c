// What each shape of game gets: one that only hashes, one that saves, and one in globals.
#include "tests/match/tally_stage.h"

#define LEAST (TALLY_HASH | TALLY_GLOBAL)

static const unsigned SHAPES[] = {TALLY_HASH,
                                  LEAST,
                                  TALLY_SAVE,
                                  TALLY_SAVE | TALLY_GLOBAL,
                                  TALLY_SAVE | TALLY_DESCRIBED,
                                  TALLY_HASH | TALLY_SAVE,
                                  LEAST | TALLY_SAVE | TALLY_DESCRIBED};

#define EACH_SHAPE(traits)                                                                         \
    for (unsigned n = 0, traits;                                                                   \
         n < 2 * sizeof SHAPES / sizeof *SHAPES && (traits = SHAPES[n / 2] | n % 2 * RELAYED);     \
         n++)

static const tally *seen_by(const rig_client *c) {
    return instep_client_view(c->client)->current;
}

static void look(rig_client *c) {
    const instep_view *view = instep_client_view(c->client);
    if (view) {
        assert_int_equal(((const tally *)view->current)->tick, view->tick);
    }
}

TEST(every_shape_is_played_joined_late_watched_and_replayed) {
    EACH_SHAPE(traits) {
        rig *r = tally_start(tally_config(traits, 2), "mobile");
        rig_run(r, SECONDS(12));
        instep_client_config config = instep_client_config_default();
        config.predict = true;
        rig_client *late = tally_join(r, "mobile", config);
        late->after_update = r->clients[0]->after_update = look;
        config.spectate = true;
        tally_join(r, "mobile", config);
        rig_run(r, SECONDS(6));
        assert_int_equal(status_of(late)->phase, INSTEP_PHASE_PLAYING);
        assert_true(seen_by(r->clients[0])->commands[2] > 0);
        assert_int_equal(status_of(late)->predicted_ticks > 0, (traits & TALLY_SAVE) != 0);
        assert_int_equal(server_of(r)->desyncs, 0);
        for (uint32_t i = 0; traits & TALLY_GLOBAL && i < r->client_count; i++) {
            assert_int_equal(copy_of(r->clients[i])->most_worlds, 1);
        }
        tally_close(r);
    }
}

TEST(every_shape_comes_back_from_a_long_outage_with_each_command_once) {
    EACH_SHAPE(traits) {
        rig *r = tally_start(tally_config(traits, 3), "broadband");
        rig_client *c = r->clients[1];
        set_link(c, dead_link());
        rig_run(r, SECONDS(25));
        set_link(c, rig_link("broadband"));
        rig_run(r, SECONDS(6));
        c->before_update = NULL;
        rig_run(r, SECONDS(2));
        assert_in_range(status_of(c)->behind_ticks, 0, 30);
        assert_int_equal(seen_by(c)->commands[1], commands_sent(c));
        assert_int_equal(server_of(r)->desyncs, 0);
        tally_close(r);
    }
}

TEST(a_desync_is_found_on_its_tick_and_repaired_if_the_game_can_load) {
    EACH_SHAPE(traits) {
        rig *r = tally_start(tally_config(traits, 3), "mobile");
        rig_client *c = r->clients[1];
        copy_of(c)->fault_tick = 200;
        rig_run(r, SECONDS(8));
        const instep_event *event = server_event(r, INSTEP_EVENT_DESYNC);
        assert_int_equal(event->tick, 200);
        assert_int_equal(event->seat, 1);
        assert_int_equal(server_of(r)->desyncs, 1);
        assert_int_equal(status_of(c)->first_desync_tick, 200);
        const memory_store *stores[] = {&r->server_logs, &c->logs};
        for (size_t i = 0; i < 2; i++) {
            assert_int_equal(desync_states(stores[i], "desync-200-seat1"),
                             traits & TALLY_SAVE ? 3 : 0);
        }
        if (!(traits & TALLY_SAVE)) {
            assert_failed(c, INSTEP_ERROR_DESYNC, "tick 200 is final");
            assert_says(status_of(c)->error.message, "`save` and `load`");
            rig_kill(c);
        }
        tally_close(r);
    }
}

static float last_progress;
static uint32_t progress_steps;

static void follow_progress(rig_client *c) {
    if (status_of(c)->phase == INSTEP_PHASE_LOADING) {
        assert_null(instep_client_view(c->client));
        assert_true(status_of(c)->progress >= last_progress - 0.01f);
        progress_steps += status_of(c)->progress > last_progress;
        last_progress = status_of(c)->progress;
    }
}

TEST(a_late_joiner_plays_from_tick_0_with_progress_and_holds_nobody_up) {
    for (unsigned relayed = 0; relayed <= RELAYED; relayed += RELAYED) {
        rig_config config = tally_config(LEAST | relayed, 2);
        config.server.late = INSTEP_LATE_WAIT;
        rig *r = tally_start(config, "lan");
        rig_run(r, SECONDS(300));
        const uint64_t tick = server_of(r)->tick, waited_us = server_of(r)->waited_us;
        rig_client *late = tally_join(r, "broadband", instep_client_config_default());
        late->step_cost_us = 200;
        late->after_update = follow_progress;
        last_progress = 0;
        progress_steps = 0;
        while (status_of(late)->phase != INSTEP_PHASE_PLAYING) {
            assert_in_range(server_of(r)->tick, tick, tick + 600);
            assert_int_equal(server_of(r)->seats[2].status, INSTEP_SEAT_EMPTY);
            rig_run(r, TICK_US);
        }
        assert_int_equal(server_of(r)->waited_us, waited_us);
        assert_true(progress_steps > 20 && last_progress > 0.9f);
        assert_true(client_event(late, INSTEP_EVENT_STARTED)->tick > tick);
        assert_int_equal(copy_of(late)->steps, status_of(late)->tick);
        rig_run(r, SECOND);
        tally_close(r);
    }
}

TEST(a_seat_is_away_until_its_owner_has_caught_up) {
    rig *r = tally_start(tally_config(LEAST, 1), "lan");
    rig_run(r, SECONDS(60));
    instep_client_config config = instep_client_config_default();
    config.token = status_of(r->clients[0])->token;
    rig_kill(r->clients[0]);
    rig_run(r, SECONDS(4));
    rig_client *back = tally_join(r, "lan", config);
    back->step_cost_us = 10000;
    rig_run(r, SECONDS(5));
    assert_int_equal(status_of(back)->phase, INSTEP_PHASE_LOADING);
    assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_AWAY);
    back->step_cost_us = 0;
    back->before_update = NULL;
    rig_run(r, SECONDS(2));
    assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_PLAYING);
    tally_close(r);
}

TEST(a_joiner_is_told_when_the_first_frames_are_no_longer_kept) {
    rig_config config = tally_config(LEAST, 1);
    config.server.history_bytes = 30000;
    rig *r = tally_start(config, "lan");
    rig_run(r, SECONDS(30));
    rig_client *late = tally_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(2));
    assert_failed(late, INSTEP_ERROR_LIMIT, "no `save` and `load`");
    rig_kill(late);
    tally_close(r);
}

TEST(a_client_that_does_not_predict_saves_once_a_tick_or_hardly_ever) {
    static const struct {
        unsigned traits;
        bool draws;
        uint64_t saves, loads;
    } cases[] = {{TALLY_SAVE, false, 600, 0},
                 {TALLY_SAVE, true, 600, 600}, // for the view's `previous`
                 {TALLY_SAVE | TALLY_GLOBAL, true, 600, 0},
                 {TALLY_SAVE | TALLY_HASH, false, 1, 0},
                 {TALLY_SAVE | LEAST, true, 1, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig *r = tally_start(tally_config(cases[i].traits, 1), "lan");
        tally_copy *copy = copy_of(r->clients[0]);
        r->clients[0]->after_update = cases[i].draws ? look : NULL;
        copy->saves = copy->loads = 0;
        rig_run(r, SECONDS(10));
        assert_near(copy->saves, cases[i].saves, (double)cases[i].saves / 50);
        assert_near(copy->loads, cases[i].loads, (double)cases[i].loads / 50);
        tally_close(r);
    }
}

TEST(the_view_has_the_tick_before_if_the_game_can_have_two_worlds) {
    EACH_SHAPE(traits) {
        rig *r = tally_start(tally_config(traits, 1), "lan");
        r->clients[0]->after_update = look;
        rig_run(r, SECOND);
        const instep_view *view = instep_client_view(r->clients[0]->client);
        const bool has_two = traits & TALLY_SAVE && !(traits & TALLY_GLOBAL);
        assert_int_equal(((const tally *)view->previous)->tick, view->tick - has_two);
        tally_close(r);
    }
}

TEST(one_world_is_predicted_in_place_and_put_back_when_prediction_stops) {
    rig *r = tally_start(tally_config(TALLY_SAVE | LEAST, 2), "mobile");
    rig_client *c = r->clients[0];
    c->after_update = look;
    instep_client_set_predict(c->client, true);
    rig_run(r, SECONDS(5));
    assert_true(seen_by(c)->tick > status_of(c)->tick + 5);
    assert_true(status_of(c)->rollbacks > 0);
    assert_true(status_of(c)->felt_delay_us < status_of(c)->input_delay_us / 4);
    instep_client_set_predict(c->client, false);
    rig_run(r, 2 * TICK_US);
    assert_int_equal(seen_by(c)->tick, status_of(c)->tick);
    assert_int_equal(copy_of(c)->most_worlds, 1);
    tally_close(r);
}

TEST(what_a_game_cannot_have_is_declined_with_what_would_bring_it) {
    rig *r = tally_start(tally_config(LEAST, 1), "lan");
    rig_client *c = r->clients[0];
    instep_client_set_predict(c->client, true);
    assert_false(status_of(c)->predict);
    rig_run(r, SECOND);
    const char *text = client_event(c, INSTEP_EVENT_WARNING)->text;
    assert_says(text, "prediction needs");
    assert_says(text, "`save` and `load`");

    instep_client_config config = instep_client_config_default();
    instep_error error;
    const instep_game *in_use[] = {&copy_of(c)->game, r->config.server.game};
    for (size_t i = 0; i < 2; i++) {
        config.game = in_use[i];
        assert_null(rig_add(r, config, NULL, &error));
        assert_says(error.message, "`single_world`");
        assert_says(error.message, "a relay for a host who plays");
    }
    config.game = &tally_make(2, LEAST)->game;
    config.corrupt_field = "byte 3";
    assert_null(rig_add(r, config, NULL, &error));
    assert_says(error.message, "`save` and `load`");
    tally_close(r);
}

TEST(a_joiner_whose_load_loses_something_is_told_so) {
    rig *r = tally_start(tally_config(TALLY_SAVE, 1), "lan");
    rig_client *late = tally_join(r, "lan", instep_client_config_default());
    copy_of(late)->forgets = true;
    rig_run(r, SECONDS(25));
    assert_says(client_event(late, INSTEP_EVENT_WARNING)->text, "`save` or `load` loses");
    assert_failed(late, INSTEP_ERROR_DESYNC, "`save` or `load` probably leaves something out");
    rig_kill(late);
    tally_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_is_played_joined_late_watched_and_replayed),
        cmocka_unit_test(every_shape_comes_back_from_a_long_outage_with_each_command_once),
        cmocka_unit_test(a_desync_is_found_on_its_tick_and_repaired_if_the_game_can_load),
        cmocka_unit_test(a_late_joiner_plays_from_tick_0_with_progress_and_holds_nobody_up),
        cmocka_unit_test(a_seat_is_away_until_its_owner_has_caught_up),
        cmocka_unit_test(a_joiner_is_told_when_the_first_frames_are_no_longer_kept),
        cmocka_unit_test(a_client_that_does_not_predict_saves_once_a_tick_or_hardly_ever),
        cmocka_unit_test(the_view_has_the_tick_before_if_the_game_can_have_two_worlds),
        cmocka_unit_test(one_world_is_predicted_in_place_and_put_back_when_prediction_stops),
        cmocka_unit_test(what_a_game_cannot_have_is_declined_with_what_would_bring_it),
        cmocka_unit_test(a_joiner_whose_load_loses_something_is_told_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
