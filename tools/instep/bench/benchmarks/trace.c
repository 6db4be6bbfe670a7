// Delay and stalls for a player on a recorded link.
#include "net/trace.h"
#include "base/arithmetic.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/delay_probe.h"

typedef struct goal {
    const char *subject;
    double tolerance_percent; // 0 for the default
    double delay_ms, stall_percent;
} goal;

static const goal goals[] = {{"default", 0, 200, 1.1}, {"tolerance 5", 5, 130, 5}};

enum {
    LONGEST_S = 600
};

// A recording's troubles are few and far between, so any part of it would have too many or too few.
static uint32_t seconds_for(const instep_trace *trace) {
    const int64_t length_s = trace->down.times_ms[trace->down.count - 1] / 1000;
    return (uint32_t)clamp_i64(length_s, DELAY_PROBE_SECONDS, LONGEST_S);
}

static void measure(sheet *s, const goal *g) {
    const bool known = s->trace != NULL;
    delay_probe_result result = {0};
    if (known) {
        instep_link recorded = instep_link_default();
        recorded.trace = s->trace;
        recorded.up.delay_us = recorded.down.delay_us = 20 * MS;
        result = delay_probe_run(&(delay_probe_plan){.link = rig_link("broadband"),
                                                     .warm_up_s = 10,
                                                     .tolerance_percent = g->tolerance_percent,
                                                     .seconds = seconds_for(s->trace),
                                                     .only_fourth = true,
                                                     .fourth_link = &recorded});
    }
    sheet_add(s, (row){g->subject,
                       "median input delay",
                       "ms",
                       0,
                       {known, result.median_input_delay_ms},
                       .target = figure_of(g->delay_ms)});
    sheet_add(s, (row){g->subject,
                       "stalls",
                       "%",
                       2,
                       {known, result.stall_percent},
                       .target = figure_of(g->stall_percent)});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i]);
    }
    if (!s->trace) {
        sheet_note(s, "Not measured: give a recording with --trace FILE.");
    }
    sheet_note(s, "The targets are for Mahimahi's Verizon-LTE-short.");
}

const benchmark trace_benchmark = {"trace", "one player on a recorded link, plus 40 ms (--trace)",
                                   .run = run};
