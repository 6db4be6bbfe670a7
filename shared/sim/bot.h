// Plays a seat: with the game's bot if it has one, or else with random inputs from its schema.
#ifndef SIM_BOT_H
#define SIM_BOT_H

#include "sim/rules.h"

typedef struct bot bot;

typedef struct bot_turn {
    const void *held;    // the game's held struct, or NULL if it has none
    const void *command; // the game's command struct, or NULL for none this turn
} bot_turn;

// `random` asks for random inputs even if the game has a bot. Returns NULL if out of memory.
bot *bot_create(const rules *r, const instep_setup *setup, uint32_t seat, uint64_t seed,
                bool random);
void bot_destroy(bot *b);

// Call it once a tick. The result lasts until the next turn.
bot_turn bot_play(bot *b, const void *state, uint64_t tick);

#endif
