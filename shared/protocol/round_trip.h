// The round trip, and whether our own packets are queueing on the way. ENet's figure takes a
// quarter of a minute to follow a change, and runs on the wall clock.
#ifndef PROTOCOL_ROUND_TRIP_H
#define PROTOCOL_ROUND_TRIP_H

#include <stdbool.h>
#include <stdint.h>

// Starts from zero.
typedef struct round_trip {
    bool known;
    int64_t mean_us, deviation_us;
    int64_t empty_us;             // the mean while nothing was queueing
    int64_t first_us, sampled_us; // when the first sample came, and the last
    int64_t samples;              // that the mean is over
    int64_t queueing_for_us;
    int64_t congested_us, congested_until_us;
} round_trip;

void round_trip_add(round_trip *trip, int64_t sample_us, int64_t now_us);

// How long packets seem to wait in a queue, beyond what jitter explains.
int64_t round_trip_queue_us(const round_trip *trip);

// Whether to send as little as will do, because the link is too narrow for more.
static inline bool round_trip_is_congested(const round_trip *trip, int64_t now_us) {
    return now_us < trip->congested_until_us;
}

#endif
