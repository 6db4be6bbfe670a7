// The referee knows what the frames lead to: the check of each tick, and the states. The match and
// the room know it only through this interface, and never see a game.
#ifndef SERVER_CORE_REFEREE_REFEREE_H
#define SERVER_CORE_REFEREE_REFEREE_H

#include "sim/world.h"

typedef struct referee referee;

typedef enum state_answer {
    STATE_READY,
    STATE_PENDING, // the referee has sent for it: ask again. This ends before the tick's frame ages
                   // out.
    STATE_GONE     // it has aged out; the snapshot's spans are missing
} state_answer;

// Bytes that these give last until the next frame is sealed.
typedef struct referee_kind {
    // Takes the frame of the next tick. After a failure it is given no more.
    instep_status (*frame_sealed)(referee *self, span body, instep_error *error);
    // The frame that led to a recent tick, with that tick's check. False if it is not known.
    bool (*checked_frame)(const referee *self, uint64_t tick, sealed_frame *frame);
    state_answer (*request_state)(referee *self, uint64_t tick, snapshot *state);
    void (*destroy)(referee *self);
} referee_kind;

// Each kind's own struct starts with this one, and keeps it up to date.
struct referee {
    const referee_kind *kind;
    uint64_t tick, hash;           // the newest whose hash it knows, which may be behind the match
    const void *state;             // the game's, of that tick
    size_t largest_snapshot_bytes; // so far
    size_t max_snapshot_bytes;     // that the game's description allows
};

static inline bool referee_checked_frame(const referee *ref, uint64_t tick, sealed_frame *frame) {
    return ref->kind->checked_frame(ref, tick, frame);
}

static inline state_answer referee_request_state(referee *ref, uint64_t tick, snapshot *state) {
    return ref->kind->request_state(ref, tick, state);
}

#endif
