// The lab's experiments. Each runs the real loops in virtual time, so it always finds the same.
#ifndef TOOLS_LAB_EXPERIMENTS_EXPERIMENT_H
#define TOOLS_LAB_EXPERIMENTS_EXPERIMENT_H

#include "tools/lab/experiments/listings.h"
#include "tools/lab/experiments/scenario.h"

typedef struct experiment {
    const char *name; // on the command line, and of its CSV file
    const char *title;
    const char *method; // what is run, in a sentence or two
    void (*measure)(findings *f);
    const scenario *scenario; // NULL for the match, which has a page of its own
    bool runs[LISTING_COUNT]; // the loops that it uses
} experiment;

enum {
    EXPERIMENT_COUNT = 13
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

#endif
