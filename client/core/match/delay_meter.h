// The mean time from sampling an input until its tick is reached.
#ifndef CLIENT_CORE_MATCH_DELAY_METER_H
#define CLIENT_CORE_MATCH_DELAY_METER_H

#include <stdint.h>

enum {
    METERED_INPUTS = 256
};

// Starts from zero. When it is full, further inputs go unmeasured.
typedef struct delay_meter {
    struct {
        uint64_t tick;
        int64_t sampled_us;
    } waiting[METERED_INPUTS];
    uint32_t first, count;
    int64_t mean_us;
} delay_meter;

void meter_sampled(delay_meter *meter, uint64_t tick, int64_t now_us);
void meter_reached(delay_meter *meter, uint64_t tick, int64_t now_us);

#endif
