// A game whose `step` fails outright on one tick, in the way that the environment variable FRAGILE
// names. So one process of a match can be made to fail, and a replay can be run with or without it.
// With FRAGILE=load, it is `init` that never returns.
#ifndef TESTS_BROKEN_FRAGILE_H
#define TESTS_BROKEN_FRAGILE_H

#include <instep/game.h>

enum {
    FRAGILE_TICK = 20
};

#define FRAGILE_STATE(FIELD, ARRAY, LIST)                                                          \
    FIELD(instep_u64, sum)                                                                         \
    LIST(instep_u8, items, 4)                                                                      \
    LIST(instep_u8, ballast, 1000000)
INSTEP_STRUCT(fragile_state, FRAGILE_STATE)

#define FRAGILE_HELD(FIELD, ARRAY, LIST) FIELD(instep_u8, key)
INSTEP_STRUCT(fragile_held, FRAGILE_HELD)

// Its one setting, "ballast", is a number of bytes that only make the state large.
extern const instep_game fragile_game;

// If set, this is called at the end of each step, in place of any failure.
extern void (*fragile_hook)(fragile_state *state, const instep_tick *tick);

#endif
