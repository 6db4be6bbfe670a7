#include "tools/lab/experiments/runner.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/arithmetic.h"
#include "base/units.h"

static void coast(runner *r, double dt_s) {
    r->current.pos.x += r->current.vel.x * dt_s;
}

runner runner_start(instep_loop loop, uint32_t fps) {
    runner r = {.ink = loop_colour(loop),
                .fps = fps,
                .timestep = instep_timestep_start(loop, TICK_RATE),
                .step = coast,
                .interpolate = true,
                .next_us = time_of_ticks(1, fps)};
    runner_label(&r, "%s, %u fps", instep_loop_name(loop), fps);
    runner_place(&r, (body){.vel = {1, 0}});
    return r;
}

void runner_label(runner *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->label, sizeof r->label, format, arguments);
    va_end(arguments);
}

void runner_place(runner *r, body start) {
    r->previous = start;
    r->current = start;
}

void runner_unsettle(runner *r, uint64_t seed) {
    r->jitter_us = SECOND / r->fps * 9 / 10;
    r->rng = instep_rng_seed(seed);
}

bool runner_frame(runner *r, uint64_t until_us) {
    const uint64_t now_us = max_u64(r->next_us, r->frozen_until_us);
    if (now_us > until_us) {
        return false;
    }
    r->gap_us = now_us - r->frame_us;
    r->frame_us = now_us;
    r->due = r->pace ? r->pace(r) : instep_timestep_advance(&r->timestep, now_us);

    uint64_t done_us = now_us;
    for (uint32_t i = 0; i < r->due.count; i++) {
        r->previous = r->current;
        r->step(r, seconds(r->due.dt_us));
        r->steps++;
        r->simulated_us += r->due.dt_us;
        done_us += r->step_cost_us;
    }
    const uint64_t slot_us = time_of_ticks(ticks_in(now_us, r->fps) + 1, r->fps);
    r->next_us = max_u64(slot_us + instep_rng_below(&r->rng, r->jitter_us), done_us);
    return true;
}

void runner_run(runner *r, uint64_t until_us) {
    while (runner_frame(r, until_us)) {
    }
}

vector runner_drawn(const runner *r) {
    const double blend = r->interpolate ? r->due.blend : 1;
    const vector from = r->previous.pos, to = r->current.pos;
    return (vector){from.x + (to.x - from.x) * blend, from.y + (to.y - from.y) * blend};
}

colour loop_colour(instep_loop loop) {
    return loop == INSTEP_LOOP_DO_NOTHING ? COLOUR_WARN
           : loop == INSTEP_LOOP_DELTA    ? COLOUR_PINK
                                          : COLOUR_GOOD;
}
