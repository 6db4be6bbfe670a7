// A match from start to end.
#include "tests/match/stage.h"

TEST(every_profile_ends_on_one_hash_and_every_log_replays_to_it) {
    for (uint32_t i = 0; instep_link_profile_name(i); i++) {
        for (instep_late late = INSTEP_LATE_PROCEED; late <= INSTEP_LATE_WAIT; late++) {
            rig_config config = stage_config(4, i);
            config.server.last_tick = 900;
            config.server.late = late;
            rig *r = stage_fill(stage_open(config), instep_link_profile_name(i));
            for (uint32_t k = 0; k < 4; k++) {
                r->clients[k]->before_update = fidget;
            }
            assert_true(rig_run_to_end(r, SECONDS(60)));
            assert_int_equal(server_of(r)->tick, 900);
            stage_end(r);
            assert_int_equal(replay_hash(&r->server_logs), server_of(r)->hash);
            for (uint32_t k = 0; k < 4; k++) {
                assert_int_equal(replay_hash(&r->clients[k]->logs), server_of(r)->hash);
                assert_int_equal(book_of(r)->seats[k].change_tick[INSTEP_SEAT_JOINED], 1);
                assert_true(book_of(r)->seats[k].commands > 10);
                assert_int_equal(status_of(r->clients[k])->desyncs, 0);
            }
            rig_destroy(r);
        }
    }
}

TEST(any_frame_rate_keeps_real_time_and_the_same_hashes) {
    static const uint32_t rates[] = {1, 20, 30, 144, 1000};
    rig *r = stage_open(stage_config(5, 1));
    for (uint32_t k = 0; k < 5; k++) {
        rig_client *c = stage_join(r, "broadband", instep_client_config_default());
        c->fps = rates[k];
        c->before_update = fidget;
    }
    assert_true(rig_run_to_tick(r, 1800, SECONDS(60)));
    for (uint32_t k = 0; k < 5; k++) {
        assert_in_range(1800 - status_of(r->clients[k])->tick, 0, 8 + 120 / rates[k]);
    }
    stage_close(r);
}

TEST(an_hour_at_60_hz_is_216000_ticks_though_clocks_and_sequence_numbers_wrap) {
    rig_config config = stage_config(1, 2);
    config.clock_start_us = UINT64_MAX - SECONDS(5);
    config.keep_logs = false;
    rig *r = stage_fill(stage_open(config), "mobile");
    r->clients[0]->before_update = fidget;
    rig_run(r, SECONDS(3600) + 1);
    assert_int_equal(server_of(r)->tick, 60 + 216000);
    assert_in_range(status_of(r->clients[0])->stalls, 0, 216);
    stage_close(r);
}

TEST(the_wire_clock_wraps_after_76_hours_unnoticed) {
    rig *r = stage_open(stage_config(1, 3));
    rig_run(r, SECONDS(1));
    r->server_frozen_until_us = (UINT64_C(1) << 38) - SECONDS(5);
    rig_run(r, r->server_frozen_until_us - r->now_us);
    stage_fill(r, "wifi");
    rig_run(r, SECONDS(20));
    assert_in_range(status_of(r->clients[0])->stalls, 0, 3);
    assert_in_range(status_of(r->clients[0])->input_delay_us, 80 * MS, 167 * MS);
    stage_close(r);
}

TEST(tick_rates_from_1_to_1000_play) {
    static const uint32_t rates[] = {1, 7, 20, 144, 1000};
    for (uint32_t i = 0; i < 5; i++) {
        rig_config config = stage_config(2, i);
        config.server.tick_rate = rates[i];
        rig *r = stage_fill(stage_open(config), "wifi");
        r->clients[0]->fps = 60;
        r->clients[0]->before_update = r->clients[1]->before_update = fidget;
        rig_run(r, SECONDS(10) + 1);
        assert_int_equal(server_of(r)->tick, 11 * rates[i]);
        assert_true(book_of(r)->seats[0].commands > 10);
        stage_close(r);
    }
}

TEST(the_lobby_lists_who_waits_and_can_be_started_early) {
    rig *r = stage_open(stage_config(3, 4));
    instep_client_config config = instep_client_config_default();
    config.name = "Zo\xc3\xab";
    config.seat = 5;
    const rig_client *first = stage_join(r, "wifi", config);
    rig_client *second = stage_join(r, "wifi", instep_client_config_default());
    rig_run(r, SECONDS(30));
    assert_int_equal(status_of(first)->phase, INSTEP_PHASE_LOBBY);
    assert_null(instep_client_view(first->client));
    assert_string_equal(status_of(second)->seats[5].name, config.name);
    assert_string_equal(status_of(first)->seats[0].name, "player 0");
    assert_int_equal(command(second, 0, 0), INSTEP_ERROR_BUSY);

    instep_client_leave(second->client);
    rig_run(r, SECONDS(2));
    assert_int_equal(status_of(second)->phase, INSTEP_PHASE_ENDED);
    assert_int_equal(status_of(first)->seats_taken, 1);
    rig_kill(second);
    instep_server_start(r->server);
    rig_run(r, SECONDS(2));
    assert_int_equal(status_of(first)->phase, INSTEP_PHASE_PLAYING);
    stage_close(r);
}

TEST(stopping_in_the_lobby_ends_everyone) {
    rig *r = stage_open(stage_config(2, 5));
    const rig_client *c = stage_join(r, "mobile", instep_client_config_default());
    rig_run(r, SECONDS(3));
    instep_server_stop(r->server);
    assert_true(rig_run_to_end(r, SECONDS(3)));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_ENDED);
    rig_destroy(r);
}

TEST(a_tick_that_costs_twice_its_budget_leaves_the_window_and_the_link_alive) {
    rig *r = stage_fill(stage_open(stage_config(2, 6)), "broadband");
    rig_client *slow = r->clients[0];
    slow->step_cost_us = 2 * TICK_US;
    const uint64_t frames = slow->render_frames;
    rig_run(r, SECONDS(60));
    assert_true(slow->render_frames - frames > 60 * 10);
    assert_int_equal(book_of(r)->seats[0].change_tick[INSTEP_SEAT_WENT_AWAY], 0);
    assert_true(status_of(slow)->resyncs > 0);
    assert_in_range(status_of(slow)->behind_ticks, 0, 16 * 60);
    stage_close(r);
}

TEST(a_suspended_server_resumes_without_a_burst_and_blames_nobody) {
    rig *r = stage_fill(stage_open(stage_config(2, 7)), "wifi");
    rig_client *c = r->clients[0];
    rig_run(r, SECONDS(5));
    const uint64_t tick = server_of(r)->tick;
    r->server_frozen_until_us = r->now_us + SECONDS(10);
    rig_run(r, SECONDS(11));
    assert_in_range(server_of(r)->tick - tick, 59, 62);
    assert_int_equal(book_of(r)->seats[0].change_tick[INSTEP_SEAT_WENT_AWAY], 0);
    hold(c, 9);
    rig_run(r, 300 * MS);
    assert_int_equal(book_of(r)->seats[0].held, 9);
    assert_in_range(status_of(c)->behind_ticks, 0, 12);
    stage_close(r);
}

TEST(no_reply_is_given_up_after_10_s) {
    rig *r = stage_open(stage_config(1, 8));
    rig_client *c = stage_join(r, "lan", instep_client_config_default());
    set_link(c, dead_link());
    rig_run(r, SECONDS(9.9));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_CONNECTING);
    rig_run(r, SECONDS(0.2));
    assert_failed(c, INSTEP_ERROR_NO_SERVER, "no reply");
    rig_destroy(r);
}

TEST(an_answered_handshake_keeps_trying_for_60_s) {
    rig *r = stage_open(stage_config(1, 9));
    rig_client *c = stage_join(r, "lan", instep_client_config_default());
    instep_link link = rig_link("lan");
    link.down.delay_us = 100 * MS;
    set_link(c, link);
    rig_run(r, 90 * MS);
    r->server_frozen_until_us = SECONDS(100);
    rig_run(r, SECONDS(59));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_CONNECTING);
    rig_run(r, SECONDS(2));
    assert_failed(c, INSTEP_ERROR_NO_SERVER, "did not finish");
    rig_destroy(r);
}

TEST(a_killed_server_leaves_a_clear_message_and_a_whole_log) {
    rig *r = stage_fill(stage_open(stage_config(1, 10)), "wifi");
    rig_kill_server(r);
    assert_true(rig_run_to_end(r, SECONDS(32)));
    assert_failed(r->clients[0], INSTEP_ERROR_SERVER_LOST, "lost the server");
    assert_int_equal(replay_hash(&r->clients[0]->logs), status_of(r->clients[0])->hash);
    rig_destroy(r);
}

TEST(a_list_that_overflows_in_step_is_named_to_everyone) {
    rig_config config = stage_config(1, 11);
    config.server.settings = &(instep_setting_value){"overflow", 100};
    config.server.setting_count = 1;
    rig *r = stage_fill(stage_open(config), "mobile");
    assert_true(rig_run_to_end(r, SECONDS(10)));
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_FAILED);
    assert_says(server_of(r)->error.message, "tick 100");
    assert_failed(r->clients[0], INSTEP_ERROR_GAME, "ballast");
    rig_destroy(r);
}

TEST(a_full_disk_warns_and_the_match_goes_on) {
    rig *r = stage_fill(stage_open(stage_config(1, 12)), "lan");
    r->server_logs.room = r->clients[0]->logs.room = 1;
    rig_run(r, SECONDS(5));
    assert_says(server_event(r, INSTEP_EVENT_WARNING)->text, "without a log");
    assert_says(client_event(r->clients[0], INSTEP_EVENT_WARNING)->text, "without a log");
    stage_close(r);
}

static void assert_server_refuses(rig_config config, const char *words) {
    instep_error error;
    assert_null(rig_create(&config, &error));
    assert_int_equal(error.status, INSTEP_ERROR_ARGUMENT);
    assert_says(error.message, words);
}

TEST(bad_configs_are_refused_by_name) {
    assert_server_refuses(stage_config(0, 1), "number of players");
    assert_server_refuses(stage_config(LEDGER_SEATS + 1, 1), "room for 40");
    rig_config config = stage_config(1, 1);
    config.server.tick_rate = 1001;
    assert_server_refuses(config, "tick rate");
    config.server.size = 0;
    assert_server_refuses(config, "size");

    rig *r = stage_open(stage_config(1, 1));
    instep_client_config client = instep_client_config_default();
    instep_error error;
    client.name = "\x1b[2J";
    assert_null(rig_add(r, client, NULL, &error));
    assert_says(error.message, "control characters");
    client.name = "a name that is far too long for any scoreboard";
    assert_null(rig_add(r, client, NULL, &error));
    assert_int_equal(error.status, INSTEP_ERROR_LIMIT);
    client.name = NULL;
    client.corrupt_field = "smu";
    assert_null(rig_add(r, client, NULL, &error));
    assert_says(error.message, "smu");
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_profile_ends_on_one_hash_and_every_log_replays_to_it),
        cmocka_unit_test(any_frame_rate_keeps_real_time_and_the_same_hashes),
        cmocka_unit_test(an_hour_at_60_hz_is_216000_ticks_though_clocks_and_sequence_numbers_wrap),
        cmocka_unit_test(the_wire_clock_wraps_after_76_hours_unnoticed),
        cmocka_unit_test(tick_rates_from_1_to_1000_play),
        cmocka_unit_test(the_lobby_lists_who_waits_and_can_be_started_early),
        cmocka_unit_test(stopping_in_the_lobby_ends_everyone),
        cmocka_unit_test(a_tick_that_costs_twice_its_budget_leaves_the_window_and_the_link_alive),
        cmocka_unit_test(a_suspended_server_resumes_without_a_burst_and_blames_nobody),
        cmocka_unit_test(no_reply_is_given_up_after_10_s),
        cmocka_unit_test(an_answered_handshake_keeps_trying_for_60_s),
        cmocka_unit_test(a_killed_server_leaves_a_clear_message_and_a_whole_log),
        cmocka_unit_test(a_list_that_overflows_in_step_is_named_to_everyone),
        cmocka_unit_test(a_full_disk_warns_and_the_match_goes_on),
        cmocka_unit_test(bad_configs_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
