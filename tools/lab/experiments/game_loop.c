#include "tools/lab/experiments/game_loop.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/arithmetic.h"
#include "base/units.h"

static void coast(game_loop *r, double dt_s) {
    r->current.pos.x += r->current.vel.x * dt_s;
}

game_loop game_loop_start(instep_loop loop, uint32_t fps) {
    game_loop r = {.ink = loop_colour(loop),
                   .fps = fps,
                   .timestep = instep_timestep_start(loop, TICK_RATE),
                   .step = coast,
                   .interpolate = true,
                   .next_us = time_of_ticks(1, fps)};
    game_loop_label(&r, "%s, %u fps", instep_loop_name(loop), fps);
    game_loop_place(&r, (body){.vel = {1, 0}});
    return r;
}

void game_loop_label(game_loop *r, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->label, sizeof r->label, format, arguments);
    va_end(arguments);
}

void game_loop_place(game_loop *r, body start) {
    r->previous = start;
    r->current = start;
}

void game_loop_add_jitter(game_loop *r, uint64_t seed) {
    r->jitter_us = SECOND / r->fps * 9 / 10;
    r->rng = instep_rng_seed(seed);
}

bool game_loop_frame(game_loop *r, uint64_t until_us) {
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

void game_loop_run(game_loop *r, uint64_t until_us) {
    while (game_loop_frame(r, until_us)) {
    }
}

vector game_loop_drawn(const game_loop *r) {
    const double blend = r->interpolate ? r->due.blend : 1;
    const vector from = r->previous.pos, to = r->current.pos;
    return (vector){from.x + (to.x - from.x) * blend, from.y + (to.y - from.y) * blend};
}

colour loop_colour(instep_loop loop) {
    return loop == INSTEP_LOOP_DO_NOTHING ? COLOUR_WARN
           : loop == INSTEP_LOOP_DELTA    ? COLOUR_PINK
                                          : COLOUR_GOOD;
}
