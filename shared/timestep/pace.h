// The one place where the three loops differ.
#ifndef TIMESTEP_PACE_H
#define TIMESTEP_PACE_H

#include <instep/timestep.h>

#include "base/units.h"

typedef struct step_plan {
    uint32_t steps;
    uint32_t ticks_per_step; // tick periods that each step uses up
    uint32_t dt_us;          // 0 for one fixed tick
    bool blends;             // whether drawing mixes the last two states
    bool exact;              // whether the loop means to stay both in time and in sync
} step_plan;

// What a render frame finds.
typedef struct step_demand {
    uint64_t due;       // ticks that are waiting
    uint64_t fresh;     // tick periods that have ended since the last render frame
    uint64_t passed_us; // since the last render frame
    uint32_t max_steps;
} step_demand;

step_plan plan_steps(instep_loop loop, step_demand demand);

#endif
