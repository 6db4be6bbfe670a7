// The states of the last ten seconds, as evidence. Nobody steps the game again to make evidence,
// because a faulty game would not repeat itself.
#ifndef SIM_HISTORY_H
#define SIM_HISTORY_H

#include "sim/world.h"

enum {
    HISTORY_S = 10
};

typedef struct history_entry {
    buffer roster, state;
    uint64_t hash;
} history_entry;

typedef struct history {
    history_entry *ring;
    uint32_t capacity;
    uint64_t first, end; // it holds the ticks from `first` to before `end`
    size_t state_bytes, budget_bytes;
    size_t largest_bytes; // of any snapshot so far
} history;

// It holds less than ten seconds if those would take over `budget_bytes`. False if out of memory.
bool history_open(history *h, uint32_t tick_rate, size_t budget_bytes);
void history_close(history *h);

// Gives the entry for `tick`, to be filled in. Unless that is the next tick, all others are
// dropped.
history_entry *history_begin(history *h, uint64_t tick);
// Keeps that entry. False if its buffers have run out of memory.
bool history_commit(history *h);

// NULL if it has aged out or has yet to come.
const history_entry *history_at(const history *h, uint64_t tick);
// The same, with missing spans for NULL. It lasts until the next entry is begun.
snapshot history_snapshot(const history *h, uint64_t tick);

#endif
