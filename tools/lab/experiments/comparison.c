#include "tools/lab/experiments/comparison.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PLAYERS = 2,
    SAMPLE_US = 100 * MS,
    GATHER_US = 2 * SECOND,
    FIRST_FIXED_SPECTATOR = 4
};

// A machine that trails the server by less than this counts as in time.
#define IN_TIME_S 0.2

const instep_loop loops_in_order[LOOP_COUNT] = {INSTEP_LOOP_DO_NOTHING, INSTEP_LOOP_DELTA,
                                                INSTEP_LOOP_FIXED};
const conditions usual_conditions = {.slow_fps = SLOW_FPS, .rtt_ms = 20};

// A delta-time loop passes several ticks in one step, and so was at one place for all of them.
static void extend_track(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)hash;
    track *t = user;
    while (t->last_tick < tick->number && t->last_tick + 1 < COUNT_OF(t->places)) {
        t->places[++t->last_tick] = ship_place(state, 0);
    }
}

static double time_behind_s(const rig_client *machine) {
    const uint64_t server_tick = instep_server_get_info(machine->rig->server)->tick;
    return ((double)server_tick - (double)instep_client_get_info(machine->client)->tick) /
           TICK_RATE;
}

static void note_render_frame(rig_client *machine) {
    spectator *item = machine->user;
    item->drawn_behind_s = time_behind_s(machine);
    item->frozen = false;
}

static instep_link link_for(conditions wanted) {
    instep_link link = instep_link_default();
    link.up = link.down = (instep_link_direction){.delay_us = wanted.rtt_ms * MS / 2,
                                                  .loss = wanted.loss_percent / 100.0};
    return link;
}

static bool add_spectators(comparison *p, conditions wanted, instep_error *error) {
    const instep_link link = link_for(wanted);
    for (uint32_t i = 0; i < SPECTATOR_COUNT; i++) {
        spectator *item = &p->spectators[i];
        item->loop = loops_in_order[i / 2];
        item->slow = i % 2;
        instep_client_config config = instep_client_config_default();
        config.spectate = true;
        config.loop = item->loop;
        config.observer = (instep_observer){&item->track, extend_track};
        item->machine = rig_add(p->rig, config, &link, error);
        if (!item->machine) {
            return false;
        }
        item->machine->user = item;
        item->machine->after_update = note_render_frame;
    }
    comparison_change(p, wanted);
    return true;
}

// The players come last, so that everyone watches from tick 1.
static bool add_players(comparison *p, instep_error *error) {
    for (uint64_t waited_us = 0;
         instep_server_get_info(p->rig->server)->spectators < SPECTATOR_COUNT &&
         waited_us < 30 * GATHER_US;
         waited_us += GATHER_US) {
        rig_run(p->rig, GATHER_US);
    }
    for (uint32_t seat = 0; seat < PLAYERS; seat++) {
        instep_client_config config = instep_client_config_default();
        config.seat = seat;
        config.bot = true;
        if (!rig_add(p->rig, config, NULL, error)) {
            return false;
        }
    }
    if (!rig_run_to_tick(p->rig, 1, GATHER_US)) {
        error_set(error, INSTEP_ERROR_NO_SERVER, "the match did not start");
        return false;
    }
    p->start_us = p->sampled_us = p->rig->now_us;
    return true;
}

static void start_history(comparison *p) {
    const axis time = {.label = "real time (s)", .least_range = 1};
    plot *plots[] = {
        findings_plot(&p->history, "Time behind the server", time,
                      (axis){.label = "behind (s)", .least_range = 1}),
        findings_plot(&p->history, "Distance from the server", time,
                      (axis){.label = "ship lengths, on the same tick", .least_range = 5})};
    for (uint32_t k = 0; k < COUNT_OF(plots); k++) {
        for (const spectator *item = p->spectators; item < p->spectators + SPECTATOR_COUNT;
             item++) {
            char name[LABEL_BYTES];
            snprintf(name, sizeof name, "%s, %s", instep_loop_name(item->loop),
                     item->slow ? "slow" : "fast");
            plot_series(plots[k], name, loop_colour(item->loop),
                        item->slow ? STROKE_DASHED : STROKE_PLAIN);
        }
    }
}

comparison *comparison_create(conditions wanted, instep_error *error) {
    comparison *p = calloc(1, sizeof *p);
    if (!p) {
        error_no_memory(error);
        return NULL;
    }
    rig_config config = arena_match_config();
    config.server.observer = (instep_observer){&p->server_track, extend_track};
    p->rig = rig_create(&config, error);
    if (!p->rig || !add_spectators(p, wanted, error) || !add_players(p, error)) {
        comparison_destroy(p);
        return NULL;
    }
    start_history(p);
    return p;
}

void comparison_destroy(comparison *p) {
    if (p && p->rig) {
        rig_destroy(p->rig);
    }
    free(p);
}

void comparison_change(comparison *p, conditions wanted) {
    const instep_link link = link_for(wanted);
    for (spectator *item = p->spectators; item < p->spectators + SPECTATOR_COUNT; item++) {
        item->machine->fps = item->slow ? wanted.slow_fps : FAST_FPS;
        instep_transport_set_link(item->machine->transport, &link, NULL);
    }
}

void comparison_hitch(comparison *p, uint64_t duration_us) {
    for (spectator *item = p->spectators; item < p->spectators + SPECTATOR_COUNT; item++) {
        item->machine->frozen_until_us = p->rig->now_us + duration_us;
        item->frozen = true;
    }
}

static void sample(comparison *p) {

    const double at_s = seconds(p->sampled_us - p->start_us);
    for (uint32_t i = 0; i < SPECTATOR_COUNT; i++) {
        spectator *item = &p->spectators[i];

        const vector ours = item->track.places[item->track.last_tick];
        const vector theirs = p->server_track.places[item->track.last_tick];
        item->behind_s = time_behind_s(item->machine);
        item->apart = ship_lengths(ours, theirs);
        series_add(&p->history.plots[0].series[i], at_s, item->behind_s);
        series_add(&p->history.plots[1].series[i], at_s, item->apart);
    }
}

bool comparison_run(comparison *p, uint64_t duration_us) {
    const uint64_t until_us = p->rig->now_us + duration_us;
    while (p->sampled_us + SAMPLE_US <= until_us) {
        if (p->sampled_us - p->start_us >= (uint64_t)COMPARISON_LENGTH_S * SECOND) {
            return false;
        }
        p->sampled_us += SAMPLE_US;
        rig_run(p->rig, p->sampled_us - p->rig->now_us);
        sample(p);
    }
    rig_run(p->rig, until_us - p->rig->now_us);
    return true;
}

verdict spectator_verdict(const comparison *p, const spectator *which) {
    if (which->frozen) {
        return VERDICT_FROZEN;
    }
    if (!instep_client_get_info(which->machine->client)->in_sync) {
        return VERDICT_DESYNCED;
    }
    const spectator *fixed = &p->spectators[FIRST_FIXED_SPECTATOR + which->slow];
    if (which->loop == INSTEP_LOOP_DO_NOTHING &&
        (which->machine->fps < TICK_RATE ||
         which->drawn_behind_s > fixed->drawn_behind_s + IN_TIME_S)) {
        return VERDICT_IN_THE_PAST;
    }
    return which->drawn_behind_s < IN_TIME_S ? VERDICT_IN_STEP : VERDICT_DELAYED;
}

colour spectator_caption(const comparison *p, const spectator *which, char caption[LINE_BYTES]) {
    const bool fixed = which->loop == INSTEP_LOOP_FIXED;
    const double behind_s = which->drawn_behind_s;
    caption[0] = '\0';
    switch (spectator_verdict(p, which)) {
    case VERDICT_FROZEN:
        line_append(caption, "Frozen by the hitch");
        return COLOUR_WARN;
    case VERDICT_DESYNCED:
        if (behind_s < IN_TIME_S) {
            line_append(caption, "✗ In time, but in another world");
        } else {
            line_append(caption, "✗ Another world, %.1f s behind", behind_s);
        }
        return COLOUR_BAD;
    case VERDICT_IN_THE_PAST:
        line_append(caption, "✗ %s: %.1f s behind",
                    which->machine->fps < TICK_RATE ? "Slow motion" : "Lost time", behind_s);
        return COLOUR_BAD;
    case VERDICT_DELAYED:
        line_append(caption, "%sIn sync, %.1f s of lag", fixed ? "✓ " : "", behind_s);
        break;
    default:
        line_append(caption, "%s", fixed ? "✓ In time and in sync" : "Fine until a hitch");
    }
    return fixed ? COLOUR_GOOD : COLOUR_WARN;
}
