// Delay, stalls and bytes on each link profile.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/delay_probe.h"

typedef struct goal {
    const char *profile;
    uint32_t warm_up_s;
    double floor_ms, delay_ms, stall_percent, upload_kb;
    figure felt_ms;
} goal;

static const goal goals[] = {
    {"lan", 10, 2, 35, 0.1, 16, {true, 34}},     {"broadband", 10, 63, 97, 0.1, 3, {true, 34}},
    {"wifi", 10, 133, 145, 0.1, 16, {true, 34}}, {"mobile", 10, 223, 230, 0.1, 6.5, {true, 34}},
    {"awful", 10, 445, 425, 0.2, 16, {0}},       {"extreme", 30, 2117, 2100, 0.2, 16, {0}}};

static void measure(sheet *s, const goal *g) {
    const char *subject = g->profile;
    delay_probe_plan plan = {.link = rig_link(subject), .warm_up_s = g->warm_up_s};
    const delay_probe_result result = delay_probe_run(&plan);
    plan.predict = true;
    const double predicted_ms = delay_probe_run(&plan).felt_delay_ms;
    const traffic_rate *f = &result.traffic;
    const double datagrams =
        f->up_datagrams > f->down_datagrams ? f->up_datagrams : f->down_datagrams;

    sheet_add(s, (row){subject, "input delay", "ms", 1, figure_of(result.input_delay_ms),
                       figure_of(g->floor_ms), .target = figure_of(g->delay_ms)});
    sheet_add(s, (row){subject, "felt delay", "ms", 1, .ours = figure_of(result.felt_delay_ms)});
    sheet_add(s, (row){subject, "felt delay, predicting", "ms", 1, figure_of(predicted_ms),
                       .target = g->felt_ms});
    sheet_add(s, (row){subject, "stalls", "%", 3, figure_of(result.stall_percent),
                       .target = figure_of(g->stall_percent)});
    sheet_add(s, (row){subject, "late inputs", "%", 2, figure_of(result.late_percent),
                       .target = figure_of(1)});
    sheet_add(s, (row){subject, "datagrams a tick, the busier way", "", 2,
                       figure_of(datagrams / WORKLOAD_RATE), .target = figure_of(2)});
    sheet_add(s, (row){subject, "upload", "kB/s", 1, figure_of(f->up_bytes / 1000),
                       .target = figure_of(g->upload_kb)});
    sheet_add(s, (row){subject, "download", "kB/s", 1, figure_of(f->down_bytes / 1000),
                       .target = figure_of(16)});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i]);
    }
}

const benchmark links_benchmark = {"links", "delay, stalls and bytes on each link, 4 players",
                                   .run = run};
