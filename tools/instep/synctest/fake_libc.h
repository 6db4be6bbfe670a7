// Stand-ins for all that a game module could wrongly ask of the C library: the time, random
// numbers, heap blocks and transcendental functions. They give the same answers in every process,
// unless a check disturbs them, so one dependence can be told from another.
#ifndef TOOLS_INSTEP_SYNCTEST_FAKE_LIBC_H
#define TOOLS_INSTEP_SYNCTEST_FAKE_LIBC_H

#include <instep/game.h>

#include "tools/instep/synctest/checks.h"

// Redirects the module's imports to the stand-ins, once in each process. `salt` varies the
// addresses.
void fake_libc_install(const instep_game *game, check_set checks, uint64_t salt);

// Sets the fake clock and generator to their values for the start of a tick.
void fake_libc_begin_tick(uint64_t tick, uint32_t tick_rate);

#endif
