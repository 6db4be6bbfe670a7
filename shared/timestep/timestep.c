#include "timestep/pace.h"

static uint32_t at_most(uint64_t value, uint32_t most) {
    return value < most ? (uint32_t)value : most;
}

step_plan plan_steps(instep_loop loop, step_demand demand) {
    switch (loop) {
    case INSTEP_LOOP_DO_NOTHING:
        return (step_plan){.steps = demand.due > 0 && demand.fresh > 0, .ticks_per_step = 1};
    case INSTEP_LOOP_DELTA:
        return (step_plan){.steps = at_most(demand.passed_us, 1),
                           .ticks_per_step = at_most(demand.due, demand.max_steps),
                           .dt_us = at_most(demand.passed_us, UINT32_MAX)};
    default:
        return (step_plan){.steps = at_most(demand.due, demand.max_steps),
                           .ticks_per_step = 1,
                           .blends = true,
                           .exact = true};
    }
}

bool tick_limiter_allows(tick_limiter *limiter, uint64_t passed_us, uint32_t tick_rate) {
    limiter->credit += (uint64_t)at_most(passed_us, SECOND) * tick_rate;
    if (limiter->credit < SECOND) {
        return false;
    }
    // Less than one tick is carried over, so lost time is never made up.
    limiter->credit = at_most(limiter->credit - SECOND, SECOND - 1);
    return true;
}

instep_timestep instep_timestep_start(instep_loop loop, uint32_t tick_rate) {
    const uint32_t rate = tick_rate == 0 ? 1 : at_most(tick_rate, INSTEP_MAX_TICK_RATE);
    return (instep_timestep){.loop = loop, .tick_rate = rate, .max_steps = 2 * rate};
}

instep_steps instep_timestep_advance(instep_timestep *timestep, uint64_t elapsed_us) {
    const uint32_t rate = timestep->tick_rate;
    const uint64_t now_us = elapsed_us > timestep->elapsed_us ? elapsed_us : timestep->elapsed_us;
    const uint64_t due = ticks_in(now_us, rate) - timestep->ticks;
    const step_plan plan =
        plan_steps(timestep->loop,
                   (step_demand){due, due, now_us - timestep->elapsed_us, timestep->max_steps});

    timestep->elapsed_us = now_us;
    timestep->ticks += due;
    if (plan.dt_us == 0) {
        timestep->dropped_ticks += due - plan.steps;
    }
    return (instep_steps){
        .count = plan.steps,
        .dt_us = plan.dt_us != 0 ? plan.dt_us : (SECOND + rate / 2) / rate,
        .blend = plan.blends ? (float)(now_us % SECOND * rate % SECOND) / (float)SECOND : 1.0f};
}

const char *instep_loop_name(instep_loop loop) {
    return loop == INSTEP_LOOP_DO_NOTHING ? "do-nothing"
           : loop == INSTEP_LOOP_DELTA    ? "delta"
                                          : "fixed";
}
