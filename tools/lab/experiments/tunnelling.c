// A fast bullet steps over its target.
#include <math.h>

#include "tools/lab/experiments/experiment.h"

#define SPEED 50.0
#define TARGET_X 12.5
#define TARGET_RADIUS 0.5

enum {
    SHOTS = 500
};
enum {
    DELTA_DISTANCE,
    DELTA_SWEPT,
    FIXED_DISTANCE,
    GUN_COUNT
};

// A bullet that has hit stops.
static void fly(game_loop *r, double dt_s) {
    body *bullet = &r->current;
    const double from = bullet->pos.x, to = from + bullet->vel.x * dt_s;
    const double nearest = r->variant == DELTA_SWEPT ? fmin(fmax(TARGET_X, from), to) : to;
    const bool hit = fabs(nearest - TARGET_X) <= TARGET_RADIUS;
    if (hit) {
        *bullet = (body){.pos = {nearest, 0}};
    } else {
        bullet->pos.x = to;
    }
}

static game_loop start(uint32_t gun, uint32_t fps) {
    game_loop r =
        game_loop_start(gun == FIXED_DISTANCE ? INSTEP_LOOP_FIXED : INSTEP_LOOP_DELTA, fps);
    game_loop_label(&r, "%s, %s", instep_loop_name(r.timestep.loop),
                    gun == DELTA_SWEPT ? "swept ray" : "distance check");
    game_loop_place(&r, (body){.vel = {SPEED, 0}});
    if (gun == DELTA_SWEPT) {
        r.ink = COLOUR_ACCENT;
    }
    r.variant = gun;
    r.step = fly;
    return r;
}

// Shots start from evenly spread distances, so that they meet the target at every phase of a step.
static double hits_percent(uint32_t gun, uint32_t fps) {
    uint32_t hits = 0;
    for (uint32_t shot = 0; shot < SHOTS; shot++) {
        game_loop r = start(gun, fps);
        r.current.pos.x = SPEED / fps * (shot + 0.5) / SHOTS;
        game_loop_run(&r, SECOND / 2);
        hits += r.current.vel.x == 0;
    }
    return 100.0 * hits / SHOTS;
}

static void measure(findings *f) {
    static const uint32_t frame_rates[] = {240, 120, 60, 40, 30, 20, 15, 10};
    static const stroke strokes[GUN_COUNT] = {STROKE_PLAIN, STROKE_WIDE, STROKE_THIN};
    plot *p = findings_plot(f, "Shots that hit", (axis){.label = "render frame (ms)"},
                            (axis){.label = "hits (%)", .min = 0, .max = 100});
    data_table *t = findings_table(f, "Perfectly aimed shots that hit, in percent");
    for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
        table_column(t, 0, "%u fps", frame_rates[i]);
    }
    for (uint32_t gun = 0; gun < GUN_COUNT; gun++) {
        const game_loop r = start(gun, TICK_RATE);
        row *result = table_row(t, r.ink, "%s", r.label);
        series *curve = plot_series(p, r.label, r.ink, strokes[gun]);
        for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
            result->values[i] = hits_percent(gun, frame_rates[i]);
            series_add(curve, 1000.0 / frame_rates[i], result->values[i]);
        }
    }
    const uint32_t slowest = COUNT_OF(frame_rates) - 1;
    findings_conclude(f,
                      "A distance check misses once a step is longer than the target is wide: "
                      "with delta time at 10 fps, %.0f%% of perfect shots hit. A swept ray hits "
                      "%.0f%% at any step. A fixed step caps the stride, so a check that works on "
                      "your machine works on all.",
                      t->rows[DELTA_DISTANCE].values[slowest],
                      t->rows[DELTA_SWEPT].values[slowest]);
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    const game_loop *top = &ended[DELTA_DISTANCE];
    const double stride = SPEED * top->longest_jump_s;
    const char *outcome = "steps over it";
    if (top->current.vel.x == 0) {
        outcome = stride > 2 * TARGET_RADIUS ? "hits, but only by luck" : "hits";
    }
    line_append(
        caption,
        "With delta time the bullet moves up to %.1f m in a step, and the target is 1 m wide. "
        "The top bullet %s.",
        stride, outcome);
}

static const scenario tunnelling_scenario = {.describe = describe,
                                             .least_fps = 5,
                                             .loop_count = GUN_COUNT,
                                             .start = start,
                                             .fps = 15,
                                             .length_ms = 500,
                                             .slowdown = 8,
                                             .high = {25, 0},
                                             .landmark = {TARGET_X, 0},
                                             .landmark_radius = TARGET_RADIUS};

const experiment tunnelling_experiment = {
    "tunnelling",
    "A long step jumps over the target",
    "500 bullets at 50 m/s are aimed at the middle of a target 1 m wide, at each frame rate.",
    measure,
    &tunnelling_scenario,
    {[LISTING_DELTA] = true, [LISTING_FIXED] = true}};
