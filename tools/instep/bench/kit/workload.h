// The workload that GekkoNet was measured on: 60 Hz, a 16-byte state, and 4 bytes of held input a
// player, which change to a random value on one tick in ten.
#ifndef TOOLS_INSTEP_BENCH_KIT_WORKLOAD_H
#define TOOLS_INSTEP_BENCH_KIT_WORKLOAD_H

#include "tools/instep/bench/kit/match.h"

enum {
    WORKLOAD_RATE = 60,
    WORKLOAD_LANES = 4
};

// A lane is the sum of what every fourth seat holds, so with four players it is one's own input.
#define WORKLOAD_STATE(FIELD, ARRAY, LIST) ARRAY(instep_u32, lanes, WORKLOAD_LANES)
INSTEP_STRUCT(workload_state, WORKLOAD_STATE)

#define WORKLOAD_HELD(FIELD, ARRAY, LIST) FIELD(instep_u32, value)
INSTEP_STRUCT(workload_held, WORKLOAD_HELD)

extern const instep_game workload_game;

// One tick of a player. Returns whether it changed its input, and to what.
bool workload_play(instep_client *client, instep_rng *rng, workload_held *held);

// For before_update: plays in that way.
void workload_give_input(rig_client *c);

// Fills the server's seats with such players, and runs until it has sealed its first frame.
rig *workload_match(const rig_config *config, const char *profile);

#endif
