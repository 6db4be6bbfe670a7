#include "tests/sim/sample.h"

#define HELD(seat) ((seat)*4 + RECORD_HELD)
#define COMMAND(seat) ((seat)*4 + RECORD_COMMAND)
#define CHANGE(seat, change) ((seat)*4 + RECORD_SEAT), INSTEP_SEAT_##change
#define JOIN(seat, letter) CHANGE(seat, JOINED), 1, (letter)

static rules *fleet_rules;
static world *w, *other;

static int open_worlds(void **fixture) {
    (void)fixture;
    const instep_setup setup = {
        .seed = 1, .tick_rate = 60, .players = 2, .seat_count = 3, .settings = {10}};
    fleet_rules = rules_create(&fleet_game, NULL);
    w = world_create(fleet_rules, &setup, NULL);
    other = world_create(fleet_rules, &setup, NULL);
    return 0;
}

static int close_worlds(void **fixture) {
    (void)fixture;
    world_destroy(w);
    world_destroy(other);
    rules_destroy(fleet_rules);
    return 0;
}

static const instep_tick *play(span frame) {
    assert_ok(world_feed(w, frame, NULL));
    world_step(w, 0);
    return world_last_step(w);
}

static int turn_of(const instep_tick *tick, uint32_t seat) {
    return ((const stick *)tick->held)[seat].turn;
}

static uint32_t first_unit(const instep_tick *tick, uint32_t command) {
    return ((const order *)tick->commands[command].data)->units[0];
}

TEST(frame_records_are_written_as_they_are_read) {
    const span frame = BYTES(JOIN(1, 'a'), HELD(1), 1, 2, 3, COMMAND(1), 1, 9, CHANGE(1, LEFT));
    reader in = reader_of(frame);
    buffer again = {0};
    for (frame_record record; frame_next(&in, 3, &record);) {
        frame_put(&again, &record);
    }
    assert_true(reader_done(&in));
    assert_span_equal(buffer_span(&again), frame);
    buffer_free(&again);
}

TEST(held_input_stands_and_a_command_counts_once) {
    const instep_tick *tick =
        play(BYTES(JOIN(1, 'a'), HELD(1), 1, 5, 0, COMMAND(1), 6, 1, 0, 0, 0, 9, 0));
    assert_true(tick->number == 1 && tick->dt == 1092 && tick->dt_us == 16667);
    assert_true(tick->event_count == 1 && tick->events[0].seat == 1);
    assert_true(tick->command_count == 1 && first_unit(tick, 0) == 9 && tick->effects->count == 1);
    assert_string_equal(world_seats(w)[1].name, "a");
    tick = play((span){0});
    assert_int_equal(turn_of(tick, 1), 5);
    assert_int_equal(tick->event_count + tick->command_count + tick->effects->count, 0);
    assert_span_equal(world_held(w, 1), BYTES(1, 5, 0));
}

TEST(frames_fed_before_a_step_are_merged) {
    assert_ok(world_feed(w, BYTES(JOIN(0, 'a'), HELD(0), 0, 1, 0), NULL));
    for (uint8_t unit = 0; unit < 50; unit++) {
        assert_ok(
            world_feed(w, BYTES(HELD(0), 0, unit, 0, COMMAND(0), 6, 1, 0, 0, 0, unit, 0), NULL));
    }
    world_step(w, 250000);
    const instep_tick *tick = world_last_step(w);
    assert_true(tick->number == 51 && tick->dt == INSTEP_FIX_ONE / 4 && tick->event_count == 1);
    assert_int_equal(turn_of(tick, 0), 49);
    assert_int_equal(tick->command_count, 50);
    for (uint32_t i = 0; i < 50; i++) {
        assert_int_equal(first_unit(tick, i), i);
    }
}

TEST(seat_goes_through_its_life_and_leaves_nothing_behind) {
    play(BYTES(JOIN(2, 'a'), HELD(2), 1, 5, 0));
    assert_int_equal(play(BYTES(CHANGE(2, WENT_AWAY)))->seats[2], INSTEP_SEAT_AWAY);
    assert_int_equal(play(BYTES(CHANGE(2, CAME_BACK)))->seats[2], INSTEP_SEAT_PLAYING);
    const instep_tick *tick =
        play(BYTES(CHANGE(2, LEFT), HELD(2), 1, 6, 0, COMMAND(2), 4, 0, 0, 0, 0));
    assert_int_equal(tick->seats[2], INSTEP_SEAT_EMPTY);
    assert_int_equal(turn_of(tick, 2), 0);
    assert_int_equal(tick->command_count, 0);
    assert_string_equal(world_seats(w)[2].name, "");
}

static void assert_frame_refused(span frame, const char *words) {
    assert_ok(world_copy(other, w, NULL));
    assert_refused(world_feed(other, frame, &error), INSTEP_ERROR_DAMAGED, words);
}

TEST(bad_frame_is_refused_with_the_reason) {
    play(BYTES(JOIN(0, 'a')));
    assert_frame_refused(BYTES(HELD(3), 0, 0, 0), "frame 2 names a seat");
    assert_frame_refused(BYTES(HELD(0), 0), "frame 2 is damaged");
    assert_frame_refused(BYTES(3), "is damaged");
    assert_frame_refused(BYTES(JOIN(1, '\n')), "is damaged");
    assert_frame_refused(BYTES(HELD(0), 2, 0, 0), "held input's bool fire holds 2");
    assert_frame_refused(BYTES(COMMAND(0), 4, 0, 0, 1, 0), "command's list units holds 65536");
    assert_frame_refused(BYTES(JOIN(0, 'b')), "seat 0 join while it is playing");
    assert_frame_refused(BYTES(CHANGE(0, CAME_BACK)), "come back while it is playing");
    assert_frame_refused(BYTES(CHANGE(1, LEFT)), "leave while it is empty");
}

TEST(commands_and_effects_of_one_tick_are_bounded) {
    buffer frame = {0};
    const frame_record command = {.kind = RECORD_COMMAND, .bytes = BYTES(0, 0, 0, 0)};
    for (int i = 0; i < 1025; i++) {
        frame_put(&frame, &command);
    }
    play(BYTES(JOIN(0, 'a')));
    assert_int_equal(play(buffer_span(&frame))->effects->count, 1024);
    for (int i = 1025; i <= FRAME_MAX_COMMANDS; i++) {
        frame_put(&frame, &command);
    }
    assert_frame_refused(buffer_span(&frame), "limit of 4,096 commands");
    buffer_free(&frame);
}

TEST(random_frames_and_rosters_are_refused_or_harmless) {
    instep_rng rng = instep_rng_seed(1);
    buffer state = {0};
    assert_ok(world_encode(w, &state, NULL));
    uint32_t accepted = 0;
    for (int i = 0; i < 50000; i++) {
        uint8_t bytes[12];
        for (size_t at = 0; at < sizeof bytes; at++) {
            bytes[at] = (uint8_t)instep_rng_below(&rng, at % 3 == 0 ? 13 : 3);
        }
        const span noise = {bytes, 1 + instep_rng_below(&rng, sizeof bytes)};
        assert_ok(world_copy(other, w, NULL));
        const instep_status status =
            i % 2 ? world_feed(other, noise, NULL)
                  : world_load(other, &(snapshot){1, noise, buffer_span(&state)}, NULL);
        assert_true(status == INSTEP_OK || status == INSTEP_ERROR_DAMAGED);
        if (status == INSTEP_OK) {
            world_step(other, 0);
            assert_ok(world_copy(w, other, NULL));
            accepted++;
        }
    }
    assert_in_range(accepted, 100, 25000);
    buffer_free(&state);
}

static instep_status load_from_w(instep_error *error) {
    buffer roster = {0};
    buffer state = {0};
    world_encode_roster(w, &roster);
    assert_ok(world_encode(w, &state, NULL));
    assert_true(roster.size + state.size <=
                rules_max_snapshot_size(fleet_rules, world_last_step(w)->setup->seat_count));
    const instep_status status = world_load(
        other, &(snapshot){world_tick(w), buffer_span(&roster), buffer_span(&state)}, error);
    buffer_free(&roster);
    buffer_free(&state);
    return status;
}

static void assert_other_carries_on(void) {
    const fleet *f = world_state(other);
    assert_true(f->ships_count == 1 && f->ships[0].id == 10);
    assert_true(f->ships[1].id == 0 && f->ships[2].id == 0);
    assert_string_equal(world_seats(other)[1].name, "b");
    assert_ok(world_feed(other, (span){0}, NULL));
    world_step(other, 0);
    const instep_tick *tick = world_last_step(other);
    assert_true(tick->number == 2 && tick->event_count == 0 && turn_of(tick, 1) == 7);
    assert_true(tick->seats[0] == INSTEP_SEAT_EMPTY && tick->seats[1] == INSTEP_SEAT_AWAY);
}

static void let_worlds_part(void) {
    play(BYTES(JOIN(1, 'b'), HELD(1), 0, 7, 0, CHANGE(1, WENT_AWAY)));
    ((fleet *)world_state(w))->ships_count = 1;
    assert_ok(world_feed(other, BYTES(JOIN(0, 'x')), NULL));
}

TEST(load_carries_tick_roster_and_state_and_clears_vacated_slots) {
    let_worlds_part();
    assert_ok(load_from_w(NULL));
    assert_other_carries_on();
}

TEST(copy_over_longer_lists_behaves_like_a_load) {
    let_worlds_part();
    assert_ok(world_copy(other, w, NULL));
    assert_other_carries_on();
}

TEST(loaded_state_must_pass_validate) {
    ((fleet *)world_state(w))->heat = -1;
    assert_refused(load_from_w(&error), INSTEP_ERROR_DAMAGED, "`validate` refused");
}

TEST(corrupt_flips_the_lowest_bit_of_any_field) {
    const fleet *f = world_state(w);
    const char *const paths[] = {"tick", "score[1]", "ships[0].alive", "ships[0].pos.x", "heat"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        assert_ok(world_corrupt(w, paths[i], NULL));
    }
    assert_true(f->tick == 1 && f->score[1] == 6 && !f->ships[0].alive);
    assert_true(f->ships[0].pos.x == INSTEP_FIX_ONE + 1 && f->heat == 0x1.000002p-1f);
    assert_ok(rules_check_path(fleet_rules, "ships[5].id", NULL));
    assert_refused(world_corrupt(w, "ships[5].id", &error), INSTEP_ERROR_ARGUMENT, "holds 3");
}

#define PILE(FIELD, ARRAY, LIST) LIST(instep_u64, stones, 32)
INSTEP_STRUCT(pile, PILE)

static void overfill(void *state, const instep_tick *tick) {
    (void)tick;
    pile *p = state;
    p->stones_count = 40;
    memset((uint8_t *)state + offsetof(pile, stones), 0xff, p->stones_count * sizeof *p->stones);
}

TEST(list_written_past_the_end_of_the_state_is_named_and_spares_the_heap) {
    const instep_game game = {
        .api = INSTEP_GAME_API, .name = "pile", .state = INSTEP_TYPE(pile), .step = overfill};
    const instep_setup setup = {.tick_rate = 60, .players = 1, .seat_count = 1};
    rules *r = rules_create(&game, NULL);
    world *full = world_create(r, &setup, NULL);
    world_step(full, 0);
    buffer encoded = {0};
    assert_refused(world_encode(full, &encoded, &error), INSTEP_ERROR_GAME, "stones holds 40");
    buffer_free(&encoded);
    world_destroy(full);
    rules_destroy(r);
}

#define WORLD_TEST(name) cmocka_unit_test_setup_teardown(name, open_worlds, close_worlds)

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(frame_records_are_written_as_they_are_read),
        WORLD_TEST(held_input_stands_and_a_command_counts_once),
        WORLD_TEST(frames_fed_before_a_step_are_merged),
        WORLD_TEST(seat_goes_through_its_life_and_leaves_nothing_behind),
        WORLD_TEST(bad_frame_is_refused_with_the_reason),
        WORLD_TEST(commands_and_effects_of_one_tick_are_bounded),
        WORLD_TEST(random_frames_and_rosters_are_refused_or_harmless),
        WORLD_TEST(load_carries_tick_roster_and_state_and_clears_vacated_slots),
        WORLD_TEST(copy_over_longer_lists_behaves_like_a_load),
        WORLD_TEST(loaded_state_must_pass_validate),
        WORLD_TEST(corrupt_flips_the_lowest_bit_of_any_field),
        cmocka_unit_test(list_written_past_the_end_of_the_state_is_named_and_spares_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
