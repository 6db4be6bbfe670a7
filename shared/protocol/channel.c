#include "protocol/channel_parts.h"

#include "base/memory.h"

enum {
    ECHO_BITS = 24,
    DATAGRAM_HEADER_BYTES = 38,
    SLOW_BEAT_US = 50 * MS,
    PROBE_BEAT_US = 200 * MS,
    SLOWEST_PROBE_US = 2 * SECOND,
    QUIET_US = 1500 * MS,
    SILENT_US = 3 * SECOND,
    ROUND_PACKETS = 24,
    CONGESTED_ROUND_PACKETS = 2,

    // Loss says nothing about a bad link's width, so the bulk lane steers by queueing alone.
    BULK_FIRST_RATE = 64 * 1024,
    BULK_LEAST_RATE = 2 * 1024,
    BULK_MOST_RATE = 2 * 1024 * 1024,
    BULK_QUEUE_US = 40 * MS,
    BULK_EASE_US = 150 * MS,
    BULK_TAIL_BYTES = 16 * STREAM_PIECE_BYTES, // short enough to repeat, which saves round trips
    BULK_REPORT_US = 45 * MS
};

// Over a century. A peer that wound its clock on without limit would overflow our sums.
static const int64_t LATEST_PEER_US = INT64_C(1) << 52;

channel *channel_create(int64_t now_us) {
    channel *c = memory_allocate(1, sizeof *c);
    if (c) {
        *c = (channel){.status = {.heard_us = now_us, .sent_us = now_us - SECOND},
                       .loss.wanted = redundancy_at_first(),
                       .to_send = redundancy_at_first(),
                       .trip_sample_us = -1,
                       .bulk_rate = BULK_FIRST_RATE};
    }
    return c;
}

static shared_bytes *first_bulk_message(const channel *c) {
    return *(shared_bytes *const *)fifo_front(&c->bulk_messages);
}

static void drop_bulk_message(channel *c) {
    shared_bytes_release(first_bulk_message(c));
    fifo_pop(&c->bulk_messages, sizeof(void *));
    c->bulk_taken = 0;
}

void channel_destroy(channel *c) {
    if (!c) {
        return;
    }
    while (fifo_size(&c->bulk_messages) > 0) {
        drop_bulk_message(c);
    }
    fifo_free(&c->bulk_messages);
    for (int on = 0; on < LANE_COUNT; on++) {
        outbox_free(&c->out[on]);
        inbox_free(&c->in[on]);
    }
    memory_free(c);
}

const channel_status *channel_get_status(const channel *c) {
    return &c->status;
}

bool channel_failed(const channel *c) {
    return c->out[LANE_LIVE].data.bytes.failed || c->out[LANE_BULK].data.bytes.failed ||
           c->in[LANE_LIVE].data.bytes.failed || c->in[LANE_BULK].data.bytes.failed;
}

static uint8_t copies_for(const channel *c, lane on, int64_t now_us) {
    const bool congested = round_trip_is_congested(&c->trip, now_us);
    if (on == LANE_BULK) {
        return !congested && outbox_backlog(&c->out[on]) + c->bulk_waiting <= BULK_TAIL_BYTES
                   ? MIN_COPIES
                   : 1;
    }
    return congested ? MIN_COPIES : c->to_send.copies;
}

// Receiving -----------------------------------------------------------------------------------

static void take_selective_ack(channel *c, lane on, const data_packet *packet, int64_t echo_us,
                               int64_t now_us) {
    outbox *out = &c->out[on];
    selective_ack ack;
    ack.range_count = 0;
    ack.more = false;
    for (uint32_t i = 0; i < packet->section_count; i++) {
        const section *s = &packet->sections[i];
        if (s->is_ack && s->lane == on) {
            if (!packet_read_selective_ack(s, out->ack_offset, &ack) ||
                ack.ack_offset > out->send_offset) {
                return;
            }
            outbox_acknowledge(out, ack.ack_offset);
        }
    }
    // What was sent just before the echoed packet may merely have been overtaken by it.
    const int64_t settled_us = echo_us - min_i64(3 * c->trip.deviation_us, 250 * MS) - MS;
    outbox_repair(out, &ack, settled_us, copies_for(c, on, now_us));
}

// Round trips are timed by whichever packet came last. Going by the newest would favour fast ones.
static void take_times(channel *c, const packet_header *header, int64_t echo_us, int64_t now_us) {
    c->to_echo = header->time;
    c->to_echo_us = now_us;

    if (header->ack_delay != NO_ACK_DELAY) {
        c->trip_sample_us = max_i64(0, now_us - echo_us - header->ack_delay * WIRE_TIME_US);
    }
}

reception channel_receive(channel *c, const opened_packet *opened, int64_t now_us) {
    data_packet packet;
    if (!packet_read(opened->contents, &packet)) {
        return RECEIVED_NOTHING;
    }
    const packet_header *header = &packet.header;
    const int64_t acked =
        unwrap(header->ack_offset, STREAM_OFFSET_BITS, c->out[LANE_LIVE].ack_offset);
    if (acked < 0 || acked > c->out[LANE_LIVE].send_offset) {
        return RECEIVED_NOTHING;
    }
    const int64_t expected = c->status.heard ? c->status.peer_us / WIRE_TIME_US : header->time;
    const int64_t peer_us = unwrap(header->time, 32, expected) * WIRE_TIME_US;
    if (peer_us > LATEST_PEER_US) {
        return RECEIVED_NOTHING;
    }
    const uint64_t echo_age = ((uint64_t)now_us / WIRE_TIME_US - header->echo) % (1u << ECHO_BITS);
    const int64_t echo_us = now_us - (int64_t)echo_age * WIRE_TIME_US;
    const bool is_newest = !c->status.heard || peer_us > c->status.peer_us;
    if (is_newest) {
        c->status.heard = true;
        c->status.heard_us = now_us;
        c->status.peer_us = peer_us;
        c->status.loss_out = header->wanted.loss;
        c->to_send = header->wanted;
    }
    take_times(c, header, echo_us, now_us);
    loss_count(&c->loss, opened->sequence, is_newest);
    recent_loss_count(&c->recent_loss, opened->sequence, now_us);
    c->status.bytes_in += opened->size + DATAGRAM_HEADER_BYTES;

    outbox_acknowledge(&c->out[LANE_LIVE], acked);
    for (lane on = LANE_LIVE; on < LANE_COUNT; on++) {
        if (header->reports_on[on] && outbox_backlog(&c->out[on]) > 0) {
            take_selective_ack(c, on, &packet, echo_us, now_us);
        }
    }
    for (uint32_t i = 0; i < packet.section_count; i++) {
        const section *s = &packet.sections[i];
        inbox *in = &c->in[s->lane];
        if (!s->is_ack) {
            inbox_put(in, unwrap(s->offset, STREAM_OFFSET_BITS, in->ack_offset), s->bytes);
            if (s->lane == LANE_BULK) {
                c->bulk_report_until_us = now_us + SECOND;
            }
        }
    }
    return is_newest ? RECEIVED_NEWEST : RECEIVED_OLD;
}

void channel_wake(channel *c, int64_t now_us) {
    c->status.heard_us = now_us;
}

message_state channel_peek(const channel *c, lane on, size_t most_bytes, raw_message *next) {
    const span unread = inbox_unread(&c->in[on]);
    if (unread.size == 0) {
        next->size = 0;
        return MESSAGE_PARTIAL;
    }
    if (unread.size > most_bytes + 2 * STREAM_WINDOW_BYTES) {
        return MESSAGE_TOO_LARGE;
    }
    return message_peek(unread, most_bytes, next);
}

void channel_consume(channel *c, lane on, const raw_message *taken) {
    inbox_consume(&c->in[on], taken->size);
}

void channel_discard(channel *c) {
    for (int on = 0; on < LANE_COUNT; on++) {
        inbox_consume(&c->in[on], inbox_unread(&c->in[on]).size);
    }
}

float channel_arrived_share(const channel *c, lane on, const raw_message *partial) {
    return (float)min_u64(inbox_received_bytes(&c->in[on]), partial->size) / (float)partial->size;
}

// Sending -------------------------------------------------------------------------------------

buffer *channel_stream(channel *c, lane on) {
    return &c->out[on].data.bytes;
}

void channel_send_bulk(channel *c, shared_bytes *message) {
    put_bytes(&c->bulk_messages.bytes, &message, message ? sizeof(void *) : 0);
    if (!message || c->bulk_messages.bytes.failed) {
        c->out[LANE_BULK].data.bytes.failed = true;
        return;
    }
    message->owners++;
    c->bulk_waiting += message->bytes.size;
}

// Copies the next piece of the waiting messages into the outbox. False if there is none, or no
// room.
static bool refill_bulk(channel *c, int64_t now_us) {
    outbox *out = &c->out[LANE_BULK];
    if (c->bulk_waiting == 0 || outbox_backlog(out) + STREAM_PIECE_BYTES > STREAM_WINDOW_BYTES) {
        return false;
    }
    const buffer *message = &first_bulk_message(c)->bytes;
    const size_t size = min_u64(message->size - c->bulk_taken, STREAM_PIECE_BYTES);
    put_bytes(&out->data.bytes, message->data + c->bulk_taken, size);
    c->bulk_taken += size;
    c->bulk_waiting -= size;
    if (c->bulk_taken == message->size) {
        drop_bulk_message(c);
    }
    outbox_split(out, copies_for(c, LANE_BULK, now_us));
    return true;
}

stream_offsets channel_offsets(const channel *c, lane on) {
    const outbox *out = &c->out[on];
    const size_t waiting = on == LANE_BULK ? c->bulk_waiting : 0;
    return (stream_offsets){out->ack_offset, out->send_offset,
                            out->ack_offset + (int64_t)(outbox_backlog(out) + waiting)};
}

int64_t channel_unacked_since_us(const channel *c, int64_t now_us) {
    int64_t sent_us = now_us;
    outbox_waiting_since(&c->out[LANE_LIVE], &sent_us);
    return sent_us;
}

int64_t channel_beat_us(uint32_t tick_rate) {
    return clamp_i64(SECOND / tick_rate, SECOND / 60, SLOW_BEAT_US);
}

// While all that we send is acknowledged within a slow beat, there is no queue to drain. Keeping
// new data back then would slow a waiting server for as long as we remember that there once was
// one.
static bool has_queue(const channel *c, int64_t now_us) {
    return round_trip_is_congested(&c->trip, now_us) &&
           now_us - channel_unacked_since_us(c, now_us) >= SLOW_BEAT_US * 9 / 10;
}

bool channel_may_send(const channel *c, int64_t now_us) {
    const int64_t silence_us = now_us - c->status.heard_us;
    const int64_t gap_us = now_us - c->status.sent_us;
    if (silence_us > SILENT_US) {
        // A probe to a vanished host can sit in the socket's buffer for seconds, so they thin out.
        return gap_us >= clamp_i64(silence_us / 16, PROBE_BEAT_US, SLOWEST_PROBE_US);
    }
    const stream_offsets live = channel_offsets(c, LANE_LIVE);
    const bool congested =
        live.written > live.sent ? has_queue(c, now_us) : round_trip_is_congested(&c->trip, now_us);
    const bool spare = silence_us > QUIET_US || congested;
    return !spare || gap_us >= SLOW_BEAT_US * 9 / 10;
}

static void begin_packet(channel *c, buffer *out, bool live_report, bool bulk_report,
                         int64_t now_us) {
    const int64_t ack_delay = (now_us - c->to_echo_us) / WIRE_TIME_US;
    const packet_header header = {
        .time = (uint32_t)(now_us / WIRE_TIME_US),
        .echo = c->to_echo,
        .ack_delay = (uint16_t)(c->status.heard ? min_i64(ack_delay, NO_ACK_DELAY) : NO_ACK_DELAY),
        .ack_offset = (uint32_t)c->in[LANE_LIVE].ack_offset,
        .wanted = {c->loss.wanted.copies, c->loss.wanted.duplicate, c->status.loss_in},
        .reports_on = {live_report, bulk_report}};
    packet_put_header(out, &header);
    if (live_report && inbox_range_count(&c->in[LANE_LIVE]) > 0) {
        packet_put_selective_ack(out, LANE_LIVE, &c->in[LANE_LIVE]);
    }
    const inbox *bulk = &c->in[LANE_BULK];
    if (bulk_report && (now_us < c->bulk_report_until_us || inbox_range_count(bulk) > 0)) {
        packet_put_selective_ack(out, LANE_BULK, bulk);
    }
}

static void end_packet(channel *c, const route *to) {
    c->status.bytes_out += to->io->packet.size + ENVELOPE_TAIL_BYTES + DATAGRAM_HEADER_BYTES;
    envelope_send(to);
}

static void fill_packet(channel *c, lane on, size_t *cursor, buffer *out, int64_t now_us) {
    segment taken;
    for (int sections = LANE_COUNT; sections < MAX_SECTIONS; sections++) {
        const size_t room = (size_t)sub_or_zero(
            INSTEP_MAX_PACKET_BYTES, out->size + SECTION_OVERHEAD_BYTES + ENVELOPE_TAIL_BYTES);
        if (!outbox_take(&c->out[on], cursor, room, now_us, &taken)) {
            return;
        }
        packet_put_segment(out, on, &taken);
    }
}

static void send_live(channel *c, const route *to, bool bulk_report, int64_t now_us) {
    const int most = has_queue(c, now_us) ? CONGESTED_ROUND_PACKETS : ROUND_PACKETS;
    size_t cursor = 0;
    int packets = 0;
    do {
        buffer *packet = envelope_begin(to);
        begin_packet(c, packet, packets == 0, packets == 0 && bulk_report, now_us);
        fill_packet(c, LANE_LIVE, &cursor, packet, now_us);
        end_packet(c, to);
    } while (++packets < most && outbox_has_due(&c->out[LANE_LIVE], &cursor));
}

static void send_bulk(channel *c, const route *to, int64_t passed_us, int64_t now_us) {
    outbox *out = &c->out[LANE_BULK];
    outbox_split(out, copies_for(c, LANE_BULK, now_us));
    // A queue slows the lane at once, and in proportion; the rate itself moves slowly.
    const int64_t queue_us = max_i64(0, round_trip_queue_us(&c->trip) - BULK_QUEUE_US);
    const int64_t ease_us = BULK_EASE_US + c->trip.empty_us;
    const int64_t rate = c->bulk_rate * ease_us / (ease_us + queue_us);
    c->bulk_credit = min_i64(c->bulk_credit, 0) + rate * passed_us / SECOND;
    size_t cursor = 0;
    while (c->bulk_credit > 0 && (outbox_has_due(out, &cursor) || refill_bulk(c, now_us))) {
        buffer *packet = envelope_begin(to);
        begin_packet(c, packet, false, false, now_us);
        fill_packet(c, LANE_BULK, &cursor, packet, now_us);
        c->bulk_credit -= (int64_t)packet->size;
        end_packet(c, to);
    }
    // Changes take effect over a few round trips, since that is how long their result takes to
    // show.
    const int64_t change = c->bulk_rate * passed_us / (500 * MS + 2 * c->trip.empty_us);
    if (queue_us > 0) {
        c->bulk_rate = max_i64(c->bulk_rate - change / 2, BULK_LEAST_RATE);
    } else if (c->bulk_credit <= 0) {
        c->bulk_rate = min_i64(c->bulk_rate + change / 2, BULK_MOST_RATE);
    }
}

bool channel_send(channel *c, route to, int64_t now_us) {
    const int64_t passed_us = min_i64(now_us - c->status.sent_us, 100 * MS);
    c->status.sent_us = now_us;
    if (c->trip_sample_us >= 0) {
        round_trip_add(&c->trip, c->trip_sample_us, now_us);
        c->trip_sample_us = -1;
        c->status.rtt_us = c->trip.mean_us;
        c->status.jitter_us = c->trip.deviation_us;
    }
    // With nothing coming in there is no word of the other direction, so it too counts as lost.
    c->status.loss_in = c->status.heard ? recent_loss_share(&c->recent_loss, now_us) : 0;
    if (c->status.loss_in == 1) {
        c->status.loss_out = 1;
    }
    const bool bulk_report = now_us - c->bulk_reported_us >= BULK_REPORT_US;
    if (bulk_report) {
        c->bulk_reported_us = now_us;
    }

    const int64_t offset_before = c->out[LANE_LIVE].send_offset;
    outbox_split(&c->out[LANE_LIVE], copies_for(c, LANE_LIVE, now_us));
    send_live(c, &to, bulk_report, now_us);
    const bool alive = now_us - c->status.heard_us <= QUIET_US;
    if (alive && channel_backlog(c, LANE_BULK) > 0) {
        send_bulk(c, &to, passed_us, now_us);
    }
    // A frame spread over several packets is that much likelier to lose one.
    const bool spread = c->out[LANE_LIVE].send_offset - offset_before > STREAM_PIECE_BYTES;
    return alive && (c->to_send.duplicate || spread) && !round_trip_is_congested(&c->trip, now_us);
}

void channel_send_duplicate(channel *c, route to, int64_t now_us) {
    send_live(c, &to, false, now_us);
}
