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

static const scenario delta_scenario, fixed_scenario;

static void trace_flight(plot *p, const scenario *shown, game_loop r, stroke style) {
    series *s = plot_series(p, r.label, r.ink, style);
    do {
        series_add(s, r.current.pos.x, r.current.pos.y);
    } while (scenario_advance(shown, &r, UINT64_MAX));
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
    static const colour inks[DELTA_RUNS] = {COLOUR_TEXT, COLOUR_PINK, COLOUR_ACCENT, COLOUR_GOOD,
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
    static const stroke strokes[DELTA_RUNS] = {STROKE_PLAIN, STROKE_DASHED, STROKE_WIDE,
                                               STROKE_THIN, STROKE_THIN};
    plot *flight = findings_plot(f, "The ball's flight", distance_axis, height_axis);
    plot *sideways = findings_plot(f, "Its sideways motion, at constant speed",
                                   (axis){.label = "time (s)"}, distance_axis);
    data_table *t = findings_table(f, "Where the ball is after 2 s; exactly 14 m along and 0 m up");
    table_column(t, 6, "along (m)");
    table_column(t, 6, "up (m)");
    for (uint32_t i = 0; i < DELTA_RUNS; i++) {
        game_loop r = start_delta(i, DELTA_FPS);
        const stroke style = strokes[i];
        const vector end = scenario_finish(&delta_scenario, r).current.pos;
        row *result = table_row(t, r.ink, "%s", r.label);
        result->values[0] = end.x;
        result->values[1] = end.y;
        trace_flight(flight, &delta_scenario, r, style);
        series *along = plot_series(sideways, r.label, r.ink, style);
        do {
            series_add(along, seconds(r.frame_us), r.current.pos.x);
        } while (scenario_advance(&delta_scenario, &r, UINT64_MAX));
    }
    findings_conclude(f,
                      "Delta time is right at constant speed: every ball goes %.3f m along. It is "
                      "repeatable too: the same deltas give the same height, bit for bit. But no "
                      "two machines get the same deltas, and under gravity 10 fps and 240 fps end "
                      "%.2f m apart.",
                      t->rows[STEADY_SLOW].values[0],
                      t->rows[STEADY_SLOW].values[1] - t->rows[STEADY_FAST].values[1]);
}

static void describe_delta(const game_loop *ended, char caption[LINE_BYTES]) {
    const vector fast = ended[STEADY_FAST].current.pos, slow = ended[STEADY_SLOW].current.pos;
    line_append(caption,
                "At %u fps the ball ends %.2f m along and %.2f m up; at %u fps, %.2f m along and "
                "%.2f m up. "
                "The two runs on deltas A end %.2f m apart.",
                ended[STEADY_FAST].fps, fast.x, fast.y, ended[STEADY_SLOW].fps, slow.x, slow.y,
                fabs(ended[UNEVEN].current.pos.y - ended[UNEVEN_REPEATED].current.pos.y));
}

static const scenario delta_scenario = {.describe = describe_delta,
                                        .ends_together = true,
                                        .loop_count = DELTA_RUNS,
                                        .start = start_delta,
                                        .fps = DELTA_FPS,
                                        .length_ms = FLIGHT_MS,
                                        .slowdown = 2,
                                        .high = {14, 6}};

const experiment delta_experiment = {
    "delta",
    "Delta time is right at constant speed",
    "Five delta-time loops throw a ball with explicit Euler. Two get the same deltas.",
    measure_delta,
    &delta_scenario,
    {[LISTING_DELTA] = true}};

// Fixed steps ---------------------------------------------------------------------------------

enum {
    SLOW_DELTA,
    FAST_FIXED,
    SLOW_FIXED,
    FIXED_RUNS,
    FIXED_FPS = 5
};

static game_loop start_fixed(uint32_t index, uint32_t fps) {
    game_loop r = throw_ball(index == SLOW_DELTA ? INSTEP_LOOP_DELTA : INSTEP_LOOP_FIXED,
                             index == FAST_FIXED ? REFERENCE_FPS : fps);
    if (index == SLOW_FIXED) {
        r.ink = COLOUR_TEXT;
    }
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
            result->values[i] =
                scenario_finish(&fixed_scenario, throw_ball(loops[l], frame_rates[i]))
                    .current.pos.y;
            series_add(curve, frame_rates[i], result->values[i]);
        }
    }
    plot *flight = findings_plot(f, "The ball's flight", distance_axis, height_axis);
    for (uint32_t i = 0; i < FIXED_RUNS; i++) {
        const game_loop r = start_fixed(i, FIXED_FPS);
        trace_flight(flight, &fixed_scenario, r, stroke_for(r.fps, STROKE_WIDE));
    }
    findings_conclude(f,
                      "Under fixed steps even explicit Euler gives one result, bit for bit, at "
                      "any frame rate down to 1 fps. It is %.2f m from the exact answer, but so is "
                      "everyone else's, and agreement is what a match needs. Delta time gives that "
                      "result only at a steady 60 fps.",
                      t->rows[1].values[0]);
}

static void describe_fixed(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(caption,
                "Delta time at %u fps ends %.3f m up. Fixed steps end %.3f m up at %u fps and %.3f "
                "m up at %u fps.",
                ended[SLOW_DELTA].fps, ended[SLOW_DELTA].current.pos.y,
                ended[FAST_FIXED].current.pos.y, ended[FAST_FIXED].fps,
                ended[SLOW_FIXED].current.pos.y, ended[SLOW_FIXED].fps);
    if (ended[SLOW_DELTA].fps == TICK_RATE && ended[SLOW_DELTA].steps == ended[SLOW_FIXED].steps) {
        line_append(caption, " Here each delta happens to be one step long.");
    }
}

static const scenario fixed_scenario = {.describe = describe_fixed,
                                        .ends_together = true,
                                        .loop_count = FIXED_RUNS,
                                        .start = start_fixed,
                                        .fps = FIXED_FPS,
                                        .length_ms = FLIGHT_MS,
                                        .slowdown = 2,
                                        .high = {14, 6.5}};

const experiment fixed_experiment = {
    "fixed",
    "Fixed steps give one result at any frame rate",
    "The same ball and integrator, under delta time and under fixed steps of 60 Hz.",
    measure_fixed,
    &fixed_scenario,
    {[LISTING_DELTA] = true, [LISTING_FIXED] = true}};
