// A step that crashed, hung or overflowed a list, as a log holds it: the state before it and the
// frames that it was given, which are all that is needed to run it again.
#ifndef LOG_FAILED_STEP_H
#define LOG_FAILED_STEP_H

#include "sim/world.h"

typedef enum step_failure {
    STEP_CRASHED = 0,
    STEP_HUNG = 1,
    STEP_OVERFLOWED = 2, // it left a state that cannot be encoded
    STEP_EXITED = 3      // it ended the process
} step_failure;

// A step that is about to run.
typedef struct step_attempt {
    // It is given the frames after `from`, up to and including `tick`. A delta-time loop may merge
    // several into one step, or have none.
    uint64_t from, tick;
    uint32_t dt_us;   // as for world_step
    bool predicted;   // each frame is a step of its own, and may be a guess; the last is running
    uint32_t lead_in; // otherwise, the first so many frames were steps of their own before this one

    // These two are called only if the step fails. That may be from a signal handler or another
    // thread, so they must not allocate, or call the game.
    void *user;
    // Of tick `from`. Its spans may be missing if the log's frames reach that tick.
    snapshot (*state_before)(void *user);
    span (*frame_body)(void *user, uint64_t tick);
} step_attempt;

// What a log says of such a step.
typedef struct failed_step {
    step_failure cause;
    uint32_t signal; // of a crash
    uint64_t from, tick;
    uint32_t dt_us;
    bool predicted;
    uint32_t lead_in;
} failed_step;

// Gives a whole CHUNK_FAILED_STEP to `put`, piece by piece, without allocating. Returns false,
// having given nothing, if it would be too large for a chunk.
bool failed_step_put(const step_attempt *attempt, step_failure cause, uint32_t signal,
                     void (*put)(void *user, span piece), void *user);

// Reads that chunk's body up to its frames, each of which get_span then gives. The spans of
// `before` are missing if the log's frames must supply that state.
failed_step failed_step_get(reader *in, snapshot *before);

#endif
