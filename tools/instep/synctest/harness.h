// Calls into the game under test, inside a worker process. Before each call, everything that a game
// must not depend on is set to a known value: zero, or rubbish if the job includes that check.
#ifndef TOOLS_INSTEP_SYNCTEST_HARNESS_H
#define TOOLS_INSTEP_SYNCTEST_HARNESS_H

#include "tools/instep/synctest/exchange.h"
#include "tools/instep/synctest/poison.h"

typedef struct harness {
    const char *folder;
    job job;
    rules *rules;
    world *world;
    world *second;      // another copy of the game, or NULL
    poisoner *poisoner; // NULL if the game saves and loads its own state
    buffer state;       // the world's, as of the last harness_encode
    buffer roster;
    FILE *progress_file;
    progress progress;
    finding finding;
} harness;

// Each of these returns false once there is a finding.

// Makes a finding of `status` unless it is INSTEP_OK. The call that returned it must have been
// given &h->finding.error.
bool harness_succeeded(harness *h, instep_status status);
// Replaces the world with a new one, at tick 0.
bool harness_new_world(harness *h);
bool harness_load(harness *h, const snapshot *from);
// Loads into the second copy, leaving the world alone.
bool harness_load_second(harness *h, const snapshot *from);
bool harness_step(harness *h, span frame);
bool harness_encode(harness *h);
// Encodes the state and compares it.
bool harness_expect_state(harness *h, span expected);

// Tells the parent process where we are, so that it can name the tick of a crash or a hang.
void harness_note_progress(harness *h, uint64_t tick, bool in_bot);

#endif
