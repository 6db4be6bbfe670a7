// Small sums that the protocol and the cores share. Their times are signed microseconds from the
// first update, so the caller's clock may start anywhere, or wrap.
#ifndef PROTOCOL_ARITHMETIC_H
#define PROTOCOL_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

#include <instep/system.h>

#include "timestep/pace.h"

static inline int64_t min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp_i64(int64_t value, int64_t least, int64_t most) {
    return max_i64(least, min_i64(value, most));
}

static inline int64_t abs_i64(int64_t value) {
    return value < 0 ? -value : value;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

// a - b, or 0 if that would be negative.
static inline uint64_t excess_u64(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

// The number nearest to `near` whose low `bits` bits are `low`.
static inline int64_t widen(uint64_t low, unsigned bits, int64_t near) {
    const int64_t range = INT64_C(1) << bits;
    const int64_t ahead = (int64_t)((low - (uint64_t)near) & (uint64_t)(range - 1));
    return near + (ahead < range / 2 ? ahead : ahead - range);
}

// When a tick is sealed, by a clock on which tick 0 fell at `epoch_us`.
static inline int64_t seal_time(int64_t epoch_us, uint64_t tick, uint32_t tick_rate) {
    return epoch_us + (int64_t)time_of_ticks(tick, tick_rate);
}

// Turns the caller's clock into ours. It never runs backwards.
typedef struct own_clock {
    bool started;
    uint64_t last_reading;
    int64_t now_us;
    int64_t passed_us; // since the update before
} own_clock;

static inline void own_clock_read(own_clock *clock, uint64_t reading_us) {
    const uint64_t longest_us = UINT64_C(1) << 40; // anything longer is a clock that was reset
    const uint64_t passed_us = reading_us - clock->last_reading;
    clock->passed_us = clock->started && passed_us < longest_us ? (int64_t)passed_us : 0;
    clock->now_us += clock->passed_us;
    clock->last_reading = reading_us;
    clock->started = true;
}

// Stands still on a machine without one, so that work is bounded by counting alone.
static inline uint64_t stopwatch_read(const instep_machine *machine) {
    return machine->stopwatch_us ? machine->stopwatch_us(machine->user) : 0;
}

// A token bucket that starts full.
typedef struct allowance {
    int64_t used; // in millionths
    int64_t as_of_us;
} allowance;

static inline bool allowance_take(allowance *a, int64_t amount, int64_t per_second, int64_t burst,
                                  int64_t now_us) {
    a->used = max_i64(0, a->used - (now_us - a->as_of_us) * per_second);
    a->as_of_us = now_us;
    if (a->used + amount * SECOND > burst * SECOND) {
        return false;
    }
    a->used += amount * SECOND;
    return true;
}

#endif
