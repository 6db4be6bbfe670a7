// The game under test, inside a worker. Before each call into it, all that it must not depend on is
// set: to zero, or to rubbish for the checks of the job.
#ifndef TOOLS_INSTEP_SYNCTEST_SUBJECT_H
#define TOOLS_INSTEP_SYNCTEST_SUBJECT_H

#include "tools/instep/synctest/exchange.h"
#include "tools/instep/synctest/poison.h"

typedef struct subject {
    const char *folder;
    job job;
    rules *rules;
    world *world;
    world *second;      // another copy of the game, or NULL
    poisoner *poisoner; // NULL if the game saves and loads its own state
    buffer state;       // the world's, as of the last subject_encode
    buffer roster;
    FILE *progress_file;
    progress progress;
    finding finding;
} subject;

// Each of these returns false once there is a finding.

// Takes `status` for the outcome of a call that was given &s->finding.error.
bool subject_accepts(subject *s, instep_status status);
// Replaces the world with a new one, at tick 0.
bool subject_renew(subject *s);
bool subject_load(subject *s, const snapshot *from);
// Loads into the second copy, leaving the world alone.
bool subject_load_second(subject *s, const snapshot *from);
bool subject_step(subject *s, span frame);
bool subject_encode(subject *s);
// Encodes the state and compares it.
bool subject_expect(subject *s, span expected);

void subject_note(subject *s, uint64_t tick, bool in_bot);

// The two roles. Each leaves its result in s->finding.
void record_match(subject *s);
void check_stretch(subject *s);

// Runs `instep synctest --worker FOLDER ROLE GAME`, given the last three words.
int worker_main(char *const *words);

#endif
