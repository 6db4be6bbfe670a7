// Two channels over the link model: what goes in comes out, at a bounded cost.
#include <instep/random.h>

#include "protocol/channel_parts.h"
#include "tests/unit.h"

enum {
    BEAT_US = SECOND / 60,
    OFFSET_WRAP = 1 << STREAM_OFFSET_BITS
};

typedef struct end {
    instep_transport *transport;
    packet_io io;
    envelope envelope;
    channel *channel;
    uint64_t peer;
    int64_t clock_start_us;
    int64_t written[LANE_COUNT];
} end;

typedef struct pair {
    instep_network *network;
    end near, far;
    int64_t now_us;
} pair;

// Offsets that are a wrap apart get different bytes.
static uint8_t byte_at(int64_t offset) {
    return (uint8_t)((uint64_t)offset * UINT64_C(0x9e3779b97f4a7c15) >> 56);
}

static void open_end(end *e, instep_transport *transport, int64_t clock_start_us) {
    *e = (end){.transport = transport, .clock_start_us = clock_start_us};
    assert_int_equal(packet_io_open(&e->io, transport, NULL), INSTEP_OK);
    e->channel = channel_create(clock_start_us);
}

static instep_link link_of(const char *profile, uint64_t seed) {
    instep_link link = instep_link_default();
    assert_int_equal(instep_link_profile(&link, profile, NULL), INSTEP_OK);
    link.seed = seed;
    return link;
}

static void open_pair(pair *p, instep_link link, int64_t clock_start_us) {
    *p = (pair){.network = instep_network_create()};
    instep_network_advance(p->network, 0);
    open_end(&p->far, instep_network_listen(p->network, NULL), clock_start_us);
    open_end(&p->near, instep_network_connect(p->network, &link, NULL), clock_start_us / 2);
}

static void close_pair(pair *p) {
    end *const ends[] = {&p->near, &p->far};
    for (int i = 0; i < 2; i++) {
        assert_false(channel_failed(ends[i]->channel));
        channel_destroy(ends[i]->channel);
        packet_io_close(&ends[i]->io);
        instep_transport_destroy(ends[i]->transport);
    }
    instep_network_destroy(p->network);
}

// As if this much had been delivered already.
static void skip_to(end *from, end *to, int64_t offset) {
    for (lane on = LANE_LIVE; on < LANE_COUNT; on++) {
        from->written[on] = from->channel->out[on].ack_offset = from->channel->out[on].send_offset =
            offset;
        to->channel->in[on].read_offset = to->channel->in[on].ack_offset = offset;
    }
}

static void write_to(end *e, lane on, size_t size) {
    uint8_t *bytes = buffer_extend(&e->channel->out[on].data.bytes, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = byte_at(e->written[on]++);
    }
}

static void read_from(inbox *in) {
    const span unread = inbox_unread(in);
    reader bytes = reader_of(unread);
    for (int64_t offset = in->read_offset; bytes.data && bytes.left > 0; offset++) {
        if (get_uint(&bytes, 1) != byte_at(offset)) {
            fail_msg("wrong byte at offset %lld", (long long)offset);
        }
    }
    inbox_consume(in, unread.size);
}

static void beat(end *e, int64_t network_us) {
    const int64_t now_us = e->clock_start_us + network_us;
    instep_packet packet;
    while (packet_io_receive(&e->io, (uint64_t)network_us, &packet)) {
        e->peer = packet.peer;
        if (packet.size > 0) {
            opened_packet opened;
            if (!envelope_open(&e->envelope, (span){packet.data, packet.size}, &opened)) {
                assert_int_equal(opened.verdict, SEAL_REPLAYED);
                continue;
            }
            assert_int_not_equal(channel_receive(e->channel, &opened, now_us), RECEIVED_NOTHING);
        }
    }
    read_from(&e->channel->in[LANE_LIVE]);
    read_from(&e->channel->in[LANE_BULK]);
    if (channel_may_send(e->channel, now_us) &&
        channel_send(e->channel, (route){&e->io, e->peer, &e->envelope}, now_us)) {
        packet_io_flush(&e->io);
        channel_send_duplicate(e->channel, (route){&e->io, e->peer, &e->envelope}, now_us);
    }
    packet_io_flush(&e->io);
}

static void run(pair *p, int64_t duration_us) {
    for (int64_t done_us = 0; done_us < duration_us; done_us += BEAT_US) {
        p->now_us += BEAT_US;
        instep_network_advance(p->network, (uint64_t)p->now_us);
        beat(&p->near, p->now_us);
        beat(&p->far, p->now_us);
    }
}

static bool has_delivered(const end *from, const end *to) {
    bool done = true;
    for (lane on = LANE_LIVE; on < LANE_COUNT; on++) {
        assert_true(to->channel->in[on].read_offset <= from->written[on]);
        done &= to->channel->in[on].read_offset == from->written[on] &&
                outbox_backlog(&from->channel->out[on]) == 0;
    }
    return done;
}

static void deliver_within(pair *p, int64_t limit_us) {
    const int64_t end_us = p->now_us + limit_us;
    while (!has_delivered(&p->near, &p->far) || !has_delivered(&p->far, &p->near)) {
        assert_true(p->now_us < end_us);
        run(p, 1);
    }
}

static void chatter(pair *p, instep_rng *rng, int beats) {
    for (int i = 0; i < beats; i++) {
        end *e = instep_rng_below(rng, 2) ? &p->near : &p->far;
        write_to(e, LANE_LIVE, instep_rng_below(rng, i % 50 == 0 ? 9000 : 40));
        write_to(e, LANE_BULK, i % 97 == 0 ? instep_rng_below(rng, 30000) : 0);
        run(p, 1);
    }
}

static instep_link random_link(instep_rng *rng) {
    instep_link link = instep_link_default();
    link.seed = instep_rng_u64(rng);
    instep_link_direction *const ways[] = {&link.up, &link.down};
    for (int i = 0; i < 2; i++) {
        ways[i]->delay_us = instep_rng_below(rng, 500 * MS);
        ways[i]->jitter_us = instep_rng_below(rng, 200 * MS);
        ways[i]->loss = instep_rng_below(rng, 60) / 100.0;
        ways[i]->duplicate = instep_rng_below(rng, 30) / 100.0;
    }
    return link;
}

TEST(any_link_delivers_exactly_the_bytes_while_offsets_sequences_and_clocks_wrap) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        instep_rng rng = instep_rng_seed(seed);
        pair p;
        open_pair(&p, random_link(&rng), (INT64_C(1) << 32) * WIRE_TIME_US - 3 * SECOND);
        skip_to(&p.near, &p.far, OFFSET_WRAP - instep_rng_below(&rng, 20000));
        skip_to(&p.far, &p.near, INT64_C(256) * OFFSET_WRAP - instep_rng_below(&rng, 20000));
        p.near.envelope.seal = p.far.envelope.seal =
            (seal){.data_sent = UINT16_MAX - 200, .data_expected = UINT16_MAX - 200};
        chatter(&p, &rng, 600);
        deliver_within(&p, 120 * SECOND);
        close_pair(&p);
    }
}

TEST(a_message_larger_than_the_window_arrives_on_either_lane) {
    for (lane on = LANE_LIVE; on < LANE_COUNT; on++) {
        pair p;
        open_pair(&p, link_of("mobile", 1), 0);
        write_to(&p.near, on, 3 * STREAM_WINDOW_BYTES);
        deliver_within(&p, 60 * SECOND);
        close_pair(&p);
    }
}

TEST(half_a_megabyte_crosses_an_awful_link_in_15_s) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        pair p;
        open_pair(&p, link_of("awful", seed), 0);
        run(&p, 2 * SECOND);
        write_to(&p.far, LANE_BULK, 500000);
        for (int64_t end_us = p.now_us + 15 * SECOND; p.now_us < end_us;) {
            run(&p, 1);
        }
        assert_int_equal(p.near.channel->in[LANE_BULK].read_offset, 500000);
        close_pair(&p);
    }
}

TEST(a_dead_link_is_sent_a_bounded_number_of_copies_and_then_recovers) {
    pair p;
    const instep_link good = link_of("broadband", 1);
    instep_link dead = good;
    dead.up.loss = dead.down.loss = 1;
    open_pair(&p, good, 0);
    run(&p, 5 * SECOND);
    assert_int_equal(instep_transport_set_link(p.near.transport, &dead, NULL), INSTEP_OK);
    const uint64_t before = p.near.io.own_traffic.bytes_sent;
    write_to(&p.near, LANE_LIVE, 50000);
    run(&p, 20 * SECOND);
    const uint64_t copies = p.near.channel->to_send.copies;
    assert_in_range(p.near.io.own_traffic.bytes_sent - before, 50000, copies * 50000 + 10000);

    assert_int_equal(instep_transport_set_link(p.near.transport, &good, NULL), INSTEP_OK);
    deliver_within(&p, SECOND);
    close_pair(&p);
}

TEST(a_few_bytes_go_at_once_although_headers_use_up_the_whole_rate) {
    pair p;
    open_pair(&p, link_of("lan", 1), 0);
    run(&p, 2 * SECOND);
    congestion *control = &p.near.channel->congestion;
    control->state = LINK_LIMITED;
    control->rate = control->capacity = 1300;
    control->credit = -900;
    control->credit_us = p.now_us;
    control->held_until_us = INT64_MAX;
    write_to(&p.near, LANE_LIVE, 5);
    deliver_within(&p, 100 * MS);
    close_pair(&p);
}

TEST(reports_that_stop_are_overdue_even_while_a_queue_is_being_drained) {
    const congestion draining = {
        .state = LINK_DRAINING,
        .has_measured = true,
        .longest_queue_us = 200 * MS,
        .queue = {.periods = 50, .floor_us = 100 * MS, .settled_rise_us = 150 * MS}};
    assert_false(congestion_is_overdue(&draining, 300 * MS));
    assert_true(congestion_is_overdue(&draining, 400 * MS));
}

TEST(the_round_trip_is_the_links_and_not_the_wait_for_a_reply) {
    instep_link link = instep_link_default();
    link.up.delay_us = link.down.delay_us = 6 * BEAT_US;
    pair p;
    open_pair(&p, link, 5 * SECOND);
    run(&p, 3 * SECOND);
    assert_in_range(p.near.channel->trip.mean_us, 12 * BEAT_US - MS, 12 * BEAT_US + MS);
    assert_in_range(p.far.channel->trip.mean_us, 12 * BEAT_US - MS, 12 * BEAT_US + MS);
    close_pair(&p);
}

static reception offer(channel *c, packet_header header) {
    buffer packet = {0};
    header.wanted.copies = MIN_COPIES;
    packet_put_header(&packet, &header);
    const reception got = channel_receive(c, &(opened_packet){.contents = buffer_span(&packet)}, 0);
    buffer_free(&packet);
    return got;
}

TEST(strays_are_told_from_old_packets_and_new_ones) {
    channel *c = channel_create(0);
    assert_int_equal(offer(c, (packet_header){.ack_offset = 1}), RECEIVED_NOTHING);
    assert_false(c->status.heard);
    assert_int_equal(offer(c, (packet_header){.time = UINT32_MAX}), RECEIVED_NEWEST);
    assert_int_equal(offer(c, (packet_header){.time = 0}), RECEIVED_NEWEST);
    assert_int_equal(offer(c, (packet_header){.time = 0}), RECEIVED_OLD);
    assert_int_equal(offer(c, (packet_header){.time = UINT32_MAX}), RECEIVED_OLD);
    channel_destroy(c);
}

TEST(a_peer_cannot_wind_its_clock_on_until_it_overflows) {
    channel *c = channel_create(0);
    packet_header header = {0};
    for (int i = 0; offer(c, header) == RECEIVED_NEWEST; i++) {
        assert_in_range(i, 0, 100000);
        header.time += INT32_MAX;
    }
    assert_true(c->status.peer_us > INT64_C(100) * 365 * 24 * 3600 * SECOND);
    channel_destroy(c);
}

TEST(a_peer_that_reports_everything_lost_draws_a_bounded_rate) {
    pair p;
    open_pair(&p, instep_link_default(), 0);
    run(&p, SECOND);
    write_to(&p.far, LANE_LIVE, STREAM_WINDOW_BYTES);
    uint64_t sent_before = 0;
    for (int i = 0; i < 60 * 12; i++) {
        if (i == 60 * 10) {
            sent_before = p.far.io.own_traffic.bytes_sent;
        }
        // Whatever arrives now lies outside its window, so it acknowledges nothing.
        inbox *in = &p.near.channel->in[LANE_LIVE];
        in->read_offset = in->ack_offset = -OFFSET_WRAP / 2;
        p.now_us += BEAT_US;
        instep_network_advance(p.network, (uint64_t)p.now_us);
        for (instep_packet packet; packet_io_receive(&p.near.io, (uint64_t)p.now_us, &packet);) {
            opened_packet opened;
            if (envelope_open(&p.near.envelope, (span){packet.data, packet.size}, &opened)) {
                channel_receive(p.near.channel, &opened, p.now_us);
            }
        }
        in->read_offset = in->ack_offset = 0;
        buffer_clear(&in->ranges);
        fifo_clear(&in->data);
        p.near.channel->status.has_gap = false;
        channel_send(p.near.channel,
                     (route){.io = &p.near.io, .peer = p.near.peer, .envelope = &p.near.envelope},
                     p.now_us);
        packet_io_flush(&p.near.io);
        beat(&p.far, p.now_us);
    }
    assert_in_range((p.far.io.own_traffic.bytes_sent - sent_before) / 2, 100000, 4 * 1024 * 1024);
    close_pair(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            any_link_delivers_exactly_the_bytes_while_offsets_sequences_and_clocks_wrap),
        cmocka_unit_test(a_message_larger_than_the_window_arrives_on_either_lane),
        cmocka_unit_test(half_a_megabyte_crosses_an_awful_link_in_15_s),
        cmocka_unit_test(a_dead_link_is_sent_a_bounded_number_of_copies_and_then_recovers),
        cmocka_unit_test(a_few_bytes_go_at_once_although_headers_use_up_the_whole_rate),
        cmocka_unit_test(reports_that_stop_are_overdue_even_while_a_queue_is_being_drained),
        cmocka_unit_test(the_round_trip_is_the_links_and_not_the_wait_for_a_reply),
        cmocka_unit_test(strays_are_told_from_old_packets_and_new_ones),
        cmocka_unit_test(a_peer_cannot_wind_its_clock_on_until_it_overflows),
        cmocka_unit_test(a_peer_that_reports_everything_lost_draws_a_bounded_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
