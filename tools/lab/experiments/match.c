// The three loops in a real match.
#include "tools/lab/experiments/comparison.h"
#include "tools/lab/experiments/experiment.h"

enum {
    LENGTH_S = 10,
    SETTLE_S = 3
};

static const char *const remarks[] = {[VERDICT_IN_STEP] = "in time and in sync",
                                      [VERDICT_DELAYED] = "in sync",
                                      [VERDICT_FROZEN] = "frozen",
                                      [VERDICT_IN_THE_PAST] = "in the past",
                                      [VERDICT_DESYNCED] = "in another world"};

static void tabulate_spectators(findings *f, const comparison *p) {
    data_table *t = findings_table(f, "After 10 s");
    table_column(t, 2, "behind (s)");
    table_column(t, 1, "apart (ship lengths)");
    table_column(t, 0, "desyncs");
    for (const spectator *item = p->spectators; item < p->spectators + SPECTATOR_COUNT; item++) {
        row *r = table_row(t, loop_colour(item->loop), "%s, %u fps", instep_loop_name(item->loop),
                           item->machine->fps);
        r->values[0] = item->behind_s;
        r->values[1] = item->apart;
        r->values[2] = (double)instep_client_get_info(item->machine->client)->desyncs;
        r->remark = remarks[spectator_verdict(p, item)];
    }
}

// The ticks a second that a healthy player gets, when the other has `loop` on a slow machine.
static double healthy_tick_rate(instep_loop loop, instep_late late, instep_error *error) {
    rig_config config = arena_match_config();
    config.server.late = late;
    instep_client_config seats[] = {instep_client_config_default(), instep_client_config_default()};
    seats[0].bot = seats[1].bot = true;
    seats[1].loop = loop;
    rig *r = arena_match_start(&config, seats, "lan", error);
    if (!r) {
        return 0;
    }
    r->clients[1]->fps = SLOW_FPS;
    rig_run(r, SETTLE_S * SECOND);
    const uint64_t first = instep_client_get_info(r->clients[0]->client)->tick;
    rig_run(r, LENGTH_S * SECOND);
    const uint64_t last = instep_client_get_info(r->clients[0]->client)->tick;
    rig_destroy(r);
    return (double)(last - first) / LENGTH_S;
}

static void tabulate_neighbours(findings *f) {
    data_table *t =
        findings_table(f, "Ticks a second for everyone else, beside one player at 20 fps");
    table_column(t, 1, "--late proceed");
    table_column(t, 1, "--late wait");
    for (uint32_t i = 0; i < LOOP_COUNT; i++) {
        const instep_loop loop = loops_in_order[i];
        row *r = table_row(t, loop_colour(loop), "%s", instep_loop_name(loop));
        r->values[0] = healthy_tick_rate(loop, INSTEP_LATE_PROCEED, &f->error);
        r->values[1] = healthy_tick_rate(loop, INSTEP_LATE_WAIT, &f->error);
    }
}

static void measure(findings *f) {
    comparison *p = comparison_create(usual_conditions, &f->error);
    if (!p) {
        return;
    }
    comparison_run(p, LENGTH_S * SECOND);
    *f = p->history;
    tabulate_spectators(f, p);
    comparison_destroy(p);
    tabulate_neighbours(f);

    const row *rows = f->tables[0].rows;
    findings_conclude(f,
                      "Use fixed steps. At 20 fps, do-nothing is %.1f s in the past after 10 s, "
                      "and a server that waits for it slows everyone to %.0f ticks a second. Delta "
                      "time keeps up but leaves the server's world, even at 144 fps. Fixed steps "
                      "stay in time and in sync on both machines.",
                      rows[1].values[0], f->tables[1].rows[0].values[1]);
}

const experiment match_experiment = {
    "match",
    "The three loops in a match",
    "Two bots play arena on a real server. Six real clients step the same inputs: each loop at "
    "144 fps and at 20, over a round trip of 20 ms.",
    measure,
    NULL,
    {[LISTING_DO_NOTHING] = true, [LISTING_DELTA] = true, [LISTING_FIXED] = true}};
