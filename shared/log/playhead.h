// One world moving through a log, and checked against it on every tick.
#ifndef LOG_PLAYHEAD_H
#define LOG_PLAYHEAD_H

#include <instep/replay.h>

#include "log/checkpoints.h"
#include "log/cursor.h"

// A world that goes wrong after the game's `load` is played again from tick 0, once, to learn
// whether `save` and `load` are the cause.
typedef enum load_trust {
    LOAD_TRUSTED,
    LOAD_DOUBTED, // that replay is due
    LOAD_AVOIDED, // it went well, so states are now loaded only to cross a gap
    LOAD_CLEARED  // it went wrong too
} load_trust;

// Large, so allocate it. Set `status`, `file`, `rules` and `world`, and call playhead_start.
typedef struct playhead {
    instep_replay_info status;
    log_file *file;
    const rules *rules;
    world *world;

    instep_error failure;    // of the last move; only playhead_start_before recovers from one
    instep_error load_fault; // INSTEP_OK, or what is or may be wrong with `save` and `load`
    bool keeps_checkpoints;  // the caller's choice, for each move
    bool stepped;            // this tick was stepped, with cursor.frame
    uint64_t jumps;          // how often the world has been loaded or restarted
    log_cursor cursor;
    load_trust trust;

    // The rest is private.
    bool was_loaded;      // the world comes from the game's `load`...
    uint64_t loaded_tick; // ...of this tick's state
    uint64_t doubted_tick;
    bool is_encoded;
    buffer encoded;
    stored_state keyframe;
    checkpoints checkpoints;
} playhead;

// Each function that moves leaves its error in `failure`.

// Goes to the log's first tick, which must exist.
instep_status playhead_start(playhead *p);
// Frees all but the file, the rules and the world.
void playhead_free(playhead *p);

// Moves to the latest state from which frames lead to `goal`, a tick that the log holds: the
// current one if `may_stay`, a checkpoint, a keyframe, or tick 0.
instep_status playhead_start_before(playhead *p, uint64_t goal, bool may_stay);
// Plays the log's items until the tick is `goal` or later. The caller knows that it holds one.
instep_status playhead_play_to(playhead *p, uint64_t goal);
// Loads a keyframe near the log's end and plays on from it, to fill in `load_fault`.
instep_status playhead_try_load(playhead *p);
void playhead_keep_bookmark(playhead *p);

// The world's state, encoded on demand. It is missing if the game cannot save, or fails to.
span playhead_encoded(playhead *p);

// These three are for frames and states that are not part of the log's run of ticks. They come
// from the chunk at `offset`.
instep_status playhead_load(playhead *p, const snapshot *state, uint64_t offset);
instep_status playhead_feed(playhead *p, span body, uint64_t offset);
// Encodes the state if the game can save, which is what finds an overflow.
instep_status playhead_encode_and_hash(playhead *p);

#endif
