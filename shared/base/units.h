// Units of time. Every time in the project is in microseconds, so 200 * MS is a fifth of a second.
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdint.h>

enum {
    MS = 1000,
    SECOND = 1000 * MS
};

// Whole ticks in a time.
static inline uint64_t ticks_in(uint64_t time_us, uint32_t tick_rate) {
    return time_us / SECOND * tick_rate + time_us % SECOND * tick_rate / SECOND;
}

// The first microsecond at which ticks_in gives `ticks`.
static inline uint64_t time_of_ticks(uint64_t ticks, uint32_t tick_rate) {
    return ticks / tick_rate * SECOND + (ticks % tick_rate * SECOND + tick_rate - 1) / tick_rate;
}

// When a tick is sealed, by a clock on which tick 0 fell at `epoch_us`.
static inline int64_t seal_time(int64_t epoch_us, uint64_t tick, uint32_t tick_rate) {
    return epoch_us + (int64_t)time_of_ticks(tick, tick_rate);
}

#endif
