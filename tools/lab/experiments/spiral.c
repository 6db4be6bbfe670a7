// The spiral of death: catching up takes longer than the time that it makes up.
#include <math.h>

#include "tools/lab/experiments/arena_match.h"
#include "tools/lab/experiments/experiment.h"

enum {
    LENGTH_MS = 10000,
    LIGHT_STEP_US = 5 * MS,
    HEAVY_STEP_US = 25 * MS,
    BOUND_STEPS = 4
};
enum {
    UNBOUNDED,
    BOUNDED,
    REAL_CLIENT
};

static uint32_t step_cost_at(uint64_t now_us) {
    return now_us < SECOND ? LIGHT_STEP_US : HEAVY_STEP_US;
}

static instep_steps pace_under_load(game_loop *r) {
    r->step_cost_us = step_cost_at(r->frame_us);
    return instep_timestep_advance(&r->timestep, r->frame_us);
}

static game_loop start(uint32_t index, uint32_t fps) {
    game_loop r = game_loop_start(INSTEP_LOOP_FIXED, fps);
    r.pace = pace_under_load;
    if (index == UNBOUNDED) {
        r.timestep.max_steps = UINT32_MAX;
        r.ink = COLOUR_BAD;
        game_loop_label(&r, "no bound");
    } else {
        r.timestep.max_steps = BOUND_STEPS;
        game_loop_label(&r, "at most %d steps a frame", BOUND_STEPS);
    }
    return r;
}

// Times one loop's render frames.
typedef struct frame_timer {
    double *values;
    series *lengths;
    uint64_t start_us, last_us, last_gap_us;
} frame_timer;

static frame_timer start_frame_timer(findings *f, const char *label, colour ink) {
    return (frame_timer){.values = table_row(&f->tables[0], ink, "%s", label)->values,
                         .lengths = plot_series(&f->plots[0], label, ink, STROKE_PLAIN)};
}

static void note_render_frame(frame_timer *timer, uint64_t at_us) {
    const uint64_t gap_us = at_us - timer->last_us;
    if (timer->last_us > 0) {
        series_add(timer->lengths, seconds(at_us), (double)gap_us / MS);
        timer->values[0] = fmax(timer->values[0], (double)gap_us / MS);
        timer->values[1] = (double)gap_us / (double)timer->last_gap_us;
        timer->values[2] += at_us > LENGTH_MS * MS / 2;
    }
    timer->last_us = at_us;
    timer->last_gap_us = gap_us;
}

static void time_update(rig_client *self) {
    frame_timer *timer = self->user;
    note_render_frame(timer, self->rig->now_us - timer->start_us);
    self->step_cost_us = step_cost_at(timer->last_us);
}

static void time_real_client(findings *f) {
    const rig_config config = arena_match_config();
    const instep_client_config seat = instep_client_config_default();
    frame_timer timer = start_frame_timer(f, "Instep's client", COLOUR_ACCENT);
    rig *r = arena_match_start(&config, (instep_client_config[]){seat, seat}, "lan", &f->error);
    if (r) {
        timer.start_us = r->now_us;
        r->clients[0]->user = &timer;
        r->clients[0]->before_update = time_update;
        rig_run(r, LENGTH_MS * MS);
        rig_destroy(r);
    }
}

static void measure(findings *f) {
    const axis time = {.label = "real time (s)"};
    findings_plot(f, "Time between pictures", time,
                  (axis){.label = "render frame (ms)", .log = true, .min = 10, .max = 1e4});
    plot *steps = findings_plot(f, "Steps in one render frame", time, (axis){.label = "steps"});
    data_table *t = findings_table(f, "A step that costs one and a half ticks");
    table_column(t, 0, "longest frame (ms)");
    table_column(t, 2, "growth a frame");
    table_column(t, 0, "pictures in the last 5 s");

    for (uint32_t i = UNBOUNDED; i <= BOUNDED; i++) {
        game_loop r = start(i, TICK_RATE);
        frame_timer timer = start_frame_timer(f, r.label, r.ink);
        series *count = plot_series(steps, r.label, r.ink, STROKE_PLAIN);
        while (game_loop_frame(&r, LENGTH_MS * MS)) {
            note_render_frame(&timer, r.frame_us);
            series_add(count, seconds(r.frame_us), r.due.count);
        }
    }
    time_real_client(f);
    findings_conclude(
        f,
        "Without a bound each render frame is %.1f times as long as the last, and "
        "within 10 s one takes %.1f s. With a bound on steps none takes over %.0f ms, "
        "and with the bound on time in Instep's client, %.0f ms: the game falls "
        "behind, but the window and the network stay alive.",
        t->rows[UNBOUNDED].values[1], t->rows[UNBOUNDED].values[0] / 1000,
        t->rows[BOUNDED].values[0], t->rows[REAL_CLIENT].values[0]);
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(caption,
                "In 10 s the game advances by %.1f s without a bound and %.1f s with one. "
                "Render frames start up to %.2f s apart without it, and %.2f s apart with it.",
                ended[UNBOUNDED].simulated_s, ended[BOUNDED].simulated_s,
                seconds(ended[UNBOUNDED].longest_gap_us), seconds(ended[BOUNDED].longest_gap_us));
}

static const scenario spiral_scenario = {.describe = describe,
                                         .loop_count = BOUNDED + 1,
                                         .start = start,
                                         .fps = TICK_RATE,
                                         .length_ms = LENGTH_MS,
                                         .high = {10, 0},
                                         .exact = exact_coasting};

const experiment spiral_experiment = {
    "spiral",
    "The spiral of death",
    "A fixed-step loop at 60 Hz, whose step costs 5 ms for a second and 25 ms from then on.",
    measure,
    &spiral_scenario,
    {[LISTING_FIXED] = true, [LISTING_BOUNDED] = true}};
