// The bytes of packets: they read back as written, and nothing less or more passes for them.
#include <instep/random.h>

#include "tests/protocol/raw.h"
#include "tests/unit.h"

static const packet_header HEADER = {.time = 0xc4c3c2c1,
                                     .ack_offset = 0xf3f2f1,
                                     .wanted = {5, true, 1.0f},
                                     .is_behind = true,
                                     .reports_on = {true, false},
                                     .report = {0xd3d2d1, 0xe2e1, 0xb2b1}};

TEST(a_data_packet_has_these_bytes_and_reads_back) {
    static const uint8_t expected[] = {0xb5, 0xc1, 0xc2, 0xc3, 0xc4, 0xf1, 0xf2, 0xf3,
                                       0xd1, 0xd2, 0xd3, 0xe1, 0xe2, 0xb1, 0xb2, 0xff,
                                       0x09, 0x01, 0x02, 0x03, 'h',  'i'};
    buffer out = {0};
    packet_put_header(&out, &HEADER);
    packet_put_segment(&out, LANE_BULK,
                       &(segment){.offset = 0x04030201, .bytes = {(const uint8_t *)"hi", 2}});
    assert_true(span_equal(buffer_span(&out), (span){expected, sizeof expected}));

    data_packet packet;
    assert_true(packet_read((span){expected, sizeof expected}, &packet));
    assert_int_equal(packet.section_count, 1);
    const section *only = packet.sections;
    buffer_clear(&out);
    packet_put_header(&out, &packet.header);
    packet_put_segment(&out, only->lane, &(segment){.offset = only->offset, .bytes = only->bytes});
    assert_true(span_equal(buffer_span(&out), (span){expected, sizeof expected}));
    for (size_t size = 0; size < sizeof expected; size++) {
        assert_int_equal(packet_read((span){expected, size}, &packet), size == 16);
    }
    buffer_free(&out);
}

static bool is_readable(uint8_t copies, size_t sections, size_t section_bytes) {
    static const uint8_t zeros[INSTEP_MAX_PACKET_BYTES];
    buffer out = {0};
    packet_put_header(&out, &(packet_header){.wanted.copies = copies});
    for (size_t i = 0; i < sections; i++) {
        packet_put_segment(&out, LANE_LIVE, &(segment){.bytes = {zeros, section_bytes}});
    }
    data_packet packet;
    const bool readable = packet_read(buffer_span(&out), &packet);
    buffer_free(&out);
    return readable;
}

TEST(a_data_packet_is_refused_just_past_each_limit) {
    const size_t room = INSTEP_MAX_PACKET_BYTES - 8 - SECTION_OVERHEAD_BYTES;
    assert_true(is_readable(MIN_COPIES, MAX_SECTIONS, 1));
    assert_true(is_readable(MAX_COPIES, 1, room));
    assert_false(is_readable(MIN_COPIES - 1, 1, 1));
    assert_false(is_readable(MAX_COPIES + 1, 1, 1));
    assert_false(is_readable(MIN_COPIES, MAX_SECTIONS + 1, 1));
    assert_false(is_readable(MIN_COPIES, 1, room + 1));
}

TEST(a_selective_ack_names_the_first_ranges_and_says_if_there_are_more) {
    static const uint8_t zeros[300];
    for (uint32_t count = 0; count <= STREAM_REPORTED_RANGES + 1; count++) {
        const int64_t start = (INT64_C(1) << 32) - 100;
        inbox in = {.read_offset = start, .ack_offset = start};
        for (int64_t i = 1; i <= count; i++) {
            inbox_put(&in, start + i * (STREAM_WINDOW_BYTES / (count + 1)), (span){zeros, 300});
        }
        buffer out = {0};
        packet_put_header(&out, &HEADER);
        packet_put_selective_ack(&out, LANE_BULK, &in);
        data_packet packet;
        selective_ack ack;
        assert_true(packet_read(buffer_span(&out), &packet) && packet.sections[0].is_ack);
        assert_true(packet_read_selective_ack(packet.sections, start + 5000, &ack));
        assert_int_equal(ack.ack_offset, start);
        assert_int_equal(ack.more, count > STREAM_REPORTED_RANGES);
        assert_int_equal(ack.range_count, count - ack.more);
        assert_memory_equal(ack.ranges, inbox_ranges(&in), ack.range_count * sizeof(stream_range));
        buffer_free(&out);
        inbox_free(&in);
    }
}

TEST(low_bits_unwrap_to_the_nearest_number) {
    instep_rng rng = instep_rng_seed(1);
    for (int i = 0; i < 10000; i++) {
        const unsigned bits = 16 + 8 * instep_rng_below(&rng, 3);
        const uint64_t range = UINT64_C(1) << bits;
        const int64_t near = (int64_t)(instep_rng_u64(&rng) >> (12 + i % 52));
        const int64_t number = near + (int64_t)(instep_rng_u64(&rng) % range) - (int64_t)range / 2;
        assert_int_equal(unwrap((uint64_t)number % range, bits, near), number);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_data_packet_has_these_bytes_and_reads_back),
        cmocka_unit_test(a_data_packet_is_refused_just_past_each_limit),
        cmocka_unit_test(a_selective_ack_names_the_first_ranges_and_says_if_there_are_more),
        cmocka_unit_test(low_bits_unwrap_to_the_nearest_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
