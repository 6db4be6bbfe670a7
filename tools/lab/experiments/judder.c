// Steps of 60 Hz on a display of another rate.
#include <math.h>

#include "tools/lab/experiments/experiment.h"

static const uint32_t displays_hz[] = {50, 75, 144};

enum {
    PLOTTED_PICTURES = 30
};

// Loops with an even index draw the newest state; the others interpolate.
static game_loop start(uint32_t index, uint32_t fps) {
    (void)fps;
    game_loop r = game_loop_start(INSTEP_LOOP_FIXED, displays_hz[index / 2]);
    r.interpolate = index % 2;
    r.previous.pos.x = -1.0 / TICK_RATE; // as if already under way
    r.ink = r.interpolate ? COLOUR_GOOD : COLOUR_BAD;
    game_loop_label(&r, "%u Hz, %s", r.fps, r.interpolate ? "interpolated" : "newest state");
    return r;
}

// Watches for a second, once under way. Each picture should move on by one period of the display.
static void watch(game_loop r, double values[3], series *moves) {
    game_loop_run(&r, SECOND);
    double before = game_loop_drawn(&r).x, squares = 0, lag_s = 0;
    for (uint32_t picture = 1; game_loop_frame(&r, 2 * SECOND); picture++) {
        const double drawn = game_loop_drawn(&r).x;
        const double move_percent = 100 * (drawn - before) * r.fps;
        squares += (move_percent - 100) * (move_percent - 100);
        lag_s += seconds(r.frame_us) - drawn;
        values[1] += drawn == before;
        before = drawn;
        if (moves && picture <= PLOTTED_PICTURES) {
            series_add(moves, picture, move_percent);
        }
    }
    values[0] = sqrt(squares / r.fps);
    values[2] = 1000 * lag_s / r.fps;
}

static void measure(findings *f) {
    const axis picture = {.label = "picture"},
               move = {.label = "movement (% of even)", .min = 0, .max = 250};
    plot *plots[] = {findings_plot(f, "Movement between pictures at 50 Hz", picture, move), NULL,
                     findings_plot(f, "Movement between pictures at 144 Hz", picture, move)};
    data_table *t = findings_table(f, "Judder is the RMS departure from even movement");
    table_column(t, 1, "judder (%%)");
    table_column(t, 0, "repeated pictures a second");
    table_column(t, 1, "drawn late by (ms)");
    for (uint32_t i = 0; i < 2 * COUNT_OF(displays_hz); i++) {
        const game_loop r = start(i, 0);
        plot *p = plots[i / 2];
        watch(r, table_row(t, r.ink, "%s", r.label)->values,
              p ? plot_series(p, r.label, r.ink, STROKE_PLAIN) : NULL);
    }
    const double *raw = t->rows[4].values, *blended = t->rows[5].values;
    findings_conclude(f,
                      "Drawing the newest state judders, and a faster display does not help: "
                      "%.0f%% at 144 Hz. Blending the last two states brings that to %.1f%%, and "
                      "shows the world %.0f ms late instead of %.0f. It changes only the picture, "
                      "never the state.",
                      raw[0], blended[0], blended[2], raw[2]);
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(caption,
                "A gap is a skipped step, and a pile is the same picture again. On average a "
                "display shows each step "
                "%.2f times at %u Hz, %.2f at %u Hz and %.2f at %u Hz.",
                (double)ended[0].fps / TICK_RATE, ended[0].fps, (double)ended[2].fps / TICK_RATE,
                ended[2].fps, (double)ended[4].fps / TICK_RATE, ended[4].fps);
}

static const scenario judder_scenario = {.describe = describe,
                                         .low = {-1.0 / TICK_RATE, 0},
                                         .loop_count = 2 * COUNT_OF(displays_hz),
                                         .start = start,
                                         .length_ms = 400,
                                         .slowdown = 15,
                                         .high = {0.4, 0},
                                         .exact = exact_coasting,
                                         .compares_interpolation = true};

const experiment judder_experiment = {
    "judder",
    "Fixed steps judder unless drawing interpolates",
    "A body coasts in fixed steps of 60 Hz, on displays of 50, 75 and 144 Hz.",
    measure,
    &judder_scenario,
    {[LISTING_FIXED] = true}};
