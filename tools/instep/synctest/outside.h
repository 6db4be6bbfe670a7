// Stand-ins for all that a game module could wrongly ask of the C library: the time, random
// numbers, heap blocks and transcendental functions. They give the same answers in every process,
// unless a check disturbs them, so one dependence can be told from another.
#ifndef TOOLS_INSTEP_SYNCTEST_OUTSIDE_H
#define TOOLS_INSTEP_SYNCTEST_OUTSIDE_H

#include <instep/game.h>

#include "tools/instep/synctest/checks.h"

// Once a process. `salt` varies the addresses.
void outside_take_over(const instep_game *game, check_set checks, uint64_t salt);

// Winds the clock and the generator to the start of a tick.
void outside_begin_tick(uint64_t tick, uint32_t tick_rate);

#endif
