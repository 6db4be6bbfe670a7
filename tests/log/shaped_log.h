// A seeded match of tests/match/tally.h in any of its shapes, logged as the cores would log it.
// Seats 0 and 1 (ada and bo) join on tick 1. The writer plays copy 0 of the game.
#ifndef TESTS_LOG_SHAPED_LOG_H
#define TESTS_LOG_SHAPED_LOG_H

#include "tests/log/recording.h"
#include "tests/match/tally.h"

// Like a `recording`, whose functions that take `const recording *` or close it serve here too.
recording *shaped_create(unsigned traits, bool relayed);
// Opens the log on this tick, with the first keyframe that such a writer would give.
void shaped_open(recording *r, instep_store store);
// Plays a tick and does not log it.
void shaped_step(recording *r);
// Plays and logs up to `tick`, with keyframes when they are wanted. It does not flush.
void shaped_play(recording *r, uint64_t tick);
// Created, opened, played and closed.
recording *shaped_log_of(unsigned traits, bool relayed, uint64_t ticks);

// Fails the test if the log does not open.
instep_replay *shaped_replay(const recording *r, const tally_copy *game);

#endif
