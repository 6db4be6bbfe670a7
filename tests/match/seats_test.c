// Coming and going: late joins, reconnects, spectators and pauses.
#include "net/network.h"
#include "tests/match/stage.h"

static instep_client_config spectator(void) {
    instep_client_config config = instep_client_config_default();
    config.spectate = true;
    return config;
}

static uint64_t run_until_playing(rig_client *c) {
    const uint64_t began_us = c->rig->now_us;
    while (status_of(c)->phase != INSTEP_PHASE_PLAYING) {
        assert_in_range(c->rig->now_us - began_us, 0, SECONDS(60));
        rig_run(c->rig, 50 * MS);
    }
    return c->rig->now_us - began_us;
}

TEST(a_late_joiner_gets_500_kb_within_15_s_on_awful_while_others_play_on) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        rig *r = stage_fill(stage_open(stage_heavy_config(1, seed)), "lan");
        rig_client *late = stage_join(r, "awful", instep_client_config_default());
        late->before_update = fidget;
        rig_run(r, SECONDS(3));
        assert_int_equal(status_of(late)->phase, INSTEP_PHASE_LOADING);
        assert_in_range((uint64_t)(status_of(late)->progress * 100), 5, 95);
        assert_int_equal(book_of(r)->seats[1].change_tick[INSTEP_SEAT_JOINED], 0);
        assert_in_range(run_until_playing(late), 0, SECONDS(10));
        rig_run(r, SECONDS(2));
        assert_true(book_of(r)->seats[1].change_tick[INSTEP_SEAT_JOINED] > 100);
        assert_int_equal(status_of(r->clients[0])->stalls, 0);
        assert_int_equal(status_of(late)->resyncs, 0);
        stage_end(r);
        assert_int_equal(replay_hash(&late->logs), server_of(r)->hash);
        rig_destroy(r);
    }
}

TEST(a_state_fills_a_narrow_link_without_drowning_it) {
    rig *r = stage_fill(stage_open(stage_heavy_config(1, 1)), "lan");
    rig_client *late = stage_join(r, "broadband", instep_client_config_default());
    instep_link link = rig_link("broadband");
    link.down.rate_kbit = 256;
    set_link(late, link);
    assert_in_range(run_until_playing(late), SECONDS(15), SECONDS(28));
    rig_run(r, SECONDS(3));
    assert_int_equal(status_of(late)->resyncs, 0);
    stage_close(r);
}

TEST(a_killed_player_leaves_on_one_tick_for_players_spectators_and_the_replay) {
    rig_config config = stage_config(3, 2);
    config.server.seat_hold_s = 5;
    rig *r = stage_fill(stage_open(config), "mobile");
    rig_client *watcher = stage_join(r, "wifi", spectator());
    rig_run(r, SECONDS(2));
    const uint64_t killed = server_of(r)->tick;
    rig_kill(r->clients[1]);
    rig_run(r, SECONDS(10));
    const ledger_seat *seat = &book_of(r)->seats[1];
    assert_in_range(seat->change_tick[INSTEP_SEAT_WENT_AWAY] - killed, 180, 190);
    const uint64_t left = seat->change_tick[INSTEP_SEAT_LEFT];
    assert_in_range(left - killed, 480, 500);
    assert_int_equal(server_event(r, INSTEP_EVENT_LEFT)->tick, left);
    assert_int_equal(client_event(watcher, INSTEP_EVENT_LEFT)->tick, left);
    const instep_event *event = client_event(r->clients[0], INSTEP_EVENT_LEFT);
    assert_int_equal(event->tick, left);
    assert_string_equal(event->name, "player 1");

    rig_client *next = stage_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(2));
    assert_int_equal(status_of(next)->seat, 1);
    stage_end(r);
    assert_int_equal(replay_hash(&watcher->logs), server_of(r)->hash);
    rig_destroy(r);
}

TEST(a_client_blocked_for_10_s_or_10_minutes_gets_its_seat_back_and_catches_up) {
    for (uint64_t resyncs = 0; resyncs < 2; resyncs++) {
        rig *r = stage_fill(stage_open(stage_config(2, 3)), "mobile");
        rig_client *c = r->clients[0];
        c->before_update = r->clients[1]->before_update = fidget;
        rig_run(r, SECONDS(5));
        c->frozen_until_us = r->now_us + SECONDS(resyncs == 0 ? 10 : 600);
        rig_run(r, c->frozen_until_us - r->now_us + SECONDS(4));
        assert_in_range(status_of(c)->behind_ticks, 0, 20);
        assert_int_equal(status_of(c)->resyncs, resyncs);
        assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_PLAYING);
        c->before_update = NULL;
        rig_run(r, SECONDS(2));
        assert_int_equal(book_of(r)->seats[0].commands, commands_sent(c));
        stage_end(r);
        assert_int_equal(replay_hash(&c->logs), server_of(r)->hash);
        rig_destroy(r);
    }
}

TEST(commands_count_once_across_changes_of_address_and_a_long_outage) {
    rig *r = stage_fill(stage_open(stage_config(1, 4)), "mobile");
    rig_client *c = r->clients[0];
    c->before_update = fidget;
    for (int i = 0; i < 20; i++) {
        network_change_peer(c->transport);
        rig_run(r, SECONDS(2));
    }
    assert_int_equal(book_of(r)->seats[0].change_tick[INSTEP_SEAT_WENT_AWAY], 0);
    set_link(c, dead_link());
    rig_run(r, SECONDS(25));
    assert_true(status_of(c)->reconnecting);
    network_change_peer(c->transport);
    set_link(c, rig_link("mobile"));
    rig_run(r, SECONDS(5));
    c->before_update = NULL;
    rig_run(r, SECONDS(2));
    assert_int_equal(status_of(c)->reconnects, 1);
    assert_int_equal(book_of(r)->seats[0].commands, commands_sent(c));
    stage_close(r);
}

TEST(a_restarted_client_reclaims_its_seat_with_its_token_and_no_other) {
    rig_config config = stage_config(2, 5);
    config.server.max_players = 2;
    rig *r = stage_fill(stage_open(config), "wifi");
    instep_client_config again = instep_client_config_default();
    again.token = status_of(r->clients[1])->token;
    hold(r->clients[1], 5);
    rig_run(r, SECONDS(1));
    rig_kill(r->clients[1]);
    rig_run(r, SECONDS(100));

    instep_client_config guess = again;
    guess.token.bytes[15] ^= 1;
    rig_client *thief = stage_join(r, "wifi", guess);
    rig_client *owner = stage_join(r, "wifi", again);
    rig_run(r, SECONDS(3));
    assert_failed(thief, INSTEP_ERROR_REFUSED, "token");
    assert_int_equal(status_of(owner)->seat, 1);
    assert_int_equal(server_of(r)->seats[1].status, INSTEP_SEAT_PLAYING);
    assert_int_equal(book_of(r)->seats[1].change_tick[INSTEP_SEAT_JOINED], 1);
    assert_int_equal(book_of(r)->seats[1].held, 0);

    stage_join(r, "wifi", again);
    rig_run(r, SECONDS(3));
    assert_failed(owner, INSTEP_ERROR_REFUSED, "took our place");
    rig_kill(thief);
    rig_kill(owner);
    stage_close(r);
}

TEST(a_dead_uplink_is_noticed_though_the_server_is_still_heard) {
    rig *r = stage_fill(stage_open(stage_config(1, 10)), "wifi");
    rig_client *c = r->clients[0];
    instep_link link = rig_link("wifi");
    link.up.loss = 1;
    set_link(c, link);
    rig_run(r, SECONDS(10));
    assert_true(status_of(c)->reconnecting);
    rig_run(r, SECONDS(30));
    assert_failed(c, INSTEP_ERROR_SERVER_LOST, "no answer");
    rig_destroy(r);
}

TEST(a_long_outage_costs_one_snapshot) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *r = stage_fill(stage_open(stage_config(1, seed)), "mobile");
        set_link(r->clients[0], dead_link());
        rig_run(r, SECONDS(25));
        set_link(r->clients[0], rig_link("mobile"));
        rig_run(r, SECONDS(8));
        assert_int_equal(status_of(r->clients[0])->resyncs, 1);
        stage_close(r);
    }
}

TEST(a_players_token_does_not_admit_a_spectator) {
    rig *r = stage_fill(stage_open(stage_config(1, 11)), "lan");
    instep_client_config config = spectator();
    config.token = status_of(r->clients[0])->token;
    rig_client *c = stage_join(r, "lan", config);
    rig_run(r, SECONDS(1));
    assert_failed(c, INSTEP_ERROR_REFUSED, "a player's");
    rig_kill(c);
    stage_close(r);
}

TEST(a_client_that_outstays_its_hold_is_told_so) {
    rig_config config = stage_config(1, 6);
    config.server.seat_hold_s = 2;
    rig *r = stage_fill(stage_open(config), "wifi");
    r->clients[0]->frozen_until_us = r->now_us + SECONDS(60);
    rig_run(r, SECONDS(65));
    assert_failed(r->clients[0], INSTEP_ERROR_SERVER_LOST, "silence");
    rig_destroy(r);
}

TEST(a_frozen_spectator_changes_nobodys_timing_even_under_wait) {
    rig_config config = stage_config(1, 7);
    config.server.late = INSTEP_LATE_WAIT;
    rig *r = stage_open(config);
    rig_client *watcher = stage_join(r, "awful", spectator());
    rig_run(r, SECONDS(3));
    const rig_client *player = stage_join(r, "lan", instep_client_config_default());
    assert_true(rig_run_to_tick(r, 300, SECONDS(10)));
    assert_int_equal(command(watcher, 0, 0), INSTEP_ERROR_ARGUMENT);
    assert_int_equal(instep_client_pause(watcher->client, true, NULL), INSTEP_ERROR_REFUSED);
    watcher->frozen_until_us = r->now_us + SECONDS(30);
    rig_run(r, SECONDS(40) + 1);
    assert_int_equal(server_of(r)->tick, 300 + 2400);
    assert_int_equal(status_of(player)->stalls, 0);
    assert_int_equal(server_of(r)->seats_taken, 1);
    stage_close(r);
}

TEST(everyone_pauses_on_one_tick_knows_by_whom_and_can_join_meanwhile) {
    for (instep_late late = INSTEP_LATE_PROCEED; late <= INSTEP_LATE_WAIT; late++) {
        rig_config config = stage_config(2, 8);
        config.server.late = late;
        rig *r = stage_fill(stage_open(config), "mobile");
        rig_client *first = r->clients[0];
        first->before_update = fidget;
        rig_run(r, SECONDS(10));
        assert_int_equal(instep_client_pause(r->clients[1]->client, true, NULL), INSTEP_OK);
        rig_run(r, SECONDS(2));
        const uint64_t tick = server_of(r)->tick;
        const uint64_t stalls = status_of(first)->stalls;
        stage_join(r, "mobile", instep_client_config_default());
        rig_run(r, SECONDS(60));
        for (uint32_t k = 0; k < 3; k++) {
            assert_int_equal(status_of(r->clients[k])->phase, INSTEP_PHASE_PAUSED);
            assert_int_equal(status_of(r->clients[k])->tick, tick);
            assert_int_equal(status_of(r->clients[k])->paused_by, 1);
        }
        assert_string_equal(client_event(first, INSTEP_EVENT_PAUSED)->name, "player 1");
        assert_int_equal(instep_client_pause(first->client, false, NULL), INSTEP_OK);
        first->before_update = NULL;
        rig_run(r, SECONDS(3));
        assert_in_range(server_of(r)->tick - tick, 150, 180);
        assert_in_range(status_of(first)->stalls - stalls, 0, late == INSTEP_LATE_WAIT ? 20 : 1);
        assert_in_range(status_of(first)->input_delay_us, 150 * MS, 270 * MS);
        assert_int_equal(book_of(r)->seats[0].commands, commands_sent(first));
        stage_close(r);
    }
}

TEST(the_server_can_forbid_pausing_and_a_pause_does_not_outlast_its_player) {
    rig_config config = stage_config(1, 9);
    config.server.players_may_pause = false;
    rig *r = stage_fill(stage_open(config), "lan");
    assert_int_equal(instep_client_pause(r->clients[0]->client, true, NULL), INSTEP_ERROR_REFUSED);
    instep_server_pause(r->server, true);
    rig_run(r, SECONDS(1));
    assert_int_equal(client_event(r->clients[0], INSTEP_EVENT_PAUSED)->seat, INSTEP_NO_SEAT);
    stage_close(r);

    r = stage_fill(stage_open(stage_config(2, 9)), "lan");
    assert_int_equal(instep_client_pause(r->clients[0]->client, true, NULL), INSTEP_OK);
    rig_run(r, SECONDS(1));
    instep_client_leave(r->clients[0]->client);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(r->clients[1])->phase, INSTEP_PHASE_PLAYING);
    rig_kill(r->clients[0]);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_joiner_gets_500_kb_within_15_s_on_awful_while_others_play_on),
        cmocka_unit_test(a_state_fills_a_narrow_link_without_drowning_it),
        cmocka_unit_test(a_killed_player_leaves_on_one_tick_for_players_spectators_and_the_replay),
        cmocka_unit_test(a_client_blocked_for_10_s_or_10_minutes_gets_its_seat_back_and_catches_up),
        cmocka_unit_test(commands_count_once_across_changes_of_address_and_a_long_outage),
        cmocka_unit_test(a_restarted_client_reclaims_its_seat_with_its_token_and_no_other),
        cmocka_unit_test(a_dead_uplink_is_noticed_though_the_server_is_still_heard),
        cmocka_unit_test(a_long_outage_costs_one_snapshot),
        cmocka_unit_test(a_players_token_does_not_admit_a_spectator),
        cmocka_unit_test(a_client_that_outstays_its_hold_is_told_so),
        cmocka_unit_test(a_frozen_spectator_changes_nobodys_timing_even_under_wait),
        cmocka_unit_test(everyone_pauses_on_one_tick_knows_by_whom_and_can_join_meanwhile),
        cmocka_unit_test(the_server_can_forbid_pausing_and_a_pause_does_not_outlast_its_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
