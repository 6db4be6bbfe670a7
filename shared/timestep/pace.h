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
    uint64_t fresh;     // 0 if it is too soon after the last step for another
    uint64_t passed_us; // since the last render frame
    uint32_t max_steps;
} step_demand;

step_plan plan_steps(instep_loop loop, step_demand demand);

// Holds a do-nothing loop to the tick rate. Counting the tick boundaries that each render frame
// crosses would not do: at exactly the tick rate, frames that fall on the boundaries cross none
// and two in turn, and the loop would lose time on a machine that keeps up. All zero to start.
typedef struct tick_limiter {
    uint64_t credit; // time that has not been used for a step, in millionths of a tick
} tick_limiter;

// Whether a render frame may step, `passed_us` after the one before.
bool tick_limiter_allows(tick_limiter *limiter, uint64_t passed_us, uint32_t tick_rate);

#endif
