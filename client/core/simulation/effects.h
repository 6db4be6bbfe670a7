// Hands each of a game's effects to the program once, however often its tick is stepped.
#ifndef CLIENT_CORE_SIMULATION_EFFECTS_H
#define CLIENT_CORE_SIMULATION_EFFECTS_H

#include <instep/game.h>

#include "base/bytes.h"

// Starts from zero.
typedef struct effect_filter {
    struct seen_effect *seen;
    buffer fresh; // of instep_effect
    size_t given;
} effect_filter;

void effects_free(effect_filter *filter);
// Forgets the last update's effects, given or not.
void effects_begin(effect_filter *filter);
// Keeps those of a step's effects that were not seen within `window_ticks` of it.
// False if out of memory.
bool effects_take(effect_filter *filter, const instep_tick *step, uint64_t window_ticks);
const instep_effect *effects_next(effect_filter *filter);

#endif
