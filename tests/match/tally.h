// One small game in every shape that the game API allows, for tests of what each shape gets.
#ifndef TESTS_MATCH_TALLY_H
#define TESTS_MATCH_TALLY_H

#include "tests/match/ledger.h"

#define TALLY(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_u64, tick)                                                                        \
    FIELD(instep_u64, sum)                                                                         \
    ARRAY(instep_u32, held, 8)                                                                     \
    ARRAY(instep_u32, commands, 8)
INSTEP_STRUCT(tally, TALLY)

// Beyond `create`, `destroy` and `step`.
typedef enum tally_trait {
    TALLY_HASH = 1,
    TALLY_SAVE = 2,
    TALLY_DESCRIBED = 4,
    TALLY_GLOBAL = 8
} tally_trait;

enum {
    TALLY_COPIES = 6
};

// A copy has its own code and globals, as if it were in a process of its own.
typedef struct tally_copy {
    instep_game game;
    uint64_t saves, loads, steps;
    uint32_t worlds, most_worlds;
    uint64_t fault_tick; // `step` adds one too many to `sum`, once, on this tick
    bool forgets;        // `load` leaves out `sum`
    bool lies;           // `save` gives a wrong `sum`
    tally global;
} tally_copy;

// Starts copy `index` afresh. It takes the ledger's inputs, and each state is a `tally`.
tally_copy *tally_make(uint32_t index, unsigned traits);

#endif
