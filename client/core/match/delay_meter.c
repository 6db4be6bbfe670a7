#include "client/core/match/delay_meter.h"

void meter_sampled(delay_meter *meter, uint64_t tick, int64_t now_us) {
    if (meter->count < METERED_INPUTS) {
        const uint32_t at = (meter->first + meter->count++) % METERED_INPUTS;
        meter->waiting[at].tick = tick;
        meter->waiting[at].sampled_us = now_us;
    }
}

void meter_reached(delay_meter *meter, uint64_t tick, int64_t now_us) {
    for (; meter->count > 0 && meter->waiting[meter->first].tick <= tick; meter->count--) {
        const int64_t delay_us = now_us - meter->waiting[meter->first].sampled_us;
        meter->mean_us += (delay_us - meter->mean_us) / (meter->mean_us == 0 ? 1 : 16);
        meter->first = (meter->first + 1) % METERED_INPUTS;
    }
}
