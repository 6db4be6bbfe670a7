// Delay, stalls and bytes on each link profile.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/quartet.h"

typedef struct goal {
    const char *profile;
    uint32_t settle_s;
    double floor_ms, delay_ms, stall_percent;
    figure felt_ms;
} goal;

static const goal goals[] = {
    {"lan", 10, 2, 35, 0.1, {true, 34}},     {"broadband", 10, 63, 97, 0.1, {true, 34}},
    {"wifi", 10, 133, 167, 0.1, {true, 34}}, {"mobile", 10, 223, 257, 0.1, {true, 34}},
    {"awful", 10, 445, 495, 0.2, {0}},       {"extreme", 30, 2117, 2167, 0.2, {0}}};

static void measure(sheet *s, const goal *g) {
    const char *on = g->profile;
    quartet_plan plan = {.link = rig_link(on), .settle_s = g->settle_s};
    const quartet_result got = quartet_play(&plan);
    plan.predict = true;
    const double predicted_ms = quartet_play(&plan).felt_delay_ms;
    const flow *f = &got.flow;
    const double datagrams =
        f->up_datagrams > f->down_datagrams ? f->up_datagrams : f->down_datagrams;

    sheet_add(s, (row){on, "input delay", "ms", 1, is(got.input_delay_ms), is(g->floor_ms),
                       .target = is(g->delay_ms)});
    sheet_add(s, (row){on, "felt delay", "ms", 1, .ours = is(got.felt_delay_ms)});
    sheet_add(s,
              (row){on, "felt delay, predicting", "ms", 1, is(predicted_ms), .target = g->felt_ms});
    sheet_add(s,
              (row){on, "stalls", "%", 3, is(got.stall_percent), .target = is(g->stall_percent)});
    sheet_add(s, (row){on, "late inputs", "%", 2, is(got.late_percent), .target = is(1)});
    sheet_add(s, (row){on, "datagrams a tick, the busier way", "", 2, is(datagrams / WORKLOAD_RATE),
                       .target = is(2)});
    sheet_add(s, (row){on, "upload", "kB/s", 1, is(f->up_bytes / 1000), .target = is(16)});
    sheet_add(s, (row){on, "download", "kB/s", 1, is(f->down_bytes / 1000), .target = is(16)});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i]);
    }
}

const benchmark links_benchmark = {"links", "delay, stalls and bytes on each link, 4 players",
                                   .run = run};
