// A small game whose every tick depends on every input before it.
#ifndef TESTS_LOG_TALLY_H
#define TESTS_LOG_TALLY_H

#include <instep/game.h>

#define TALLY_COIN(FIELD, ARRAY, LIST)                                                             \
    FIELD(instep_u32, id)                                                                          \
    FIELD(instep_fix, worth)
INSTEP_STRUCT(tally_coin, TALLY_COIN)

#define TALLY_STATE(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u64, sum)                                                                         \
    FIELD(instep_u32, minted)                                                                      \
    LIST(tally_coin, coins, 8, id)                                                                 \
    LIST(instep_u64, ballast, 65536)
INSTEP_STRUCT(tally_state, TALLY_STATE)

#define TALLY_HELD(FIELD, ARRAY, LIST) FIELD(instep_u8, push)
INSTEP_STRUCT(tally_held, TALLY_HELD)

#define TALLY_COMMAND(FIELD, ARRAY, LIST) FIELD(instep_u8, mint)
INSTEP_STRUCT(tally_command, TALLY_COMMAND)

// Its one setting, "ballast", is a number of random words that only make the state large.
extern const instep_game tally_game;

// Steps made so far, in any world.
extern uint64_t tally_steps;

// Faults, for tests to turn on.
typedef struct tally_faults {
    uint64_t wrong_tick; // this tick comes out otherwise
    bool wrong_init;
    uint64_t overflow_tick; // this tick leaves too many coins
    bool unsteady;          // each step adds tally_steps
    void (*during_step)(void);
} tally_faults;
extern tally_faults tally_fault;

#endif
