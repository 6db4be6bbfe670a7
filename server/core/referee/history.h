// The last ten seconds of the match, as evidence. The server never steps the game again to make
// evidence, because a faulty game would not repeat itself.
#ifndef SERVER_CORE_REFEREE_HISTORY_H
#define SERVER_CORE_REFEREE_HISTORY_H

#include "sim/world.h"

typedef struct history_entry {
    buffer frame; // the body of the frame that led here
    buffer roster, state;
    uint64_t hash;
} history_entry;

typedef struct history {
    history_entry *ring;
    uint32_t capacity;
    uint64_t end;         // one past the newest tick
    uint64_t first_state; // older entries have given up their states to stay within the budget
    size_t state_bytes, budget_bytes;
    size_t largest_bytes; // of any snapshot so far
} history;

bool history_open(history *h, uint32_t tick_rate, size_t budget_bytes);
void history_close(history *h);

// Adds the world's tick, which must be the next, and hashes it.
instep_status history_add(history *h, world *w, span frame, instep_error *error);

// NULL if it has aged out or has yet to come.
const history_entry *history_at(const history *h, uint64_t tick);
// With missing spans if the state has aged out. It lasts until the next add.
snapshot history_snapshot(const history *h, uint64_t tick);

#endif
