#include "protocol/queue_meter.h"

#include "base/arithmetic.h"
#include "base/units.h"

enum {
    PERIOD_US = 90 * MS,
    LEAST_NOISE_US = 35 * MS, // samples come in steps of a render frame at either end
    CREEP_PERIODS = 48        // in which a slightly longer route becomes the floor
};

static void end_period(queue_meter *meter) {
    if (meter->periods++ == 0) {
        meter->floor_us = meter->least_rtt_us;
    }
    meter->noise_us = LEAST_NOISE_US + 3 * meter->jitter_us;
    const int64_t rise_us = meter->least_rtt_us - meter->floor_us;
    // The two clocks drift apart, so their offset is taken afresh whenever the link is empty.
    if (rise_us <= meter->noise_us / 3) {
        meter->one_way_floor_us = meter->least_one_way_us - rise_us / 2;
    }
    meter->one_way_floor_us = min_i64(meter->one_way_floor_us, meter->least_one_way_us);
    if (rise_us < 0) {
        meter->floor_us += rise_us < -meter->noise_us ? rise_us : rise_us / 4;
    }
    const int64_t queue_us = max_i64(rise_us, 0);
    meter->ours_us = clamp_i64(meter->least_one_way_us - meter->one_way_floor_us, 0, queue_us);
    meter->theirs_us = queue_us - meter->ours_us;
    meter->settled_rise_us =
        min_i64(queue_us, meter->settled_rise_us + (queue_us - meter->settled_rise_us) / 6);

    // A queue grows or drains. What stays, and is too small to test by sending less, is the route.
    // The other direction cannot be tested at all.
    const int64_t creep_periods = min_i64(meter->periods, CREEP_PERIODS);
    if (meter->ours_us < meter->noise_us) {
        meter->one_way_floor_us += meter->ours_us / (4 * creep_periods);
        meter->floor_us += meter->ours_us / (4 * creep_periods);
    }
    meter->floor_us += meter->theirs_us / creep_periods;
}

bool queue_meter_add(queue_meter *meter, int64_t rtt_us, int64_t one_way_us, int64_t now_us) {
    // A queue fills or drains steadily, so jitter is measured by the changes of direction.
    const int64_t change_us = meter->periods + meter->samples > 0 ? rtt_us - meter->last_rtt_us : 0;
    const bool turned = (change_us < 0) != (meter->last_change_us < 0);
    const int64_t wobble_us =
        turned ? min_i64(abs_i64(change_us), abs_i64(meter->last_change_us)) : 0;
    meter->jitter_us +=
        (2 * min_i64(wobble_us, 4 * meter->jitter_us + 40 * MS) - meter->jitter_us) /
        (meter->periods < 8 ? 8 : 64);
    meter->last_rtt_us = rtt_us;
    meter->last_change_us = change_us;

    if (meter->samples++ == 0) {
        meter->least_rtt_us = rtt_us;
        meter->least_one_way_us = one_way_us;
    } else {
        meter->least_rtt_us = min_i64(meter->least_rtt_us, rtt_us);
        meter->least_one_way_us = min_i64(meter->least_one_way_us, one_way_us);
    }
    if (now_us - meter->period_began_us < PERIOD_US || meter->samples < 2) {
        return false;
    }
    end_period(meter);
    meter->period_began_us = now_us;
    meter->samples = 0;
    return true;
}

void queue_meter_accept(queue_meter *meter) {
    meter->floor_us += meter->ours_us;
    meter->one_way_floor_us += meter->ours_us;
    meter->settled_rise_us = max_i64(0, meter->settled_rise_us - meter->ours_us);
    meter->ours_us = 0;
}
