// The two ends of a stream, each alone.
#include <instep/random.h>

#include "tests/protocol/raw.h"
#include "tests/unit.h"

enum {
    PIECE = STREAM_PIECE_BYTES
};

static const uint8_t ZEROS[1100];

static void assert_holds(const inbox *in, const bool *arrived, size_t size) {
    size_t whole = 0;
    while (whole < size && arrived[whole]) {
        whole++;
    }
    size_t held = 0;
    for (size_t at = (size_t)in->read_offset; at < size; at++) {
        held += arrived[at];
    }
    assert_int_equal(in->ack_offset, whole);
    assert_int_equal(inbox_received_bytes(in), held);
    int64_t end = in->ack_offset;
    for (size_t i = 0; i < inbox_range_count(in); i++) {
        assert_true(inbox_ranges(in)[i].start > end);
        end = inbox_ranges(in)[i].end;
    }
}

TEST(overlapping_segments_in_any_order_make_up_the_stream) {
    enum {
        SIZE = 2000
    };
    for (uint64_t seed = 1; seed <= 30; seed++) {
        instep_rng rng = instep_rng_seed(seed);
        uint8_t bytes[SIZE];
        bool arrived[SIZE] = {false};
        for (size_t i = 0; i < SIZE; i++) {
            bytes[i] = (uint8_t)instep_rng_u64(&rng);
        }
        inbox in = {0};
        while (in.ack_offset < SIZE) {
            const size_t start = (size_t)sub_or_zero(instep_rng_below(&rng, SIZE + 20), 20);
            const size_t size = (size_t)min_u64(instep_rng_below(&rng, 40), SIZE - start);
            inbox_put(&in, (int64_t)start, (span){bytes + start, size});
            memset(arrived + start, true, size);
            assert_holds(&in, arrived, SIZE);
            const span unread = inbox_unread(&in);
            assert_true(span_equal(unread, (span){bytes + in.read_offset, unread.size}));
            inbox_consume(&in, instep_rng_below(&rng, (uint32_t)unread.size + 1));
        }
        inbox_free(&in);
    }
}

TEST(an_inbox_keeps_nothing_outside_its_window) {
    inbox in = {0};
    inbox_put(&in, STREAM_WINDOW_BYTES, (span){ZEROS, 1});
    inbox_put(&in, -5, (span){ZEROS, 5});
    assert_int_equal(in.data.bytes.capacity, 0);
    inbox_put(&in, STREAM_WINDOW_BYTES - 1, (span){ZEROS, 1});
    assert_int_equal(inbox_received_bytes(&in), 1);
    inbox_free(&in);
}

TEST(an_inbox_tracks_a_bounded_number_of_holes_and_can_still_be_filled) {
    inbox in = {0};
    for (int64_t offset = 1; offset < 10000; offset += 2) {
        inbox_put(&in, offset, (span){ZEROS, 1});
    }
    assert_int_equal(inbox_range_count(&in), 512);
    for (int64_t offset = 0; offset < 10000; offset += 100) {
        inbox_put(&in, offset, (span){ZEROS, 100});
    }
    assert_int_equal(in.ack_offset, 10000);
    assert_int_equal(inbox_range_count(&in), 0);
    inbox_free(&in);
}

static outbox outbox_of(size_t pieces, uint8_t copies) {
    outbox out = {0};
    for (size_t i = 0; i < pieces; i++) {
        put_bytes(&out.data.bytes, ZEROS, PIECE);
    }
    outbox_split(&out, copies);
    return out;
}

// One pass. Returns a bit for each piece that was taken.
static uint32_t pass(outbox *out, int64_t now_us) {
    uint32_t taken_pieces = 0;
    segment taken;
    for (size_t cursor = 0; outbox_take(out, &cursor, PIECE, now_us, &taken);) {
        taken_pieces |= 1u << (taken.offset / PIECE);
    }
    return taken_pieces;
}

TEST(a_piece_is_sent_as_often_as_asked_and_no_more_once_acknowledged) {
    outbox out = outbox_of(3, 3);
    assert_int_equal(pass(&out, 0), 0x7);
    outbox_acknowledge(&out, PIECE + 1);
    assert_int_equal(outbox_backlog(&out), 2 * PIECE);
    assert_int_equal(pass(&out, 1), 0x6);
    assert_int_equal(pass(&out, 2), 0x6);
    assert_int_equal(pass(&out, 3), 0);
    int64_t since_us = -1;
    assert_true(outbox_waiting_since(&out, &since_us));
    assert_int_equal(since_us, 0);
    outbox_free(&out);
}

TEST(only_pieces_that_a_receipt_proves_lost_are_repaired) {
    outbox out = outbox_of(4, 1);
    pass(&out, 100);
    selective_ack ack = {.ranges = {{PIECE, 2 * PIECE}}, .range_count = 1, .more = true};
    outbox_repair(&out, &ack, 100, 1);
    assert_int_equal(pass(&out, 200), 0); // they may be on their way
    outbox_repair(&out, &ack, 101, 1);
    assert_int_equal(pass(&out, 200), 0x1); // the ack had no room for the last two
    ack.more = false;
    outbox_repair(&out, &ack, 101, 1);
    assert_int_equal(pass(&out, 200), 0xc);
    outbox_free(&out);
}

TEST(an_outbox_splits_no_further_than_the_window) {
    outbox out = outbox_of(2800, 1);
    assert_int_equal(out.send_offset, STREAM_WINDOW_BYTES);
    outbox_acknowledge(&out, 100 * PIECE);
    outbox_split(&out, 1);
    assert_int_equal(out.send_offset, 2800 * PIECE);
    outbox_free(&out);
}

TEST(a_message_is_whole_only_with_its_last_byte) {
    buffer bytes = {0};
    message_put(&bytes, DOWN_EVIDENCE, (span){ZEROS, 1024});
    inbox in = {0};
    raw_message m;
    for (size_t at = 0; at < bytes.size; at++) {
        assert_int_equal(message_peek(inbox_unread(&in), 1024, &m), MESSAGE_PARTIAL);
        assert_int_equal(m.size, at < 3 ? 0 : bytes.size);
        assert_int_equal(message_peek(inbox_unread(&in), 1023, &m),
                         at < 3 ? MESSAGE_PARTIAL : MESSAGE_TOO_LARGE);
        inbox_put(&in, (int64_t)at, (span){bytes.data + at, 1});
    }
    assert_int_equal(message_peek(inbox_unread(&in), 1024, &m), MESSAGE_WHOLE);
    assert_int_equal(m.kind, DOWN_EVIDENCE);
    assert_int_equal(m.body.size, 1024);
    inbox_free(&in);
    buffer_free(&bytes);
}

TEST(a_message_head_that_never_ends_is_too_large) {
    uint8_t head[10];
    memset(head, 0x80, sizeof head);
    inbox in = {0};
    inbox_put(&in, 0, (span){head, sizeof head});
    raw_message m;
    assert_int_equal(message_peek(inbox_unread(&in), SIZE_MAX, &m), MESSAGE_TOO_LARGE);
    inbox_free(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_segments_in_any_order_make_up_the_stream),
        cmocka_unit_test(an_inbox_keeps_nothing_outside_its_window),
        cmocka_unit_test(an_inbox_tracks_a_bounded_number_of_holes_and_can_still_be_filled),
        cmocka_unit_test(a_piece_is_sent_as_often_as_asked_and_no_more_once_acknowledged),
        cmocka_unit_test(only_pieces_that_a_receipt_proves_lost_are_repaired),
        cmocka_unit_test(an_outbox_splits_no_further_than_the_window),
        cmocka_unit_test(a_message_is_whole_only_with_its_last_byte),
        cmocka_unit_test(a_message_head_that_never_ends_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
