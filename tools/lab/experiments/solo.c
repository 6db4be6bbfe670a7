// What the do-nothing loop gets right.
#include <math.h>

#include "tools/lab/experiments/experiment.h"

enum {
    LENGTH_MS = 4000,
    HITCH_AT_MS = 1500,
    FAST_FPS = 144,
    SLOW_FPS = 20
};
enum {
    FAST_ROW,
    SLOW_ROW,
    DELTA_ROW,
    FIXED_ROW,
    ROW_COUNT
};

static game_loop start(uint32_t index, uint32_t fps) {
    static const instep_loop loops[ROW_COUNT] = {INSTEP_LOOP_DO_NOTHING, INSTEP_LOOP_DO_NOTHING,
                                                 INSTEP_LOOP_DELTA, INSTEP_LOOP_FIXED};
    return game_loop_start(loops[index], index == SLOW_ROW ? fps : FAST_FPS);
}

static void measure(findings *f) {
    const axis time = {.label = "real time (s)"};
    plot *clock = findings_plot(f, "Game time", time, (axis){.label = "game time (s)"});
    plot *jumps = findings_plot(f, "Game time that passes between two pictures", time,
                                (axis){.label = "jump (ms)"});
    data_table *t = findings_table(f, "One player, with a hitch of 500 ms");
    table_column(t, 0, "game speed (%%)");
    table_column(t, 0, "longest jump (ms)");
    table_column(t, 2, "game time lost (s)");

    static const stroke strokes[ROW_COUNT] = {STROKE_PLAIN, STROKE_DASHED, STROKE_WIDE,
                                              STROKE_THIN};
    for (uint32_t i = 0; i < ROW_COUNT; i++) {
        game_loop r = start(i, SLOW_FPS);
        double *values = table_row(t, r.ink, "%s", r.label)->values;
        series *seen = plot_series(clock, r.label, r.ink, strokes[i]);
        series *jumped = plot_series(jumps, r.label, r.ink, strokes[i]);
        while (game_loop_frame(&r, LENGTH_MS * MS)) {
            const double jump_ms = 1000 * game_loop_jump_s(&r);
            series_add(seen, seconds(r.frame_us), r.simulated_s);
            if (r.due.count > 0) {
                series_add(jumped, seconds(r.frame_us), jump_ms);
            }
            values[1] = fmax(values[1], jump_ms);
            if (r.frame_us == HITCH_AT_MS * MS) {
                values[0] = 100 * r.simulated_s / seconds(r.frame_us);
                r.frozen_until_us = r.frame_us + HITCH_US;
            }
        }
        values[2] = fmax(0, seconds(r.frame_us) - r.simulated_s);
    }
    findings_conclude(f,
                      "For one player, do-nothing is a fair choice. It runs at %.0f%% speed on a "
                      "machine that keeps up, and after a hitch it moves on by %.0f ms where the "
                      "others jump %.0f ms. Its price is lost time, which matters only when "
                      "somebody else shares the clock.",
                      t->rows[FAST_ROW].values[0], t->rows[FAST_ROW].values[1],
                      t->rows[FIXED_ROW].values[1]);
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(
        caption,
        "The longest jump is %.0f ms for do-nothing, %.0f ms for delta and %.0f ms for fixed. "
        "In 4 s the two do-nothing games advance by %.1f s and %.1f s.",
        1000 * ended[FAST_ROW].longest_jump_s, 1000 * ended[DELTA_ROW].longest_jump_s,
        1000 * ended[FIXED_ROW].longest_jump_s, ended[FAST_ROW].simulated_s,
        ended[SLOW_ROW].simulated_s);
}

static const scenario solo_scenario = {.describe = describe,
                                       .loop_count = ROW_COUNT,
                                       .start = start,
                                       .fps = SLOW_FPS,
                                       .length_ms = LENGTH_MS,
                                       .hitch_at_ms = HITCH_AT_MS,
                                       .high = {4, 0},
                                       .exact = exact_coasting};

const experiment solo_experiment = {
    "solo",
    "Do-nothing is fine for one player",
    "Each loop runs alone for 4 s. After 1.5 s its machine freezes for half a second.",
    measure,
    &solo_scenario,
    {[LISTING_DO_NOTHING] = true, [LISTING_DELTA] = true, [LISTING_FIXED] = true}};
