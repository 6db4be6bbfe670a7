// Estimates how long to allow for a message to cross the link in one direction.
//
// A sample is the last moment at which a message had not yet arrived, minus the time at which it
// was sent. The two times come from different clocks, so every sample includes the same unknown
// offset. That offset cancels out, because the estimate is used to convert between the same two
// clocks. Measuring the last moment of absence, and not the moment of receipt, keeps out the time
// for which a message waits for its receiver's next update.
//
// Samples are gathered in blocks of half a second. The estimate is the recent mean transit time
// (the "level"), plus nearly the worst jitter (a block's "excess" over its level) of the last half
// minute. The level follows a changed route or a drifting clock at once. A block far worse than its
// neighbours counts as an outage and is left out. The estimate is never below all of the last few
// samples.
#ifndef PROTOCOL_DELAY_ESTIMATOR_H
#define PROTOCOL_DELAY_ESTIMATOR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    DELAY_BLOCKS = 64,
    DELAY_LATEST = 4
};

typedef struct delay_block {
    int64_t at_us; // its middle
    int64_t mean_us, most_us;
    int64_t excess_us;
    uint32_t samples;
    bool outage;
} delay_block;

// Starts from zero, with `miss_ppm` set.
typedef struct delay_estimator {
    uint32_t miss_ppm; // the share of messages that may take longer than the estimate

    uint32_t tolerance_ppm; // a further share that the user will accept, for a lower estimate
    int64_t relief_us, most_relief_us; // how much lower that has made it

    delay_block blocks[DELAY_BLOCKS]; // oldest first
    uint32_t block_count;
    int64_t open_since_us, open_sum_us, open_most_us;
    uint32_t open_samples;
    int64_t latest_us[DELAY_LATEST];
    uint32_t latest_at;

    bool known;
    int64_t estimate_us, estimate_at_us;
    int64_t drift_ppm; // how fast the estimate moves
} delay_estimator;

// `at_us` is about when it was measured, on the clock that will be given to
// delay_estimator_bound_us.
void delay_estimator_add(delay_estimator *t, int64_t sample_us, int64_t at_us);

// The time to allow now. Needs `known`.
int64_t delay_estimator_bound_us(const delay_estimator *t, int64_t now_us);

#endif
