#include "games/arena/arena.h"

#include <stdlib.h>

#include "tests/games/table.h"
#include "tests/unit.h"

// No pull and no rocks; ship 0 faces ship 1, which is 300 units to its right. Both are at rest.
static table *open_duel(uint32_t tick_rate) {
    instep_setup setup = table_setup(&arena_game, 2, 1);
    setup.tick_rate = tick_rate;
    setup.seat_count = 4;
    setup.settings[ARENA_SETTING_GRAVITY] = 0;
    setup.settings[ARENA_SETTING_ROCKS] = 0;
    table *t = table_open(&arena_game, setup);
    table_step(t);
    arena_state *state = t->state;
    for (int32_t i = 0; i < 2; i++) {
        state->ships[i].pos = instep_vec2_of(INSTEP_FIX(300 * i - 150), INSTEP_FIX(200));
        state->ships[i].heading = 0;
        state->ships[i].shield = 0;
    }
    return t;
}

static arena_ship *ship(const table *t, uint32_t place) {
    return &((arena_state *)t->state)->ships[place];
}

static void tap(table *t, uint32_t seat) {
    ((arena_command *)table_command(t, seat))->fire = true;
}

static void add_rock(table *t, int32_t x, int32_t y, int32_t speed) {
    arena_state *state = t->state;
    state->rocks[state->rocks_count] = (arena_rock){
        state->rocks_count, {INSTEP_FIX(x), INSTEP_FIX(y)}, {INSTEP_FIX(speed), 0}, INSTEP_FIX(30)};
    state->rocks_count++;
}

// Fails unless one comes within a hundred ticks.
static instep_effect run_to_effect(table *t, arena_effect_kind kind) {
    for (int tick = 0; tick < 100; tick++) {
        table_step(t);
        for (uint32_t i = 0; i < t->effects.count; i++) {
            if (t->effects.items[i].kind == kind) {
                return t->effects.items[i];
            }
        }
    }
    fail_msg("no effect of kind %d", kind);
    return (instep_effect){0};
}

TEST(thrust_gives_the_same_speed_at_any_tick_rate_and_it_lasts) {
    for (uint32_t rate = 10; rate <= 1000; rate *= 10) {
        table *t = open_duel(rate);
        arena_held *held = table_held(t, 0);
        held->thrust = true;
        table_run(t, rate / 2);
        held->thrust = false;
        table_run(t, rate / 2);
        assert_in_range(instep_fix_round(ship(t, 0)->vel.x), 169, 172);
        table_close(t);
    }
}

TEST(an_idle_ship_stays_in_orbit) {
    instep_setup setup = table_setup(&arena_game, 1, 1);
    setup.settings[ARENA_SETTING_ROCKS] = 0;
    table *t = table_open(&arena_game, setup);
    table_step(t);
    const instep_vec2 start = ship(t, 0)->pos;
    table_run(t, 60 * 5);
    assert_false(instep_vec2_within(ship(t, 0)->pos, start, INSTEP_FIX(200)));
    table_run(t, 60 * 60);
    assert_true(abs(instep_vec2_length(ship(t, 0)->pos) - instep_vec2_length(start)) <
                INSTEP_FIX(12));
    table_close(t);
}

TEST(a_bolt_hits_even_when_one_step_carries_it_past_the_ship) {
    for (uint32_t rate = 1; rate <= 64; rate *= 2) {
        table *t = open_duel(rate);
        tap(t, 0);
        const instep_effect hit = run_to_effect(t, ARENA_EFFECT_HIT);
        assert_int_equal(hit.value, 1);
        assert_in_range(instep_fix_round(hit.pos.x), 132, 134); // the near side of the ship
        assert_int_equal(ship(t, 1)->hull, 66);
        assert_int_equal(((arena_state *)t->state)->bolts_count, 0);
        table_close(t);
    }
}

TEST(a_bolt_hits_a_ship_that_crosses_its_path_within_a_step) {
    table *t = open_duel(2);
    ship(t, 1)->pos.y -= INSTEP_FIX(95);
    ship(t, 1)->vel.y = INSTEP_FIX(300);
    tap(t, 0);
    table_step(t);
    assert_int_equal(table_count_effects(t, ARENA_EFFECT_HIT), 1);
    table_close(t);
}

TEST(a_near_miss_misses) {
    table *t = open_duel(10);
    ship(t, 1)->pos.y += INSTEP_FIX(18);
    tap(t, 0);
    table_run(t, 20);
    assert_int_equal(ship(t, 0)->shots, 1);
    assert_int_equal(ship(t, 1)->hull, ARENA_FULL_HULL);
    table_close(t);
}

TEST(a_rock_in_the_way_takes_the_bolt) {
    table *t = open_duel(1);
    add_rock(t, 0, 200, 0);
    tap(t, 0);
    assert_int_equal(run_to_effect(t, ARENA_EFFECT_SPARK).value, 0);
    assert_int_equal(ship(t, 1)->hull, ARENA_FULL_HULL);
    table_close(t);
}

TEST(three_taps_in_one_tick_all_fire_and_score_a_kill_and_the_victim_returns) {
    table *t = open_duel(60);
    for (int i = 0; i < 3; i++) {
        tap(t, 0);
    }
    assert_int_equal(run_to_effect(t, ARENA_EFFECT_EXPLOSION).value, 1);
    assert_int_equal(ship(t, 0)->shots, 3);
    assert_int_equal(ship(t, 0)->score, 1);
    assert_int_equal(((arena_state *)t->state)->ships_count, 2);
    table_run(t, 110);
    assert_int_equal(ship(t, 1)->hull, 0);
    assert_int_equal(run_to_effect(t, ARENA_EFFECT_SPAWN).value, 1);
    assert_int_equal(ship(t, 1)->hull, ARENA_FULL_HULL);
    assert_true(ship(t, 1)->shield > 0);
    table_close(t);
}

TEST(the_star_destroys_a_ship_and_costs_it_a_point) {
    table *t = open_duel(60);
    ship(t, 0)->score = 5;
    ship(t, 0)->vel = instep_vec2_scale(ship(t, 0)->pos, -INSTEP_FIX_ONE);
    assert_int_equal(run_to_effect(t, ARENA_EFFECT_EXPLOSION).value, 0);
    assert_int_equal(ship(t, 0)->score, 4);
    table_close(t);
}

TEST(rocks_bounce_off_each_other_and_the_walls) {
    table *t = open_duel(60);
    const arena_rock *rocks = ((arena_state *)t->state)->rocks;
    add_rock(t, 0, -200, 200);
    add_rock(t, 150, -200, 0);
    table_run(t, 60);
    assert_int_equal(instep_fix_round(rocks[0].vel.x), 0);
    assert_int_equal(instep_fix_round(rocks[1].vel.x), 200);
    table_run(t, 90);
    assert_int_equal(instep_fix_round(rocks[1].vel.x), -200);
    table_close(t);
}

TEST(an_away_ship_is_frozen_and_untouchable_and_returns_shielded) {
    table *t = open_duel(60);
    const instep_vec2 place = ship(t, 1)->pos;
    ship(t, 1)->vel.x = INSTEP_FIX(50);
    table_change_seat(t, 1, INSTEP_SEAT_WENT_AWAY);
    tap(t, 0);
    table_run(t, 120);
    assert_memory_equal(&ship(t, 1)->pos, &place, sizeof place);
    table_change_seat(t, 1, INSTEP_SEAT_CAME_BACK);
    tap(t, 0);
    run_to_effect(t, ARENA_EFFECT_HIT);
    assert_int_equal(ship(t, 1)->hull, ARENA_FULL_HULL);
    table_close(t);
}

TEST(ships_stay_in_order_of_seat_and_a_leaver_takes_its_bolts) {
    table *t = open_duel(60);
    const arena_state *state = t->state;
    tap(t, 1);
    table_change_seat(t, 3, INSTEP_SEAT_JOINED);
    table_change_seat(t, 2, INSTEP_SEAT_JOINED);
    table_step(t);
    assert_int_equal(state->bolts_count, 1);
    table_change_seat(t, 1, INSTEP_SEAT_LEFT);
    table_step(t);
    assert_int_equal(state->bolts_count, 0);
    assert_int_equal(state->ships_count, 3);
    assert_null(arena_find_ship(state, 1));
    assert_ptr_equal(arena_find_ship(state, 2), ship(t, 1));
    assert_ptr_equal(arena_find_ship(state, 3), ship(t, 2));
    table_close(t);
}

TEST(an_effects_key_does_not_depend_on_other_players_or_the_tick) {
    uint32_t keys[2];
    for (uint32_t guess = 0; guess < 2; guess++) {
        table *t = open_duel(60);
        if (guess == 1) {
            tap(t, 1);
            table_run(t, 3);
        }
        tap(t, 0);
        keys[guess] = run_to_effect(t, ARENA_EFFECT_SHOT).key;
        assert_int_equal(run_to_effect(t, ARENA_EFFECT_HIT).key, keys[guess]);
        table_close(t);
    }
    assert_int_equal(keys[0], keys[1]);
}

TEST(the_fields_area_grows_with_the_players) {
    table *some = table_open(&arena_game, table_setup(&arena_game, 16, 1));
    table *many = table_open(&arena_game, table_setup(&arena_game, 256, 1));
    table_step(many);
    assert_int_equal(((arena_state *)many->state)->ships_count, 256);
    assert_int_equal(((arena_state *)many->state)->half_size,
                     4 * ((arena_state *)some->state)->half_size);
    table_close(some);
    table_close(many);
}

// Two minutes among four bots that each see the match `lag_ticks` late.
static void check_bots(uint32_t lag_ticks, uint32_t least_hits_percent) {
    table *t = table_open(&arena_game, table_setup(&arena_game, 4, 1));
    arena_state *seen = test_calloc(lag_ticks + 1, sizeof *seen);
    const arena_held *held = table_held(t, 0);
    uint32_t shots = 0;
    uint32_t hits = 0;
    uint32_t changes = 0;
    for (uint32_t tick = 0; tick < 120 * 60; tick++) {
        const arena_held before = *held;
        seen[tick % (lag_ticks + 1)] = *(arena_state *)t->state;
        table_ask_bots(t, &seen[(tick + 1) % (lag_ticks + 1)]);
        table_step(t);
        changes += before.turn != held->turn || before.thrust != held->thrust ? 1 : 0;
        shots += table_count_effects(t, ARENA_EFFECT_SHOT);
        hits += table_count_effects(t, ARENA_EFFECT_HIT);
    }
    assert_in_range(changes, 120, 120 * 6);
    assert_in_range(100 * hits, least_hits_percent * shots, 100 * shots);
    for (uint32_t i = 0; i < 4; i++) {
        assert_true(ship(t, i)->score > 0);
    }
    test_free(seen);
    table_close(t);
}

TEST(bots_aim_and_score_with_few_changes_of_input) {
    check_bots(0, 40);
}

TEST(bots_still_fight_through_a_quarter_second_of_delay) {
    check_bots(15, 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thrust_gives_the_same_speed_at_any_tick_rate_and_it_lasts),
        cmocka_unit_test(an_idle_ship_stays_in_orbit),
        cmocka_unit_test(a_bolt_hits_even_when_one_step_carries_it_past_the_ship),
        cmocka_unit_test(a_bolt_hits_a_ship_that_crosses_its_path_within_a_step),
        cmocka_unit_test(a_near_miss_misses),
        cmocka_unit_test(a_rock_in_the_way_takes_the_bolt),
        cmocka_unit_test(three_taps_in_one_tick_all_fire_and_score_a_kill_and_the_victim_returns),
        cmocka_unit_test(the_star_destroys_a_ship_and_costs_it_a_point),
        cmocka_unit_test(rocks_bounce_off_each_other_and_the_walls),
        cmocka_unit_test(an_away_ship_is_frozen_and_untouchable_and_returns_shielded),
        cmocka_unit_test(ships_stay_in_order_of_seat_and_a_leaver_takes_its_bolts),
        cmocka_unit_test(an_effects_key_does_not_depend_on_other_players_or_the_tick),
        cmocka_unit_test(the_fields_area_grows_with_the_players),
        cmocka_unit_test(bots_aim_and_score_with_few_changes_of_input),
        cmocka_unit_test(bots_still_fight_through_a_quarter_second_of_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
