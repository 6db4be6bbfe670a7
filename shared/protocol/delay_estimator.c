#include "protocol/delay_estimator.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/units.h"

enum {
    BLOCK_US = 500 * MS,
    BLOCK_SAMPLES = 4,
    NEIGHBOURS = 7,
    OUTAGE_US = 70 * MS,
    CHANCE_US = 18 * MS, // samples come in steps of a render frame
    LEVEL_BLOCKS = 8,
    DRIFT_LAG_BLOCKS = 4,
    LEAST_DRIFT_PPM = 2000, // less than this cannot be told from jitter, and costs little
    MOST_DRIFT_PPM = 20000,
    RELIEF_STEP_US = 4 * MS,
    MARGIN_US = 2 * MS,
    FIRST_MARGIN_US = 20 * MS
};

static const int64_t HOUR_US = INT64_C(3600) * SECOND;

// The value that `rank` others are above. Unless that is 0, it sorts the array, largest first.
static int64_t ranked(int64_t *values, uint32_t count, uint32_t rank) {
    if (rank == 0 && count > 0) {
        int64_t largest = values[0];
        for (uint32_t i = 1; i < count; i++) {
            largest = max_i64(largest, values[i]);
        }
        return largest;
    }
    for (uint32_t i = 1; i < count; i++) {
        const int64_t value = values[i];
        uint32_t at = i;
        for (; at > 0 && values[at - 1] < value; at--) {
            values[at] = values[at - 1];
        }
        values[at] = value;
    }
    return rank < count ? values[rank] : 0;
}

// Of the blocks from `first` to before `end`; 0 for the largest, or half of them for the median.
static int64_t ranked_excess(const delay_estimator *t, uint32_t first, uint32_t end,
                             uint32_t rank) {
    int64_t values[DELAY_BLOCKS];
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        values[count++] = t->blocks[i].excess_us;
    }
    return ranked(values, count, rank);
}

// The median of the newest blocks.
static int64_t usual_excess(const delay_estimator *t, uint32_t blocks) {
    const uint32_t first = (uint32_t)sub_or_zero(t->block_count, blocks);
    return ranked_excess(t, first, t->block_count, (t->block_count - first) / 2);
}

static int64_t outage_above_us(int64_t usual_us) {
    return 3 * usual_us + OUTAGE_US;
}

static void forget_oldest(delay_estimator *t, uint32_t count) {
    t->block_count -= count;
    memmove(t->blocks, t->blocks + count, t->block_count * sizeof t->blocks[0]);
}

static int64_t carried_forward(const delay_estimator *t, int64_t value_us, int64_t passed_us) {
    return value_us + t->drift_ppm * clamp_i64(passed_us, -HOUR_US, HOUR_US) / SECOND;
}

// The level that a block is measured from: the mean of those around it that agree with it. If the
// route changed within it, it is the higher of the two levels.
static int64_t level_around(const delay_estimator *t, uint32_t index, int64_t chance_us) {
    const delay_block *block = &t->blocks[index];
    int64_t sum_us = block->mean_us;
    int64_t count = 1;
    int64_t higher_us = INT64_MIN;
    for (uint32_t i = (uint32_t)sub_or_zero(index, NEIGHBOURS / 2);
         i <= index + NEIGHBOURS / 2 && i < t->block_count; i++) {
        const delay_block *other = &t->blocks[i];
        const int64_t mean_us = carried_forward(t, other->mean_us, block->at_us - other->at_us);
        if (i == index || other->outage) {
            continue;
        }
        if (abs_i64(mean_us - block->mean_us) <= chance_us) {
            sum_us += mean_us;
            count++;
        } else if (i + 1 == index || i == index + 1) {
            higher_us = max_i64(higher_us, mean_us);
        }
    }
    return max_i64(sum_us / count, higher_us);
}

// Looks again at the newest blocks, now that they have another neighbour. Returns by how much two
// blocks' levels may differ by chance.
static int64_t review(delay_estimator *t) {
    const uint32_t count = t->block_count;
    const int64_t usual_us = usual_excess(t, NEIGHBOURS);
    const int64_t chance_us = usual_us / 4 + CHANCE_US;
    for (uint32_t i = count; i-- > sub_or_zero(count, NEIGHBOURS / 2 + 1);) {
        delay_block *block = &t->blocks[i];
        block->outage = block->most_us - block->mean_us > outage_above_us(usual_us);
        block->excess_us = max_i64(0, block->most_us - level_around(t, i, chance_us));
    }
    return chance_us;
}

// A link that has become much calmer need not pay for its past.
static void forget_rough_past(delay_estimator *t) {
    if (t->block_count < 2 * LEVEL_BLOCKS) {
        return;
    }
    const uint32_t old = t->block_count - LEVEL_BLOCKS;
    const int64_t calm_us = 2 * ranked_excess(t, old, t->block_count, 0) + 10 * MS;
    uint32_t rougher = 0;
    for (uint32_t i = old - LEVEL_BLOCKS; i < old; i++) {
        rougher += t->blocks[i].excess_us > calm_us;
    }
    if (rougher > LEVEL_BLOCKS / 2) {
        forget_oldest(t, old);
    }
}

static int64_t measure_drift_ppm(const delay_estimator *t) {
    int64_t slopes[DELAY_BLOCKS];
    uint32_t count = 0;
    for (uint32_t i = DRIFT_LAG_BLOCKS; i < t->block_count; i += 2) {
        const delay_block *a = &t->blocks[i - DRIFT_LAG_BLOCKS];
        const delay_block *b = &t->blocks[i];
        if (!a->outage && !b->outage) {
            const int64_t rise_us = clamp_i64(b->mean_us - a->mean_us, -SECOND, SECOND);
            slopes[count++] = rise_us * SECOND / max_i64(b->at_us - a->at_us, BLOCK_US);
        }
    }
    if (count < 5) {
        return 0;
    }
    // Believe it only if most of the slopes agree on its sign.
    const int64_t median = ranked(slopes, count, count / 2);
    const bool agreed = slopes[count / 4] < 0 || slopes[count - 1 - count / 4] > 0;
    return agreed && abs_i64(median) >= LEAST_DRIFT_PPM
               ? clamp_i64(median, -MOST_DRIFT_PPM, MOST_DRIFT_PPM)
               : 0;
}

// The mean of the newest blocks that agree with each other. False if all are outages.
static bool measure_level(const delay_estimator *t, int64_t chance_us, int64_t now_us,
                          int64_t *level_us) {
    int64_t sum_us = 0;
    int64_t count = 0;
    for (uint32_t i = t->block_count; i-- > 0 && count < LEVEL_BLOCKS;) {
        const delay_block *block = &t->blocks[i];
        const int64_t mean_us = carried_forward(t, block->mean_us, now_us - block->at_us);
        if (block->outage) {
            continue;
        }
        if (count > 0 && abs_i64(mean_us - sum_us / count) > chance_us) {
            break;
        }
        sum_us += mean_us;
        count++;
    }
    *level_us = count > 0 ? sum_us / count : 0;
    return count > 0;
}

// Both ends send sparingly until they hear from each other again, which is not the link's fault.
static bool in_wake_of_outage(const delay_estimator *t, uint32_t index) {
    enum {
        WAKE_BLOCKS = 2
    };
    bool outage = false;
    for (uint32_t i = (uint32_t)sub_or_zero(index, WAKE_BLOCKS); i <= index; i++) {
        outage |= t->blocks[i].outage;
    }
    return outage;
}

// A rough spell that is over, and was far worse than the link is now, counts as an outage too.
static int64_t measure_excess(const delay_estimator *t) {
    const int64_t worst_us = outage_above_us(usual_excess(t, 2 * LEVEL_BLOCKS));
    const int64_t worst_now_us = outage_above_us(usual_excess(t, NEIGHBOURS));
    int64_t values[DELAY_BLOCKS];
    uint32_t count = 0;
    int64_t samples = 0;
    for (uint32_t i = 0; i < t->block_count; i++) {
        if (!in_wake_of_outage(t, i) && t->blocks[i].excess_us <= max_i64(worst_us, worst_now_us)) {
            values[count++] = t->blocks[i].excess_us;
            samples += t->blocks[i].samples;
        }
    }
    const uint32_t rank = (uint32_t)min_i64(samples * t->miss_ppm / SECOND, count / 4);
    const int64_t excess_us = ranked(values, count, rank);
    // Few samples have not yet shown the tail.
    return excess_us + MARGIN_US + (excess_us + FIRST_MARGIN_US) * 30 / (samples + 30);
}

static void close_block(delay_estimator *t, int64_t now_us) {
    if (t->block_count == DELAY_BLOCKS) {
        forget_oldest(t, 1);
    }
    const int64_t mean_us = t->open_sum_us / t->open_samples;
    t->blocks[t->block_count++] = (delay_block){.at_us = (t->open_since_us + now_us) / 2,
                                                .mean_us = mean_us,
                                                .most_us = t->open_most_us,
                                                .excess_us = t->open_most_us - mean_us,
                                                .samples = t->open_samples};
    t->open_samples = 0;

    const int64_t chance_us = review(t);
    forget_rough_past(t);
    t->drift_ppm = measure_drift_ppm(t);
    int64_t level_us;
    if (measure_level(t, chance_us, now_us, &level_us)) {
        const int64_t excess_us = measure_excess(t);
        t->estimate_us = level_us + excess_us;
        t->most_relief_us = excess_us + CHANCE_US; // the level is a mean, which a long tail raises
        t->estimate_at_us = now_us;
    }
}

// Each sample in time lowers the estimate a little and each late one raises it a lot, in the
// proportion at which it settles where the tolerated share is late.
static void adjust_relief(delay_estimator *t, int64_t sample_us, int64_t at_us) {
    const bool late = sample_us > delay_estimator_bound_us(t, at_us);
    const int64_t change_us =
        RELIEF_STEP_US * (int64_t)t->tolerance_ppm / SECOND - (late ? RELIEF_STEP_US : 0);
    t->relief_us = clamp_i64(t->relief_us + change_us, 0, t->most_relief_us);
}

void delay_estimator_add(delay_estimator *t, int64_t sample_us, int64_t at_us) {
    // Bounds the sums, whatever a peer's clock claims.
    sample_us = clamp_i64(sample_us, -(INT64_C(1) << 48), INT64_C(1) << 48);
    if (t->tolerance_ppm > 0 && t->known) {
        adjust_relief(t, sample_us, at_us);
    }
    if (t->open_samples == 0) {
        t->open_since_us = at_us;
        t->open_sum_us = 0;
        t->open_most_us = sample_us;
    }
    for (uint32_t i = 0; i < (t->known ? 1 : DELAY_LATEST); i++) {
        t->latest_us[t->latest_at++ % DELAY_LATEST] = sample_us;
    }
    t->open_samples++;
    t->open_sum_us += sample_us;
    t->open_most_us = max_i64(t->open_most_us, sample_us);
    if (t->block_count == 0) {
        t->known = true;
        t->estimate_us = t->open_most_us + FIRST_MARGIN_US;
    }
    const bool lasted = at_us - t->open_since_us >= BLOCK_US && t->open_samples >= BLOCK_SAMPLES;
    if (lasted || t->open_samples == 1024) {
        close_block(t, at_us);
    }
}

int64_t delay_estimator_bound_us(const delay_estimator *t, int64_t now_us) {
    int64_t least_us = t->latest_us[0];
    for (uint32_t i = 1; i < DELAY_LATEST; i++) {
        least_us = min_i64(least_us, t->latest_us[i]);
    }
    return max_i64(carried_forward(t, t->estimate_us - t->relief_us, now_us - t->estimate_at_us),
                   least_us + MARGIN_US);
}
