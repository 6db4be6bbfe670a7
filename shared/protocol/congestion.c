#include "protocol/congestion.h"

#include "base/arithmetic.h"
#include "base/life_cycle.h"
#include "base/units.h"

enum {
    FIRST_RATE = 32 * 1024,
    LEAST_RATE = 800,
    MOST_RATE = 64 * 1024 * 1024,
    // Beyond what the live stream could use. It bounds what a peer can draw by lying about its
    // losses.
    SPARE_RATE = 2 * 1024 * 1024,
    BURST_US = 60 * MS, // of unused rate that may be saved up
    LONGEST_DEBT_US = 400 * MS,
    PACKET_BYTES = 1300,
    ROUND_OVERHEAD_BYTES = 76,
    LEAST_ROUNDS = 20,

    OVERDUE_US = 35 * MS,
    SPAN_US = 180 * MS,
    OUTAGE_US = 1 * SECOND,
    SURE_SPANS = 2,
    // A queue is drained in about this long, by sending at no less than half the capacity.
    DRAIN_US = 1 * SECOND,
    CRUISING_PERCENT = 85,
    FIRST_GROWTH_PERCENT = 8,
    // Each time that redundancy fills the same link again, the next try waits twice as long.
    FIRST_HOLD_US = 4 * SECOND,
    LONGEST_HOLD_US = 128 * SECOND,
    FORGOTTEN_FACTOR = 8, // a capacity that the rate has passed by this much is history

    // Many copies of a steady stream of large frames cost more than the rare repair that they would
    // save.
    LARGE_ROUND_BYTES = 100,
    SUSTAINED_PLANS = 20,
    USEFUL_COPIES = 3
};

congestion congestion_start(int64_t now_us) {
    return (congestion){.rate = FIRST_RATE,
                        .credit = FIRST_RATE * (int64_t)BURST_US / SECOND,
                        .credit_us = now_us,
                        .stepped_us = now_us,
                        .growth_percent = 100};
}

static void set_state(congestion *c, congestion_state next) {
    ASSERT_MOVE(
        c->state,
        next, [LINK_OPEN] = TO(LINK_DRAINING), [LINK_DRAINING] = TO(LINK_LIMITED) | TO(LINK_OPEN),
        [LINK_LIMITED] = TO(LINK_DRAINING) | TO(LINK_OPEN));
    c->state = next;
}

// Credit --------------------------------------------------------------------------------------

int64_t congestion_credit(const congestion *c, int64_t now_us) {
    const int64_t earned = c->rate * min_i64(now_us - c->credit_us, SECOND) / SECOND;
    return min_i64(c->credit + earned, c->rate * BURST_US / SECOND);
}

void congestion_spend(congestion *c, int64_t bytes, int64_t now_us) {
    c->credit = max_i64(congestion_credit(c, now_us) - bytes,
                        -PACKET_BYTES - c->rate * LONGEST_DEBT_US / SECOND);
    c->credit_us = now_us;
}

static void set_rate(congestion *c, int64_t rate, int64_t now_us) {
    congestion_spend(c, 0, now_us);
    c->rate = clamp_i64(rate, LEAST_RATE, max_i64(c->most_rate, SPARE_RATE));
}

// The rate ------------------------------------------------------------------------------------

static void begin_span(congestion *c, const delivery_report *report) {
    c->span_began_us = report->received_us;
    c->span_began_bytes = report->received_bytes;
    c->span_queue_us = max_i64(c->longest_queue_us, c->queue.ours_us);
}

static bool overflows(const congestion *c, float loss) {
    return 1 - loss < 0.6f * (1 - c->usual_loss);
}

// While there is a queue the link is never idle, so what it delivers is its capacity. But a longer
// route looks like a queue too, and there it delivers only what we choose to send. So a lower
// figure is believed only if the queue is growing, or overflowing.
static void measure_delivery(congestion *c, const delivery_report *report, float loss) {
    const int64_t span_us = report->received_us - c->span_began_us;
    if (span_us < SPAN_US) {
        return;
    }
    // Long silence that leaves no queue was an outage, which says nothing of the link's width.
    if (span_us > OUTAGE_US && c->queue.ours_us <= c->queue.noise_us) {
        begin_span(c, report);
        return;
    }
    c->delivered[1] = c->delivered[0];
    // What is lost at random has used the link all the same.
    const int64_t bytes = clamp_i64(report->received_bytes - c->span_began_bytes, 0, MOST_RATE);
    c->delivered[0] = bytes * SECOND / span_us * 100 / (100 - (int64_t)(c->usual_loss * 100));
    c->has_measured = true;
    // Loss that outlasts a cut in the rate is no overflow, so it is learnt even while draining.
    if (loss < 0.75f) {
        c->usual_loss += (loss - c->usual_loss) / (c->state == LINK_DRAINING ? 32.0f : 16.0f);
    }
    const bool is_growing = c->queue.ours_us - c->span_queue_us > c->queue.noise_us / 3;
    if (c->state == LINK_DRAINING && (is_growing || overflows(c, loss))) {
        c->growing_spans += is_growing;
        c->capacity = c->delivered[0];
        c->withheld_us = 0;
    } else if (c->state == LINK_DRAINING && c->delivered[0] > c->capacity) {
        c->capacity = min_i64((c->capacity + c->delivered[0]) / 2, 2 * c->capacity);
    }
    begin_span(c, report);
}

static void begin_draining(congestion *c, const delivery_report *report, int64_t now_us) {
    c->earlier_state = c->state;
    c->earlier_rate = c->rate;
    c->earlier_capacity = c->capacity;
    const int64_t delivered = max_i64(c->delivered[0], c->delivered[1]);
    // One large packet makes a queue of its own on a narrow link, and proves no lower capacity.
    if (c->state == LINK_OPEN || c->starved || c->rate > c->capacity || delivered > c->capacity) {
        c->capacity = delivered;
    }
    set_state(c, LINK_DRAINING);
    c->longest_queue_us = 0;
    begin_span(c, report);
    c->withheld_us = 0;
    c->growing_spans = 0;
    c->has_measured = false;
    c->explained_from_us = c->starved ? now_us : now_us + c->queue.floor_us + c->queue.ours_us;
}

static void end_draining(congestion *c, int64_t now_us) {
    const bool same_link = c->earlier_state == LINK_LIMITED && !c->starved &&
                           abs_i64(c->capacity - c->earlier_capacity) < c->capacity / 3;
    c->hold_us = same_link ? min_i64(2 * c->hold_us, LONGEST_HOLD_US) : FIRST_HOLD_US;
    c->held_until_us = now_us + c->hold_us;
    c->growth_percent = FIRST_GROWTH_PERCENT;
    set_state(c, LINK_LIMITED);
    set_rate(c, c->capacity * CRUISING_PERCENT / 100, now_us);
}

// It was a false alarm.
static void undo_draining(congestion *c, int64_t now_us) {
    set_state(c, c->earlier_state);
    c->capacity = c->earlier_capacity;
    set_rate(c, c->earlier_rate, now_us);
}

static void drain(congestion *c, float loss, int64_t passed_us, int64_t now_us) {
    const int64_t queue_us = c->queue.ours_us;
    c->longest_queue_us = max_i64(c->longest_queue_us, queue_us);
    const bool has_gone =
        queue_us < min_i64(c->queue.noise_us * 2 / 3, c->longest_queue_us * 2 / 5);
    if (has_gone && now_us < c->explained_from_us) {
        undo_draining(c, now_us);
        return;
    }
    // What has been seen to drain need not be withheld as well.
    c->withheld_us = max_i64(c->withheld_us, c->longest_queue_us - queue_us);
    const bool has_withheld_enough = c->withheld_us > c->longest_queue_us + 2 * c->queue.noise_us;
    if (has_gone || (has_withheld_enough && queue_us < c->longest_queue_us / 2)) {
        end_draining(c, now_us);
        return;
    }
    // By now we have held back enough to empty such a queue, so it is the route that is longer.
    if (has_withheld_enough && !overflows(c, loss)) {
        queue_meter_accept(&c->queue);
        // But a route grows in one step. A wait that kept growing was a queue, whatever holds it
        // up now, and the earlier rate was too much.
        if (c->growing_spans >= SURE_SPANS) {
            end_draining(c, now_us);
        } else {
            undo_draining(c, now_us);
        }
        return;
    }
    const int64_t percent =
        clamp_i64(95 - 100 * (queue_us + c->withheld_us) / DRAIN_US, 50, CRUISING_PERCENT);
    set_rate(c, c->capacity * percent / 100, now_us);
    if (now_us > c->explained_from_us) {
        c->withheld_us += passed_us * (100 - percent) / 100;
    }
}

// What must be sent makes the rate grow at once, and faster for as long as no queue appears.
// Redundancy that could be sent makes it grow late and gently, since each mistake is felt as a
// stall.
static void grow(congestion *c, int64_t passed_us, int64_t now_us) {
    const int64_t feedback_us = max_i64(c->queue.floor_us + 100 * MS, passed_us);
    if (c->starved) {
        set_rate(c, c->rate + c->rate * c->growth_percent / 100 * passed_us / feedback_us, now_us);
        c->growth_percent =
            min_i64(c->growth_percent + c->growth_percent * passed_us / feedback_us, 100);
    } else if (c->state == LINK_LIMITED && now_us > c->held_until_us) {
        const int64_t percent_per_s = c->rate < c->capacity * 5 / 4 ? 4 : 50;
        set_rate(c, c->rate + c->rate * percent_per_s / 100 * passed_us / SECOND, now_us);
    }
    if (c->state == LINK_LIMITED && !c->starved && c->rate / FORGOTTEN_FACTOR > c->capacity) {
        set_state(c, LINK_OPEN);
        c->growth_percent = 100;
    }
}

void congestion_take_report(congestion *c, const delivery_report *report, float loss,
                            int64_t now_us) {
    const bool is_first = c->queue.periods == 0 && c->queue.samples == 0;
    if (is_first) {
        begin_span(c, report);
    }
    if (!queue_meter_add(&c->queue, report->rtt_us, report->one_way_us, now_us)) {
        return;
    }
    const int64_t passed_us = min_i64(now_us - c->stepped_us, SECOND);
    c->stepped_us = now_us;
    measure_delivery(c, report, loss);
    if (c->state != LINK_DRAINING && c->queue.ours_us > c->queue.noise_us && c->delivered[0] > 0) {
        begin_draining(c, report, now_us);
    }
    if (c->state == LINK_DRAINING) {
        drain(c, loss, passed_us, now_us);
    } else {
        grow(c, passed_us, now_us);
    }
    c->starved = false;
}

bool congestion_is_overdue(const congestion *c, int64_t echo_age_us) {
    // A queue that is being drained is expected, but reports that stop may hide a far longer one.
    const bool is_in_hand = c->state == LINK_DRAINING && c->has_measured;
    const int64_t rise_us = max_i64(c->queue.settled_rise_us, is_in_hand ? c->longest_queue_us : 0);
    const int64_t expected_us = c->queue.floor_us + rise_us + c->queue.noise_us;
    return c->queue.periods > 0 && echo_age_us > expected_us + OVERDUE_US;
}

// The plan ------------------------------------------------------------------------------------

// Copies are given up first, down to a few. Then rounds are, and only then the last copies.
link_plan congestion_plan(congestion *c, const link_demand *demand) {
    const int64_t data_rate = max_i64(demand->data_rate, 1);
    c->most_rate = SPARE_RATE + 2 * MAX_COPIES * data_rate;
    int64_t wanted = demand->wanted.copies;
    c->large_plans = data_rate > LARGE_ROUND_BYTES * demand->rounds ? c->large_plans + 1 : 0;
    if (c->large_plans > SUSTAINED_PLANS) {
        wanted = (wanted + 1) / 2;
    }
    if (c->state == LINK_OPEN) {
        c->rate = clamp_i64(2 * data_rate, max_i64(c->rate, FIRST_RATE), MOST_RATE);
        return (link_plan){(uint8_t)wanted, true, true};
    }
    const int64_t budget = demand->has_bulk ? c->rate / 2 : c->rate;
    const int64_t overhead = demand->rounds * ROUND_OVERHEAD_BYTES;
    const int64_t useful = min_i64(wanted, USEFUL_COPIES);
    const bool may_duplicate = budget >= 2 * overhead + useful * data_rate;
    const int64_t in_all_rounds =
        (budget - (may_duplicate && demand->wanted.duplicate ? 2 : 1) * overhead) / data_rate;
    const int64_t in_fewest_rounds = (budget - LEAST_ROUNDS * ROUND_OVERHEAD_BYTES) / data_rate;
    const int64_t copies = clamp_i64(in_all_rounds, clamp_i64(in_fewest_rounds, 1, useful), wanted);
    return (link_plan){(uint8_t)copies, may_duplicate, copies <= in_all_rounds};
}
