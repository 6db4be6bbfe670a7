// The loss meter against losses that are known.
#include <instep/random.h>

#include "protocol/loss.h"
#include "tests/unit.h"

typedef struct flow {
    loss_meter meter;
    instep_rng rng;
    uint16_t sequence;
} flow;

static flow flow_from(uint16_t sequence, uint64_t seed) {
    return (flow){{.wanted = redundancy_at_first()}, instep_rng_seed(seed), sequence};
}

static void send_packets(flow *f, uint32_t count, uint32_t loss_per_mille) {
    for (uint32_t i = 0; i < count; i++, f->sequence++) {
        if (instep_rng_below(&f->rng, 1000) >= loss_per_mille) {
            loss_count(&f->meter, f->sequence, true);
        }
    }
}

static uint32_t per_mille(const flow *f) {
    return (uint32_t)(f->meter.wanted.loss * 1000 + 0.5f);
}

// Averaged over time, since a meter that follows changes must now and then follow chance.
TEST(loss_is_measured_and_enough_copies_are_asked_for) {
    static const struct {
        uint32_t loss, least_copies;
    } links[] = {{0, 3}, {20, 4}, {50, 5}, {100, 6}, {250, 10}, {500, 12}};
    for (size_t i = 0; i < sizeof links / sizeof links[0]; i++) {
        flow f = flow_from(0, i);
        uint32_t loss = 0;
        uint32_t copies = 0;
        for (int round = 0; round < 100; round++) {
            send_packets(&f, 2000, links[i].loss);
            loss += per_mille(&f);
            copies += f.meter.wanted.copies;
        }
        assert_in_range(loss, links[i].loss * 90, links[i].loss * 115);
        assert_in_range(copies, links[i].least_copies * 98, links[i].least_copies * 100 + 150);
        assert_int_equal(f.meter.wanted.duplicate, links[i].loss > 0);
    }
}

TEST(the_wrap_of_the_sequence_changes_nothing) {
    flow plain = flow_from(0, 1);
    flow wrapping = flow_from(UINT16_MAX - 500, 1);
    for (int i = 0; i < 1000; i++) {
        send_packets(&plain, 1, 100);
        send_packets(&wrapping, 1, 100);
        assert_int_equal(per_mille(&wrapping), per_mille(&plain));
        assert_int_equal(wrapping.meter.wanted.copies, plain.meter.wanted.copies);
    }
}

TEST(reordering_and_duplicates_are_not_loss) {
    flow f = flow_from(UINT16_MAX - 100, 1);
    for (int group = 0; group < 100; group++, f.sequence += 24) {
        for (int i = 47; i >= 0; i--) {
            loss_count(&f.meter, (uint16_t)(f.sequence + i / 2), i == 47);
        }
    }
    assert_int_equal(per_mille(&f), 0);
    assert_int_equal(f.meter.wanted.copies, MIN_COPIES);
}

TEST(a_long_burst_that_arrives_backwards_is_not_loss) {
    for (int burst = 33; burst <= 48; burst++) {
        flow f = flow_from(0, 1);
        send_packets(&f, 100, 0);
        for (int i = burst - 1; i >= 0; i--) {
            loss_count(&f.meter, (uint16_t)(f.sequence + i), i == burst - 1);
        }
        f.sequence = (uint16_t)(f.sequence + burst);
        send_packets(&f, 300, 0);
        assert_int_equal(per_mille(&f), 0);
        assert_int_equal(f.meter.wanted.copies, MIN_COPIES);
    }
}

TEST(an_outage_of_any_length_is_not_loss) {
    for (uint32_t length = 17; length < 200000; length += length / 2) {
        flow f = flow_from(0, 1);
        send_packets(&f, 500, 0);
        send_packets(&f, length, 1000);
        send_packets(&f, 500, 0);
        assert_int_equal(per_mille(&f), 0);
        assert_false(f.meter.wanted.duplicate);
    }
}

TEST(copies_outlast_a_burst_until_it_is_forgotten) {
    flow f = flow_from(0, 1);
    send_packets(&f, 3000, 0);
    send_packets(&f, 6, 1000);
    send_packets(&f, 100, 0);
    assert_int_equal(f.meter.wanted.copies, 8);
    send_packets(&f, 8000, 0);
    assert_int_equal(f.meter.wanted.copies, MIN_COPIES);
}

TEST(a_link_that_changes_is_followed_within_a_few_hundred_packets) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        flow f = flow_from(0, seed);
        send_packets(&f, 4000, 0);
        send_packets(&f, 300, 250);
        assert_in_range(per_mille(&f), 100, 350);
        assert_true(f.meter.wanted.duplicate);
        send_packets(&f, 4000, 250);
        send_packets(&f, 600, 0);
        assert_in_range(per_mille(&f), 0, 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loss_is_measured_and_enough_copies_are_asked_for),
        cmocka_unit_test(the_wrap_of_the_sequence_changes_nothing),
        cmocka_unit_test(reordering_and_duplicates_are_not_loss),
        cmocka_unit_test(a_long_burst_that_arrives_backwards_is_not_loss),
        cmocka_unit_test(an_outage_of_any_length_is_not_loss),
        cmocka_unit_test(copies_outlast_a_burst_until_it_is_forgotten),
        cmocka_unit_test(a_link_that_changes_is_followed_within_a_few_hundred_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
