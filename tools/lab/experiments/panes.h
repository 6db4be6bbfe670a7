// One real match of arena, which bots play and six machines watch: each loop on a fast machine and
// on a slow one. All six get the same frames over the same kind of link.
#ifndef TOOLS_LAB_EXPERIMENTS_PANES_H
#define TOOLS_LAB_EXPERIMENTS_PANES_H

#include "tools/lab/experiments/duel.h"

enum {
    LOOP_COUNT = 3,
    PANE_COUNT = 2 * LOOP_COUNT,
    FAST_FPS = 144,
    SLOW_FPS = 20,
    PANES_LENGTH_S = 60 // the longest that the match can be followed for
};

// As the lab shows them, from left to right.
extern const instep_loop loops_in_order[LOOP_COUNT];

// Where seat 0's ship was on each tick, in one machine's world.
typedef struct track {
    uint64_t last_tick;
    vector places[PANES_LENGTH_S * TICK_RATE + 1];
} track;

typedef struct pane {
    instep_loop loop;
    bool slow;
    rig_client *machine;
    track track;
    double behind_s; // the server's tick less ours
    double apart;    // from our ship to the server's of the same tick
} pane;

typedef struct conditions {
    uint32_t slow_fps, rtt_ms, loss_percent;
} conditions;

extern const conditions usual_conditions;

typedef struct panes {
    rig *rig;
    pane items[PANE_COUNT]; // fast then slow, for each of loops_in_order
    track server_track;
    uint64_t start_us, sampled_us;
    findings history; // two plots: time behind, and distance apart
} panes;

// Connects everyone and starts the match.
panes *panes_create(conditions wanted, instep_error *error);
void panes_destroy(panes *p);

void panes_change(panes *p, conditions wanted);
// Freezes all six machines for a moment.
void panes_hitch(panes *p, uint64_t duration_us);
// Returns false once PANES_LENGTH_S have passed.
bool panes_run(panes *p, uint64_t duration_us);

// Whether it trails the fast fixed machine by more than a low frame rate explains.
bool pane_is_late(const panes *p, const pane *which);
bool pane_is_in_sync(const pane *which);

#endif
