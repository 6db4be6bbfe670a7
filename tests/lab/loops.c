// The conclusions of the experiments that need no network, against their closed forms.
#include <math.h>
#include <stdio.h>

#include "tests/lab/measured.h"

static const uint32_t rates[] = {10, 15, 20, 30, 60, 120, 240};

TEST(do_nothing_keeps_time_only_on_a_machine_that_keeps_up) {
    assert_near(cell(&solo_experiment, "do-nothing, 144 fps", "game speed (%)"), 100, 0.01);
    assert_near(cell(&solo_experiment, "do-nothing, 20 fps", "game speed (%)"), 100.0 / 3, 0.01);
}

TEST(do_nothing_loses_a_hitch_where_the_other_loops_jump_over_it) {
    const experiment *e = &solo_experiment;
    assert_near(cell(e, "do-nothing, 144 fps", "longest jump (ms)"), 1000.0 / 60, 0.01);
    assert_near(cell(e, "do-nothing, 144 fps", "game time lost (s)"), 0.5 - 1.0 / 60, 0.001);
    assert_near(cell(e, "delta, 144 fps", "longest jump (ms)"), 500, 0.1);
    assert_near(cell(e, "fixed, 144 fps", "longest jump (ms)"), 500, 0.1);
    assert_near(cell(e, "fixed, 144 fps", "game time lost (s)"), 0, 0.001);
}

TEST(delta_time_is_right_at_constant_speed) {
    const data_table *t = &measured(&delta_experiment)->tables[0];
    assert_int_equal(t->row_count, 5);
    for (uint32_t i = 0; i < t->row_count; i++) {
        assert_near(cell(&delta_experiment, t->rows[i].label, "along (m)"), 7 * 2, 1e-9);
    }
}

TEST(only_equal_delta_sequences_agree) {
    const double first = cell(&delta_experiment, "uneven deltas A", "up (m)");
    assert_near(cell(&delta_experiment, "uneven deltas A again", "up (m)"), first, 0);
    assert_true(cell(&delta_experiment, "uneven deltas B", "up (m)") != first);
    assert_true(cell(&delta_experiment, "10 fps", "up (m)") != first);
}

// After a time t, explicit Euler is too high by g t dt / 2.
TEST(fixed_steps_give_one_result_down_to_1_fps_and_delta_time_does_not) {
    static const uint32_t all[] = {1, 2, 5, 10, 30, 60, 144, 240};
    const double first = cell_at(&fixed_experiment, "fixed", 1);
    assert_near(first, 10.0 / 60, 1e-9);
    for (uint32_t i = 0; i < COUNT_OF(all); i++) {
        assert_near(cell_at(&fixed_experiment, "fixed", all[i]), first, 0);
        assert_near(cell_at(&fixed_experiment, "delta", all[i]), 10.0 / all[i], 1e-6);
    }
}

TEST(euler_misses_the_jump_by_half_a_step_of_speed_and_the_others_are_exact) {
    const experiment *e = &jump_experiment;
    const double exact = 8.0 * 8.0 / (2 * 20);
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        const double error = 8.0 / rates[i] / 2;
        assert_near(cell_at(e, "explicit Euler", rates[i]), exact + error, 1e-5);
        assert_near(cell_at(e, "semi-implicit Euler", rates[i]), exact - error, 1e-5);
        assert_near(cell_at(e, "half-step gravity", rates[i]), exact, 1e-9);
        assert_near(cell_at(e, "velocity Verlet", rates[i]), exact, 1e-9);
        assert_near(cell_at(e, "RK4", rates[i]), exact, 1e-9);
    }
}

static double order_in_orbit(const char *method) {
    return log2(cell_at(&orbit_experiment, method, 60) / cell_at(&orbit_experiment, method, 120));
}

// Over whole laps RK4's energy drifts at the fifth order, one better than its position.
TEST(orbit_energy_converges_at_the_order_of_each_integrator) {
    assert_near(order_in_orbit("semi-implicit Euler"), 1, 0.1);
    assert_near(order_in_orbit("velocity Verlet"), 2, 0.1);
    assert_near(order_in_orbit("RK4"), 5, 0.2);
}

TEST(half_step_gravity_does_not_hold_an_orbit) {
    assert_true(cell_at(&orbit_experiment, "explicit Euler", 240) > 10);
    assert_true(cell_at(&orbit_experiment, "half-step gravity", 240) > 10);
    assert_true(cell_at(&orbit_experiment, "velocity Verlet", 10) < 2);
}

// With h = the spring's rate times dt, each step multiplies the swing by the size of the first
// terms of exp(ih): two for explicit Euler and five for RK4.
TEST(the_spring_grows_or_fades_by_each_integrators_factor) {
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        const double h = 35.0 / rates[i];
        const double euler = pow(hypot(1, h), rates[i]);
        const double rk4 = pow(hypot(1 - h * h / 2 + pow(h, 4) / 24, h - pow(h, 3) / 6), rates[i]);
        assert_near(cell_at(&spring_experiment, "explicit Euler", rates[i]) / euler, 1, 1e-3);
        assert_near(cell_at(&spring_experiment, "RK4", rates[i]) / rk4, 1, 1e-3);
    }
}

TEST(verlet_and_semi_implicit_euler_explode_exactly_when_h_passes_2) {
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        const bool unstable = 35.0 / rates[i] > 2;
        assert_int_equal(cell_at(&spring_experiment, "velocity Verlet", rates[i]) > 3, unstable);
        assert_int_equal(cell_at(&spring_experiment, "semi-implicit Euler", rates[i]) > 3,
                         unstable);
    }
}

TEST(a_distance_check_hits_in_the_ratio_of_target_to_stride) {
    const experiment *e = &tunnelling_experiment;
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        const double stride = 50.0 / rates[i];
        assert_near(cell_at(e, "delta, distance check", rates[i]), 100 * fmin(1, 1 / stride), 0.3);
        assert_near(cell_at(e, "delta, swept ray", rates[i]), 100, 0);
        assert_near(cell_at(e, "fixed, distance check", rates[i]), 100, 0);
    }
}

TEST(unbounded_catch_up_grows_by_the_step_cost_in_ticks) {
    assert_near(cell(&spiral_experiment, "no bound", "growth a frame"), 0.025 * 60, 0.02);
    assert_true(cell(&spiral_experiment, "no bound", "longest frame (ms)") > 2000);
}

// After the first second a step of 1/60 s takes 25 ms, so both games run at two thirds of life
// speed.
TEST(a_loop_that_is_still_catching_up_has_made_only_the_steps_that_it_had_time_for) {
    const scenario *s = spiral_experiment.scenario;
    for (uint32_t i = 0; i < s->loop_count; i++) {
        game_loop r = s->start(i, s->fps);
        for (uint64_t now_us = SECOND; now_us <= 10 * SECOND; now_us += 100 * MS) {
            while (scenario_advance(s, &r, now_us)) {
            }
            assert_near(r.current.pos.x, 1 + (seconds(now_us) - 1) * 2 / 3, 0.04);
        }
    }
}

TEST(bounded_catch_up_keeps_drawing) {
    const experiment *e = &spiral_experiment;
    assert_near(cell(e, "at most 4 steps a frame", "longest frame (ms)"), 4 * 25, 0);
    assert_near(cell(e, "at most 4 steps a frame", "pictures in the last 5 s"), 50, 1);
    assert_true(cell(e, "Instep's client", "longest frame (ms)") <= 100);
    assert_true(cell(e, "Instep's client", "pictures in the last 5 s") >= 50);
}

// With r steps a picture, a share f of the pictures get the extra step: f is r's fraction.
TEST(judder_follows_the_fraction_of_a_step_and_interpolation_removes_it_for_a_tick_of_delay) {
    static const uint32_t displays[] = {50, 75, 144};
    for (uint32_t i = 0; i < COUNT_OF(displays); i++) {
        const double r = 60.0 / displays[i], f = fmod(r, 1);
        char label[LABEL_BYTES];
        snprintf(label, sizeof label, "%u Hz, newest state", displays[i]);
        assert_near(cell(&judder_experiment, label, "judder (%)"), 100 * sqrt(f * (1 - f)) / r,
                    0.01);
        assert_near(cell(&judder_experiment, label, "repeated pictures a second"),
                    fmax(displays[i] - 60.0, 0), 0);
        snprintf(label, sizeof label, "%u Hz, interpolated", displays[i]);
        assert_near(cell(&judder_experiment, label, "judder (%)"), 0, 0.02);
        assert_near(cell(&judder_experiment, label, "drawn late by (ms)"), 1000.0 / 60, 0.05);
    }
}

// Losing the cost c of each step leaves a rate R = 60 (1 - R c).
TEST(each_clock_mistake_runs_at_its_own_wrong_rate) {
    static const uint32_t all[] = {10, 20, 30, 60, 100};
    const experiment *e = &clocks_experiment;
    for (uint32_t i = 0; i < COUNT_OF(all); i++) {
        assert_near(cell_at(e, "fixed, done right", all[i]), 60, 0.05);
        assert_near(cell_at(e, "a step of 16 ms", all[i]), 1000.0 / 16, 0.05);
        assert_near(cell_at(e, "clock read twice", all[i]), 60 / (1 + 60 * 0.004), 0.1);
        assert_near(cell_at(e, "timer, once a frame", all[i]), fmin(all[i], 60), 0.05);
        assert_near(cell_at(e, "timer, once a frame", all[i]), cell_at(e, "do-nothing", all[i]), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(do_nothing_keeps_time_only_on_a_machine_that_keeps_up),
        cmocka_unit_test(do_nothing_loses_a_hitch_where_the_other_loops_jump_over_it),
        cmocka_unit_test(delta_time_is_right_at_constant_speed),
        cmocka_unit_test(only_equal_delta_sequences_agree),
        cmocka_unit_test(fixed_steps_give_one_result_down_to_1_fps_and_delta_time_does_not),
        cmocka_unit_test(euler_misses_the_jump_by_half_a_step_of_speed_and_the_others_are_exact),
        cmocka_unit_test(orbit_energy_converges_at_the_order_of_each_integrator),
        cmocka_unit_test(half_step_gravity_does_not_hold_an_orbit),
        cmocka_unit_test(the_spring_grows_or_fades_by_each_integrators_factor),
        cmocka_unit_test(verlet_and_semi_implicit_euler_explode_exactly_when_h_passes_2),
        cmocka_unit_test(a_distance_check_hits_in_the_ratio_of_target_to_stride),
        cmocka_unit_test(unbounded_catch_up_grows_by_the_step_cost_in_ticks),
        cmocka_unit_test(
            a_loop_that_is_still_catching_up_has_made_only_the_steps_that_it_had_time_for),
        cmocka_unit_test(bounded_catch_up_keeps_drawing),
        cmocka_unit_test(
            judder_follows_the_fraction_of_a_step_and_interpolation_removes_it_for_a_tick_of_delay),
        cmocka_unit_test(each_clock_mistake_runs_at_its_own_wrong_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
