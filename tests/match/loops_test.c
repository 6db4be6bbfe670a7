// The two faulty loops, in a real match.
#include "tests/match/stage.h"

static rig *with_loop(instep_late late, instep_loop loop, uint32_t fps) {
    rig_config config = stage_config(2, 1);
    config.server.late = late;
    rig *r = stage_open(config);
    instep_client_config client = instep_client_config_default();
    client.loop = loop;
    client.seat = 0;
    stage_join(r, "broadband", client)->fps = fps;
    r->clients[0]->before_update = fidget;
    return stage_fill(r, "broadband");
}

TEST(do_nothing_at_20_fps_falls_40_ticks_behind_each_second_and_stops_there) {
    rig *r = with_loop(INSTEP_LATE_PROCEED, INSTEP_LOOP_DO_NOTHING, 20);
    const instep_client_info *slow = status_of(r->clients[0]);
    const uint64_t behind = slow->behind_ticks;
    rig_run(r, SECONDS(60));
    assert_in_range(slow->behind_ticks - behind, 2397, 2403);
    assert_int_equal(slow->resyncs + slow->desyncs, 0);
    assert_in_range(commands_sent(r->clients[0]) - book_of(r)->seats[0].commands, 0, 1);
    instep_server_stop(r->server);
    assert_true(rig_run_to_end(r, SECONDS(2)));
    assert_int_equal(slow->tick + slow->behind_ticks, server_of(r)->tick);
    assert_int_equal(replay_hash(&r->clients[0]->logs), slow->hash);
    rig_destroy(r);
}

TEST(do_nothing_keeps_up_on_a_fast_machine_but_never_makes_up_a_hitch) {
    rig *r = with_loop(INSTEP_LATE_PROCEED, INSTEP_LOOP_DO_NOTHING, 144);
    const instep_client_info *fast = status_of(r->clients[0]);
    rig_run(r, SECONDS(10));
    assert_in_range(fast->behind_ticks, 0, 6);
    r->clients[0]->frozen_until_us = r->now_us + 500 * MS;
    rig_run(r, SECONDS(10));
    assert_in_range(fast->behind_ticks, 29, 36);
    rig_destroy(r);
}

TEST(under_wait_do_nothing_drags_everyone_into_slow_motion_and_a_fixed_step_does_not) {
    for (instep_loop loop = INSTEP_LOOP_FIXED; loop <= INSTEP_LOOP_DO_NOTHING; loop++) {
        rig *r = with_loop(INSTEP_LATE_WAIT, loop, 20);
        rig_run(r, SECONDS(5));
        const uint64_t tick = server_of(r)->tick;
        rig_run(r, SECONDS(20));
        const bool drags = loop == INSTEP_LOOP_DO_NOTHING;
        assert_in_range(server_of(r)->tick - tick, drags ? 395 : 1190, drags ? 405 : 1200);
        assert_int_equal(status_of(r->clients[1])->waiting_for, drags ? 0 : INSTEP_NO_SEAT);
        rig_destroy(r);
    }
}

TEST(delta_keeps_time_and_every_command_but_parts_from_the_server_for_good) {
    for (uint32_t fps = 45; fps < 200; fps += 99) {
        rig *r = with_loop(INSTEP_LATE_PROCEED, INSTEP_LOOP_DELTA, fps);
        rig_client *c = r->clients[0];
        rig_run(r, SECONDS(40));
        c->before_update = NULL;
        rig_run(r, SECONDS(1));
        const ledger *seen = instep_client_view(c->client)->current;
        assert_in_range(status_of(c)->behind_ticks, 0, 8);
        assert_in_range(seen->elapsed_us, SECONDS(41.8), SECONDS(42.1));
        assert_int_equal(seen->seats[0].commands, commands_sent(c));
        assert_false(status_of(c)->in_sync);
        assert_int_equal(status_of(c)->desyncs, 1);
        assert_int_equal(status_of(c)->resyncs, 0);
        assert_int_equal(c->logs.count, 2);
        rig_destroy(r);
    }
}

TEST(going_back_to_a_fixed_step_catches_up_and_repairs) {
    rig *r = with_loop(INSTEP_LATE_PROCEED, INSTEP_LOOP_DELTA, 20);
    rig_client *c = r->clients[0];
    for (uint32_t i = 0; i < 24; i++) {
        instep_client_set_loop(c->client, i % 2 ? INSTEP_LOOP_DELTA : INSTEP_LOOP_DO_NOTHING);
        rig_run(r, i == 4 ? SECONDS(40) : SECONDS(2));
        instep_client_set_loop(c->client, INSTEP_LOOP_FIXED);
        rig_run(r, SECONDS(1));
        assert_true(status_of(c)->in_sync);
        assert_in_range(status_of(c)->behind_ticks, 0, 10);
    }
    stage_close(r);
}

static void expect_a_later_tick(void *user, const instep_tick *tick, const void *state,
                                uint64_t hash) {
    (void)state;
    (void)hash;
    assert_true(tick->number > *(uint64_t *)user);
    *(uint64_t *)user = tick->number;
}

TEST(an_observer_sees_each_tick_of_a_delta_loop_at_most_once) {
    uint64_t seen = 0;
    instep_client_config config = instep_client_config_default();
    config.loop = INSTEP_LOOP_DELTA;
    config.observer = (instep_observer){&seen, expect_a_later_tick};
    rig *r = stage_open(stage_config(1, 1));
    stage_join(r, "lan", config)->fps = 240;
    assert_true(rig_run_to_tick(r, 120, SECONDS(10)));
    assert_in_range(seen, 110, 120);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(do_nothing_at_20_fps_falls_40_ticks_behind_each_second_and_stops_there),
        cmocka_unit_test(do_nothing_keeps_up_on_a_fast_machine_but_never_makes_up_a_hitch),
        cmocka_unit_test(
            under_wait_do_nothing_drags_everyone_into_slow_motion_and_a_fixed_step_does_not),
        cmocka_unit_test(delta_keeps_time_and_every_command_but_parts_from_the_server_for_good),
        cmocka_unit_test(going_back_to_a_fixed_step_catches_up_and_repairs),
        cmocka_unit_test(an_observer_sees_each_tick_of_a_delta_loop_at_most_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
