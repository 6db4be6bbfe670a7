#include "net/link_model.h"

#include "base/arithmetic.h"
#include "base/error.h"

enum {
    MOST_DELAY_US = 10000000,
    MOST_BURST = 10000,
    MOST_TRACE_WAIT_US = 60000000
};
#define MOST_OUTAGE_US (UINT64_C(1) << 60)

static bool is_probability(double value) {
    return value >= 0 && value <= 1; // false for NaN
}

static const char *direction_fault(const instep_link_direction *direction) {
    if (direction->delay_us > MOST_DELAY_US) {
        return "delay must be at most 10 s";
    }
    if (direction->jitter_us > MOST_DELAY_US) {
        return "jitter must be at most 10 s";
    }
    if (!is_probability(direction->loss)) {
        return "loss must be from 0 to 1";
    }
    if (!is_probability(direction->duplicate)) {
        return "chance of a duplicate must be from 0 to 1";
    }
    if (direction->burst != 0 && !(direction->burst >= 1 && direction->burst <= MOST_BURST)) {
        return "burst must be from 1 to 10000 datagrams, or 0 for independent losses";
    }
    return NULL;
}

instep_status link_adopt(instep_link *ours, const instep_link *theirs, instep_error *error) {
    *ours = instep_link_default();
    const instep_status status =
        theirs ? config_adopt(ours, sizeof *ours, theirs, "instep_link", error) : INSTEP_OK;
    if (status != INSTEP_OK) {
        return status;
    }
    const char *up = direction_fault(&ours->up), *down = direction_fault(&ours->down);
    if (up || down) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the link's %s %s",
                         up ? "upward" : "downward", up ? up : down);
    }
    if (ours->outage_start_us > MOST_OUTAGE_US || ours->outage_us > MOST_OUTAGE_US) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the link's outage must start and last less than 2^60 microseconds");
    }
    return INSTEP_OK;
}

static bool direction_is_perfect(const instep_link_direction *direction) {
    return direction->delay_us == 0 && direction->jitter_us == 0 && direction->loss == 0 &&
           direction->duplicate == 0 && direction->rate_kbit == 0;
}

uint64_t link_rate_bit(const instep_link_direction *direction) {
    if (direction->rate_kbit == 0) {
        return 0;
    }
    return (uint64_t)direction->rate_kbit * 1000 + direction->rate_extra_bit;
}

bool link_is_perfect(const instep_link *link) {
    return direction_is_perfect(&link->up) && direction_is_perfect(&link->down) &&
           link->outage_us == 0 && !link->trace;
}

// Losses follow the Gilbert model, a Markov chain of two states. A run of losses ends with chance
// 1/burst, and starts with whatever chance gives the overall loss that was asked for. If that
// chance would be above 1, the runs are made longer instead.
static void set_loss_chances(link_lane *lane, const instep_link_direction *direction) {
    const double loss = direction->loss;
    if (direction->burst == 0 || loss == 0 || loss == 1) {
        lane->loss_after[0] = lane->loss_after[1] = loss;
        return;
    }
    const double shortest = loss / (1 - loss);
    const double burst = direction->burst > shortest ? direction->burst : shortest;
    lane->loss_after[0] = shortest / burst;
    lane->loss_after[1] = 1 - 1 / burst;
}

static void apply_link(link_model *model, const instep_link *link) {
    model->link = *link;
    set_loss_chances(&model->lanes[LINK_UP], &link->up);
    set_loss_chances(&model->lanes[LINK_DOWN], &link->down);
}

link_model link_model_of(const instep_link *link) {
    link_model model = {.header_bytes = UDP_IP_HEADER_BYTES};
    instep_rng seeds = instep_rng_seed(link->seed);
    model.lanes[LINK_UP].rng = instep_rng_seed(instep_rng_u64(&seeds));
    model.lanes[LINK_DOWN].rng = instep_rng_seed(instep_rng_u64(&seeds));
    apply_link(&model, link);
    return model;
}

instep_status link_model_change(link_model *model, const instep_link *link, instep_error *error) {
    instep_link checked;
    const instep_status status = link_adopt(&checked, link, error);
    if (status == INSTEP_OK) {
        if (checked.trace != model->link.trace) {
            model->lanes[LINK_UP].trace = model->lanes[LINK_DOWN].trace = (trace_cursor){0};
        }
        checked.seed = model->link.seed;
        apply_link(model, &checked);
        model->lanes[LINK_UP].busy_remainder = model->lanes[LINK_DOWN].busy_remainder = 0;
    }
    return status;
}

static bool happens(link_lane *lane, double chance) {
    return chance > 0 && (double)(instep_rng_u64(&lane->rng) >> 11) * 0x1p-53 < chance;
}

// Queues a datagram behind the rate limit, and moves *leave_us to when its last bit has been sent.
// False if the queue is full.
static bool pass_rate_limit(link_lane *lane, uint64_t rate_bit, uint32_t queue_us, size_t size,
                            uint64_t *leave_us) {
    if (lane->busy_until_us > *leave_us + queue_us) {
        return false;
    }
    const uint64_t work = (uint64_t)size * 8000000 + lane->busy_remainder;
    const uint64_t turn_us = lane->busy_until_us > *leave_us ? lane->busy_until_us : *leave_us;
    *leave_us = lane->busy_until_us = turn_us + work / rate_bit;
    lane->busy_remainder = work % rate_bit;
    return true;
}

// Moves *leave_us to when the trace has delivered a datagram. The link's short queue does not
// apply: the networks that traces record hold datagrams through a gap of seconds, and so does
// Mahimahi.
static bool pass_trace(link_model *model, link_way way, size_t size, uint64_t *leave_us) {
    const instep_trace *trace = model->link.trace;
    trace_cursor cursor = model->lanes[way].trace;
    const uint64_t sent_us = *leave_us - model->start_us;
    const uint64_t delivered_us =
        trace_deliver(way == LINK_UP ? &trace->up : &trace->down, &cursor, sent_us, size);
    if (delivered_us - sent_us > MOST_TRACE_WAIT_US) {
        return false;
    }
    model->lanes[way].trace = cursor;
    *leave_us = model->start_us + delivered_us;
    return true;
}

// Jitter larger than the delay cannot make a datagram arrive before it left.
static uint32_t travel_us(link_lane *lane, const instep_link_direction *direction) {
    const uint32_t jitter_us = direction->jitter_us;
    if (jitter_us == 0) {
        return direction->delay_us;
    }
    const uint32_t most_us = direction->delay_us + instep_rng_below(&lane->rng, 2 * jitter_us + 1);
    return most_us > jitter_us ? most_us - jitter_us : 0;
}

// Stores when a datagram leaves. False if the outage, a full queue or random loss drops it.
static bool schedule_departure(link_model *model, link_way way, uint64_t now_us, size_t size,
                               uint64_t *leave_us) {
    const instep_link *link = &model->link;
    const uint64_t rate_bit = link_rate_bit(way == LINK_UP ? &link->up : &link->down);
    link_lane *lane = &model->lanes[way];
    size += model->header_bytes;
    const uint64_t outage_from_us = model->start_us + link->outage_start_us;
    const bool in_outage = now_us - outage_from_us < link->outage_us;
    if (in_outage && !link->outage_holds) {
        lane->counts.cut++;
        return false;
    }
    *leave_us = now_us;
    if (rate_bit > 0 && !pass_rate_limit(lane, rate_bit, link->queue_us, size, leave_us)) {
        lane->counts.overflowed++;
        return false;
    }
    if (in_outage && *leave_us < outage_from_us + link->outage_us) {
        *leave_us = outage_from_us + link->outage_us;
    }
    if (link->trace && !pass_trace(model, way, size, leave_us)) {
        lane->counts.overflowed++;
        return false;
    }
    lane->lost_last = happens(lane, lane->loss_after[lane->lost_last]);
    lane->counts.lost += lane->lost_last;
    return !lane->lost_last;
}

uint64_t link_model_wait_us(const link_model *model, uint64_t now_us) {
    const link_lane *lanes = model->lanes;
    return sub_or_zero(max_u64(lanes[LINK_UP].busy_until_us, lanes[LINK_DOWN].busy_until_us),
                       now_us);
}

uint32_t link_model_carry(link_model *model, link_way way, uint64_t now_us, span datagram,
                          delay_line *line, uint64_t tag) {
    const instep_link_direction *direction = way == LINK_UP ? &model->link.up : &model->link.down;
    link_lane *lane = &model->lanes[way];
    if (!model->started) {
        model->started = true;
        model->start_us = now_us;
    }
    lane->counts.datagrams++;
    lane->counts.bytes += datagram.size;
    uint64_t leave_us = 0;
    if (!schedule_departure(model, way, now_us, datagram.size, &leave_us)) {
        return 0;
    }
    const uint64_t due_us = leave_us + travel_us(lane, direction);
    if (!delay_line_put(line, due_us, tag, datagram)) {
        lane->counts.overflowed++;
        return 0;
    }
    lane->counts.delay_us += due_us - now_us;
    if (happens(lane, direction->duplicate) &&
        delay_line_put(line, leave_us + travel_us(lane, direction), tag, datagram)) {
        lane->counts.duplicated++;
        return 2;
    }
    return 1;
}
