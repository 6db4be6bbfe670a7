#include "tests/log/recording.h"
#include "tools/instep/desync/verdict.h"

// A desync of tick 30 in which the client's `sum` is wrong, and re-run code of the server's build.
typedef struct trial {
    recording *match;
    evidence found;
    desync_record record;
    rerun_code by;
    verdict v;
} trial;

static void trial_start(trial *t, uint64_t tick) {
    *t = (trial){.match = recording_create(1, 0)};
    recording_desync(t->match, tick, &t->found);
    t->record = t->found.record;
    t->by = (rerun_code){t->match->rules, &t->match->header.setup, .build = t->match->header.build};
}

static void assert_verdict(trial *t, side diverged, cause why) {
    verdict_free(&t->v);
    verdict_reach(&t->v, &t->record, t->match->rules->state, &t->by);
    assert_string_equal(cause_name(t->v.cause), cause_name(why));
    assert_string_equal(side_name(t->v.diverged), side_name(diverged));
}

static void trial_end(trial *t) {
    verdict_free(&t->v);
    evidence_free(&t->found);
    recording_destroy(t->match);
}

static void swap_sides(trial *t) {
    t->record.server_state = t->found.record.client_state;
    t->record.client_state = t->found.record.server_state;
}

TEST(the_side_that_a_rerun_does_not_give_has_diverged) {
    for (uint64_t tick = 0; tick <= 30; tick += 30) {
        trial t;
        trial_start(&t, tick);
        assert_verdict(&t, SIDE_CLIENT, CAUSE_ONE_SIDE);
        assert_int_equal(t.v.fields.total, 1);
        assert_string_equal(t.v.fields.entries[0].path, "sum");
        swap_sides(&t);
        assert_verdict(&t, SIDE_SERVER, CAUSE_ONE_SIDE);
        trial_end(&t);
    }
}

TEST(another_build_may_be_true_to_itself_until_the_rerun_uses_it) {
    trial t;
    trial_start(&t, 30);
    strcpy(t.record.client_build.id, "ffff");
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_DIFFERENT_BUILDS);
    t.by.build = t.record.client_build;
    assert_verdict(&t, SIDE_CLIENT, CAUSE_ONE_SIDE);
    swap_sides(&t);
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_DIFFERENT_BUILDS);
    trial_end(&t);
}

TEST(a_built_in_game_is_one_build_in_every_program_of_one_compiler_and_processor) {
    trial t;
    trial_start(&t, 30);
    t.by.built_in = true;
    strcpy(t.record.client_build.id, "ffff");
    strcpy(t.by.build.id, "eeee");
    assert_verdict(&t, SIDE_CLIENT, CAUSE_ONE_SIDE);
    strcpy(t.record.client_build.compiler, "cc 2");
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_DIFFERENT_BUILDS);
    trial_end(&t);
}

TEST(a_game_that_does_not_repeat_itself_is_called_so_with_the_field) {
    trial t;
    trial_start(&t, 30);
    tally_fault.unsteady = true;
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_NOT_REPEATABLE);
    assert_string_equal(t.v.unsteady.entries[0].path, "sum");
    trial_end(&t);
}

TEST(a_rerun_that_gives_a_third_state_blames_neither_side) {
    trial t;
    trial_start(&t, 30);
    t.found.states[EVIDENCE_CLIENT].data[1] ^= 4;
    tally_fault.wrong_tick = 30;
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_NEITHER_SIDE);
    trial_end(&t);
}

TEST(a_write_outside_step_and_a_delta_time_loop_need_no_game) {
    trial t;
    trial_start(&t, 30);
    t.by.rules = NULL;
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_NOT_RERUN);
    assert_int_equal(t.v.fields.total, 1);
    t.record.loop = INSTEP_LOOP_DELTA;
    assert_verdict(&t, SIDE_CLIENT, CAUSE_DELTA_TIME_LOOP);

    buffer before = {0};
    put_bytes(&before, t.record.agreed.state.data, t.record.agreed.state.size);
    before.data[8] ^= 1;
    t.record.client_before = buffer_span(&before);
    assert_verdict(&t, SIDE_CLIENT, CAUSE_WRITE_OUTSIDE_STEP);
    assert_int_equal(t.v.written.total, 1);
    assert_string_equal(t.v.written.entries[0].path, "minted");
    buffer_free(&before);
    trial_end(&t);
}

TEST(missing_states_are_made_up_for_as_far_as_they_can_be) {
    trial t;
    trial_start(&t, 30);
    t.record.server_state = (span){0};
    assert_verdict(&t, SIDE_CLIENT, CAUSE_ONE_SIDE);
    assert_true(t.v.server_rebuilt);
    assert_string_equal(t.v.fields.entries[0].path, "sum");
    t.record.client_state = (span){0};
    assert_verdict(&t, SIDE_CLIENT, CAUSE_ONE_SIDE);
    assert_false(t.v.compared);
    t.record.agreed = (snapshot){0};
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_NOT_RERUN);
    trial_end(&t);
}

TEST(a_false_report_blames_no_state) {
    trial t;
    trial_start(&t, 30);
    t.record.client_state = t.record.server_state;
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_SAME_STATES);
    trial_end(&t);
}

TEST(a_tie_blames_nobody_whatever_the_rerun_gives) {
    trial t;
    trial_start(&t, 30);
    t.record.tied = true;
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_ONE_SIDE);
    swap_sides(&t);
    assert_verdict(&t, SIDE_UNKNOWN, CAUSE_ONE_SIDE);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_side_that_a_rerun_does_not_give_has_diverged),
        cmocka_unit_test(another_build_may_be_true_to_itself_until_the_rerun_uses_it),
        cmocka_unit_test(
            a_built_in_game_is_one_build_in_every_program_of_one_compiler_and_processor),
        cmocka_unit_test(a_game_that_does_not_repeat_itself_is_called_so_with_the_field),
        cmocka_unit_test(a_rerun_that_gives_a_third_state_blames_neither_side),
        cmocka_unit_test(a_write_outside_step_and_a_delta_time_loop_need_no_game),
        cmocka_unit_test(missing_states_are_made_up_for_as_far_as_they_can_be),
        cmocka_unit_test(a_false_report_blames_no_state),
        cmocka_unit_test(a_tie_blames_nobody_whatever_the_rerun_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
