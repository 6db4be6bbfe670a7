// Input delay against a peer-to-peer library's, with the server half way along the same path.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/delay_probe.h"

typedef struct goal {
    const char *profile;
    uint32_t warm_up_s;
    double peer_ticks, more_ticks;
} goal;

static const goal goals[] = {{"lan", 10, 1, 1},    {"broadband", 10, 3, 1}, {"wifi", 10, 5, 1},
                             {"mobile", 10, 8, 1}, {"awful", 10, 14, 2},    {"extreme", 30, 64, 2}};

static void halve(instep_link_direction *way) {
    way->delay_us /= 2;
    way->jitter_us /= 2;
    way->loss /= 2;
}

static void run(sheet *s) {
    for (const goal *g = goals; g < goals + sizeof goals / sizeof goals[0]; g++) {
        delay_probe_plan plan = {.link = rig_link(g->profile), .warm_up_s = g->warm_up_s};
        halve(&plan.link.up);
        halve(&plan.link.down);
        const delay_probe_result result = delay_probe_run(&plan);
        sheet_add(s, (row){g->profile, "input delay", "ticks", 2,
                           figure_of(result.input_delay_ms * WORKLOAD_RATE / 1000),
                           .peer = figure_of(g->peer_ticks),
                           figure_of(g->peer_ticks + g->more_ticks)});
        sheet_add(s, (row){g->profile, "late inputs", "%", 2, figure_of(result.late_percent),
                           .peer = figure_of(0)});
    }
    sheet_note(s, "GekkoNet's delay is the best fixed one, found by search; ours finds itself.");
}

const benchmark midway_benchmark = {
    "midway", "input delay with each link as the path from player to player", .run = run};
