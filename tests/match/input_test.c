// Held input and commands.
#include "tests/match/stage.h"

static rig *duel(const char *profile, uint64_t seed) {
    rig *r = stage_fill(stage_open(stage_config(2, seed)), profile);
    rig_run(r, SECONDS(10));
    return r;
}

TEST(commands_land_exactly_once_and_in_order_through_loss_bursts_and_duplicates) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *r = duel("awful", seed);
        instep_link link = rig_link("awful");
        link.up.burst = link.down.burst = 1 + (double)seed;
        link.up.duplicate = link.down.duplicate = 0.2;
        set_link(r->clients[0], link);
        r->clients[0]->before_update = fidget;
        rig_run(r, SECONDS(30));
        r->clients[0]->before_update = NULL;
        rig_run(r, SECONDS(10));
        assert_true(commands_sent(r->clients[0]) > 50);
        assert_int_equal(book_of(r)->seats[0].commands, commands_sent(r->clients[0]));
        stage_close(r);
    }
}

TEST(late_command_lands_exactly_once_on_the_next_frame) {
    rig *r = duel("lan", 1);
    rig_client *c = r->clients[0];
    instep_link slow = rig_link("lan");
    slow.up.delay_us = 100 * MS;
    set_link(c, slow);
    const uint64_t tick = server_of(r)->tick;
    assert_int_equal(command(c, 0, 0), INSTEP_OK);
    hold(c, 7);
    rig_run(r, SECONDS(1));
    assert_int_equal(book_of(r)->seats[0].commands, 1);
    assert_in_range(book_of(r)->seats[0].command_tick - tick, 7, 8);
    assert_int_equal(book_of(r)->seats[0].held_tick, book_of(r)->seats[0].command_tick);
    assert_int_equal(status_of(c)->late_inputs, 2);
    stage_close(r);
}

TEST(held_input_stands_for_500_ms_without_a_packet_then_lapses_then_returns) {
    rig *r = duel("lan", 2);
    rig_client *c = r->clients[0];
    hold(c, 7);
    rig_run(r, SECONDS(1));
    set_link(c, dead_link());
    rig_run(r, 450 * MS);
    assert_int_equal(book_of(r)->seats[0].held, 7);
    rig_run(r, 100 * MS);
    assert_int_equal(book_of(r)->seats[0].held, 0);
    set_link(c, rig_link("lan"));
    rig_run(r, 200 * MS);
    assert_int_equal(book_of(r)->seats[0].held, 7);
    stage_close(r);
}

TEST(a_burst_of_commands_larger_than_a_packet_stalls_nobody) {
    rig *r = duel("mobile", 3);
    rig_run(r, SECONDS(20));
    const uint64_t stalls = status_of(r->clients[0])->stalls + status_of(r->clients[1])->stalls;
    for (uint32_t serial = 0; serial < 40; serial++) {
        assert_int_equal(command(r->clients[0], serial, serial % 10 == 0 ? 8000 : 1500), INSTEP_OK);
        rig_run(r, serial % 10 == 9 ? SECONDS(3) : 0);
    }
    assert_int_equal(book_of(r)->seats[0].commands, 40);
    assert_in_range(status_of(r->clients[0])->stalls + status_of(r->clients[1])->stalls - stalls, 0,
                    1);
    stage_close(r);
}

TEST(commands_past_a_limit_are_refused_and_none_that_was_taken_is_lost) {
    rig *r = duel("wifi", 4);
    rig_client *c = r->clients[0];
    assert_int_equal(command(c, 0, LEDGER_FILLER), INSTEP_ERROR_LIMIT);
    uint32_t serial = 0;
    while (command(c, serial, 0) == INSTEP_OK) {
        serial++;
    }
    assert_int_equal(serial, 1024);
    assert_int_equal(command(c, serial, 0), INSTEP_ERROR_BUSY);
    // Even if the player quits at once.
    instep_client_leave(c->client);
    rig_run(r, SECONDS(3));
    const ledger_seat *seat = &book_of(r)->seats[0];
    assert_int_equal(seat->commands, 1024);
    assert_true(seat->change_tick[INSTEP_SEAT_LEFT] > seat->command_tick);
    rig_kill(c);
    stage_close(r);
}

static void flood(rig_client *c) {
    uint32_t *serial = c->user;
    hold(c, *serial);
    while (command(c, *serial, *serial % 3 * 20) == INSTEP_OK) {
        ++*serial;
    }
}

TEST(a_client_that_sends_all_it_is_allowed_is_never_dropped) {
    rig *r = duel("wifi", 5);
    uint32_t serial = 0;
    r->clients[0]->user = &serial;
    r->clients[0]->before_update = flood;
    rig_run(r, SECONDS(20));
    r->clients[0]->before_update = NULL;
    rig_run(r, SECONDS(5));
    assert_true(serial > 10000);
    assert_int_equal(book_of(r)->seats[0].commands, serial);
    stage_close(r);
}

TEST(a_fixed_delay_is_kept_to_the_tick) {
    rig *r = stage_open(stage_config(1, 6));
    instep_client_config config = instep_client_config_default();
    config.delay_ticks = 12;
    rig_client *c = stage_join(r, "broadband", config);
    c->before_update = fidget;
    rig_run(r, SECONDS(20));
    assert_in_range(status_of(c)->input_delay_us, 12 * TICK_US - 2 * MS, 12 * TICK_US + 2 * MS);
    assert_int_equal(status_of(c)->late_inputs, 0);
    stage_close(r);
}

static rig *waiting_duel(const char *profile, uint64_t seed) {
    rig_config config = stage_config(2, seed);
    config.server.late = INSTEP_LATE_WAIT;
    rig *r = stage_fill(stage_open(config), profile);
    rig_run(r, SECONDS(10));
    return r;
}

TEST(under_wait_no_input_is_late_and_the_time_lost_is_neither_made_up_nor_taken_for_lag) {
    rig *r = waiting_duel("wifi", 7);
    rig_client *frozen = r->clients[1];
    r->clients[0]->before_update = frozen->before_update = fidget;
    const uint64_t tick = server_of(r)->tick;
    frozen->frozen_until_us = r->now_us + SECONDS(2);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(r->clients[0])->waiting_for, 1);
    rig_run(r, SECONDS(4));
    assert_int_equal(status_of(r->clients[0])->waiting_for, INSTEP_NO_SEAT);
    assert_in_range(server_of(r)->tick - tick, 170, 190);
    assert_in_range(status_of(r->clients[0])->input_delay_us, 80 * MS, 185 * MS);
    assert_int_equal(status_of(r->clients[0])->late_inputs + status_of(frozen)->late_inputs, 0);
    stage_close(r);
}

TEST(under_wait_play_resumes_unaided_when_the_last_input_and_its_receipt_are_both_lost) {
    rig *r = waiting_duel("broadband", 8);
    set_link(r->clients[0], dead_link());
    rig_run(r, SECONDS(1));
    const uint64_t tick = server_of(r)->tick;
    rig_run(r, SECONDS(1));
    assert_int_equal(server_of(r)->tick, tick);
    set_link(r->clients[0], rig_link("broadband"));
    rig_run(r, SECONDS(2));
    assert_in_range(server_of(r)->tick - tick, 100, 120);
    stage_close(r);
}

TEST(under_wait_a_match_that_a_short_fixed_delay_slowed_speeds_up_with_its_link) {
    rig_config config = stage_config(1, 10);
    config.server.late = INSTEP_LATE_WAIT;
    rig *r = stage_open(config);
    instep_client_config client = instep_client_config_default();
    client.delay_ticks = 1;
    rig_client *c = stage_join(r, "extreme", client);
    rig_run(r, SECONDS(60));
    set_link(c, rig_link("lan"));
    rig_run(r, SECONDS(3));
    const uint64_t tick = server_of(r)->tick;
    rig_run(r, SECONDS(5));
    assert_in_range(server_of(r)->tick - tick, 100, 300);
    stage_close(r);
}

TEST(under_wait_a_player_who_is_away_is_not_waited_for_until_caught_up) {
    rig *r = waiting_duel("broadband", 9);
    const uint64_t tick = server_of(r)->tick;
    r->clients[0]->frozen_until_us = r->now_us + SECONDS(10);
    rig_run(r, SECONDS(15));
    assert_in_range(server_of(r)->tick - tick, 11 * 60, 12 * 60 + 10);
    assert_true(book_of(r)->seats[0].change_tick[INSTEP_SEAT_CAME_BACK] > tick);
    r->clients[0]->frozen_until_us = r->now_us + SECONDS(1);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(r->clients[1])->waiting_for, 0);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            commands_land_exactly_once_and_in_order_through_loss_bursts_and_duplicates),
        cmocka_unit_test(late_command_lands_exactly_once_on_the_next_frame),
        cmocka_unit_test(held_input_stands_for_500_ms_without_a_packet_then_lapses_then_returns),
        cmocka_unit_test(a_burst_of_commands_larger_than_a_packet_stalls_nobody),
        cmocka_unit_test(commands_past_a_limit_are_refused_and_none_that_was_taken_is_lost),
        cmocka_unit_test(a_client_that_sends_all_it_is_allowed_is_never_dropped),
        cmocka_unit_test(a_fixed_delay_is_kept_to_the_tick),
        cmocka_unit_test(
            under_wait_no_input_is_late_and_the_time_lost_is_neither_made_up_nor_taken_for_lag),
        cmocka_unit_test(
            under_wait_play_resumes_unaided_when_the_last_input_and_its_receipt_are_both_lost),
        cmocka_unit_test(
            under_wait_a_match_that_a_short_fixed_delay_slowed_speeds_up_with_its_link),
        cmocka_unit_test(under_wait_a_player_who_is_away_is_not_waited_for_until_caught_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
