// The conclusions of the experiments that run the real server and clients.
#include "tests/lab/measured.h"

static const char *const BEHIND = "behind (s)";
static const char *const APART = "apart (ship lengths)";

static double peak(const series *s) {
    double highest = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        highest = s->points[i].y > highest ? s->points[i].y : highest;
    }
    return highest;
}

// It steps 20 of each second's 60 ticks.
TEST(do_nothing_at_20_fps_falls_40_ticks_behind_each_second_and_stays_in_sync) {
    assert_near(cell(&match_experiment, "do-nothing, 20 fps", BEHIND), 10 * 40.0 / 60, 0.15);
    assert_near(cell(&match_experiment, "do-nothing, 20 fps", APART), 0, 0);
    assert_near(cell(&match_experiment, "do-nothing, 20 fps", "desyncs"), 0, 0);
}

TEST(do_nothing_is_fine_on_a_machine_that_keeps_up) {
    assert_true(cell(&match_experiment, "do-nothing, 144 fps", BEHIND) < 0.25);
    assert_near(cell(&match_experiment, "do-nothing, 144 fps", "desyncs"), 0, 0);
}

TEST(delta_time_keeps_up_and_leaves_the_servers_world_on_any_machine) {
    static const char *const labels[] = {"delta, 20 fps", "delta, 144 fps"};
    for (uint32_t i = 0; i < COUNT_OF(labels); i++) {
        assert_true(cell(&match_experiment, labels[i], BEHIND) < 0.25);
        assert_true(cell(&match_experiment, labels[i], APART) > 0);
        assert_true(peak(&measured(&match_experiment)->plots[1].series[3 - i]) > 1);
        assert_near(cell(&match_experiment, labels[i], "desyncs"), 1, 0);
    }
}

TEST(fixed_steps_stay_in_time_and_in_sync_throughout_on_any_machine) {
    const findings *f = measured(&match_experiment);
    for (uint32_t spectator = 4; spectator < 6; spectator++) {
        const series *behind = &f->plots[0].series[spectator],
                     *apart = &f->plots[1].series[spectator];
        assert_string_equal(f->tables[0].rows[spectator].remark, "in time and in sync");
        assert_int_equal(behind->count, 100);
        assert_true(peak(behind) < 0.25);
        assert_near(peak(apart), 0, 0);
    }
}

TEST(only_do_nothing_under_a_waiting_server_slows_the_others) {
    assert_near(cell(&match_experiment, "do-nothing", "--late wait"), 20, 1);
    assert_near(cell(&match_experiment, "do-nothing", "--late proceed"), 60, 0.5);
    assert_near(cell(&match_experiment, "delta", "--late wait"), 60, 1);
    assert_near(cell(&match_experiment, "fixed", "--late wait"), 60, 1);
}

TEST(fixed_steps_diverge_unless_inputs_are_agreed) {
    const experiment *e = &inputs_experiment;
    assert_true(cell(e, "on arrival, lan", "ticks that differ") > 500);
    assert_true(cell(e, "on arrival, mobile", "furthest apart (ship lengths)") > 1);
    assert_near(cell(e, "agreed, lan", "ticks that differ"), 0, 0);
    assert_near(cell(e, "agreed, mobile", "ticks that differ"), 0, 0);
}

TEST(slowing_a_lone_do_nothing_game_stretches_the_round) {
    const data_table *alone = &measured(&cheat_experiment)->tables[0];
    static const double fps[] = {60, 30, 15};
    for (uint32_t i = 0; i < COUNT_OF(fps); i++) {
        assert_near(alone->rows[i].values[0], 600 / fps[i], 1e-6);
    }
}

TEST(no_trick_gains_a_tick_under_the_servers_clock) {
    const data_table *t = &measured(&cheat_experiment)->tables[1];
    assert_int_equal(t->row_count, 5);
    assert_near(cell(&cheat_experiment, "honest", "ticks played"), 600, 0);
    for (const row *r = t->rows; r < t->rows + t->row_count; r++) {
        assert_near(r->values[0], 10, 0.02);
        assert_in_range(cell(&cheat_experiment, r->label, "ticks played"), 1, 600);
        assert_near(cell(&cheat_experiment, r->label, "ticks ahead"), 0, 0);
    }
}

TEST(editing_a_clients_memory_leaves_the_servers_score_alone) {
    assert_near(cell(&cheat_experiment, "edits its memory", "own score"), 999, 0);
    assert_near(cell(&cheat_experiment, "edits its memory", "server's score"),
                cell(&cheat_experiment, "honest", "server's score"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(do_nothing_at_20_fps_falls_40_ticks_behind_each_second_and_stays_in_sync),
        cmocka_unit_test(do_nothing_is_fine_on_a_machine_that_keeps_up),
        cmocka_unit_test(delta_time_keeps_up_and_leaves_the_servers_world_on_any_machine),
        cmocka_unit_test(fixed_steps_stay_in_time_and_in_sync_throughout_on_any_machine),
        cmocka_unit_test(only_do_nothing_under_a_waiting_server_slows_the_others),
        cmocka_unit_test(fixed_steps_diverge_unless_inputs_are_agreed),
        cmocka_unit_test(slowing_a_lone_do_nothing_game_stretches_the_round),
        cmocka_unit_test(no_trick_gains_a_tick_under_the_servers_clock),
        cmocka_unit_test(editing_a_clients_memory_leaves_the_servers_score_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
