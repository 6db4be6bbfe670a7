// What passes between synctest and its workers, as files in a temporary folder. All of the game's
// code but its description runs in workers, so that a crash or an endless loop can be reported.
#ifndef TOOLS_INSTEP_SYNCTEST_EXCHANGE_H
#define TOOLS_INSTEP_SYNCTEST_EXCHANGE_H

#include <stdio.h>

#include "platform/folder.h"
#include "sim/world.h"
#include "tools/instep/synctest/checks.h"

#define WORKER_WORD "--worker"

// One worker makes the reference run: it plays the match and writes it out in stretches of about a
// hundred ticks. Each of the others, a checker, plays one stretch again.
typedef enum role {
    ROLE_REFERENCE,
    ROLE_CHECKER
} role;

typedef struct job {
    role role;
    instep_setup setup;
    uint64_t last_tick; // where the reference run ends
    uint32_t stretch;   // the one that a checker plays
    check_set checks;
    uint64_t salt; // varies the addresses of the game's heap blocks
} job;

typedef enum outcome {
    OUTCOME_SAME,
    OUTCOME_DESYNC,
    OUTCOME_ERROR, // Instep refused something that the game did
    OUTCOME_CRASH,
    OUTCOME_HANG,
    OUTCOME_CANNOT_RUN // the test itself could not go on
} outcome;

// A worker's result. All zero means that nothing was found.
typedef struct finding {
    outcome outcome;
    uint64_t tick;
    instep_error error;      // the message of any outcome after OUTCOME_DESYNC
    buffer expected, actual; // the two states of a desync
    buffer output;           // the end of what a worker that crashed or hung wrote, as lines
} finding;

void finding_free(finding *f);

// A stretch is a snapshot and then, to its end, the frame and the state of each tick.
void stretch_put_start(buffer *out, const snapshot *start);
snapshot stretch_get_start(reader *in);
file_path stretch_path(const char *folder, uint32_t stretch);

// Where a worker is, which it notes before it calls the game.
typedef struct progress {
    uint64_t tick;
    uint64_t notes; // counts up with each note, so that a hang shows as no change
    bool in_bot;
} progress;

FILE *progress_open(const char *folder, role r);
void progress_note(FILE *file, progress now);
progress progress_read(const char *folder, role r);

// Replaces the contents of `out`.
instep_status file_read_whole(const char *path, buffer *out, instep_error *error);

// Writing a job removes what the last worker in its role left.
instep_status job_write(const char *folder, const job *j, instep_error *error);
instep_status job_read(const char *folder, role r, job *j, instep_error *error);
instep_status finding_write(const char *folder, role r, const finding *f, instep_error *error);
instep_status finding_read(const char *folder, role r, finding *f, instep_error *error);

#endif
