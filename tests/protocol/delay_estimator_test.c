// The transit estimate against routes that are known: it allows enough, and little more.
#include <instep/random.h>

#include "base/arithmetic.h"
#include "base/units.h"
#include "protocol/delay_estimator.h"
#include "tests/unit.h"

enum {
    SAMPLE_US = SECOND / 60,
    SLACK_US = 8 * MS
};

typedef struct route {
    delay_estimator estimate;
    instep_rng rng;
    int64_t now_us;
    int64_t least_us; // with the offset between the two clocks
    uint32_t jitter_us, spike_per_mille;
    int64_t drift_ppm;
} route;

static route route_of(int64_t least_us, uint32_t jitter_us, uint64_t seed) {
    return (route){.rng = instep_rng_seed(seed), .least_us = least_us, .jitter_us = jitter_us};
}

// Returns how many messages took longer than was allowed.
static uint32_t travel(route *r, int64_t duration_us) {
    uint32_t misses = 0;
    for (const int64_t end_us = r->now_us + duration_us; r->now_us < end_us;) {
        r->now_us += SAMPLE_US;
        r->least_us += r->drift_ppm * SAMPLE_US / SECOND;
        int64_t sample_us = r->least_us + instep_rng_below(&r->rng, r->jitter_us + 1);
        sample_us += instep_rng_below(&r->rng, 1000) < r->spike_per_mille ? 40 * MS : 0;
        misses +=
            r->estimate.known && sample_us > delay_estimator_bound_us(&r->estimate, r->now_us);
        delay_estimator_add(&r->estimate, sample_us, r->now_us);
    }
    return misses;
}

static void assert_spare(const route *r, int64_t most_us) {
    const int64_t spare_us =
        delay_estimator_bound_us(&r->estimate, r->now_us) - r->least_us - r->jitter_us;
    if (spare_us < -(int64_t)r->jitter_us / 10 || spare_us > most_us + r->jitter_us / 3) {
        fail_msg("%lld us beyond the slowest message, with %u us of jitter", (long long)spare_us,
                 r->jitter_us);
    }
}

TEST(steady_jitter_is_covered_whatever_the_offset_between_the_clocks) {
    static const int64_t offsets_us[] = {0, INT64_C(-1000000000000), INT64_C(1000000000000)};
    for (uint32_t jitter_us = 0; jitter_us <= 120 * MS; jitter_us += 10 * MS) {
        route r = route_of(offsets_us[jitter_us % 3], jitter_us, jitter_us);
        travel(&r, 5 * SECOND);
        assert_in_range(travel(&r, 120 * SECOND), 0, 7); // one in a thousand
        assert_spare(&r, SLACK_US);
    }
}

TEST(rare_spikes_are_paid_for_only_if_no_miss_is_allowed) {
    route strict = route_of(50 * MS, 4 * MS, 1);
    strict.spike_per_mille = 2;
    route lenient = strict;
    lenient.estimate.miss_ppm = 10000;
    const uint32_t strict_misses = travel(&strict, 300 * SECOND);
    assert_in_range(travel(&lenient, 300 * SECOND), 3 * strict_misses + 1, 180);
    assert_spare(&lenient, SLACK_US);
}

TEST(a_slower_route_is_covered_within_a_few_messages_and_a_faster_one_used_within_seconds) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        route r = route_of(75 * MS, 20 * MS, seed);
        travel(&r, 20 * SECOND + (int64_t)seed * 25 * MS);
        r.least_us += 75 * MS;
        assert_in_range(travel(&r, 5 * SECOND), 1, 40);
        assert_spare(&r, 2 * SLACK_US);
        r.least_us -= 75 * MS;
        assert_int_equal(travel(&r, 5 * SECOND), 0);
        assert_spare(&r, 2 * SLACK_US);
    }
}

TEST(a_clock_that_drifts_by_one_percent_is_followed) {
    for (int64_t drift_ppm = -10000; drift_ppm <= 10000; drift_ppm += 20000) {
        route r = route_of(0, 10 * MS, 1);
        r.drift_ppm = drift_ppm;
        travel(&r, 40 * SECOND);
        assert_in_range(travel(&r, 60 * SECOND), 0, 3);
        assert_in_range(abs_i64(r.estimate.drift_ppm - drift_ppm), 0, 1000);
        assert_spare(&r, SLACK_US);
    }
}

TEST(messages_held_up_by_an_outage_are_not_the_new_normal) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        route r = route_of(40 * MS, 10 * MS, seed);
        travel(&r, 20 * SECOND + (int64_t)seed * 25 * MS);
        r.now_us += 2 * SECOND;
        for (int64_t held_us = 2 * SECOND; held_us > 0; held_us -= SAMPLE_US) {
            delay_estimator_add(&r.estimate, r.least_us + held_us, r.now_us);
        }
        travel(&r, 3 * SECOND);
        assert_spare(&r, SLACK_US);
    }
}

TEST(a_route_that_calms_down_stops_paying_for_its_past) {
    route r = route_of(40 * MS, 100 * MS, 1);
    travel(&r, 40 * SECOND);
    r.jitter_us = 2 * MS;
    travel(&r, 8 * SECOND);
    assert_spare(&r, SLACK_US);
}

TEST(wild_samples_leave_no_lasting_mark) {
    route r = route_of(40 * MS, 10 * MS, 1);
    for (int i = 0; i < 20000; i++) {
        r.now_us += instep_rng_below(&r.rng, i < 10000 ? 10 : 100 * MS);
        const int64_t size_us = (int64_t)(instep_rng_u64(&r.rng) >> (1 + i % 63));
        delay_estimator_add(&r.estimate, i % 2 ? size_us : -size_us, r.now_us);
    }
    travel(&r, 40 * SECOND);
    assert_spare(&r, SLACK_US);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_jitter_is_covered_whatever_the_offset_between_the_clocks),
        cmocka_unit_test(rare_spikes_are_paid_for_only_if_no_miss_is_allowed),
        cmocka_unit_test(
            a_slower_route_is_covered_within_a_few_messages_and_a_faster_one_used_within_seconds),
        cmocka_unit_test(a_clock_that_drifts_by_one_percent_is_followed),
        cmocka_unit_test(messages_held_up_by_an_outage_are_not_the_new_normal),
        cmocka_unit_test(a_route_that_calms_down_stops_paying_for_its_past),
        cmocka_unit_test(wild_samples_leave_no_lasting_mark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
