// Pausing can put the server's schedule back, but never bring it forward.
#include "tests/match/stage.h"

static void pause_and_resume(rig *r) {
    instep_server_pause(r->server, true);
    instep_server_pause(r->server, false);
}

TEST(pausing_and_resuming_at_any_rhythm_makes_no_extra_ticks) {
    for (uint64_t period_us = 5 * MS; period_us <= 60 * MS; period_us += 5 * MS) {
        rig *r = stage_fill(stage_open(stage_config(1, 1)), "lan");
        const uint64_t first_tick = server_of(r)->tick;
        const uint64_t start_us = r->now_us;
        while (r->now_us - start_us < SECONDS(2)) {
            pause_and_resume(r);
            rig_run(r, period_us);
        }
        assert_in_range(server_of(r)->tick - first_tick, 0, (r->now_us - start_us) / TICK_US);
        stage_close(r);
    }
}

static uint64_t time_of_first_tick_us(bool interrupted) {
    rig *r = stage_open(stage_config(1, 2));
    stage_join(r, "lan", instep_client_config_default());
    while (server_of(r)->phase == INSTEP_PHASE_LOBBY && r->now_us < SECONDS(10)) {
        rig_run(r, MS);
    }
    assert_int_equal(server_of(r)->tick, 0);
    if (interrupted) {
        pause_and_resume(r);
    }
    assert_true(rig_run_to_tick(r, 1, SECONDS(10)));
    const uint64_t time_us = r->now_us;
    stage_close(r);
    return time_us;
}

// Clients get notice of the start, so that their first input can arrive in time.
TEST(pausing_and_resuming_does_not_shorten_the_notice_of_the_start) {
    assert_int_equal(time_of_first_tick_us(true), time_of_first_tick_us(false));
}

TEST(one_who_joins_during_a_pause_and_resumes_it_is_named) {
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "lan");
    instep_server_pause(r->server, true);
    instep_client_config config = instep_client_config_default();
    config.name = "Nia";
    rig_client *joiner = stage_join(r, "lan", config);
    rig_run(r, SECONDS(2));
    assert_int_equal(instep_client_pause(joiner->client, false, NULL), INSTEP_OK);
    rig_run(r, SECONDS(1));
    const instep_event *resumed = client_event(r->clients[0], INSTEP_EVENT_RESUMED);
    assert_string_equal(resumed->name, "Nia");
    assert_says(resumed->text, "Nia resumed");
    stage_close(r);
}

TEST(a_wait_for_input_ends_and_is_counted_when_the_server_is_paused_or_stopped) {
    for (int stops = 0; stops < 2; stops++) {
        rig_config config = stage_config(1, 1);
        config.server.late = INSTEP_LATE_WAIT;
        rig *r = stage_fill(stage_open(config), "lan");
        const uint64_t waited_us = server_of(r)->waited_us;
        r->clients[0]->frozen_until_us = r->now_us + SECONDS(2);
        rig_run(r, SECONDS(1));
        if (stops) {
            instep_server_stop(r->server);
        } else {
            instep_server_pause(r->server, true);
        }
        assert_in_range(server_of(r)->waited_us - waited_us, 900 * MS, SECOND);
        int updates = 0;
        for (const uint64_t end_us = r->now_us + 500 * MS; r->now_us < end_us; updates++) {
            r->now_us += instep_server_update(r->server, r->now_us);
        }
        assert_in_range(updates, 25, 35);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pausing_and_resuming_at_any_rhythm_makes_no_extra_ticks),
        cmocka_unit_test(pausing_and_resuming_does_not_shorten_the_notice_of_the_start),
        cmocka_unit_test(one_who_joins_during_a_pause_and_resumes_it_is_named),
        cmocka_unit_test(a_wait_for_input_ends_and_is_counted_when_the_server_is_paused_or_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
