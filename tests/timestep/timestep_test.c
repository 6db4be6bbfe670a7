#include "tests/unit.h"

#include <instep/random.h>

#include "timestep/pace.h"

#define HOUR (UINT64_C(3600) * SECOND)

typedef struct totals {
    uint64_t steps, simulated_us;
    uint32_t most_at_once;
} totals;

static totals run_at(instep_timestep *t, uint32_t fps, uint32_t seconds) {
    totals sum = {0};
    for (uint64_t frame = 1; frame <= (uint64_t)fps * seconds; frame++) {
        const instep_steps due = instep_timestep_advance(t, frame * SECOND / fps);
        sum.steps += due.count;
        sum.simulated_us += (uint64_t)due.count * due.dt_us;
        sum.most_at_once = due.count > sum.most_at_once ? due.count : sum.most_at_once;
    }
    return sum;
}

TEST(sixty_hertz_never_drifts_over_ten_hours_of_uneven_frames) {
    instep_timestep t = instep_timestep_start(INSTEP_LOOP_FIXED, 60);
    instep_rng rng = instep_rng_seed(1);
    uint64_t steps = 0;
    for (uint64_t now_us = 0; now_us < 10 * HOUR; now_us += instep_rng_below(&rng, 100 * MS)) {
        steps += instep_timestep_advance(&t, now_us).count;
        assert_int_equal(steps, now_us * 60 / SECOND);
    }
    assert_int_equal(steps + instep_timestep_advance(&t, 10 * HOUR).count, 10 * 3600 * 60);
}

TEST(fixed_steps_keep_real_time_at_any_frame_rate) {
    const uint32_t rates[] = {1, 7, 20, 59, 60, 144, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        instep_timestep t = instep_timestep_start(INSTEP_LOOP_FIXED, 60);
        assert_int_equal(run_at(&t, rates[i], 10).steps, 600);
        assert_int_equal(t.dropped_ticks, 0);
    }
}

TEST(catch_up_is_bounded_and_the_rest_is_given_up) {
    instep_timestep t = instep_timestep_start(INSTEP_LOOP_FIXED, 60);
    assert_int_equal(instep_timestep_advance(&t, 10 * SECOND).count, 120);
    assert_int_equal(t.dropped_ticks, 480);
    assert_int_equal(instep_timestep_advance(&t, 10 * SECOND + 17 * MS).count, 1);
    t.max_steps = 3;
    assert_int_equal(instep_timestep_advance(&t, 11 * SECOND).count, 3);
}

TEST(blend_is_the_part_of_a_tick_left_over) {
    instep_timestep t = instep_timestep_start(INSTEP_LOOP_FIXED, 50);
    assert_float_equal(instep_timestep_advance(&t, 5 * MS).blend, 0.25f, 1e-6f);
    assert_float_equal(instep_timestep_advance(&t, 20 * MS).blend, 0, 1e-6f);
    assert_float_equal(instep_timestep_advance(&t, 100 * HOUR + 15 * MS).blend, 0.75f, 1e-6f);
}

TEST(drawn_time_moves_evenly_on_a_display_of_another_rate) {
    instep_timestep t = instep_timestep_start(INSTEP_LOOP_FIXED, 60);
    for (uint64_t now_us = 0; now_us < SECOND; now_us += 6944) {
        const float blend = instep_timestep_advance(&t, now_us).blend;
        assert_float_equal((float)t.ticks + blend, (float)now_us * 60e-6f, 1e-4f);
    }
}

TEST(do_nothing_goes_into_slow_motion_but_never_runs_fast) {
    instep_timestep slow = instep_timestep_start(INSTEP_LOOP_DO_NOTHING, 60);
    const totals sum = run_at(&slow, 20, 10);
    assert_int_equal(sum.steps, 200);
    assert_int_equal(sum.most_at_once, 1);
    assert_int_equal(slow.dropped_ticks, 400);
    instep_timestep fast = instep_timestep_start(INSTEP_LOOP_DO_NOTHING, 60);
    assert_int_equal(run_at(&fast, 240, 10).steps, 600);
}

// Frame times are rounded down, so at 60 fps two in three come just before a tick boundary.
TEST(the_tick_limiter_allows_every_frame_up_to_the_tick_rate_and_no_more) {
    for (uint64_t fps = 1; fps <= 240; fps++) {
        tick_limiter limiter = {0};
        uint64_t allowed = 0;
        for (uint64_t frame = 0; frame < 10 * fps; frame++) {
            const uint64_t passed_us = (frame + 1) * SECOND / fps - frame * SECOND / fps;
            allowed += tick_limiter_allows(&limiter, passed_us, 60);
        }
        const uint64_t right = 10 * (fps < 60 ? fps : 60);
        assert_in_range(allowed, right - 1, right);
    }
}

TEST(delta_steps_once_a_render_frame_by_the_time_that_passed) {
    instep_timestep t = instep_timestep_start(INSTEP_LOOP_DELTA, 60);
    const totals sum = run_at(&t, 45, 10);
    assert_int_equal(sum.steps, 450);
    assert_int_equal(sum.simulated_us, 10 * SECOND);
    assert_int_equal(t.dropped_ticks, 0);
    assert_float_equal(instep_timestep_advance(&t, 10 * SECOND + 1).blend, 1, 0);
}

TEST(time_that_stands_or_runs_backwards_gives_no_steps) {
    for (instep_loop loop = INSTEP_LOOP_FIXED; loop <= INSTEP_LOOP_DELTA; loop++) {
        instep_timestep t = instep_timestep_start(loop, 60);
        instep_timestep_advance(&t, SECOND);
        assert_int_equal(instep_timestep_advance(&t, SECOND).count, 0);
        assert_int_equal(instep_timestep_advance(&t, 0).count, 0);
        assert_int_equal(instep_timestep_advance(&t, SECOND + 17 * MS).count, 1);
    }
}

TEST(tick_rate_is_clamped) {
    assert_int_equal(instep_timestep_start(INSTEP_LOOP_FIXED, 0).tick_rate, 1);
    assert_int_equal(instep_timestep_start(INSTEP_LOOP_FIXED, 5000).tick_rate, 1000);
}

TEST(time_of_ticks_is_the_first_microsecond_of_that_tick) {
    instep_rng rng = instep_rng_seed(2);
    for (int i = 0; i < 10000; i++) {
        const uint32_t rate = 1 + instep_rng_below(&rng, INSTEP_MAX_TICK_RATE);
        const uint64_t ticks = 1 + (instep_rng_u64(&rng) >> 24);
        assert_int_equal(ticks_in(time_of_ticks(ticks, rate), rate), ticks);
        assert_int_equal(ticks_in(time_of_ticks(ticks, rate) - 1, rate), ticks - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixty_hertz_never_drifts_over_ten_hours_of_uneven_frames),
        cmocka_unit_test(fixed_steps_keep_real_time_at_any_frame_rate),
        cmocka_unit_test(catch_up_is_bounded_and_the_rest_is_given_up),
        cmocka_unit_test(blend_is_the_part_of_a_tick_left_over),
        cmocka_unit_test(drawn_time_moves_evenly_on_a_display_of_another_rate),
        cmocka_unit_test(do_nothing_goes_into_slow_motion_but_never_runs_fast),
        cmocka_unit_test(the_tick_limiter_allows_every_frame_up_to_the_tick_rate_and_no_more),
        cmocka_unit_test(delta_steps_once_a_render_frame_by_the_time_that_passed),
        cmocka_unit_test(time_that_stands_or_runs_backwards_gives_no_steps),
        cmocka_unit_test(tick_rate_is_clamped),
        cmocka_unit_test(time_of_ticks_is_the_first_microsecond_of_that_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
