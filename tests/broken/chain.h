// A game whose state is a linked list, and so gives create, destroy, save and load. It comes with
// its saved bytes described and undescribed, and is sound with `--set fault=0`.
#ifndef TESTS_BROKEN_CHAIN_H
#define TESTS_BROKEN_CHAIN_H

#include <instep/game.h>

typedef enum chain_fault {
    CHAIN_SOUND = 0,
    CHAIN_FORGETS = 1, // `load` leaves out the sum
    CHAIN_SHARED = 2   // every copy of the game is the same global
} chain_fault;

enum {
    CHAIN_MAX_LINKS = 40
};

// Each tick adds a link, newest first, with the value `sum`; a full chain starts again.
#define CHAIN_SAVED(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u8, sum)                                                                          \
    LIST(instep_u8, links, CHAIN_MAX_LINKS)
INSTEP_STRUCT(chain_saved, CHAIN_SAVED)

extern const instep_game described_chain;
// Saves the sum and then each link, a byte each.
extern const instep_game undescribed_chain;

#endif
