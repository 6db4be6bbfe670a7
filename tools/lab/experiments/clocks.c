// Three loops that look like fixed steps and keep the wrong time.
#include "tools/lab/experiments/experiment.h"

enum {
    LENGTH_MS = 20000,
    STEP_COST_US = 4 * MS,
    SLOW_FPS = 30,
    TICK_US = (SECOND + TICK_RATE / 2) / TICK_RATE
};
enum {
    DO_NOTHING,
    FRAME_TIMER,
    CLOCK_READ_TWICE,
    WHOLE_MILLISECONDS,
    CORRECT,
    RUN_COUNT
};

// `while (lag_ms >= 1000 / 60)`: the division gives 16.
static instep_steps pace_in_whole_milliseconds(game_loop *r) {
    const uint64_t step_ms = 1000 / TICK_RATE;
    const uint64_t lag_ms = r->frame_us / MS - r->steps * step_ms;
    return (instep_steps){(uint32_t)(lag_ms / step_ms), TICK_US, 1};
}

// `elapsed += now() - last; update(); last = now();`
static instep_steps pace_reading_twice(game_loop *r) {
    uint64_t *elapsed_us = &r->counted_us[0], *last_us = &r->counted_us[1];
    *elapsed_us += r->frame_us - *last_us;
    const instep_steps due = instep_timestep_advance(&r->timestep, *elapsed_us);
    *last_us = r->frame_us + (uint64_t)due.count * r->step_cost_us;
    return due;
}

// `if (now() >= next)` where `while` was needed.
static instep_steps pace_by_timer(game_loop *r) {
    return (instep_steps){r->frame_us >= time_of_ticks(r->steps + 1, TICK_RATE), TICK_US, 1};
}

static const struct {
    const char *name;
    instep_steps (*pace)(game_loop *);
    colour ink;
    stroke stroke;
} loops[RUN_COUNT] = {
    [DO_NOTHING] = {"do-nothing", NULL, COLOUR_WARN, STROKE_PLAIN},
    [FRAME_TIMER] = {"timer, once a frame", pace_by_timer, COLOUR_VIOLET, STROKE_WIDE},
    [CLOCK_READ_TWICE] = {"clock read twice", pace_reading_twice, COLOUR_BAD, STROKE_PLAIN},
    [WHOLE_MILLISECONDS] = {"a step of 16 ms", pace_in_whole_milliseconds, COLOUR_ACCENT,
                            STROKE_PLAIN},
    [CORRECT] = {"fixed, done right", NULL, COLOUR_GOOD, STROKE_PLAIN}};

static game_loop start(uint32_t index, uint32_t fps) {
    game_loop r =
        game_loop_start(index == DO_NOTHING ? INSTEP_LOOP_DO_NOTHING : INSTEP_LOOP_FIXED, fps);
    game_loop_label(&r, "%s", loops[index].name);
    r.ink = loops[index].ink;
    r.pace = loops[index].pace;
    r.step_cost_us = STEP_COST_US;
    return r;
}

static void measure(findings *f) {
    static const uint32_t frame_rates[] = {10, 20, SLOW_FPS, 60, 100};
    plot *drift = findings_plot(f, "Game clock against real time, at 30 fps",
                                (axis){.label = "real time (s)"}, (axis){.label = "ahead by (s)"});
    plot *rates = findings_plot(f, "Steps a second", (axis){.label = "frame rate (fps)"},
                                (axis){.label = "steps a second"});
    data_table *t = findings_table(f, "Steps a second; should be 60");
    for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
        table_column(t, 1, "%u fps", frame_rates[i]);
    }
    for (uint32_t l = 0; l < RUN_COUNT; l++) {
        row *result = table_row(t, loops[l].ink, "%s", loops[l].name);
        series *rate = plot_series(rates, loops[l].name, loops[l].ink, loops[l].stroke);
        for (uint32_t i = 0; i < COUNT_OF(frame_rates); i++) {
            game_loop r = start(l, frame_rates[i]);
            game_loop_run(&r, LENGTH_MS * MS);
            result->values[i] = (double)r.steps / seconds(r.frame_us);
            series_add(rate, frame_rates[i], result->values[i]);
        }
        series *ahead = plot_series(drift, loops[l].name, loops[l].ink, loops[l].stroke);
        game_loop r = start(l, SLOW_FPS);
        for (uint64_t now_us = 0; now_us <= LENGTH_MS * MS; now_us += SECOND) {
            game_loop_run(&r, now_us);
            series_add(ahead, seconds(now_us), (double)r.steps / TICK_RATE - seconds(now_us));
        }
    }
    findings_conclude(f,
                      "A step of 16 whole milliseconds runs at %.1f Hz. Reading the clock again "
                      "after the update loses the update's time: %.1f Hz. A timer that fires once "
                      "a render frame is do-nothing in disguise: %.1f Hz at 30 fps. Read the "
                      "clock once, and count steps from the total time.",
                      t->rows[WHOLE_MILLISECONDS].values[2], t->rows[CLOCK_READ_TWICE].values[2],
                      t->rows[FRAME_TIMER].values[2]);
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(caption,
                "All five mean to make 60 steps a second. At %u fps they make, from the top",
                ended->fps);
    for (uint32_t i = 0; i < RUN_COUNT; i++) {
        const double steps = (double)(ended[i].steps + ended[i].steps_left);
        line_append(caption, "%s %.1f", i == 0 ? ":" : ",", steps / seconds(ended[i].frame_us));
    }
    line_append(caption, ".");
}

static const scenario clocks_scenario = {.describe = describe,
                                         .loop_count = RUN_COUNT,
                                         .start = start,
                                         .fps = SLOW_FPS,
                                         .length_ms = 10000,
                                         .high = {10.5, 0},
                                         .exact = exact_coasting};

const experiment clocks_experiment = {
    "clocks",
    "Three ways to misread the clock",
    "Each loop aims at 60 steps a second for 20 s, on a machine where a step costs 4 ms.",
    measure,
    &clocks_scenario,
    {[LISTING_DO_NOTHING] = true, [LISTING_FIXED] = true}};
