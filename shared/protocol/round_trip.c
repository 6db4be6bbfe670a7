#include "protocol/round_trip.h"

#include "base/arithmetic.h"
#include "base/units.h"

enum {
    MEAN_SAMPLES = 8,
    NARROW_QUEUE_US = 200 * MS,
    PROOF_US = 1 * SECOND, // the packets of an outage, let go at once, look like a queue for less
    TRIAL_US = 2 * SECOND, // for sending less to show that it helps
    // Each time that sending more fills the queue again, the next try waits twice as long.
    FIRST_CONGESTED_US = 10 * SECOND,
    LONGEST_CONGESTED_US = 320 * SECOND,
    CREEP_US = 60 * SECOND // in which a slightly longer route becomes the new normal
};

int64_t round_trip_queue_us(const round_trip *trip) {
    return max_i64(0, trip->mean_us - trip->empty_us - trip->deviation_us);
}

// A long queue means that the link is congested, and we send less. If that does not drain the
// queue, the route has simply become longer.
static void watch_queue(round_trip *trip, int64_t passed_us, int64_t now_us) {
    trip->empty_us += (trip->mean_us - trip->empty_us) * passed_us / CREEP_US;
    trip->empty_us = min_i64(trip->empty_us, trip->mean_us);
    if (round_trip_queue_us(trip) < NARROW_QUEUE_US) {
        trip->queueing_for_us = 0;
        return;
    }
    trip->queueing_for_us += passed_us;
    if (!round_trip_is_congested(trip, now_us)) {
        if (trip->queueing_for_us < PROOF_US + trip->empty_us) {
            return;
        }
        const bool relapse = now_us - trip->congested_until_us < FIRST_CONGESTED_US;
        trip->congested_us = clamp_i64(relapse ? 2 * trip->congested_us : 0, FIRST_CONGESTED_US,
                                       LONGEST_CONGESTED_US);
    }
    trip->congested_until_us = now_us + trip->congested_us;
    if (trip->queueing_for_us > PROOF_US + TRIAL_US + trip->empty_us + trip->mean_us) {
        trip->empty_us = trip->mean_us;
        trip->congested_until_us = now_us;
        trip->congested_us = 0;
    }
}

void round_trip_add(round_trip *trip, int64_t sample_us, int64_t now_us) {
    if (!trip->known) {
        *trip = (round_trip){.known = true, .mean_us = sample_us, .first_us = now_us};
    }
    // One packet that sat out an outage should not look like a slow link.
    const int64_t error_us = min_i64(sample_us, 2 * trip->mean_us + 100 * MS) - trip->mean_us;
    // What comes back in the first round trip was sent before any state, and shows the empty link.
    // One sample would not do: a quick one makes jitter look like a queue for a minute.
    const bool early = now_us - trip->first_us <= trip->mean_us;
    trip->samples += trip->samples < MEAN_SAMPLES;
    trip->mean_us += error_us / trip->samples;
    if (early) {
        trip->empty_us = trip->mean_us;
    }
    trip->deviation_us += (abs_i64(error_us) - trip->deviation_us) / 16;
    watch_queue(trip, min_i64(now_us - trip->sampled_us, 250 * MS), now_us);
    trip->sampled_us = now_us;
}
