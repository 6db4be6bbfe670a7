// The loops that the lab runs without a match keep the same time as Instep's client does in one.
#include <math.h>

#include "tests/unit.h"
#include "tools/lab/experiments/comparison.h"

enum {
    SETTLE_S = 1,
    LENGTH_S = 2
};

static double lab_ticks_a_second(instep_loop loop, uint32_t fps) {
    game_loop r = game_loop_start(loop, fps);
    game_loop_run(&r, LENGTH_S * SECOND);
    return r.current.pos.x * TICK_RATE / LENGTH_S;
}

// Starts a match whose three spectators run the three loops from their very first update, so that
// their render frames fall on the tick boundaries of their own clocks.
static rig *watch_with_each_loop(uint32_t fps, uint32_t jitter_us) {
    rig_config config = rig_config_default(&arena_game, 1, ARENA_MATCH_SEED);
    rig *r = rig_create(&config, NULL);
    assert_non_null(r);
    for (uint32_t i = 0; i < LOOP_COUNT; i++) {
        instep_client_config watcher = instep_client_config_default();
        watcher.spectate = true;
        watcher.loop = loops_in_order[i];
        rig_client *c = rig_add(r, watcher, NULL, NULL);
        assert_non_null(c);
        c->fps = fps;
        c->frame_jitter_us = jitter_us;
    }
    assert_non_null(rig_add(r, instep_client_config_default(), NULL, NULL));
    rig_run(r, (SETTLE_S + 12 / fps) * SECOND);
    return r;
}

static void compare_at(uint32_t fps, uint32_t jitter_us) {
    rig *r = watch_with_each_loop(fps, jitter_us);
    uint64_t before[LOOP_COUNT];
    for (uint32_t i = 0; i < LOOP_COUNT; i++) {
        before[i] = instep_client_get_info(r->clients[i]->client)->tick;
    }
    rig_run(r, LENGTH_S * SECOND);
    for (uint32_t i = 0; i < LOOP_COUNT; i++) {
        const instep_loop loop = loops_in_order[i];
        const double right = loop == INSTEP_LOOP_DO_NOTHING ? fmin(fps, TICK_RATE) : TICK_RATE;
        const uint64_t ticks = instep_client_get_info(r->clients[i]->client)->tick - before[i];
        const double real = (double)ticks / LENGTH_S, lab = lab_ticks_a_second(loop, fps);
        if (fabs(real - right) > 1 || fabs(lab - right) > 0.01) {
            fail_msg("%s at %u fps: the client makes %g ticks a second and the lab %g, not %g",
                     instep_loop_name(loop), fps, real, lab, right);
        }
    }
    rig_destroy(r);
}

TEST(the_lab_and_the_client_agree_at_every_frame_rate) {
    for (uint32_t fps = 1; fps <= 240; fps++) {
        compare_at(fps, 0);
    }
}

TEST(a_client_at_the_tick_rate_keeps_up_although_its_frames_are_uneven) {
    for (uint32_t jitter_us = 2; jitter_us < 4 * MS; jitter_us *= 4) {
        compare_at(TICK_RATE, jitter_us);
    }
}

TEST(the_labs_slow_machine_keeps_up_from_60_fps) {
    comparison *c = comparison_create((conditions){.slow_fps = TICK_RATE, .rtt_ms = 20}, NULL);
    assert_non_null(c);
    comparison_run(c, 10 * SECOND);
    for (uint32_t i = 0; i < SPECTATOR_COUNT; i++) {
        assert_true(c->spectators[i].behind_s < 0.1);
    }
    comparison_destroy(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lab_and_the_client_agree_at_every_frame_rate),
        cmocka_unit_test(a_client_at_the_tick_rate_keeps_up_although_its_frames_are_uneven),
        cmocka_unit_test(the_labs_slow_machine_keeps_up_from_60_fps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
