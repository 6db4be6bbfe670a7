// Each live picture's caption, at every frame rate, with and without interpolation and a hitch.
// What it claims is checked against the dots that were drawn and against closed forms, never
// against the figures from which it was written.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/lab/keyboard.h"
#include "tests/unit.h"

static lab shown;
static uint32_t fps;
static bool hitched;

static const char *const integrators[] = {"explicit Euler", "semi-implicit Euler",
                                          "half-step gravity", "velocity Verlet", "RK4"};

// Reading the caption -------------------------------------------------------------------------

static void expect(bool holds, const char *what) {
    if (!holds) {
        fail_msg("%s at %u fps%s: wrong about %s: %s", experiments[shown.selected]->name, fps,
                 hitched ? " after a hitch" : "", what, shown.animation.caption);
    }
}

// The caption's number of that index, counted from 0, must be `value`, to the digits that it gives.
static void claims_within(uint32_t index, double value, double margin) {
    const char *at = shown.animation.caption;
    char *end = NULL;
    double claimed = 0;
    for (uint32_t i = 0; i <= index; i++) {
        at = strpbrk(end ? end : at, "0123456789");
        assert_non_null(at);
        claimed = strtod(at, &end);
    }
    const char *dot = memchr(at, '.', (size_t)(end - at));
    const double digit = pow(10, dot ? -(double)(end - dot - 1) : 0);
    char what[LABEL_BYTES];
    snprintf(what, sizeof what, "number %u, which is %g", index, value);
    expect(fabs(claimed - value) <= digit * 0.501 + margin, what);
}

static void claims(uint32_t index, double value) {
    claims_within(index, value, 0);
}

// Whether the sentence that has `lead` in it goes on to name `name`.
static bool lists(const char *lead, const char *name) {
    const char *list = strstr(shown.animation.caption, lead);
    const char *found = list ? strstr(list, name) : NULL;
    return found && found < strchr(list + strlen(lead), '.');
}

// Reading the picture -------------------------------------------------------------------------

static uint32_t dots(uint32_t lane) {
    return shown.animation.bodies[lane].pictures;
}

static vector dot(uint32_t lane, uint32_t index) {
    return shown.animation.bodies[lane].trail[index];
}

static vector last_dot(uint32_t lane) {
    return dot(lane, dots(lane) - 1);
}

static double longest_stride(uint32_t lane) {
    double longest = 0;
    for (uint32_t i = 1; i < dots(lane); i++) {
        longest = fmax(longest, dot(lane, i).x - dot(lane, i - 1).x);
    }
    return longest;
}

// Interpolation draws a fixed-step body up to one step short of its state.
static double blending(double speed) {
    return shown.interpolate ? speed / 60 : 0;
}

// The experiments -----------------------------------------------------------------------------

static void check_solo(void) {
    claims(0, 1000 * fmax(longest_stride(0), longest_stride(1)));
    claims(1, 1000 * longest_stride(2));
    claims_within(2, 1000 * longest_stride(3), 1000 * blending(1));
    claims(4, last_dot(0).x);
    claims(5, last_dot(1).x);
    if (!hitched) {
        claims(4, 3.5);
    }
}

// Explicit Euler leaves the ball too high by g / 2 times the sum of the squares of the steps.
static double euler_height(uint32_t lane) {
    double squares = 0;
    for (uint32_t i = 1; i < dots(lane); i++) {
        squares += pow((dot(lane, i).x - dot(lane, i - 1).x) / 7, 2);
    }
    return 5 * squares;
}

static void check_delta(void) {
    const double right[] = {240, 14, euler_height(0), fps, 14, euler_height(1), 0};
    for (uint32_t i = 0; i < COUNT_OF(right); i++) {
        claims(i, right[i]);
    }
    assert_near(last_dot(2).y, last_dot(3).y, 0);
}

static void check_fixed(void) {
    const double right[] = {fps, euler_height(0), 1.0 / 6, 240, 1.0 / 6, fps};
    for (uint32_t i = 0; i < COUNT_OF(right); i++) {
        claims(i, right[i]);
    }
    expect(lists("Here", "one step long") == (fabs(last_dot(0).y - 1.0 / 6) < 1e-4), "the deltas");
}

// Thrust for the last n steps lifts the body by 4 m/s^2 times n (n + 1) / 2 steps squared. The
// receiver first thrusts in the frame that follows the key's arrival at 0.65 s.
static void check_inputs(void) {
    claims(1, fps);
    claims_within(2, fabs(last_dot(0).y - last_dot(1).y), blending(1.5));
    claims(3, 0);
    assert_near(last_dot(2).y, last_dot(3).y, 0);
    if (!hitched) {
        const uint32_t frames_before = 65 * fps / 100, n = 120 - frames_before * 60 / fps;
        claims(2, fabs(90.0 * 91 - n * (n + 1)) * 2 / 3600);
    }
}

static void check_jump(void) {
    claims(0, 8.0 * 8 / (2 * 20));
    for (uint32_t lane = 0; lane < 5; lane++) {
        double highest = 0;
        for (uint32_t i = 0; i < dots(lane); i++) {
            highest = fmax(highest, dot(lane, i).y);
            expect(lane < 2 || fabs(dot(lane, i).y - dot(2, i).y) < 1e-9, "the overlap");
        }
        claims(lane < 2 ? lane + 1 : 3, highest);
    }
}

static void check_orbit(void) {
    for (uint32_t lane = 0; lane < 5; lane++) {
        double farthest = 0;
        for (uint32_t i = 0; i < dots(lane); i++) {
            farthest = fmax(farthest, hypot(dot(lane, i).x, dot(lane, i).y));
        }
        expect(lists("past 1.25 m", integrators[lane]) == (farthest > 1.25), integrators[lane]);
        if (fps == 240 && !hitched && lane == 4) {
            claims(0, farthest);
        }
    }
}

// Each step multiplies (position, speed / 35) by a matrix, written here in h = 35 dt.
static double swing_in_theory(uint32_t method) {
    const double h = 35.0 / fps, c = 1 - h * h / 2;
    const double cos4 = c + pow(h, 4) / 24, sin4 = h - pow(h, 3) / 6;
    const double matrices[5][4] = {{1, h, -h, 1},
                                   {1 - h * h, h, -h, 1},
                                   {c, h, -h, 1},
                                   {c, h, -h + pow(h, 3) / 4, c},
                                   {cos4, sin4, -sin4, cos4}};
    const double *m = matrices[method];
    vector v = {1, 0};
    for (uint32_t i = 0; i < fps; i++) {
        v = (vector){m[0] * v.x + m[1] * v.y, m[2] * v.x + m[3] * v.y};
    }
    return hypot(v.x, v.y);
}

static void check_spring(void) {
    for (uint32_t lane = 0; lane < 5; lane++) {
        const double speed = shown.animation.bodies[lane].loop.current.vel.x;
        const double swing = hitched ? hypot(last_dot(lane).x, speed / 35) : swing_in_theory(lane);
        expect(lists("above 2 m", integrators[lane]) == (swing > 2), integrators[lane]);
        expect(lists("Below 0.5 m", integrators[lane]) == (swing < 0.5), integrators[lane]);
    }
}

static void check_tunnelling(void) {
    const bool hit = fabs(last_dot(0).x - 12.5) <= 0.5;
    claims(0, longest_stride(0));
    expect(lists("The top", "hits") == hit, "the hit");
    expect(lists("The top", "steps over") == (last_dot(0).x > 13), "the miss");
    expect(lists("The top", "luck") == (hit && longest_stride(0) > 1), "the luck");
    assert_near(last_dot(1).x, 12.5, 0.5);
    assert_near(last_dot(2).x, 12.5, 0.5 + blending(50));
}

// The unbounded loop's steps in one frame make up the time since the frame before.
static void check_spiral(void) {
    const double unbounded = shown.animation.bodies[0].loop.current.pos.x;
    claims(1, unbounded);
    claims_within(2, last_dot(1).x, 4.0 / 60);
    expect(unbounded < 7.05, "the 25 ms that a step takes");
    const game_loop *r = &shown.animation.bodies[0].loop;
    claims_within(3, fmax(longest_stride(0), r->due.count / 60.0), 2.0 / 60);
    if (!hitched) {
        claims_within(4, fmax(1.0 / fps, 0.1), 0.0);
    }
}

static void check_judder(void) {
    for (uint32_t i = 0; i < 3 && !hitched; i++) {
        claims_within(2 * i, (dots(2 * i) - 1) / (60 * last_dot(2 * i).x), 0.1);
        for (uint32_t k = 2; k < dots(2 * i + 1); k++) {
            expect(dot(2 * i + 1, k).x > dot(2 * i + 1, k - 1).x, "which lanes have piles");
        }
    }
}

// The last frame is still stepping at 10 s, so the last dot is that of the frame before.
static void check_clocks(void) {
    claims(1, fps);
    for (uint32_t lane = 0; lane < 5; lane++) {
        claims_within(2 + lane, 60 * last_dot(lane).x / (10 - 1.0 / fps), 0.4);
    }
    if (!hitched) {
        claims(2, fmin(fps, 60));
        claims(3, fmin(fps, 60));
        claims_within(5, 62.5, 0.1);
        claims(6, 60);
    }
}

static void check_cheat(void) {
    const double rates[] = {60, fmin(2.0 * fps, 240), fps};
    for (uint32_t lane = 0; lane < 3; lane++) {
        claims(2 + 2 * lane, hitched ? 60 * last_dot(lane).x : 10 * fmin(rates[lane], 60));
        claims(3 + 2 * lane, rates[lane]);
    }
}

// The sweep -----------------------------------------------------------------------------------

// The caption is read as soon as the keys are pressed, and must not change afterwards.
static void show_once(void (*check)(void)) {
    const uint64_t length_us = animation_length_us(shown.animation.scenario);
    press(&shown, SDLK_r);
    lab_advance(&shown, length_us / 5);
    if (hitched) {
        press(&shown, SDLK_h);
    }
    char early[LINE_BYTES];
    memcpy(early, shown.animation.caption, sizeof early);
    lab_advance(&shown, length_us - length_us / 5);
    assert_string_equal(early, shown.animation.caption);
    assert_int_equal(early[strlen(early) - 1], '.');
    check();
}

TEST(every_caption_agrees_with_the_picture_at_every_setting) {
    static void (*const checks[EXPERIMENT_COUNT - 1])(void) = {
        check_solo,   check_delta,      check_fixed,  check_inputs, check_jump,   check_orbit,
        check_spring, check_tunnelling, check_spiral, check_judder, check_clocks, check_cheat};
    for (uint32_t i = 1; i < EXPERIMENT_COUNT; i++) {
        lab_open(&shown, experiments[i]);
        press_times(&shown, SDLK_DOWN, 20);
        do {
            fps = shown.conditions.slow_fps;
            for (int variant = 0; variant < 4; variant++) {
                hitched = variant >= 2;
                press(&shown, SDLK_i);
                show_once(checks[i - 1]);
            }
            press(&shown, SDLK_UP);
        } while (shown.conditions.slow_fps != fps);
        assert_true(fps == MAX_FPS || !lab_offers(&shown, ACTION_FASTER));
        lab_close(&shown);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_caption_agrees_with_the_picture_at_every_setting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
