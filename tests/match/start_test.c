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
    rig_config config = stage_config(1, 1);
    config.server.load_timeout_s = 10;
    rig *r = stage_open(config);
    rig_client *slow = join_slowly(r, SECONDS(14));
    join_as(r, "Quin");
    rig_run(r, SECONDS(9));
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_LOBBY);
    assert_true(rig_run_to_tick(r, 1, SECONDS(2)));
    rig_run(r, SECONDS(6));
    assert_failed(slow, INSTEP_ERROR_LIMIT, "had not loaded after 10 s");
    rig_kill(slow);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_restarts_in_the_lobby_does_not_play_their_own_ghost),
        cmocka_unit_test(a_ghost_is_left_out_of_a_match_that_has_enough_without_it),
        cmocka_unit_test(everyone_waits_for_a_slow_loader_and_then_has_the_usual_delay),
        cmocka_unit_test(a_loader_past_the_timeout_is_dropped_and_told_why),
        cmocka_unit_test(a_host_may_start_without_a_loader_who_then_joins),
        cmocka_unit_test(a_start_asked_for_on_admission_still_seats_everyone_on_tick_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
