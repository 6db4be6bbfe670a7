// One real match of arena, which bots play and six machines watch: each loop on a fast machine and
// on a slow one. All six get the same frames over the same kind of link.
#ifndef TOOLS_LAB_EXPERIMENTS_COMPARISON_H
#define TOOLS_LAB_EXPERIMENTS_COMPARISON_H

#include "tools/lab/experiments/arena_match.h"

enum {
    LOOP_COUNT = 3,
    SPECTATOR_COUNT = 2 * LOOP_COUNT,
    FAST_FPS = 144,
    SLOW_FPS = 20,
    COMPARISON_LENGTH_S = 60 // the longest that the match can be followed for
};

// As the lab shows them, from left to right.
extern const instep_loop loops_in_order[LOOP_COUNT];

// Where seat 0's ship was on each tick, in one machine's world.
typedef struct track {
    uint64_t last_tick;
    vector places[COMPARISON_LENGTH_S * TICK_RATE + 1];
} track;

typedef struct spectator {
    instep_loop loop;
    bool slow;
    rig_client *machine;
    track track;
    double behind_s;       // the server's tick less ours, at the latest sample
    double apart;          // from our ship to the server's of the same tick, in ship lengths
    double drawn_behind_s; // like `behind_s`, but at the machine's latest render frame
    bool frozen;           // from a hitch until the next render frame
} spectator;

typedef struct conditions {
    uint32_t slow_fps, rtt_ms, loss_percent;
} conditions;

extern const conditions usual_conditions;

typedef struct comparison {
    rig *rig;
    spectator spectators[SPECTATOR_COUNT]; // fast then slow, for each of loops_in_order
    track server_track;
    uint64_t start_us, sampled_us;
    findings history; // two plots: time behind, and distance apart
} comparison;

// Connects everyone and starts the match.
comparison *comparison_create(conditions wanted, instep_error *error);
void comparison_destroy(comparison *p);

void comparison_change(comparison *p, conditions wanted);
// Freezes all six machines for a moment.
void comparison_hitch(comparison *p, uint64_t duration_us);
// Returns false once COMPARISON_LENGTH_S have passed.
bool comparison_run(comparison *p, uint64_t duration_us);

typedef enum verdict {
    VERDICT_IN_STEP, // in time and in sync
    VERDICT_DELAYED, // in sync, and no further behind than the link puts a fixed-step machine
    VERDICT_FROZEN,
    VERDICT_IN_THE_PAST,
    VERDICT_DESYNCED
} verdict;

verdict spectator_verdict(const comparison *p, const spectator *which);
// Puts the verdict into a few words, and returns the colour to show them in.
colour spectator_caption(const comparison *p, const spectator *which, char caption[LINE_BYTES]);

#endif
