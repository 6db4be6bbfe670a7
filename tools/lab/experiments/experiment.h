// The lab's experiments. Each runs the real loops in virtual time, so it always finds the same.
#ifndef TOOLS_LAB_EXPERIMENTS_EXPERIMENT_H
#define TOOLS_LAB_EXPERIMENTS_EXPERIMENT_H

#include "tools/lab/experiments/game_loop.h"

enum {
    MAX_LOOPS = 6
};

// A live picture: some loops, started together, and started again after `length_ms`.
typedef struct scenario {
    const char *caption; // what to notice
    uint32_t loop_count;
    game_loop (*start)(uint32_t index, uint32_t fps);
    uint32_t fps; // at first; the viewer may change it
    uint32_t length_ms;
    uint32_t slowdown;            // how many times slower than life to show it; 0 for life speed
    uint32_t hitch_at_ms;         // when every machine freezes by itself; 0 for never
    vector low, high;             // the corners of what to show; equal y for one lane a loop
    vector (*exact)(double at_s); // optional: where the body should be
    vector landmark;              // a target or a sun...
    double landmark_radius;       // ...if this is not 0
    bool stacks_repeats;          // pictures that show no movement pile up
} scenario;

typedef struct experiment {
    const char *name; // on the command line, and of its CSV file
    const char *title;
    const char *method; // what is run, in a sentence or two
    void (*measure)(findings *f);
    const scenario *scenario; // or NULL
} experiment;

enum {
    EXPERIMENT_COUNT = 13,
    HITCH_US = 500 * MS
};

// In the order of the lesson.
extern const experiment *const experiments[EXPERIMENT_COUNT];
extern const experiment match_experiment, solo_experiment, delta_experiment, fixed_experiment,
    inputs_experiment, jump_experiment, orbit_experiment, spring_experiment, tunnelling_experiment,
    spiral_experiment, judder_experiment, clocks_experiment, cheat_experiment;

// By name, in any case. Returns NULL with INSTEP_ERROR_ARGUMENT, listing the names.
const experiment *experiment_find(const char *name, instep_error *error);

// The caller frees the result. Returns NULL if memory runs out or a match fails.
findings *experiment_run(const experiment *e, instep_error *error);

// For a scenario whose body should coast at 1 m/s.
vector exact_coasting(double at_s);

#endif
