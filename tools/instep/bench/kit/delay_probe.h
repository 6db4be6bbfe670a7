// Four players of the workload, watched from outside: each change of input is followed from the
// moment that it is handed over until a confirmed step holds it, and until the view shows it in
// full. Nothing but the count of late inputs, which only the server can tell, is taken on trust.
#ifndef TOOLS_INSTEP_BENCH_KIT_QUARTET_H
#define TOOLS_INSTEP_BENCH_KIT_QUARTET_H

#include "tools/instep/bench/kit/workload.h"

enum {
    QUARTET_SEEDS = 10,
    QUARTET_SECONDS = 60
};

typedef struct quartet_plan {
    instep_link link;
    uint32_t settle_s; // of play, before anything is measured
    bool predict;
    bool spare_fourth;              // measure the other three alone
    const instep_link *fourth_link; // NULL for the same as theirs
    uint64_t fourth_freeze_us;
} quartet_plan;

// Means over every seed and measured player.
typedef struct quartet_result {
    double input_delay_ms, felt_delay_ms;
    double stalls; // a player, in a match
    double stall_percent, late_percent;
    flow flow;
} quartet_result;

quartet_result quartet_play(const quartet_plan *plan);

#endif
