// A match that carries on from a log.
#include "tests/match/contest.h"
#include "tests/match/tally_stage.h"

// Ann sits in seat 3, a player with no name in seat 1, and Bob in seat 0.
static rig *play_first_part(instep_lobby_host host, bool relay) {
    rig_config config = contest_config(3, host, relay);
    config.server.max_players = 4;
    config.server.seed = 77;
    config.server.start_data = "a maze";
    config.server.start_data_size = host == INSTEP_LOBBY_HOST_NONE ? 0 : 6;
    rig *r = stage_open(config);
    const char *names[] = {"Ann", NULL, "Bob"};
    const uint32_t seats[] = {3, 1, 0};
    for (int i = 0; i < 3; i++) {
        instep_client_config player = contestant(names[i]);
        player.seat = seats[i];
        run_to_phase(stage_join(r, "lan", player), INSTEP_PHASE_LOBBY);
    }
    instep_server_start(r->server);
    assert_true(rig_run_to_tick(r, 60, SECONDS(10)));
    score(r->clients[0], 2);
    hold(r->clients[2], 5);
    assert_true(rig_run_to_tick(r, 700, SECONDS(20)));
    instep_server_stop(r->server);
    assert_true(rig_run_to_end(r, SECONDS(10)));
    return r;
}

static rig *resume(rig_config config, const memory_store *logs, uint64_t tick,
                   instep_error *error) {
    config.server.resume = contest_replay(logs, 0);
    assert_int_equal(instep_replay_seek(config.server.resume, tick, NULL), INSTEP_OK);
    rig *r = rig_create(&config, error);
    instep_replay_close(config.server.resume);
    return r;
}

TEST(a_match_carries_on_from_any_tick_with_its_players_in_their_seats) {
    for (int shape = 0; shape < 8; shape++) {
        const instep_lobby_host host =
            shape & 1 ? INSTEP_LOBBY_HOST_PLAYER : INSTEP_LOBBY_HOST_NONE;
        rig *before = play_first_part(host, shape & 2);
        const uint64_t tick = 611 + (uint64_t)shape;
        rig *r = resume(contest_config(1, host, shape & 4), &before->server_logs, tick, NULL);
        rig_destroy(before);
        rig_client *stranger = contest_join(r, "lan", "Cy");
        rig_client *ann = contest_join(r, "mobile", "Ann");
        rig_client *unnamed = contest_join(r, "mobile", NULL);
        rig_run(r, SECONDS(3));
        instep_client_ready(stranger->client, true, NULL, NULL);
        instep_client_ready(ann->client, true, NULL, NULL);
        instep_client_ready(unnamed->client, true, NULL, NULL);
        rig_run(r, SECONDS(3));
        assert_int_equal(server_of(r)->phase, INSTEP_PHASE_LOBBY);
        assert_int_equal(status_of(ann)->first_tick, tick);
        assert_int_equal(status_of(ann)->seats[0].status, INSTEP_SEAT_AWAY);
        assert_string_equal(status_of(ann)->seats[0].name, "Bob");
        assert_int_equal(status_of(ann)->seats_taken, 3);
        assert_int_equal(status_of(stranger)->seat, 2);
        assert_int_equal(status_of(ann)->seat, 3);
        assert_int_equal(status_of(unnamed)->seat, 1);
        assert_int_equal(instep_client_set_setting(stranger->client, "goal", 9, NULL),
                         INSTEP_ERROR_REFUSED);
        rig_client *extra = contest_join(r, "lan", "Di");
        assert_failed(extra, INSTEP_ERROR_FULL, "such as Bob (seat 0)");
        rig_kill(extra);

        instep_client_config by_number = contestant("Robert");
        by_number.seat = 0;
        rig_client *bob = stage_join(r, "mobile", by_number);
        rig_run(r, SECONDS(3));
        instep_client_ready(bob->client, true, NULL, NULL);
        assert_true(rig_run_to_tick(r, tick + 60, SECONDS(10)));
        assert_int_equal(client_event(ann, INSTEP_EVENT_STARTED)->tick, tick);
        assert_int_equal(status_of(ann)->setup.seed, 77);
        assert_string_equal(status_of(ann)->seats[0].name, "Bob");
        assert_int_equal(seen_by(ann)->seats[0].held, 0);
        assert_int_equal(seen_by(ann)->seats[0].held_tick, tick + 1);
        assert_int_equal(seen_by(ann)->seats[0].change_tick[INSTEP_SEAT_WENT_AWAY], 0);
        assert_int_equal(seen_by(ann)->seats[2].change_tick[INSTEP_SEAT_JOINED], tick + 1);
        score(ann, 1);
        assert_true(rig_run_to_end(r, SECONDS(10)));
        assert_int_equal(server_of(r)->result->winner, 3);
        for (int i = 0; i < 2; i++) {
            instep_replay *replay = contest_replay(i ? &bob->logs : &r->server_logs, 0);
            assert_int_equal(instep_replay_get_info(replay)->first_tick, tick);
            assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
            assert_int_equal(instep_replay_get_info(replay)->hash, server_of(r)->hash);
            instep_replay_close(replay);
        }
        instep_error error;
        assert_null(resume(contest_config(1, host, false), &r->server_logs, UINT64_MAX, &error));
        assert_says(error.message, "had its result");
        contest_close(r);
    }
}

TEST(a_seat_is_kept_for_a_player_who_is_late_and_then_given_up) {
    rig *before = play_first_part(INSTEP_LOBBY_HOST_NONE, false);
    for (int relay = 0; relay < 2; relay++) {
        rig_config config = contest_config(1, INSTEP_LOBBY_HOST_NONE, relay);
        config.server.seat_hold_s = 20;
        rig *r = resume(config, &before->clients[1]->logs, UINT64_MAX, NULL);
        rig_client *ann = contest_join(r, "lan", "Ann");
        instep_client_leave(ann->client);
        rig_run(r, SECOND);
        rig_kill(ann);
        ann = contest_join(r, "lan", "Ann");
        instep_server_start(r->server);
        assert_true(rig_run_to_tick(r, 760, SECONDS(10)));
        assert_int_equal(seen_by(ann)->seats[0].change_tick[INSTEP_SEAT_WENT_AWAY], 701);
        // Under a relay nobody is left to give Bob a state, so he plays up from the saved one.
        rig_kill(ann);
        rig_run(r, SECONDS(4));
        rig_client *bob = contest_join(r, "mobile", "Bob");
        rig_run(r, SECONDS(25));
        assert_int_equal(status_of(bob)->seat, 0);
        assert_int_equal(status_of(bob)->seats[0].status, INSTEP_SEAT_PLAYING);
        assert_int_equal(status_of(bob)->seats[1].status, INSTEP_SEAT_EMPTY);
        contest_close(r);
    }
    rig_destroy(before);
}

TEST(a_player_who_restarts_in_the_lobby_gets_the_old_seat_and_a_namesake_does_not) {
    rig *before = play_first_part(INSTEP_LOBBY_HOST_NONE, false);
    const char *const names[] = {NULL, "Ann", "aNN"};
    for (int i = 0; i < 3; i++) {
        rig *r = resume(contest_config(1, INSTEP_LOBBY_HOST_NONE, false), &before->server_logs, 90,
                        NULL);
        const char *name = names[i];
        rig_kill(contest_join(r, "lan", name));
        rig_client *again = contest_join(r, "lan", name);
        assert_int_equal(status_of(again)->seat, name ? 3 : 1);
        assert_int_equal(status_of(contest_join(r, "lan", name))->seat, 2);
        assert_int_equal(status_of(again)->phase, INSTEP_PHASE_LOBBY);
        rig_destroy(r);
    }
    rig_destroy(before);
}

TEST(players_whose_names_differ_only_in_case_keep_their_own_seats) {
    rig_config config = contest_config(2, INSTEP_LOBBY_HOST_NONE, false);
    config.server.max_players = 4;
    rig *before = stage_open(config);
    contest_join(before, "lan", "Ann");
    contest_join(before, "lan", "ann");
    assert_true(rig_run_to_tick(before, 100, SECONDS(10)));
    instep_server_stop(before->server);
    assert_true(rig_run_to_end(before, SECONDS(10)));

    rig *r =
        resume(contest_config(1, INSTEP_LOBBY_HOST_NONE, false), &before->server_logs, 90, NULL);
    assert_int_equal(status_of(contest_join(r, "lan", "ANN"))->seat, 2);
    assert_int_equal(status_of(contest_join(r, "lan", "ann"))->seat, 1);
    assert_int_equal(status_of(contest_join(r, "lan", "ann"))->seat, 3);
    assert_int_equal(status_of(contest_join(r, "lan", "Ann"))->seat, 0);
    rig_destroy(r);
    rig_destroy(before);
}

TEST(the_match_after_a_resumed_one_starts_afresh_and_is_as_long) {
    rig *before = play_first_part(INSTEP_LOBBY_HOST_PLAYER, false);
    for (uint64_t tick = 0; tick <= 300; tick += 300) {
        rig_config config = contest_config(1, INSTEP_LOBBY_HOST_SERVER, false);
        config.server.matches = 2;
        config.server.last_tick = 50;
        rig *r = resume(config, &before->server_logs, tick, NULL);
        rig_client *ann = contest_join(r, "lan", "Ann");
        instep_server_start(r->server);
        run_to_phase(ann, INSTEP_PHASE_PLAYING);
        run_to_phase(ann, INSTEP_PHASE_LOBBY);
        assert_int_equal(status_of(ann)->tick, tick + 50);
        rig_run(r, SECOND);
        assert_int_equal(status_of(ann)->first_tick, 0);
        assert_int_equal(status_of(ann)->seats[1].status, INSTEP_SEAT_EMPTY);
        instep_server_start(r->server);
        assert_true(rig_run_to_end(r, SECONDS(10)));
        assert_int_equal(status_of(ann)->tick, 50);
        assert_int_equal(status_of(ann)->setup.lobby->start_data_size, 6);
        contest_close(r);
    }
    rig_destroy(before);
}

TEST(a_log_of_another_game_is_not_resumed) {
    rig *before = play_first_part(INSTEP_LOBBY_HOST_NONE, false);
    instep_error error;
    assert_null(resume(stage_config(1, 1), &before->server_logs, 100, &error));
    assert_int_equal(error.status, INSTEP_ERROR_OTHER_GAME);
    assert_says(error.message, "the saved match has the game contest");
    rig_destroy(before);
}

TEST(every_shape_of_game_that_can_save_can_be_resumed) {
    const unsigned shapes[] = {TALLY_HASH, TALLY_SAVE, TALLY_SAVE | TALLY_HASH | TALLY_GLOBAL,
                               TALLY_SAVE | TALLY_HASH | TALLY_GLOBAL | RELAYED};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        rig *before = tally_start(tally_config(shapes[i], 2), "lan");
        instep_server_stop(before->server);
        assert_true(rig_run_to_end(before, SECONDS(10)));
        rig_kill_server(before);
        rig_kill(before->clients[0]);
        rig_kill(before->clients[1]);

        rig_config config = tally_config(shapes[i], 2);
        instep_replay_config reading = instep_replay_config_default();
        reading.game = &tally_make(TALLY_COPIES - 1, shapes[i] & ~RELAYED)->game;
        const span log = buffer_span(&before->server_logs.first->bytes);
        config.server.resume = instep_replay_open(memory_source(log), &reading, NULL);
        assert_int_equal(instep_replay_seek(config.server.resume, 50, NULL), INSTEP_OK);
        instep_error error = {0};
        rig *r = rig_create(&config, &error);
        instep_replay_close(config.server.resume);
        rig_destroy(before);
        if (!(shapes[i] & TALLY_SAVE)) {
            assert_int_equal(error.status, INSTEP_ERROR_GAME);
            assert_says(error.message, "resuming");
            continue;
        }
        tally_join(r, "mobile", instep_client_config_default());
        tally_join(r, "mobile", instep_client_config_default());
        assert_true(rig_run_to_tick(r, 200, SECONDS(10)));
        assert_int_equal(server_of(r)->desyncs, 0);
        tally_close(r);
    }
}

TEST(a_seat_that_nobody_has_claimed_can_be_freed_by_a_kick) {
    rig *before = play_first_part(INSTEP_LOBBY_HOST_NONE, false);
    rig *r =
        resume(contest_config(1, INSTEP_LOBBY_HOST_NONE, false), &before->server_logs, 100, NULL);
    rig_destroy(before);
    rig_client *ann = contest_join(r, "lan", "Ann");
    instep_server_start(r->server);
    assert_true(rig_run_to_tick(r, 110, SECONDS(10)));
    assert_int_equal(instep_server_kick(r->server, 0, NULL, false, NULL), INSTEP_OK);
    rig_run(r, SECOND);
    assert_string_equal(client_event(ann, INSTEP_EVENT_LEFT)->name, "Bob");
    contest_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_carries_on_from_any_tick_with_its_players_in_their_seats),
        cmocka_unit_test(a_seat_is_kept_for_a_player_who_is_late_and_then_given_up),
        cmocka_unit_test(
            a_player_who_restarts_in_the_lobby_gets_the_old_seat_and_a_namesake_does_not),
        cmocka_unit_test(players_whose_names_differ_only_in_case_keep_their_own_seats),
        cmocka_unit_test(the_match_after_a_resumed_one_starts_afresh_and_is_as_long),
        cmocka_unit_test(a_log_of_another_game_is_not_resumed),
        cmocka_unit_test(every_shape_of_game_that_can_save_can_be_resumed),
        cmocka_unit_test(a_seat_that_nobody_has_claimed_can_be_freed_by_a_kick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
