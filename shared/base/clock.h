// Time as a server or client keeps it: signed microseconds since its first update. The caller's
// clock may therefore start anywhere, or wrap around.
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <instep/system.h>

#include "base/arithmetic.h"
#include "base/units.h"

// Starts from zero, and never runs backwards.
typedef struct steady_clock {
    bool started;
    uint64_t last_reading_us;
    int64_t now_us;
    int64_t passed_us; // since the update before
    // Like `now_us`, but without the time for which this process was suspended. Timeouts use it, so
    // that a peer is not blamed for a silence in which we were not listening.
    int64_t awake_us;
} steady_clock;

// Takes the caller's time. A gap of more than `suspended_us` means that we were suspended.
static inline void clock_advance(steady_clock *clock, uint64_t reading_us, int64_t suspended_us) {
    const uint64_t longest_us = UINT64_C(1) << 40; // anything longer is a clock that was reset
    const uint64_t passed_us = reading_us - clock->last_reading_us;
    clock->passed_us = clock->started && passed_us < longest_us ? (int64_t)passed_us : 0;
    clock->now_us += clock->passed_us;
    clock->awake_us += min_i64(clock->passed_us, suspended_us);
    clock->last_reading_us = reading_us;
    clock->started = true;
}

// The machine's stopwatch. It stands still on a machine without one, where work is bounded by
// counting steps alone.
static inline uint64_t stopwatch_read(const instep_machine *machine) {
    return machine->stopwatch_us ? machine->stopwatch_us(machine->user) : 0;
}

#endif
