// Rounds of packets: when one may go, and what goes in it.
#include "protocol/channel_parts.h"

enum {
    SLOW_BEAT_US = 50 * MS,
    SLOW_BEAT_DUE_US = SLOW_BEAT_US * 9 / 10,
    REPORT_US = 45 * MS,
    DATA_RATE_US = 100 * MS,

    // Nothing of ours is getting through if the peer says so, or says nothing.
    UNANSWERED_US = 500 * MS,
    QUIET_US = 1500 * MS,
    SILENT_US = 3 * SECOND,
    PROBE_BEAT_US = 200 * MS,

    // Live data may run this far into debt, so that a frame does not wait for the credit of a
    // moment.
    OVERDRAFT_US = 100 * MS,
    SMALL_PACKET_RATE = 16 * 1024, // below this, a large packet would hold a frame up for too long
    BULK_MOST_RATE = 2 * 1024 * 1024,
    // At the lowest rates the live lane's headers take all the credit, yet a state must move.
    BULK_STARVED_US = 2 * SECOND,
    HEADER_BOUND_RATE = 2400, // below this, headers on the slow beat take most of the credit
    HEAVY_RATE = 2 * 1024,
    LIGHT_GRACE_US = 150 * MS,
    SWAMPED_US = 300 * MS, // of queue
    SWAMPED_BEAT_US = 100 * MS,
    TRICKLE_BYTES = 128,
    LARGE_FRAME_BYTES = 1100
};

int64_t channel_beat_us(uint32_t tick_rate) {
    return clamp_i64(SECOND / tick_rate, SECOND / 60, SLOW_BEAT_US);
}

void channel_set_tick_rate(channel *c, uint32_t tick_rate) {
    c->beat_us = min_i64(SECOND / tick_rate, SLOW_BEAT_US);
}

static bool is_fast(const channel *c) {
    return c->beat_us < SECOND / 60;
}

static bool is_blocked(const channel *c, int64_t now_us) {
    return now_us - c->status.heard_us > QUIET_US ||
           c->unanswered_us > UNANSWERED_US + c->longest_gap_us;
}

static bool is_overdue(const channel *c, int64_t now_us) {
    const int64_t usual_gaps_us = c->longest_report_gap_us + c->longest_gap_us;
    return congestion_is_overdue(&c->congestion, now_us - c->status.echo_us - usual_gaps_us);
}

// A light stream takes longer to build a queue, so it can afford to be surer. In a fast match
// none is light, since its headers alone are not.
static bool must_trickle(const channel *c, int64_t now_us) {
    const bool is_light = c->data_rate <= HEAVY_RATE && !is_fast(c);
    return is_blocked(c, now_us) || is_overdue(c, is_light ? now_us - LIGHT_GRACE_US : now_us);
}

// The newest round trip shows a queue sooner than the controller's averages do.
static int64_t newest_queue_us(const channel *c) {
    const queue_meter *queue = &c->congestion.queue;
    return queue->periods > 0 ? c->report.rtt_us - queue->floor_us - queue->noise_us : 0;
}

// A light stream is nearly all headers and copies, so it loses little by holding back at the first
// sign of a collapse. A fast match has left a longer queue by then, so there a somewhat heavier
// stream holds back too.
static bool is_swamped(const channel *c) {
    return c->data_rate <= (is_fast(c) ? 2 * HEAVY_RATE : HEAVY_RATE) &&
           newest_queue_us(c) > SWAMPED_US;
}

// Even a trickle can be too much for a link that has collapsed. A light stream is spared the
// slowest beat, which would save little and add to its delay.
static int64_t trickle_beat_us(const channel *c) {
    const int64_t queue_us = newest_queue_us(c);
    if (queue_us > 2 * SWAMPED_US && c->data_rate > HEAVY_RATE) {
        return PROBE_BEAT_US;
    }
    return queue_us > SWAMPED_US ? SWAMPED_BEAT_US : SLOW_BEAT_DUE_US;
}

static bool has_bulk(const channel *c) {
    return c->bulk_waiting > 0 || outbox_backlog(&c->out[LANE_BULK]) > 0;
}

bool channel_may_send(const channel *c, int64_t now_us) {
    const int64_t silence_us = now_us - c->status.heard_us;
    const int64_t gap_us = now_us - c->status.sent_us;
    if (silence_us > SILENT_US) {
        return gap_us >= PROBE_BEAT_US;
    }
    if (is_swamped(c) && gap_us < SWAMPED_BEAT_US) {
        return false;
    }
    if (must_trickle(c, now_us)) {
        return gap_us >= trickle_beat_us(c);
    }
    if (c->plan.all_rounds_fit) {
        return true;
    }
    // If the peer has all that we sent, nothing is queueing. Holding new data back then would slow
    // a waiting server for as long as we remember that there once was a queue.
    const stream_offsets live = channel_offsets(c, LANE_LIVE);
    if (live.acked == live.sent && live.written > live.sent && c->trip.mean_us < SLOW_BEAT_US) {
        return true;
    }
    const int64_t credit = congestion_credit(&c->congestion, now_us);
    // Rounds that carry nothing would keep us in debt, and a backlog would never move.
    const bool must_save = c->status.is_behind && c->congestion.rate < HEADER_BOUND_RATE;
    if (credit < (must_save ? -SMALL_PACKET_BYTES / 2 : -2 * SMALL_PACKET_BYTES)) {
        return gap_us >= PROBE_BEAT_US;
    }
    return gap_us >= SLOW_BEAT_DUE_US || (credit >= 0 && !has_bulk(c));
}

size_t channel_claim_spare(channel *c, size_t wanted, int64_t now_us) {
    if (c->status.is_behind || must_trickle(c, now_us)) {
        return 0;
    }
    congestion *control = &c->congestion;
    const stream_offsets live = channel_offsets(c, LANE_LIVE);
    const int64_t spare =
        congestion_credit(control, now_us) / c->plan.copies - (live.written - live.sent);
    const int64_t granted = clamp_i64(spare, 0, (int64_t)wanted);
    // An open link does not charge for new live data when it is sent. A known limit is not tried
    // for the sake of what can wait.
    if (control->state == LINK_OPEN) {
        control->starved |= granted < (int64_t)wanted;
        congestion_spend(control, granted * c->plan.copies, now_us);
    }
    return (size_t)granted;
}

// Packets -------------------------------------------------------------------------------------

// One round's packets have these in common.
typedef struct sending {
    channel *channel;
    route to;
    int64_t now_us;
    size_t packet_bytes; // the most that one may take
    bool reports;        // the next one has our report
} sending;

static sending begin_sending(channel *c, route to, int64_t now_us) {
    const bool small =
        path_mtu_is_small(&c->path, now_us) || c->congestion.rate < SMALL_PACKET_RATE;
    return (sending){c, to, now_us, small ? SMALL_PACKET_BYTES : INSTEP_MAX_PACKET_BYTES, false};
}

static void put_header(sending *s, buffer *out) {
    channel *c = s->channel;
    const inbox *live = &c->in[LANE_LIVE], *bulk = &c->in[LANE_BULK];
    const bool reports_bulk = s->reports && s->now_us - c->bulk_reported_us >= REPORT_US;
    const int64_t ack_delay =
        c->status.heard ? (s->now_us - c->to_echo_us) / WIRE_TIME_US : NO_ACK_DELAY;
    const packet_header header = {
        .time = (uint32_t)(s->now_us / WIRE_TIME_US),
        .ack_offset = (uint32_t)live->ack_offset,
        .wanted = {c->loss.wanted.copies, c->loss.wanted.duplicate, c->status.loss_in},
        .is_behind = c->status.is_behind,
        .reports_on = {s->reports, reports_bulk},
        .report = {c->to_echo, (uint16_t)min_i64(ack_delay, NO_ACK_DELAY),
                   (uint16_t)(c->status.bytes_in / RECEIVED_UNIT_BYTES)}};
    packet_put_header(out, &header);
    if (s->reports && c->status.has_gap) {
        packet_put_selective_ack(out, LANE_LIVE, live);
    }
    if (reports_bulk) {
        c->bulk_reported_us = s->now_us;
        if (s->now_us - c->status.bulk_heard_us < SECOND || inbox_range_count(bulk) > 0) {
            packet_put_selective_ack(out, LANE_BULK, bulk);
        }
    }
    s->reports = false;
}

// Sends one packet with the next pieces of a pass, and returns what it takes on the wire.
static int64_t send_packet(sending *s, lane on, size_t *cursor) {
    outbox *from = &s->channel->out[on];
    buffer *out = envelope_begin(&s->to);
    put_header(s, out);
    segment taken[MAX_SECTIONS - LANE_COUNT];
    size_t count = 0;
    for (; count < MAX_SECTIONS - LANE_COUNT; count++) {
        const size_t room = (size_t)sub_or_zero(
            s->packet_bytes, out->size + SECTION_OVERHEAD_BYTES + ENVELOPE_TAIL_BYTES);
        if (!outbox_take(from, cursor, room, s->now_us, &taken[count])) {
            break;
        }
        packet_put_segment(out, on, &taken[count]);
    }
    const size_t size = out->size + ENVELOPE_TAIL_BYTES;
    for (size_t i = 0; size <= SMALL_PACKET_BYTES && i < count; i++) {
        outbox_sent_small(from, &taken[i]);
    }
    envelope_send(&s->to);
    s->channel->status.bytes_out += size + DATAGRAM_HEADER_BYTES;
    return (int64_t)size + DATAGRAM_HEADER_BYTES;
}

// The lanes -----------------------------------------------------------------------------------

// Sends at least one packet, and pieces until `budget` bytes have gone. Returns how many did.
static int64_t send_live(sending *s, int64_t budget) {
    size_t cursor = budget > 0 ? 0 : SIZE_MAX;
    int64_t sent = 0;
    do {
        sent += send_packet(s, LANE_LIVE, &cursor);
    } while (sent < budget && outbox_has_due(&s->channel->out[LANE_LIVE], &cursor));
    return sent;
}

// Copies the next pieces of the waiting messages into the outbox. False if there are none, or no
// room.
static bool refill_bulk(channel *c) {
    outbox *out = &c->out[LANE_BULK];
    if (c->bulk_waiting == 0 ||
        outbox_backlog(out) + INSTEP_MAX_PACKET_BYTES > STREAM_WINDOW_BYTES) {
        return false;
    }
    static const uint8_t zeros[3 * STREAM_PIECE_BYTES];
    if (c->bulk_padding > 0) {
        const size_t size = (size_t)min_u64(c->bulk_padding, sizeof zeros);
        put_bytes(&out->data.bytes, zeros, size);
        c->bulk_padding -= size;
        c->bulk_waiting -= size;
    } else {
        const buffer *message = &channel_first_bulk_message(c)->bytes;
        const size_t size = (size_t)min_u64(message->size - c->bulk_taken, sizeof zeros);
        put_bytes(&out->data.bytes, message->data + c->bulk_taken, size);
        c->bulk_taken += size;
        c->bulk_waiting -= size;
        if (c->bulk_taken == message->size) {
            channel_drop_bulk_message(c);
        }
    }
    outbox_split(out, channel_copies(c, LANE_BULK));
    return true;
}

// States get the credit that the live lane leaves.
static void send_bulk(sending *s, int64_t passed_us) {
    channel *c = s->channel;
    outbox *out = &c->out[LANE_BULK];
    outbox_split(out, channel_copies(c, LANE_BULK));
    int64_t allowed = BULK_MOST_RATE * passed_us / SECOND;
    size_t cursor = 0;
    while (allowed > 0 && (outbox_has_due(out, &cursor) || refill_bulk(c))) {
        if (congestion_credit(&c->congestion, s->now_us) <= 0) {
            c->congestion.starved = true;
            if (s->now_us - c->bulk_sent_us < BULK_STARVED_US) {
                return;
            }
        }
        c->bulk_sent_us = s->now_us;
        const int64_t sent = send_packet(s, LANE_BULK, &cursor);
        congestion_spend(&c->congestion, sent, s->now_us);
        allowed -= sent;
    }
}

// A round -------------------------------------------------------------------------------------

static void take_stock(channel *c, int64_t now_us) {
    channel_status *status = &c->status;
    if (c->has_report) {
        c->has_report = false;
        round_trip_add(&c->trip, c->report.rtt_us);
        congestion_take_report(&c->congestion, &c->report, status->loss_out, now_us);
        status->rtt_us = c->trip.mean_us;
        status->jitter_us = c->trip.deviation_us;
        const queue_meter *queue = &c->congestion.queue;
        status->transit_in_us = max_i64(0, status->rtt_us - queue->ours_us + queue->theirs_us) / 2;
    }
    for (outbox *out = c->out; out < c->out + LANE_COUNT; out++) {
        if (out->large_arrived) {
            c->path.strikes = 0;
        } else if (out->large_lost) {
            path_mtu_note_loss(&c->path, status->rtt_us, now_us);
        }
        out->large_arrived = out->large_lost = false;
    }
}

// These change slowly, so they are not worked out for every round.
static void plan_ahead(channel *c, int64_t last_gap_us, int64_t now_us) {
    channel_status *status = &c->status;
    // With nothing coming in there is no word of the other direction, so it too counts as lost.
    status->loss_in = status->heard ? recent_loss_share(&c->recent_loss, now_us) : 0;
    if (status->loss_in == 1) {
        status->loss_out = 1;
    }
    const int64_t written = channel_offsets(c, LANE_LIVE).written;
    const int64_t rate = (written - c->measured_offset) * SECOND / (now_us - c->measured_us);
    c->data_rate += (rate - c->data_rate) / 4;
    c->measured_offset = written;
    c->measured_us = now_us;
    c->longest_report_gap_us -= c->longest_report_gap_us / 32;
    c->longest_gap_us -= c->longest_gap_us / 32;
    // A fast match fills a queue too quickly to go on allowing for a freeze of ours that is over.
    if (is_fast(c) && c->longest_gap_us > max_i64(last_gap_us, PROBE_BEAT_US)) {
        c->longest_gap_us -= (c->longest_gap_us - last_gap_us) / 8;
    }
    const redundancy wanted = status->is_reliable ? (redundancy){.copies = 1} : c->to_send;
    c->plan = congestion_plan(
        &c->congestion, &(link_demand){c->data_rate, SECOND / c->beat_us, wanted, has_bulk(c)});
    status->is_throttled = !c->plan.all_rounds_fit;
    status->copies = c->plan.copies;
}

// Sends so little that no link is harmed, yet enough to carry a small match over one that is dead
// only the other way.
static void trickle(sending *s) {
    channel *c = s->channel;
    outbox *out = &c->out[LANE_LIVE];
    const bool keeps_up = out->needed_bytes <= TRICKLE_BYTES;
    outbox_limit_copies(
        out, keeps_up ? (uint8_t)clamp_i64(HEAVY_RATE / (c->data_rate + 1), 1, MAX_COPIES) : 1);
    const bool is_due = keeps_up || s->now_us - c->trickled_us >= PROBE_BEAT_US;
    if (is_due) {
        c->trickled_us = s->now_us;
    }
    s->packet_bytes = SMALL_PACKET_BYTES;
    send_live(s, is_due);
    c->status.is_behind = out->needed_bytes > 0;
}

// Sends what is needed and its copies if there is room, and otherwise as much as there is room for
// of what is needed. Returns whether there was room.
static bool send_live_round(sending *s, int64_t fresh_bytes) {
    channel *c = s->channel;
    outbox *out = &c->out[LANE_LIVE];
    congestion *control = &c->congestion;
    const bool is_open = control->state == LINK_OPEN;
    if (must_trickle(c, s->now_us)) {
        trickle(s);
        return false;
    }
    const int64_t credit = congestion_credit(control, s->now_us);
    const int64_t lost_bytes = max_i64(0, out->needed_bytes - fresh_bytes);
    if (is_open && lost_bytes <= max_i64(0, credit + INSTEP_MAX_PACKET_BYTES)) {
        c->status.is_behind = false;
        send_live(s, INT64_MAX);
        if (lost_bytes > 0) {
            congestion_spend(control, lost_bytes * c->plan.copies, s->now_us);
        }
        return true;
    }
    const int64_t free_bytes = is_open ? fresh_bytes : 0;
    const int64_t overdraft = control->rate * OVERDRAFT_US / SECOND + (int64_t)s->packet_bytes;
    const bool has_room = !is_open && out->needed_bytes <= credit + overdraft;
    if (!has_room) {
        outbox_limit_copies(out, 1);
    }
    const int64_t budget =
        has_room ? INT64_MAX : credit + free_bytes + (is_open ? 0 : overdraft / 2);
    // A packet goes even without credit. At the lowest rates its headers alone keep us in debt, so
    // a few bytes must not wait for that to end.
    const bool rides_along =
        budget <= 0 && out->needed_bytes > 0 && out->needed_bytes <= TRICKLE_BYTES;
    const int64_t sent = send_live(s, rides_along ? 1 : budget);
    congestion_spend(control, max_i64(0, sent - free_bytes), s->now_us);
    c->status.is_behind = out->needed_bytes > 0;
    control->starved |= c->status.is_behind || rides_along;
    return has_room;
}

bool channel_send(channel *c, route to, int64_t now_us) {
    const int64_t passed_us = now_us - c->status.sent_us;
    c->status.sent_us = now_us;
    c->status.is_reliable = packet_io_is_reliable(to.io, to.peer);
    c->repair_passes = 0;
    c->longest_gap_us = max_i64(c->longest_gap_us, min_i64(passed_us, SILENT_US));
    take_stock(c, now_us);
    if (now_us - c->measured_us >= DATA_RATE_US) {
        plan_ahead(c, passed_us, now_us);
    }
    sending s = begin_sending(c, to, now_us);
    s.reports = c->to_echo_us > c->reported_us || now_us - c->reported_us >= REPORT_US;
    if (s.reports) {
        c->reported_us = now_us;
    }

    outbox *live = &c->out[LANE_LIVE];
    const int64_t offset_before = live->send_offset;
    outbox_split(live, channel_copies(c, LANE_LIVE));
    if (is_swamped(c)) {
        outbox_limit_copies(live, 1);
    }
    const int64_t fresh_bytes = live->send_offset - offset_before;
    const bool had_room = send_live_round(&s, fresh_bytes);
    const bool bulk_is_starved = now_us - c->bulk_sent_us >= BULK_STARVED_US &&
                                 !c->status.is_behind && !is_blocked(c, now_us);
    if ((had_room || bulk_is_starved) && has_bulk(c) && !is_overdue(c, now_us)) {
        send_bulk(&s, min_i64(passed_us, 100 * MS));
    }
    // Doubling so many rounds would save little time. On a link that has ever met a limit, even
    // one that is open again, it may overshoot that by far.
    const bool is_worth_doubling =
        c->to_send.duplicate && (!is_fast(c) || c->congestion.capacity == 0);
    // A frame spread over several packets is that much likelier to lose one.
    return had_room && c->plan.may_duplicate && !c->status.is_reliable && !is_swamped(c) &&
           (is_worth_doubling || fresh_bytes > LARGE_FRAME_BYTES);
}

void channel_send_duplicate(channel *c, route to, int64_t now_us) {
    sending s = begin_sending(c, to, now_us);
    const int64_t sent = send_live(&s, INT64_MAX);
    if (c->congestion.state != LINK_OPEN) {
        congestion_spend(&c->congestion, sent, now_us);
    }
}
