#include <instep/random.h>

#include "tests/unit.h"

TEST(the_generator_is_splitmix64) {
    instep_rng rng = instep_rng_seed(0);
    assert_int_equal(instep_rng_u64(&rng), 0xe220a8397b1dcdaf);
    assert_int_equal(instep_rng_u64(&rng), 0x6e789e6aa1b965f4);
    assert_int_equal(instep_rng_u64(&rng), 0x06c45d188009454f);
}

TEST(a_range_is_covered_evenly_with_both_ends) {
    instep_rng rng = instep_rng_seed(1);
    uint32_t counts[7] = {0};
    for (int i = 0; i < 70000; i++) {
        const int32_t value = instep_rng_range(&rng, -3, 3);
        assert_in_range(value + 3, 0, 6);
        counts[value + 3]++;
    }
    for (size_t i = 0; i < 7; i++) {
        assert_in_range(counts[i], 9600, 10400); // four standard deviations
    }
}

TEST(the_widest_range_gives_both_signs) {
    instep_rng rng = instep_rng_seed(2);
    uint32_t negative = 0;
    for (int i = 0; i < 1000; i++) {
        negative += instep_rng_range(&rng, INT32_MIN, INT32_MAX) < 0 ? 1 : 0;
    }
    assert_in_range(negative, 430, 570);
}

TEST(empty_ranges_give_their_start_and_still_take_one_draw) {
    instep_rng rng = instep_rng_seed(3);
    instep_rng twin = rng;
    assert_int_equal(instep_rng_below(&rng, 0), 0);
    assert_int_equal(instep_rng_range(&rng, 5, 5), 5);
    assert_int_equal(instep_rng_range(&rng, 5, -5), 5);
    for (int i = 0; i < 3; i++) {
        instep_rng_u64(&twin);
    }
    assert_int_equal(rng.state, twin.state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_splitmix64),
        cmocka_unit_test(a_range_is_covered_evenly_with_both_ends),
        cmocka_unit_test(the_widest_range_gives_both_signs),
        cmocka_unit_test(empty_ranges_give_their_start_and_still_take_one_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
