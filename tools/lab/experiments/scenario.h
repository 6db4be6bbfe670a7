// What an experiment shows live: a few loops that start together and run for a set time.
#ifndef TOOLS_LAB_EXPERIMENTS_SCENARIO_H
#define TOOLS_LAB_EXPERIMENTS_SCENARIO_H

#include "tools/lab/experiments/game_loop.h"

enum {
    MAX_LOOPS = 6,
    MAX_FPS = 240,
    HITCH_US = 500 * MS
};

typedef struct scenario {
    uint32_t loop_count;
    game_loop (*start)(uint32_t index, uint32_t fps);
    // Says what to notice, given the loops as they stand at the end. A caption takes all that it
    // claims from them, so that it holds at any frame rate and after any hitch.
    void (*describe)(const game_loop *ended, char caption[LINE_BYTES]);
    uint32_t fps;       // at first; 0 if the viewer cannot change it
    uint32_t least_fps; // below this there would be too few frames to see anything
    uint32_t length_ms;
    uint32_t hitch_at_ms; // when every machine freezes by itself; 0 for never
    bool ends_together;   // every machine makes a last frame at the very end, to be compared

    // How to show it.
    uint32_t slowdown;            // how many times slower than life; 0 for life speed
    vector low, high;             // the corners of what to show; equal y gives each loop a lane
    vector (*exact)(double at_s); // optional: where the body should be
    vector landmark;              // a target or a sun, if its radius is not 0
    double landmark_radius;
    // The lanes are with and without interpolation, and pictures that show no movement pile up.
    bool compares_interpolation;
} scenario;

// Like game_loop_advance, but with the scenario's own hitch and last frame.
bool scenario_advance(const scenario *s, game_loop *loop, uint64_t until_us);
// Runs a loop from where it stands to the end.
game_loop scenario_finish(const scenario *s, game_loop loop);

// For a scenario whose body should coast at 1 m/s.
vector exact_coasting(double at_s);

#endif
