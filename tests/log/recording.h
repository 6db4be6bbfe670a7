// A seeded match of tally, written to a log in memory as a server or client would write it.
// Seats 0 and 1 (ada and bo) join on tick 1; seat 2 (cy) joins on tick 20 and leaves on tick 40.
#ifndef TESTS_LOG_RECORDING_H
#define TESTS_LOG_RECORDING_H

#include "inspect/evidence.h"
#include "log/memory_store.h"
#include "log/replay.h"
#include "tests/log/tally.h"
#include "tests/unit.h"

enum {
    RECORDING_TICK_RATE = 10
};

typedef struct recording {
    memory_store store;
    rules *rules;
    log_header header;
    log_writer *log; // NULL until recording_open
    world *world;
    instep_rng rng;
    buffer body, roster, state;
    buffer hashes;      // of every tick
    sealed_frame frame; // the last
} recording;

recording *recording_create(uint64_t seed, int64_t ballast);
void recording_destroy(recording *r);

// Starts the log with a keyframe of this tick.
void recording_open(recording *r);
// Plays a tick and does not log it.
void recording_step(recording *r);
// Plays and logs up to `tick`, with keyframes when they are wanted and a flush each second.
void recording_play(recording *r, uint64_t tick);
void recording_keyframe(recording *r);
void recording_close(recording *r);
// Created, opened, played and closed.
recording *recording_of(uint64_t seed, uint64_t ticks);

snapshot recording_snapshot(recording *r);
uint64_t recording_hash(const recording *r, uint64_t tick);
// The first log's bytes.
span recording_bytes(const recording *r);

// Plays to `tick` and two beyond, and fills in a record in which the client's `sum` is off by one.
void recording_desync(recording *r, uint64_t tick, evidence *out);
// Writes the record, and returns the log's bytes.
span recording_write_desync(recording *r, const desync_record *record);

// Both fail the test if the log does not open.
log_file *must_open_file(span bytes);
instep_replay *must_open_replay(span bytes);
// Why the log does not open as a replay of `game`.
instep_error refusal_of(span bytes, const instep_game *game);

#endif
