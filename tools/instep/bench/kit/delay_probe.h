// Measures delay and stalls in a match of the workload, without relying on the clients' own
// figures. Each change of input is timed from when the client is given it until a confirmed step
// uses it, and until the view shows it in full. Only the count of late inputs comes from the
// client's info.
#ifndef TOOLS_INSTEP_BENCH_KIT_DELAY_PROBE_H
#define TOOLS_INSTEP_BENCH_KIT_DELAY_PROBE_H

#include "tools/instep/bench/kit/workload.h"

enum {
    DELAY_PROBE_SEEDS = 10,
    DELAY_PROBE_SECONDS = 60
};

typedef struct delay_probe_plan {
    instep_link link;
    uint32_t warm_up_s; // of play, before anything is measured
    bool predict;
    double tolerance_percent;
    uint32_t other_players; // besides the four, on `link`; with any, felt delay is not measured
    uint32_t seeds;         // 0 for DELAY_PROBE_SEEDS
    uint32_t seconds;       // 0 for DELAY_PROBE_SECONDS
    bool only_fourth;       // measure the fourth alone
    bool exclude_fourth;    // measure the other three alone
    const instep_link *fourth_link; // NULL for the same as theirs
    uint64_t fourth_freeze_us;
} delay_probe_plan;

// Means over every seed and measured player.
typedef struct delay_probe_result {
    double input_delay_ms, felt_delay_ms;
    double median_input_delay_ms;
    double stalls; // of one player in one match
    double stall_percent, late_percent;
    traffic_rate traffic;
} delay_probe_result;

delay_probe_result delay_probe_run(const delay_probe_plan *plan);

#endif
