// Ordinary use at its far ends.
#include "tests/match/stage.h"

static void change_often(rig_client *c) {
    hold(c, (uint32_t)(c->rig->now_us / (50 * MS)));
}

TEST(a_loop_that_never_sleeps_still_follows_its_link) {
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "wifi");
    rig_client *c = r->clients[0];
    c->before_update = change_often;
    rig_run(r, SECONDS(3));
    c->fps = 60000;
    set_link(c, rig_link("mobile"));
    rig_run(r, SECONDS(4));
    const uint64_t late = status_of(c)->late_inputs;
    rig_run(r, SECONDS(2));
    assert_in_range(status_of(c)->late_inputs - late, 0, 2);
    stage_close(r);
}

TEST(a_player_who_died_in_the_lobby_is_no_part_of_the_match) {
    rig *r = stage_open(stage_config(2, 1));
    rig_client *dead = stage_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(1));
    rig_kill(dead);
    rig_run(r, SECONDS(4));
    stage_join(r, "lan", instep_client_config_default());
    stage_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(60));
    assert_says(server_event(r, INSTEP_EVENT_STARTED)->text, "with 2 players");
    assert_int_equal(book_of(r)->seats[0].change_tick[INSTEP_SEAT_JOINED], 0);
    assert_says(server_event(r, INSTEP_EVENT_DEPARTED)->text, "(seat 0) fell silent");
    stage_close(r);
}

TEST(a_player_who_slept_through_the_start_joins_on_waking) {
    rig *r = stage_open(stage_config(2, 1));
    rig_client *sleeper = stage_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(1));
    sleeper->frozen_until_us = r->now_us + SECONDS(8);
    rig_run(r, SECONDS(4));
    instep_server_start(r->server);
    rig_run(r, SECONDS(6));
    assert_in_range(book_of(r)->seats[0].change_tick[INSTEP_SEAT_JOINED], 200, 300);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_that_never_sleeps_still_follows_its_link),
        cmocka_unit_test(a_player_who_died_in_the_lobby_is_no_part_of_the_match),
        cmocka_unit_test(a_player_who_slept_through_the_start_joins_on_waking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
