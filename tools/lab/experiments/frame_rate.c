// When the frame rate changes the result and when it does not: delta time, then fixed steps.
#include <math.h>

#include "tools/lab/experiments/experiment.h"
#include "tools/lab/experiments/integrate.h"

enum {
    FLIGHT_MS = 2000,
    REFERENCE_FPS = 240
};

static vector gravity(vector pos) {
    (void)pos;
    return (vector){0, -10};
}

static void fall(game_loop *r, double dt_s) {
    r->current = integrate(EXPLICIT_EULER, r->current, gravity, dt_s);
}

// A ball that should be in the air for FLIGHT_MS, moving sideways at a constant speed.
static game_loop throw_ball(instep_loop loop, uint32_t fps) {
    game_loop r = game_loop_start(loop, fps);
    game_loop_place(&r, (body){.vel = {7, 10}});
    r.step = fall;
    return r;
}

// Every machine draws a frame at the very end of the flight, so that they can be compared.
static vector landing(game_loop r) {
    game_loop_run(&r, FLIGHT_MS * MS - 1);
    r.next_us = FLIGHT_MS * MS;
    game_loop_run(&r, FLIGHT_MS * MS);
    return r.current.pos;
}

static void trace_flight(plot *p, game_loop r, stroke style) {
    series *s = plot_series(p, r.label, r.ink, style);
    do {
        series_add(s, r.current.pos.x, r.current.pos.y);
    } while (game_loop_frame(&r, FLIGHT_MS * MS));
}

static const axis distance_axis = {.label = "distance (m)"};
static const axis height_axis = {.label = "height (m)"};

// Delta time ----------------------------------------------------------------------------------

enum {
    STEADY_FAST,
    STEADY_SLOW,
    UNEVEN,
    UNEVEN_REPEATED,
    UNEVEN_OTHER,
    DELTA_RUNS,
    DELTA_FPS = 10
};

static game_loop start_delta(uint32_t index, uint32_t fps) {
    static const colour inks[DELTA_RUNS] = {COLOUR_TEXT, COLOUR_PINK, COLOUR_ACCENT, COLOUR_VIOLET,
                                            COLOUR_WARN};
    game_loop r = throw_ball(INSTEP_LOOP_DELTA, index == STEADY_FAST    ? REFERENCE_FPS
                                                : index == UNEVEN_OTHER ? 2 * fps
                                                                        : fps);
    r.ink = inks[index];
    game_loop_label(&r, "%u fps", r.fps);
    if (index >= UNEVEN) {
        game_loop_add_jitter(&r, index == UNEVEN_OTHER ? 2 : 1);
        game_loop_label(&r, "uneven deltas %s",
                        index == UNEVEN            ? "A"
                        : index == UNEVEN_REPEATED ? "A again"
                                                   : "B");
    }
    return r;
}

static void measure_delta(findings *f) {
    plot *flight = findings_plot(f, "The ball's flight", distance_axis, height_axis);
    plot *sideways = findings_plot(f, "Its sideways motion, at constant speed",
                                   (axis){.label = "time (s)"}, distance_axis);
    data_table *t = findings_table(f, "Where the ball is after 2 s; exactly 14 m along and 0 m up");
    table_column(t, 6, "along (m)");
    table_column(t, 6, "up (m)");
    for (uint32_t i = 0; i < DELTA_RUNS; i++) {
        game_loop r = start_delta(i, DELTA_FPS);
        const stroke style = i == UNEVEN ? STROKE_WIDE : i > UNEVEN ? STROKE_DASHED : STROKE_PLAIN;
        const vector end = landing(r);
        row *result = table_row(t, r.ink, "%s", r.label);
        result->values[0] = end.x;
        result->values[1] = end.y;
        trace_flight(flight, r, style);
        series *along = plot_series(sideways, r.label, r.ink, style);
        do {
            series_add(along, seconds(r.frame_us), r.current.pos.x);
        } while (game_loop_frame(&r, FLIGHT_MS * MS));
    }
    findings_conclude(f,
                      "Delta time is right at constant speed: every ball goes %.3f m along. It is "
                      "repeatable too: the same deltas give the same height, bit for bit. But no "
                      "two machines get the same deltas, and under gravity 10 fps and 240 fps end "
                      "%.2f m apart.",
                      t->rows[STEADY_SLOW].values[0],
                      t->rows[STEADY_SLOW].values[1] - t->rows[STEADY_FAST].values[1]);
}

static const scenario delta_scenario = {.caption = "They keep pace sideways, and part vertically.",
                                        .loop_count = DELTA_RUNS,
                                        .start = start_delta,
                                        .fps = DELTA_FPS,
                                        .length_ms = FLIGHT_MS,
                                        .slowdown = 2,
                                        .high = {14, 6}};

const experiment delta_experiment = {
    "delta", "Delta time is right at constant speed",
    "Five delta-time loops throw a ball with plain Euler. Two get the very same uneven deltas.",
    measure_delta, &delta_scenario};

// Fixed steps ---------------------------------------------------------------------------------

static game_loop start_fixed(uint32_t index, uint32_t fps) {
    game_loop r = throw_ball(index < 2 ? INSTEP_LOOP_FIXED : INSTEP_LOOP_DELTA,
                             index == 0 ? REFERENCE_FPS : fps);
    r.ink = index == 1 ? COLOUR_TEXT : r.ink;
    return r;
}

static void measure_fixed(findings *f) {
    static const uint32_t frame_rates[] = {1, 2, 5, 10, 30, 60, 144, 240};
    static const instep_loop loops[] = {INSTEP_LOOP_DELTA, INSTEP_LOOP_FIXED};
    plot *ends = findings_plot(
        f, "Height after 2 s",
        (axis){.label = "frame rate (fps)", .log = true, .min = 1, .max = 240}, height_axis);
    data_table *t = findings_table(f, "Height of the ball after 2 s, in metres");
    for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
        table_column(t, 5, "%u fps", frame_rates[i]);
    }
    for (uint32_t l = 0; l < COUNT_OF(loops); l++) {
        const char *name = instep_loop_name(loops[l]);
        row *result = table_row(t, loop_colour(loops[l]), "%s", name);
        series *curve = plot_series(ends, name, result->ink, STROKE_PLAIN);
        for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
            result->values[i] = landing(throw_ball(loops[l], frame_rates[i])).y;
            series_add(curve, frame_rates[i], result->values[i]);
        }
    }
    plot *flight = findings_plot(f, "The ball's flight", distance_axis, height_axis);
    for (uint32_t i = 0; i < 3; i++) {
        trace_flight(flight, start_fixed(i, 5), i == 0 ? STROKE_WIDE : STROKE_PLAIN);
    }
    findings_conclude(f,
                      "Under fixed steps the crudest integrator gives one result, bit for bit, at "
                      "any frame rate down to 1 fps. It is %.2f m from the exact answer, but so is "
                      "everyone else's, and agreement is what a match needs.",
                      t->rows[1].values[0]);
}

static const scenario fixed_scenario = {
    .caption = "The slow fixed loop draws less often, on the same arc.",
    .loop_count = 3,
    .start = start_fixed,
    .fps = 5,
    .length_ms = FLIGHT_MS,
    .slowdown = 2,
    .high = {14, 6.5}};

const experiment fixed_experiment = {
    "fixed", "Fixed steps give one result at any frame rate",
    "The same ball and the same plain Euler, under delta time and under fixed steps of 60 Hz.",
    measure_fixed, &fixed_scenario};
