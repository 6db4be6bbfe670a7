// Slowing the machine down buys time when the loop owns the clock, and none when the server does.
#include <math.h>

#include "tools/lab/experiments/arena_match.h"
#include "tools/lab/experiments/experiment.h"

enum {
    ROUND_TICKS = 10 * TICK_RATE,
    ROUND_STARTS_AFTER = 2 * TICK_RATE,
    ROUND_ENDS_ON = ROUND_STARTS_AFTER + ROUND_TICKS,
    PLOT_EVERY_TICKS = 10,
    FORGED_SCORE = 999,
    CHEAT_SEAT = 1
};

static const axis time_axis = {.label = "real time (s)", .min = 0, .max = 40};
static const axis ticks_axis = {.label = "ticks of the round"};

// Alone ---------------------------------------------------------------------------------------

static game_loop start(uint32_t index, uint32_t fps) {
    static const colour inks[] = {COLOUR_TEXT, COLOUR_VIOLET, COLOUR_WARN};
    const uint32_t rates[] = {TICK_RATE, 2 * fps < MAX_FPS ? 2 * fps : MAX_FPS, fps};
    game_loop r = game_loop_start(INSTEP_LOOP_DO_NOTHING, rates[index]);
    r.ink = inks[index];
    return r;
}

static void play_alone(findings *f, const scenario *d) {
    plot *p = findings_plot(f, "Alone: the loop owns the clock", time_axis, ticks_axis);
    data_table *t = findings_table(f, "Alone");
    table_column(t, 1, "round lasts (s)");
    for (uint32_t i = 0; i < d->loop_count; i++) {
        game_loop r = start(i, d->fps);
        series *s = plot_series(p, r.label, r.ink, stroke_for(r.fps, STROKE_PLAIN));
        do {
            series_add(s, seconds(r.frame_us), (double)r.steps);
        } while (r.steps < ROUND_TICKS && game_loop_frame(&r, UINT64_MAX));
        table_row(t, r.ink, "%s", r.label)->values[0] = seconds(r.frame_us);
    }
}

// In a match ----------------------------------------------------------------------------------

typedef struct trick {
    const char *name;
    colour ink;
    stroke stroke;
    instep_loop loop;
    uint32_t fps;
    int32_t drift_ppm;
    bool edits_memory;
} trick;

static const trick tricks[] = {
    {"honest", COLOUR_GOOD, STROKE_WIDE, INSTEP_LOOP_FIXED, TICK_RATE, 0, false},
    {"do-nothing, 15 fps", COLOUR_WARN, STROKE_DASHED, INSTEP_LOOP_DO_NOTHING, 15, 0, false},
    {"clock 50% slow", COLOUR_VIOLET, STROKE_PLAIN, INSTEP_LOOP_FIXED, TICK_RATE, -500000, false},
    {"clock 50% fast", COLOUR_ACCENT, STROKE_THIN, INSTEP_LOOP_FIXED, TICK_RATE, 500000, false},
    {"edits its memory", COLOUR_BAD, STROKE_THIN, INSTEP_LOOP_FIXED, TICK_RATE, 0, true}};

enum {
    LASTS_COLUMN,
    TICKS_COLUMN,
    AHEAD_COLUMN,
    OWN_SCORE_COLUMN,
    SERVER_SCORE_COLUMN
};

typedef struct cheat_trial {
    rig *rig;
    const trick *trick;
    double *values;
    series *progress;
    uint64_t began_us;
    bool edited;
} cheat_trial;

static double score_in(const arena_state *state) {
    const arena_ship *ship = arena_find_ship(state, CHEAT_SEAT);
    return ship ? ship->score : 0;
}

// The server's side: counts the ticks of the round on which the cheat's input took effect.
static void count_server_tick(void *user, const instep_tick *tick, const void *state,
                              uint64_t hash) {
    (void)hash;
    cheat_trial *trial = user;
    if (tick->number < ROUND_STARTS_AFTER || tick->number > ROUND_ENDS_ON) {
        return;
    }
    const arena_held *held = tick->held;
    if (tick->number == ROUND_STARTS_AFTER) {
        trial->began_us = trial->rig->now_us;
    } else {
        trial->values[TICKS_COLUMN] += held[CHEAT_SEAT].turn != 0;
    }
    trial->values[LASTS_COLUMN] = seconds(trial->rig->now_us - trial->began_us);
    trial->values[SERVER_SCORE_COLUMN] = fmax(trial->values[SERVER_SCORE_COLUMN], score_in(state));
    if (tick->number % PLOT_EVERY_TICKS == 0) {
        series_add(trial->progress, trial->values[LASTS_COLUMN], trial->values[TICKS_COLUMN]);
    }
}

// The cheat's side: holds a key down throughout, and may write to its own copy of the state.
static void cheat(rig_client *self) {
    cheat_trial *trial = self->user;
    instep_client_hold(self->client, &(arena_held){.turn = ARENA_FULL_TURN});
    const instep_view *view = instep_client_view(self->client);
    if (!view) {
        return;
    }
    if (trial->trick->edits_memory && !trial->edited && view->confirmed_tick > ROUND_STARTS_AFTER) {
        ((arena_state *)view->confirmed)->ships[CHEAT_SEAT].score = FORGED_SCORE;
        trial->edited = true;
    }
    const double server_tick = (double)instep_server_get_info(self->rig->server)->tick;
    trial->values[AHEAD_COLUMN] =
        fmax(trial->values[AHEAD_COLUMN], (double)view->confirmed_tick - server_tick);
    trial->values[OWN_SCORE_COLUMN] =
        fmax(trial->values[OWN_SCORE_COLUMN], score_in(view->confirmed));
}

static void try_trick(cheat_trial *trial, instep_error *error) {
    rig_config config = arena_match_config();
    config.server.observer = (instep_observer){trial, count_server_tick};
    instep_client_config seats[] = {instep_client_config_default(), instep_client_config_default()};
    seats[CHEAT_SEAT].loop = trial->trick->loop;
    trial->rig = arena_match_start(&config, seats, "broadband", error);
    if (!trial->rig) {
        return;
    }
    rig_client *player = trial->rig->clients[CHEAT_SEAT];
    player->fps = trial->trick->fps;
    player->drift_ppm = trial->trick->drift_ppm;
    player->user = trial;
    player->after_update = cheat;
    rig_run_to_tick(trial->rig, ROUND_ENDS_ON, 60 * SECOND);
    rig_destroy(trial->rig);
}

static void play_matches(findings *f) {
    plot *p = findings_plot(f, "In a match: the server owns the clock", time_axis, ticks_axis);
    data_table *t = findings_table(f, "In a match");
    table_column(t, 1, "round lasts (s)");
    table_column(t, 0, "ticks played");
    table_column(t, 0, "ticks ahead");
    table_column(t, 0, "own score");
    table_column(t, 0, "server's score");
    for (const trick *k = tricks; k < tricks + COUNT_OF(tricks); k++) {
        cheat_trial trial = {.trick = k,
                             .values = table_row(t, k->ink, "%s", k->name)->values,
                             .progress = plot_series(p, k->name, k->ink, k->stroke)};
        try_trick(&trial, &f->error);
    }
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(caption,
                "Of the round's 600 ticks, 10 s of playing alone use up %.0f at %u fps, %.0f at %u "
                "fps and %.0f at %u fps.",
                (double)ended[0].steps, ended[0].fps, (double)ended[1].steps, ended[1].fps,
                (double)ended[2].steps, ended[2].fps);
}

static const scenario cheat_scenario = {.describe = describe,
                                        .loop_count = 3,
                                        .start = start,
                                        .fps = 15,
                                        .length_ms = 10000,
                                        .high = {10, 0},
                                        .exact = exact_coasting};

static void measure(findings *f) {
    play_alone(f, &cheat_scenario);
    play_matches(f);
    const row *tried = f->tables[1].rows;
    findings_conclude(f,
                      "Alone, slowing a do-nothing game to 15 fps stretches a 10 s round to %.0f s "
                      "of thinking time. Under the server's clock it lasts %.0f s, and no clock "
                      "gains a tick. A player who writes %.0f into its own score has %.0f on the "
                      "server.",
                      f->tables[0].rows[2].values[0], tried[1].values[LASTS_COLUMN],
                      tried[4].values[OWN_SCORE_COLUMN], tried[4].values[SERVER_SCORE_COLUMN]);
}

const experiment cheat_experiment = {
    "cheat",
    "The slow-down cheat",
    "A round of 600 ticks, played alone with a do-nothing loop and then on a real server.",
    measure,
    &cheat_scenario,
    {[LISTING_DO_NOTHING] = true, [LISTING_FIXED] = true}};
