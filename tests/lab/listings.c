// The listings that the lab shows, compiled as they are, step and blend as the real loops do.
#include <instep/random.h>
#include <instep/timestep.h>

#include "base/units.h"
#include "tests/unit.h"

#define STEP (1.0 / 60)

enum {
    MAX_STEPS = 4,
    FRAMES = 2000
};

static instep_timestep real;
static instep_rng rng;
static uint64_t now_us;
static uint32_t frames, steps;
static instep_steps wanted;

static void start(instep_loop loop) {
    real = instep_timestep_start(loop, 60);
    rng = instep_rng_seed(1);
    now_us = 1;
    frames = 0;
    instep_timestep_advance(&real, 0);
}

// Frames are up to 30 ms long, with a hitch now and then. Their times are odd, which keeps them off
// the tick boundaries, where the listings' floating point could round either way.
static bool next_frame(void) {
    now_us += 2 + 2 * (uint64_t)instep_rng_below(&rng, frames % 50 == 0 ? 500 * MS : 15 * MS);
    wanted = instep_timestep_advance(&real, now_us);
    steps = 0;
    return frames++ < FRAMES;
}

static double now(void) {
    return (double)now_us / SECOND;
}

static void update(double dt_s) {
    assert_near(dt_s * SECOND, wanted.dt_us, 0.5);
    steps++;
}

static void draw_blended(double blend) {
    assert_int_equal(steps, wanted.count);
    assert_near(blend, wanted.blend, 1e-6);
}

static void draw(void) {
    draw_blended(1);
}

TEST(do_nothing) {
    int ticks = 0;
    start(INSTEP_LOOP_DO_NOTHING);
#include "tools/lab/listings/do_nothing.inc"
    assert_true(real.dropped_ticks > 0);
}

TEST(delta) {
    double last = 0;
    start(INSTEP_LOOP_DELTA);
#include "tools/lab/listings/delta.inc"
    assert_true(last > 0);
}

TEST(fixed) {
    int ticks = 0;
    start(INSTEP_LOOP_FIXED);
#include "tools/lab/listings/fixed.inc"
    assert_int_equal(real.dropped_ticks, 0);
}

TEST(bounded) {
    int ticks = 0;
    start(INSTEP_LOOP_FIXED);
    real.max_steps = MAX_STEPS;
#include "tools/lab/listings/bounded.inc"
    assert_true(real.dropped_ticks > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(do_nothing), cmocka_unit_test(delta),
                                       cmocka_unit_test(fixed), cmocka_unit_test(bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
