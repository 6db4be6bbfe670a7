#include "tools/lab/experiments/game_loop.h"

#include <math.h>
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

// A fixed step is exactly a sixtieth of a second, which `dt_us` could only round.
static double step_length_s(const game_loop *r) {
    return r->timestep.loop == INSTEP_LOOP_DELTA ? seconds(r->due.dt_us) : 1.0 / TICK_RATE;
}

double game_loop_jump_s(const game_loop *r) {
    return r->due.count * step_length_s(r);
}

static bool begin_frame(game_loop *r, uint64_t until_us) {
    const uint64_t now_us = max_u64(r->next_us, r->frozen_until_us);
    if (now_us > until_us) {
        return false;
    }
    r->longest_gap_us = max_u64(r->longest_gap_us, now_us - r->frame_us);
    r->frame_us = r->busy_until_us = now_us;
    r->due = r->pace ? r->pace(r) : instep_timestep_advance(&r->timestep, now_us);
    r->steps_left = r->due.count;
    r->longest_jump_s = fmax(r->longest_jump_s, game_loop_jump_s(r));
    return true;
}

static bool finish_frame(game_loop *r, uint64_t until_us) {
    for (; r->steps_left > 0; r->steps_left--) {
        const uint64_t done_us = max_u64(r->busy_until_us, r->frozen_until_us) + r->step_cost_us;
        if (done_us > until_us) {
            return false;
        }
        r->busy_until_us = done_us;
        r->previous = r->current;
        r->step(r, step_length_s(r));
        r->steps++;
        r->simulated_s += step_length_s(r);
        r->highest = fmax(r->highest, r->current.pos.y);
        r->farthest = fmax(r->farthest, hypot(r->current.pos.x, r->current.pos.y));
    }
    const uint64_t slot_us = time_of_ticks(ticks_in(r->frame_us, r->fps) + 1, r->fps);
    r->next_us = max_u64(slot_us + instep_rng_below(&r->rng, r->jitter_us), r->busy_until_us);
    return true;
}

bool game_loop_frame(game_loop *r, uint64_t until_us) {
    return begin_frame(r, until_us) && finish_frame(r, UINT64_MAX);
}

bool game_loop_advance(game_loop *r, uint64_t until_us) {
    return (r->steps_left > 0 || begin_frame(r, until_us)) && finish_frame(r, until_us);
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
