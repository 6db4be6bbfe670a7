// Which side of a desync diverged, and why, as far as the evidence can tell.
#ifndef TOOLS_INSTEP_DESYNC_VERDICT_H
#define TOOLS_INSTEP_DESYNC_VERDICT_H

#include "inspect/diff.h"
#include "tools/instep/desync/lossy.h"

enum {
    VERDICT_RUNS = 8,
    VERDICT_MAX_FIELDS = 1000
};

typedef enum cause {
    CAUSE_WRITE_OUTSIDE_STEP, // the client's state changed between two steps
    CAUSE_DELTA_TIME_LOOP,
    CAUSE_NOT_REPEATABLE,   // the re-runs differ from each other
    CAUSE_ONE_SIDE,         // they give one side's state, and the other should have had it too
    CAUSE_DIFFERENT_BUILDS, // they give one side's state, and the other is another build
    CAUSE_NEITHER_SIDE,     // they give a third state
    CAUSE_SAME_STATES,      // the two sides' states do not differ at all
    CAUSE_NOT_RERUN,        // the game or the agreed state is missing
    CAUSE_LOSSY_SAVE        // `save` or `load` loses some of the state
} cause;

typedef struct verdict {
    side diverged;
    cause cause;
    side reproduced; // whose state the re-runs gave
    int runs;
    side_checks checks;
    loss loss;
    instep_error failure; // why a re-run that was tried did not finish, or what `load` lost

    bool compared;       // both bad states are known
    bool server_rebuilt; // the server's comes from a re-run with the right hash
    state_diff fields;
    state_diff written;  // outside `step`: the agreed state against the client's before the step
    state_diff unsteady; // between two re-runs
    buffer rerun;        // the state that the first re-run gave, if the game can save
} verdict;

// `state` is the log's schema, which the record's states must fit.
void verdict_reach(verdict *v, const desync_record *record, const schema *state,
                   const rerun_code *by);
void verdict_free(verdict *v);

const char *cause_name(cause which);

#endif
