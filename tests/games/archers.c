#include "games/archers/archers.h"

#include <string.h>

#include "tests/games/table.h"
#include "tests/unit.h"

enum {
    RATE = 20
};

static table *open_battle(uint32_t players, uint32_t units, uint32_t tick_rate) {
    instep_setup setup = table_setup(&archers_game, players, 1);
    setup.tick_rate = tick_rate;
    setup.seat_count = ARCHERS_MAX_ARMIES;
    setup.settings[ARCHERS_SETTING_UNITS] = units;
    table *t = table_open(&archers_game, setup);
    table_step(t);
    return t;
}

// For the same units as the seat's last order.
static archers_command *order(table *t, uint32_t seat, archers_order kind, int16_t x, int16_t y) {
    archers_command *command = table_command(t, seat);
    command->round = ((archers_state *)t->state)->round;
    command->order = (uint8_t)kind;
    command->x = x;
    command->y = y;
    return command;
}

static archers_command *order_all(table *t, uint32_t seat, archers_order kind, int16_t x,
                                  int16_t y) {
    archers_command *command = order(t, seat, kind, x, y);
    command->form = ARCHERS_BITMAP;
    command->selection_count = sizeof command->selection;
    memset(command->selection, 0xff, sizeof command->selection);
    return command;
}

static uint32_t count_with_order(const archers_state *state, archers_order kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->units_count; i++) {
        count += state->units[i].order == kind ? 1 : 0;
    }
    return count;
}

static void play_to_a_winner(table *t) {
    const archers_state *state = t->state;
    while (state->winner == ARCHERS_UNDECIDED) {
        table_run_bots(t, 1);
    }
}

TEST(units_are_shared_evenly_and_start_apart_on_the_field) {
    assert_int_equal(sizeof(archers_unit), 16);
    for (uint32_t players = 2; players <= ARCHERS_MAX_ARMIES; players++) {
        table *t = open_battle(players, ARCHERS_MAX_UNITS, RATE);
        const archers_state *state = t->state;
        for (uint32_t i = 0; i < state->units_count; i++) {
            const archers_unit *unit = &state->units[i];
            const archers_army *army = &state->armies[unit->army];
            assert_in_range(i, army->first, army->first + army->size - 1);
            assert_in_range(army->size - ARCHERS_MAX_UNITS / players, 0, 1);
            assert_true(instep_vec2_length(unit->pos) < state->half_size);
            assert_int_equal(unit->flags, 0);
        }
        table_close(t);
    }
}

TEST(a_moved_army_arrives_in_formation_at_any_tick_rate) {
    for (uint32_t rate = 1; rate <= 1000; rate *= 10) {
        table *t = open_battle(2, 100, rate);
        const archers_state *state = t->state;
        const instep_vec2 span = instep_vec2_sub(state->units[49].pos, state->units[0].pos);
        order_all(t, 0, ARCHERS_MOVE, -336, -360);
        table_run(t, 9 * rate);
        assert_int_equal(count_with_order(state, ARCHERS_MOVE), 50);
        table_run(t, 3 * rate);
        assert_int_equal(count_with_order(state, ARCHERS_MOVE), 0);
        assert_true(instep_vec2_within(state->units[25].pos,
                                       instep_vec2_of(INSTEP_FIX(-336), INSTEP_FIX(-360)),
                                       INSTEP_FIX(20)));
        assert_true(instep_vec2_within(instep_vec2_sub(state->units[49].pos, state->units[0].pos),
                                       span, INSTEP_FIX(6)));
        table_close(t);
    }
}

TEST(an_order_reaches_only_the_seats_own_army_and_only_in_its_round) {
    table *t = open_battle(2, 100, RATE);
    const archers_state *state = t->state;
    order_all(t, 0, ARCHERS_MOVE, 0, 0)->round++;
    order_all(t, 0, ARCHERS_ORDER_COUNT, 0, 0);
    order_all(t, 5, ARCHERS_MOVE, 0, 0);
    table_step(t);
    assert_int_equal(count_with_order(state, ARCHERS_STAND), 100);
    order_all(t, 1, ARCHERS_MOVE, 0, 0);
    table_step(t);
    assert_int_equal(count_with_order(state, ARCHERS_MOVE), 50);
    assert_int_equal(state->units[49].order, ARCHERS_STAND);
    table_close(t);
}

// Returns the selection's size in bytes.
static uint32_t check_selection(const bool *chosen, archers_form form) {
    table *t = open_battle(2, ARCHERS_MAX_UNITS, RATE);
    const archers_state *state = t->state;
    archers_command *command = order(t, 1, ARCHERS_MOVE, 0, 0);
    archers_select(command, state, 1, chosen);
    assert_int_equal(command->form, form);
    const uint32_t size = command->selection_count;
    table_step(t);
    order(t, 1, ARCHERS_ATTACK, 0, 0);
    table_step(t);
    for (uint32_t i = 0; i < state->units_count; i++) {
        assert_int_equal(state->units[i].order,
                         chosen[i] && i >= ARCHERS_MAX_UNITS / 2 ? ARCHERS_ATTACK : ARCHERS_STAND);
    }
    table_close(t);
    return size;
}

TEST(a_selection_names_exactly_its_units_in_the_shorter_form_and_is_remembered) {
    static bool chosen[ARCHERS_MAX_UNITS];
    assert_int_equal(check_selection(chosen, ARCHERS_RUNS), 0);
    memset(&chosen[10255], true, 510);
    assert_int_equal(check_selection(chosen, ARCHERS_RUNS), 4);
    memset(chosen, true, sizeof chosen);
    assert_int_equal(check_selection(chosen, ARCHERS_RUNS), 80);
    for (size_t i = 0; i < ARCHERS_MAX_UNITS; i++) {
        chosen[i] = i % 3 == 1;
    }
    assert_int_equal(check_selection(chosen, ARCHERS_BITMAP), 1250);
}

TEST(units_on_one_spot_make_room) {
    table *t = open_battle(2, 16, RATE);
    archers_unit *units = ((archers_state *)t->state)->units;
    units[1].pos = units[0].pos;
    table_run(t, RATE);
    assert_false(instep_vec2_within(units[0].pos, units[1].pos, INSTEP_FIX(5)));
    table_close(t);
}

TEST(an_arrow_wounds_when_it_lands_and_movers_hold_their_fire) {
    table *t = open_battle(2, 100, RATE);
    const archers_state *state = t->state;
    order_all(t, 0, ARCHERS_MOVE, 500, 0);
    while (state->arrows_count == 0) {
        table_step(t);
    }
    table_run(t, RATE / 2);
    assert_false(state->blood_drawn);
    table_run(t, 8 * RATE);
    assert_true(state->armies[0].alive < 50);
    for (uint32_t i = 50; i < 100; i++) {
        assert_int_equal(state->units[i].health, ARCHERS_FULL_HEALTH);
    }
    table_close(t);
}

TEST(attackers_halt_short_of_the_enemy) {
    table *t = open_battle(2, 100, RATE);
    const archers_state *state = t->state;
    order_all(t, 0, ARCHERS_ATTACK, 500, 0);
    order_all(t, 1, ARCHERS_ATTACK, -500, 0);
    table_run(t, 16 * RATE);
    for (uint32_t i = 0; i < 100; i++) {
        assert_true(i < 50 ? state->units[i].pos.x < INSTEP_FIX(40)
                           : state->units[i].pos.x > INSTEP_FIX(-40));
    }
    assert_in_range(state->armies[0].alive, 1, 49);
    assert_in_range(state->armies[1].alive, 1, 49);
    table_close(t);
}

TEST(bots_fight_to_a_winner_and_a_new_round_follows) {
    for (uint32_t players = 1; players <= ARCHERS_MAX_ARMIES; players++) {
        table *t = open_battle(players, 200, 10);
        const archers_state *state = t->state;
        play_to_a_winner(t);
        assert_true(state->clock < ARCHERS_ROUND_TIME);
        const uint8_t winner = state->winner;
        assert_in_range(winner, 0, ARCHERS_MAX_ARMIES - 1);
        for (uint32_t i = 0; i < state->units_count; i++) {
            assert_true(state->units[i].health == 0 || state->units[i].army == winner);
        }
        table_run(t, 61);
        assert_int_equal(state->round, 2);
        assert_int_equal(state->winner, ARCHERS_UNDECIDED);
        assert_int_equal(state->armies[winner].wins, 1);
        assert_int_equal(state->armies[0].alive, state->armies[0].size);
        table_close(t);
    }
}

TEST(when_time_runs_out_the_largest_army_wins_and_equals_draw) {
    for (uint32_t units = 16; units <= 17; units++) {
        table *t = open_battle(2, units, 1);
        table_run(t, 299);
        assert_int_equal(((archers_state *)t->state)->winner, units == 16 ? ARCHERS_DRAW : 1);
        table_close(t);
    }
}

TEST(the_computer_leads_the_army_of_an_empty_seat_but_not_of_an_away_one) {
    table *t = open_battle(2, 160, RATE);
    table_change_seat(t, 1, INSTEP_SEAT_WENT_AWAY);
    table_run(t, 9 * RATE);
    assert_int_equal(count_with_order(t->state, ARCHERS_ATTACK), 0);
    table_change_seat(t, 1, INSTEP_SEAT_LEFT);
    table_run(t, 9 * RATE);
    assert_int_equal(count_with_order(t->state, ARCHERS_ATTACK), 80);
    table_close(t);
}

TEST(a_joiner_gets_an_army_at_once_before_first_blood_and_next_round_after_it) {
    table *t = open_battle(2, 240, 10);
    const archers_state *state = t->state;
    table_change_seat(t, 5, INSTEP_SEAT_JOINED);
    table_step(t);
    assert_int_equal(state->armies[5].size, 80);
    while (!state->blood_drawn) {
        table_run_bots(t, 1);
    }
    table_change_seat(t, 2, INSTEP_SEAT_JOINED);
    play_to_a_winner(t);
    assert_int_equal(state->armies[2].size, 0);
    table_run(t, 61);
    assert_int_equal(state->armies[2].size, 60);
    table_close(t);
}

TEST(a_bot_gives_about_one_short_order_a_second) {
    table *t = open_battle(1, 2000, RATE);
    uint32_t orders = 0;
    for (uint32_t tick = 0; tick < 20 * RATE; tick++) {
        table_ask_bots(t, t->state);
        for (uint32_t i = 0; i < t->tick.command_count; i++, orders++) {
            assert_in_range(((const archers_command *)t->commands[i].data)->selection_count, 1, 16);
        }
        table_step(t);
    }
    assert_in_range(orders, 16, 40);
    table_close(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_are_shared_evenly_and_start_apart_on_the_field),
        cmocka_unit_test(a_moved_army_arrives_in_formation_at_any_tick_rate),
        cmocka_unit_test(an_order_reaches_only_the_seats_own_army_and_only_in_its_round),
        cmocka_unit_test(a_selection_names_exactly_its_units_in_the_shorter_form_and_is_remembered),
        cmocka_unit_test(units_on_one_spot_make_room),
        cmocka_unit_test(an_arrow_wounds_when_it_lands_and_movers_hold_their_fire),
        cmocka_unit_test(attackers_halt_short_of_the_enemy),
        cmocka_unit_test(bots_fight_to_a_winner_and_a_new_round_follows),
        cmocka_unit_test(when_time_runs_out_the_largest_army_wins_and_equals_draw),
        cmocka_unit_test(the_computer_leads_the_army_of_an_empty_seat_but_not_of_an_away_one),
        cmocka_unit_test(a_joiner_gets_an_army_at_once_before_first_blood_and_next_round_after_it),
        cmocka_unit_test(a_bot_gives_about_one_short_order_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
