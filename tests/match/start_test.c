// A match starts only with players who are there and have loaded.
#include "tests/match/stage.h"

static rig_client *loading_client;
static uint64_t load_us;

static void init_slowly(void *state, const instep_setup *setup) {
    ledger_game.init(state, setup);
    loading_client->busy_us += load_us;
    load_us = 0;
}

static rig_client *join_as(rig *r, const char *name) {
    instep_client_config config = instep_client_config_default();
    config.name = name;
    return stage_join(r, "lan", config);
}

static rig_client *join_slowly(rig *r, uint64_t duration_us) {
    static instep_game slow;
    slow = ledger_game;
    slow.init = init_slowly;
    instep_client_config config = instep_client_config_default();
    config.name = "Sol";
    config.game = &slow;
    load_us = duration_us;
    return loading_client = stage_join(r, "lan", config);
}

TEST(a_player_who_restarts_in_the_lobby_does_not_play_their_own_ghost) {
    for (uint64_t gap_ms = 0; gap_ms <= 3000; gap_ms += 500) {
        rig_config config = stage_config(2, 1);
        config.server.max_players = 2;
        rig *r = stage_open(config);
        rig_client *first = join_as(r, "Ann");
        rig_run(r, SECOND);
        rig_kill(first);
        rig_run(r, gap_ms * MS);
        rig_client *again = join_as(r, "Ann");
        rig_run(r, SECONDS(4));
        assert_int_equal(server_of(r)->phase, INSTEP_PHASE_LOBBY);
        if (gap_ms < 3000) {
            assert_int_equal(status_of(again)->waiting_for, 0);
            assert_says(client_event(again, INSTEP_EVENT_WAITING)->text,
                        "Ann (seat 0), who has stopped answering");
        }
        rig_client *opponent = join_as(r, "Bob");
        rig_run(r, SECONDS(2));
        assert_int_equal(status_of(opponent)->phase, INSTEP_PHASE_PLAYING);
        assert_int_equal(status_of(again)->waiting_for, INSTEP_NO_SEAT);
        stage_close(r);
    }
}

TEST(a_ghost_is_left_out_of_a_match_that_has_enough_without_it) {
    rig *r = stage_open(stage_config(2, 1));
    rig_client *ghost = join_as(r, "Ann");
    rig_run(r, SECOND);
    rig_kill(ghost);
    join_as(r, "Ann");
    join_as(r, "Bob");
    assert_true(rig_run_to_tick(r, 30, SECONDS(5)));
    assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_EMPTY);
    stage_close(r);
}

TEST(everyone_waits_for_a_slow_loader_and_then_has_the_usual_delay) {
    for (instep_late late = INSTEP_LATE_PROCEED; late <= INSTEP_LATE_WAIT; late++) {
        for (uint64_t seconds = 5; seconds < 120; seconds *= 20) {
            rig_config config = stage_config(2, 1);
            config.server.late = late;
            rig *r = stage_open(config);
            rig_client *quick = join_as(r, "Quin");
            rig_run(r, SECOND);
            rig_client *slow = join_slowly(r, seconds * SECOND);
            rig_run(r, seconds * SECOND);
            assert_int_equal(server_of(r)->phase, INSTEP_PHASE_LOBBY);
            assert_int_equal(status_of(quick)->waiting_for, 1);
            assert_says(client_event(quick, INSTEP_EVENT_WAITING)->text,
                        "Sol (seat 1), who is loading");
            assert_string_equal(server_event(r, INSTEP_EVENT_WAITING)->name, "Sol");

            assert_true(rig_run_to_tick(r, 60, SECONDS(2)));
            assert_int_equal(book_of(r)->seats[1].change_tick[INSTEP_SEAT_JOINED], 1);
            assert_in_range(status_of(slow)->input_delay_us, 1, 100 * MS);
            stage_close(r);
        }
    }
}

TEST(a_loader_past_the_timeout_is_dropped_and_told_why) {
    rig_config config = stage_config(2, 1);
    config.server.load_timeout_s = 10;
    rig *r = stage_open(config);
    rig_client *slow = join_slowly(r, SECONDS(14));
    join_as(r, "Quin");
    rig_run(r, SECONDS(9));
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_LOBBY);
    rig_run(r, SECONDS(8));
    assert_failed(slow, INSTEP_ERROR_LIMIT, "had not loaded after 10 s");
    rig_kill(slow);
    join_as(r, "Bob");
    assert_true(rig_run_to_tick(r, 1, SECONDS(2)));
    stage_close(r);
}

TEST(a_host_may_start_without_a_loader_who_then_joins) {
    rig *r = stage_open(stage_config(2, 1));
    join_as(r, "Quin");
    rig_run(r, SECOND);
    rig_client *slow = join_slowly(r, SECONDS(90));
    rig_run(r, SECONDS(5));
    instep_server_start(r->server);
    assert_true(rig_run_to_tick(r, 1, SECOND));
    assert_int_equal(server_of(r)->seats[1].status, INSTEP_SEAT_EMPTY);
    rig_run(r, SECONDS(90));
    assert_int_equal(server_of(r)->seats[1].status, INSTEP_SEAT_PLAYING);
    assert_in_range(status_of(slow)->input_delay_us, 1, 100 * MS);
    stage_close(r);
}

TEST(a_start_asked_for_on_admission_still_seats_everyone_on_tick_1) {
    rig *r = stage_open(stage_config(3, 1));
    stage_join(r, "mobile", instep_client_config_default());
    while (server_of(r)->seats_taken == 0) {
        rig_run(r, MS);
    }
    instep_server_start(r->server);
    assert_true(rig_run_to_tick(r, 1, SECONDS(2)));
    assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_PLAYING);
    stage_close(r);
}

static void kill_while_loading(rig *r, const char *name) {
    const uint32_t taken = server_of(r)->seats_taken;
    rig_client *c = join_as(r, name);
    while (server_of(r)->seats_taken == taken) {
        rig_run(r, 100);
    }
    rig_kill(c);
}

static rig *open_for_two(void) {
    rig_config config = stage_config(2, 1);
    config.server.max_players = 2;
    return stage_open(config);
}

TEST(a_loader_who_is_not_needed_is_awaited_briefly_and_then_joins_late) {
    for (uint64_t seconds = 3; seconds <= 60; seconds *= 20) {
        rig *r = stage_open(stage_config(2, 1));
        join_slowly(r, seconds * SECOND);
        rig_run(r, 500 * MS);
        join_as(r, "Ann");
        join_as(r, "Bob");
        assert_true(rig_run_to_tick(r, 1, SECONDS(5.5)));
        assert_int_equal(server_of(r)->seats[0].status,
                         seconds == 3 ? INSTEP_SEAT_PLAYING : INSTEP_SEAT_EMPTY);
        rig_run(r, seconds * SECOND);
        assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_PLAYING);
        stage_close(r);
    }
}

TEST(a_player_killed_while_loading_does_not_keep_the_opponent_out) {
    rig *r = open_for_two();
    kill_while_loading(r, "Ann");
    rig_run(r, SECONDS(20));
    join_as(r, "Anne");
    join_as(r, "Bob");
    assert_true(rig_run_to_tick(r, 1, SECONDS(2)));
    assert_says(server_event(r, INSTEP_EVENT_DROPPED)->text, "another player needed its seat");
    stage_close(r);
}

TEST(a_player_who_restarts_gets_their_seat_back_sooner_than_a_stranger_could_take_it) {
    for (int under_way = 0; under_way < 2; under_way++) {
        rig *r = open_for_two();
        join_as(r, "Bob");
        rig_run(r, SECOND);
        kill_while_loading(r, "Ann");
        if (under_way) {
            instep_server_start(r->server);
        }
        rig_run(r, SECONDS(4));
        rig_client *stranger = join_as(r, "Cy");
        rig_run(r, SECOND);
        assert_failed(stranger, INSTEP_ERROR_FULL, "full");
        rig_kill(stranger);
        rig_client *again = join_as(r, "Ann");
        rig_run(r, SECONDS(2));
        assert_int_equal(status_of(again)->phase, INSTEP_PHASE_PLAYING);
        stage_close(r);
    }
}

TEST(a_game_that_is_slow_for_everyone_gives_a_loader_longer_to_keep_its_seat) {
    rig *r = open_for_two();
    join_slowly(r, SECONDS(20));
    rig_run(r, SECONDS(21));
    rig_client *slower = join_slowly(r, SECONDS(50));
    rig_run(r, SECONDS(45));
    rig_client *stranger = join_as(r, "Cy");
    assert_true(rig_run_to_tick(r, 30, SECONDS(8)));
    assert_failed(stranger, INSTEP_ERROR_FULL, "full");
    assert_int_equal(status_of(slower)->phase, INSTEP_PHASE_PLAYING);
    rig_destroy(r);
}

TEST(a_player_killed_while_another_holds_up_the_start_is_left_out) {
    for (int cause = 0; cause < 3; cause++) {
        rig *r = stage_open(stage_config(2, 1));
        if (cause == 0) {
            kill_while_loading(r, "Sol");
        } else {
            rig_client *silent = join_as(r, "Sol"); // for good, or until just before it is away
            rig_run(r, SECOND);
            silent->frozen_until_us = r->now_us + (cause == 1 ? SECONDS(60) : SECONDS(2.9));
        }
        rig_client *killed = join_as(r, "Ann");
        join_as(r, "Bob");
        join_as(r, "Cy");
        rig_run(r, cause == 0 ? SECONDS(4.5) : cause == 1 ? SECONDS(2.5) : SECONDS(1.5));
        const uint32_t seat_index = status_of(killed)->seat;
        rig_kill(killed);
        assert_true(rig_run_to_tick(r, 1, SECONDS(4)));
        assert_int_equal(server_of(r)->seats[seat_index].status, INSTEP_SEAT_EMPTY);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_restarts_in_the_lobby_does_not_play_their_own_ghost),
        cmocka_unit_test(a_ghost_is_left_out_of_a_match_that_has_enough_without_it),
        cmocka_unit_test(everyone_waits_for_a_slow_loader_and_then_has_the_usual_delay),
        cmocka_unit_test(a_loader_past_the_timeout_is_dropped_and_told_why),
        cmocka_unit_test(a_host_may_start_without_a_loader_who_then_joins),
        cmocka_unit_test(a_start_asked_for_on_admission_still_seats_everyone_on_tick_1),
        cmocka_unit_test(a_loader_who_is_not_needed_is_awaited_briefly_and_then_joins_late),
        cmocka_unit_test(a_player_killed_while_loading_does_not_keep_the_opponent_out),
        cmocka_unit_test(
            a_player_who_restarts_gets_their_seat_back_sooner_than_a_stranger_could_take_it),
        cmocka_unit_test(a_game_that_is_slow_for_everyone_gives_a_loader_longer_to_keep_its_seat),
        cmocka_unit_test(a_player_killed_while_another_holds_up_the_start_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
