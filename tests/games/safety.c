// Every built-in game against inputs and states that no fair match would give it. The sanitizer
// build is what makes the most of these.
#include "games/archers/archers.h"
#include "games/games.h"
#include "sim/bot.h"
#include "tests/games/samples.h"
#include "tests/games/table.h"
#include "tests/unit.h"

enum {
    SEATS = 8
};

static table *open_game(const instep_game *game, uint64_t seed) {
    instep_setup setup = table_setup(game, SEATS, seed);
    instep_rng rng = instep_rng_seed(seed);
    for (uint32_t i = 0; i < game->setting_count; i++) {
        const int64_t most = game->settings[i].max < 400 ? game->settings[i].max : 400;
        setup.settings[i] = instep_rng_range(&rng, (int32_t)game->settings[i].min, (int32_t)most);
    }
    return table_open(game, setup);
}

static void change_a_seat(table *t, instep_rng *rng) {
    const uint32_t seat = instep_rng_below(rng, SEATS);
    instep_seat_change change = INSTEP_SEAT_JOINED;
    if (t->seats[seat] != INSTEP_SEAT_EMPTY) {
        change = t->seats[seat] == INSTEP_SEAT_AWAY ? INSTEP_SEAT_CAME_BACK : INSTEP_SEAT_WENT_AWAY;
        change = instep_rng_below(rng, 3) == 0 ? INSTEP_SEAT_LEFT : change;
    }
    table_change_seat(t, seat, change);
}

// Random bytes would all but never pass for an order.
static void make_plausible(const table *t, archers_command *command) {
    command->round = ((const archers_state *)t->state)->round;
    command->order %= ARCHERS_ORDER_COUNT + 1;
    command->form %= ARCHERS_BITMAP + 2;
}

static void give_random_input(table *t, bot *monkey, uint32_t seat) {
    const bot_turn turn = bot_play(monkey, t->state, t->tick.number);
    if (turn.held) {
        memcpy(table_held(t, seat), turn.held, t->game->held()->size);
    }
    if (turn.command) {
        void *command = memcpy(table_command(t, seat), turn.command, t->game->command()->size);
        if (t->game == &archers_game) {
            make_plausible(t, command);
        }
    }
}

static void play_at_random(const rules *r, const instep_game *game, uint64_t seed) {
    table *t = open_game(game, seed);
    instep_rng rng = instep_rng_seed(seed);
    bot *monkey = bot_create(r, &t->setup, 0, seed, true);
    for (int tick = 0; tick < 1000; tick++) {
        if (instep_rng_below(&rng, 20) == 0) {
            change_a_seat(t, &rng);
        }
        for (uint32_t seat = 0; seat < SEATS; seat++) {
            if (t->seats[seat] != INSTEP_SEAT_EMPTY) {
                give_random_input(t, monkey, seat);
            }
        }
        t->tick.dt = instep_fix_abs(sample_fix(&rng));
        table_step(t);
        assert_true(game->validate(t->state, &t->setup));
    }
    bot_destroy(monkey);
    table_close(t);
}

TEST(any_input_and_any_dt_leave_a_valid_state) {
    for (const instep_game *const *game = builtin_games; *game; game++) {
        rules *r = rules_create(*game, NULL);
        assert_non_null(r);
        for (uint64_t seed = 0; seed < 10; seed++) {
            play_at_random(r, *game, seed);
        }
        rules_destroy(r);
    }
}

// Half the time near the start, where the fields are that matter most.
static void damage(buffer *encoded, instep_rng *rng) {
    const size_t reach = instep_rng_below(rng, 2) == 0 && encoded->size > 200 ? 200 : encoded->size;
    const size_t at = instep_rng_below(rng, (uint32_t)reach / 4) * (size_t)4;
    const uint32_t value = (uint32_t)sample_fix(rng);
    for (size_t i = 0; i < 4; i++) {
        encoded->data[at + i] = (uint8_t)(value >> (8 * i));
    }
}

// Damage that `validate` lets through stays, and so piles up. Returns how much it refused.
static uint32_t play_with_damage(const rules *r, const instep_game *game, uint64_t seed) {
    table *t = open_game(game, seed);
    instep_rng rng = instep_rng_seed(seed);
    void *trial = test_calloc(1, game->state()->size);
    buffer encoded = {0};
    uint32_t refused = 0;
    table_run_bots(t, 300);
    for (int tick = 0; tick < 500; tick++) {
        buffer_clear(&encoded);
        assert_int_equal(schema_encode(r->state, t->state, &encoded, NULL), INSTEP_OK);
        damage(&encoded, &rng);
        if (schema_decode(r->state, buffer_span(&encoded), trial, NULL) == INSTEP_OK) {
            if (game->validate(trial, &t->setup)) {
                schema_decode(r->state, buffer_span(&encoded), t->state, NULL);
            } else {
                refused++;
            }
        }
        t->tick.dt = instep_fix_abs(sample_fix(&rng)) % INSTEP_FIX(2);
        table_run_bots(t, 1);
    }
    buffer_free(&encoded);
    test_free(trial);
    table_close(t);
    return refused;
}

TEST(a_damaged_state_is_refused_or_safe_to_play_on) {
    for (const instep_game *const *game = builtin_games; *game; game++) {
        rules *r = rules_create(*game, NULL);
        for (uint64_t seed = 0; seed < 20; seed++) {
            assert_in_range(play_with_damage(r, *game, seed), 1, 400);
        }
        rules_destroy(r);
    }
}

TEST(the_largest_battle_and_order_fit_their_budgets) {
    rules *r = rules_create(&archers_game, NULL);
    assert_true(schema_max_encoded_size(r->state) <= 500000);
    assert_true(schema_max_encoded_size(r->command) <= INSTEP_MAX_COMMAND_BYTES);
    rules_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_input_and_any_dt_leave_a_valid_state),
        cmocka_unit_test(a_damaged_state_is_refused_or_safe_to_play_on),
        cmocka_unit_test(the_largest_battle_and_order_fit_their_budgets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
