#include <math.h>

#include "tests/games/samples.h"
#include "tests/unit.h"

enum {
    SAMPLES = 200000
};

static const double one = INSTEP_FIX_ONE;

// Doubles hold these products to far better than the 0.001 of a step that is allowed over a half.
static void assert_nearest(instep_fix result, double exact) {
    const double error = fabs(result - fmax(INSTEP_FIX_MIN, fmin(INSTEP_FIX_MAX, exact)));
    if (!(error <= 0.501)) {
        fail_msg("%d is %f steps from %f", result, error, exact);
    }
}

TEST(arithmetic_gives_the_nearest_step_or_saturates) {
    instep_rng rng = instep_rng_seed(1);
    for (int i = 0; i < SAMPLES; i++) {
        const instep_fix a = sample_fix(&rng);
        const instep_fix b = sample_fix(&rng);
        const instep_fix share = sample_fix(&rng);
        assert_nearest(instep_fix_add(a, b), (double)a + b);
        assert_nearest(instep_fix_sub(a, b), (double)a - b);
        assert_nearest(instep_fix_mul(a, b), (double)a * b / one);
        assert_nearest(instep_fix_div(a, b), a == 0 ? 0 : a * one / b);
        assert_nearest(instep_fix_abs(a), fabs((double)a));
        assert_nearest(instep_fix_lerp(a, b, share), a + ((double)b - a) * share / one);
        assert_nearest(instep_fix_sqrt(a), sqrt(fmax(a * one, 0)));
        assert_nearest(instep_fix_from_int(a), a * one);
        assert_true(instep_fix_round(a) == lround(a / one));
        assert_true(instep_fix_floor(a) == lround(floor(a / one)));
        assert_true(instep_fix_to_double(a) == a / one);
    }
}

TEST(halves_round_away_from_zero) {
    assert_int_equal(instep_fix_mul(1, INSTEP_FIX_ONE / 2), 1);
    assert_int_equal(instep_fix_mul(-1, INSTEP_FIX_ONE / 2), -1);
    assert_int_equal(instep_fix_mul(1, INSTEP_FIX_ONE / 2 - 1), 0);
    assert_int_equal(instep_fix_div(5, INSTEP_FIX(2)), 3);
    assert_int_equal(instep_fix_div(5, INSTEP_FIX(-2)), -3);
    assert_int_equal(instep_fix_lerp(3, 0, INSTEP_FIX_ONE / 2), 2);
    assert_int_equal(instep_fix_lerp(0, -3, INSTEP_FIX_ONE / 2), -2);
}

TEST(undefined_cases_have_their_stated_results) {
    const instep_vec2 zero = {0, 0};
    assert_int_equal(instep_fix_div(1, 0), INSTEP_FIX_MAX);
    assert_int_equal(instep_fix_div(-1, 0), INSTEP_FIX_MIN);
    assert_int_equal(instep_fix_div(0, 0), 0);
    assert_int_equal(instep_fix_sqrt(-1), 0);
    assert_int_equal(instep_fix_atan2(0, 0), 0);
    assert_int_equal(instep_vec2_length(instep_vec2_normalize(zero)), 0);
    assert_false(instep_vec2_within(zero, zero, -1));
}

TEST(clamp_prefers_the_low_bound_when_they_cross) {
    assert_int_equal(instep_fix_clamp(0, 1, 3), 1);
    assert_int_equal(instep_fix_clamp(2, 1, 3), 2);
    assert_int_equal(instep_fix_clamp(4, 1, 3), 3);
    assert_int_equal(instep_fix_clamp(2, 3, 1), 3);
}

static void check_angle(instep_fix angle) {
    assert_nearest(instep_fix_sin(angle), sin(angle / one) * one);
    assert_nearest(instep_fix_cos(angle), cos(angle / one) * one);
}

TEST(sine_and_cosine_match_libm_at_every_angle_of_a_turn_and_far_beyond) {
    for (instep_fix angle = -INSTEP_FIX_PI; angle <= INSTEP_FIX_PI; angle++) {
        check_angle(angle);
    }
    instep_rng rng = instep_rng_seed(2);
    for (int i = 0; i < SAMPLES; i++) {
        check_angle(sample_fix(&rng));
    }
}

TEST(atan2_matches_libm_in_every_quadrant) {
    instep_rng rng = instep_rng_seed(3);
    for (int i = 0; i < SAMPLES; i++) {
        const instep_vec2 v = sample_vec2(&rng);
        assert_nearest(instep_fix_atan2(v.y, v.x), atan2(v.y, v.x) * one);
    }
    assert_int_equal(instep_fix_atan2(0, -1), INSTEP_FIX_PI);
    assert_int_equal(instep_fix_atan2(-1, INT32_MIN), -INSTEP_FIX_PI);
}

TEST(vectors_match_libm_however_long_or_short) {
    instep_rng rng = instep_rng_seed(4);
    for (int i = 0; i < SAMPLES; i++) {
        const instep_vec2 a = sample_vec2(&rng);
        const instep_vec2 b = sample_vec2(&rng);
        const double length = hypot(a.x, a.y);
        // The products are exact in a long double, and may all but cancel.
        assert_nearest(instep_vec2_dot(a, b),
                       (double)((long double)a.x * b.x + (long double)a.y * b.y) / one);
        assert_nearest(instep_vec2_cross(a, b),
                       (double)((long double)a.x * b.y - (long double)a.y * b.x) / one);
        assert_nearest(instep_vec2_length(a), length);
        assert_nearest(instep_vec2_normalize(a).x, a.x * one / fmax(length, 1));
        assert_nearest(instep_vec2_normalize(a).y, a.y * one / fmax(length, 1));
    }
}

TEST(vector_forms_act_on_each_component) {
    const instep_vec2 a = {INSTEP_FIX(1), INSTEP_FIX(-2)};
    const instep_vec2 b = {INSTEP_FIX(5), INSTEP_FIX(6)};
    const instep_vec2 got[] = {
        instep_vec2_add(a, b), instep_vec2_sub(a, b), instep_vec2_scale(a, INSTEP_FIX(3)),
        instep_vec2_lerp(a, b, INSTEP_FIX_ONE / 4), instep_vec2_from_angle(INSTEP_FIX_PI / 2)};
    const int32_t wanted[][2] = {{6, 4}, {-4, -8}, {3, -6}, {2, 0}, {0, 1}};
    for (size_t i = 0; i < sizeof got / sizeof got[0]; i++) {
        assert_true(instep_vec2_within(
            got[i], instep_vec2_of(INSTEP_FIX(wanted[i][0]), INSTEP_FIX(wanted[i][1])), 1));
    }
}

TEST(within_is_exact_at_the_edge_and_across_the_whole_range) {
    const instep_vec2 near = {INSTEP_FIX(-3000), INSTEP_FIX(-4000)};
    const instep_vec2 far = {INSTEP_FIX(15000), INSTEP_FIX(20000)};
    assert_true(instep_vec2_within(near, far, INSTEP_FIX(30000)));
    assert_false(instep_vec2_within(near, far, INSTEP_FIX(30000) - 1));
    assert_false(instep_vec2_within(instep_vec2_of(INT32_MIN, INT32_MIN),
                                    instep_vec2_of(INT32_MAX, INT32_MAX), INSTEP_FIX_MAX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_gives_the_nearest_step_or_saturates),
        cmocka_unit_test(halves_round_away_from_zero),
        cmocka_unit_test(undefined_cases_have_their_stated_results),
        cmocka_unit_test(clamp_prefers_the_low_bound_when_they_cross),
        cmocka_unit_test(sine_and_cosine_match_libm_at_every_angle_of_a_turn_and_far_beyond),
        cmocka_unit_test(atan2_matches_libm_in_every_quadrant),
        cmocka_unit_test(vectors_match_libm_however_long_or_short),
        cmocka_unit_test(vector_forms_act_on_each_component),
        cmocka_unit_test(within_is_exact_at_the_edge_and_across_the_whole_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
