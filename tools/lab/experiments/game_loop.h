// One machine running a game loop without a match, in virtual time. Its world is a single body.
// Measurements and the window's live pictures use the same loops.
#ifndef TOOLS_LAB_EXPERIMENTS_GAME_LOOP_H
#define TOOLS_LAB_EXPERIMENTS_GAME_LOOP_H

#include <instep/random.h>

#include <instep/timestep.h>

#include "base/units.h"
#include "tools/lab/experiments/findings.h"

enum {
    TICK_RATE = 60
};

typedef struct body {
    vector pos, vel; // in metres, and metres a second
} body;

typedef struct game_loop game_loop;
struct game_loop {
    char label[LABEL_BYTES];
    colour ink;

    // The machine.
    uint32_t fps;
    uint32_t jitter_us;       // each render frame comes up to this much late
    uint32_t step_cost_us;    // virtual time that each step takes
    uint64_t frozen_until_us; // no render frames before this time
    instep_rng rng;

    // The program.
    instep_timestep timestep;
    instep_steps (*pace)(game_loop *self); // NULL hands `timestep` the true time
    void (*step)(game_loop *self, double dt_s);
    uint32_t variant;       // for `step` to read
    uint64_t counted_us[2]; // for `pace` to keep its own account of time in
    bool interpolate;
    body previous, current;

    // The latest render frame.
    uint64_t frame_us;      // when it began
    instep_steps due;       // the steps that it has to make
    uint32_t steps_left;    // not 0 only while game_loop_advance has stopped inside it
    uint64_t busy_until_us; // when its latest step ended
    uint64_t next_us;       // when the next one can begin

    // Everything so far.
    uint64_t steps;
    double simulated_s;       // the total length of the steps
    double longest_jump_s;    // the most game time that passed in one render frame
    uint64_t longest_gap_us;  // from the start of one render frame to the start of the next
    double highest, farthest; // the body's greatest y, and its greatest distance from the origin
};

// A loop at time 0, labelled "LOOP, N fps", whose body coasts along x at 1 m/s: where it stands
// is therefore how much time its world has seen.
game_loop game_loop_start(instep_loop loop, uint32_t fps);
PRINTF_LIKE(2, 3) void game_loop_label(game_loop *r, const char *format, ...);
void game_loop_place(game_loop *r, body start);

// Makes its render frames uneven: each comes up to nine tenths of a period late.
void game_loop_add_jitter(game_loop *r, uint64_t seed);

// Runs the next render frame, or returns false if that begins after `until_us`.
bool game_loop_frame(game_loop *r, uint64_t until_us);
void game_loop_run(game_loop *r, uint64_t until_us);

// For watching live: makes only the steps that have ended by `until_us`, so it may stop inside a
// render frame. Returns true as soon as a frame is complete, and false when the time is up.
bool game_loop_advance(game_loop *r, uint64_t until_us);

// The game time that the latest render frame covers.
double game_loop_jump_s(const game_loop *r);

// Where the last render frame drew the body.
vector game_loop_drawn(const game_loop *r);

colour loop_colour(instep_loop loop);

// In the lab's plots a dashed line means one thing: a machine that is too slow for the tick rate.
// Lines that may coincide differ in width instead.
static inline stroke stroke_for(uint32_t fps, stroke otherwise) {
    return fps < TICK_RATE ? STROKE_DASHED : otherwise;
}

static inline double seconds(uint64_t time_us) {
    return (double)time_us / SECOND;
}

#endif
