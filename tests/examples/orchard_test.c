// Orchard's own rules, which hold before the port and after it. Built against the first and
// the last step that has globals; porting.sh compares the finished game with that one.
#include "tests/unit.h"

#include <stdlib.h>

#include "orchard.h"

static void play(int left_move, int right_move, int frames) {
    const int moves[2] = {left_move, right_move};
    for (int frame = 0; frame < frames; frame++) {
        orchard_update(moves, 1.0f / 60);
    }
}

static void hang_apple(float x, int golden) {
    apple *hung = malloc(sizeof *hung);
    assert_non_null(hung);
    *hung =
        (apple){.next = apples, .x = x, .y = ORCHARD_HEIGHT - 1, .speed = 100, .golden = golden};
    apples = hung;
}

TEST(baskets_stop_at_the_edges) {
    orchard_start(1);
    play(-1, 127, 60);
    assert_true(baskets[0] == 0 && baskets[1] == ORCHARD_WIDTH);
    orchard_free_apples();
}

TEST(an_apple_counts_for_the_basket_under_it_and_a_golden_one_five_times) {
    orchard_start(1);
    hang_apple(baskets[0], 0);
    hang_apple(baskets[1], 1);
    hang_apple(300, 1);
    play(0, 0, 2);
    assert_int_equal(scores[0], 1);
    assert_int_equal(scores[1], 5);
    orchard_free_apples();
}

TEST(apples_keep_coming_and_go_when_they_land) {
    orchard_start(1);
    play(0, 0, 3600);
    int count = 0;
    for (const apple *each = apples; each; each = each->next) {
        count++;
    }
    assert_in_range(count, 4, 9);
    orchard_free_apples();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baskets_stop_at_the_edges),
        cmocka_unit_test(an_apple_counts_for_the_basket_under_it_and_a_golden_one_five_times),
        cmocka_unit_test(apples_keep_coming_and_go_when_they_land)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
