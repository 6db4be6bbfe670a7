// The round trip, for people and for timeouts. ENet's figure takes a quarter of a minute to follow
// a change, and runs on the wall clock.
#ifndef PROTOCOL_ROUND_TRIP_H
#define PROTOCOL_ROUND_TRIP_H

#include "base/arithmetic.h"
#include "base/units.h"

// Starts from zero.
typedef struct round_trip {
    int64_t mean_us, deviation_us;
    int64_t samples; // that the mean is over
} round_trip;

static inline void round_trip_add(round_trip *trip, int64_t sample_us) {
    if (trip->samples == 0) {
        trip->mean_us = sample_us;
    }
    // One packet that sat out an outage should not look like a slow link.
    const int64_t error_us = min_i64(sample_us, 2 * trip->mean_us + 100 * MS) - trip->mean_us;
    trip->samples += trip->samples < 8;
    trip->mean_us += error_us / trip->samples;
    trip->deviation_us += (abs_i64(error_us) - trip->deviation_us) / 16;
}

#endif
