// Keeps a process to one world of each `single_world` game, whichever threads make them.
#ifndef SIM_SINGLE_WORLD_H
#define SIM_SINGLE_WORLD_H

#include "sim/rules.h"

// Starts from zero, and must not move while it is held.
typedef struct world_claim {
    struct world_claim *next;
    const rules *rules; // NULL unless it is held
} world_claim;

// Fails with INSTEP_ERROR_GAME if the game's one world is taken. Other games need no claim, and
// always succeed.
instep_status single_world_claim(world_claim *claim, const rules *r, instep_error *error);
// Does nothing unless it is held.
void single_world_release(world_claim *claim);

#endif
