// States that a replay has passed, kept in memory to seek back to.
#ifndef LOG_CHECKPOINTS_H
#define LOG_CHECKPOINTS_H

#include "log/reader.h"

enum {
    CHECKPOINT_SLOTS = 256,
    CHECKPOINT_BYTES = 64 * 1024 * 1024 // in all the slots; past this every other one is dropped
};

typedef struct checkpoint {
    stored_state stored; // its snapshot is all zero while it is empty
    uint64_t hash;
} checkpoint;

// Starts from zero, with only the bookmark in use.
typedef struct checkpoints {
    checkpoint bookmark;                // a little before the goal of the last long seek
    checkpoint slots[CHECKPOINT_SLOTS]; // slot i is for tick (i + 1) * slot_ticks...
    uint64_t slot_ticks;
    uint64_t spacing; // ...and is used if that is a multiple of this
    size_t bytes;
} checkpoints;

// Spreads the slots over a log that stores no states of its own.
void checkpoints_plan(checkpoints *c, uint64_t last_tick, uint32_t tick_rate);
bool checkpoints_want(const checkpoints *c, uint64_t tick);

// `state` is the world's, encoded. Both keep nothing if it is missing or there is no memory.
void checkpoints_add(checkpoints *c, const world *w, span state, uint64_t hash);
void checkpoints_set_bookmark(checkpoints *c, const world *w, span state, uint64_t hash);

// The latest that is before `tick`, or NULL.
const checkpoint *checkpoints_before(const checkpoints *c, uint64_t tick);
void checkpoints_free(checkpoints *c);

#endif
