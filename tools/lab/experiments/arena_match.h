// A real match of arena between two seats, for experiments that change one player at a time.
#ifndef TOOLS_LAB_EXPERIMENTS_ARENA_MATCH_H
#define TOOLS_LAB_EXPERIMENTS_ARENA_MATCH_H

#include "games/arena/arena.h"
#include "tools/lab/experiments/game_loop.h"
#include "tools/rig/rig.h"

enum {
    ARENA_MATCH_SEED = 4
};

rig_config arena_match_config(void);

// Seats the two clients, both on `profile`, and runs until tick 1 is sealed. NULL on failure.
rig *arena_match_start(const rig_config *config, const instep_client_config seats[2],
                       const char *profile, instep_error *error);

vector ship_place(const arena_state *state, uint32_t seat);
// The distance between two places, in the length of a ship.
double ship_lengths(vector a, vector b);

#endif
