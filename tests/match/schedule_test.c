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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pausing_and_resuming_at_any_rhythm_makes_no_extra_ticks),
        cmocka_unit_test(pausing_and_resuming_does_not_shorten_the_notice_of_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
