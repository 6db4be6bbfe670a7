// How long to allow for a message to get across, from the times that messages took.
//
// A sample is the last moment at which a message was seen not to have arrived, less when it was
// sent. The two come from different clocks, so samples hold an unknown offset, which cancels out
// when the answer is used the same way. Being a lower bound, a sample does not grow with the time
// that a message waits for its receiver's next update, which would otherwise be paid for twice.
//
// Samples are gathered in half-second blocks. The answer is the level of the newest blocks, which
// follows a changed route or a drifting clock at once, plus a high rank of how far each block of
// the last half minute rose above its own level. A block far worse than its neighbours is an
// outage, and is left out. Nor is the answer ever below all of the last few samples.
#ifndef PROTOCOL_TRANSIT_H
#define PROTOCOL_TRANSIT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TRANSIT_BLOCKS = 64,
    TRANSIT_LATEST = 4
};

typedef struct transit_block {
    int64_t at_us; // its middle
    int64_t mean_us, most_us;
    int64_t excess_us;
    uint32_t samples;
    bool outage;
} transit_block;

// Starts from zero, with `miss_ppm` set.
typedef struct transit {
    uint32_t miss_ppm; // the share of messages that may take longer than the answer

    transit_block blocks[TRANSIT_BLOCKS]; // oldest first
    uint32_t block_count;
    int64_t open_since_us, open_sum_us, open_most_us;
    uint32_t open_samples;
    int64_t latest_us[TRANSIT_LATEST];
    uint32_t latest_at;

    bool known;
    int64_t answer_us, answer_at_us;
    int64_t drift_ppm; // how fast the answer moves
} transit;

// `at_us` is about when it was measured, on the clock that will be given to transit_allow_us.
void transit_add(transit *t, int64_t sample_us, int64_t at_us);

// The time to allow now. Needs `known`.
int64_t transit_allow_us(const transit *t, int64_t now_us);

#endif
