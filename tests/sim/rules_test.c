#include "tests/sim/sample.h"

#include "sim/bot.h"
#include "tests/broken/chain.h"

#define assert_game_refused(member, value, status, words)                                          \
    do {                                                                                           \
        instep_game game = fleet_game;                                                             \
        game.member = value;                                                                       \
        assert_refused(instep_game_check(&game, &error), status, words);                           \
    } while (0)

#define WIDE(FIELD, ARRAY, LIST) ARRAY(instep_u8, keys, INSTEP_MAX_COMMAND_BYTES + 1)
INSTEP_STRUCT(wide, WIDE)

static uint64_t hash_nothing(const void *state) {
    (void)state;
    return 0;
}

TEST(faulty_game_is_refused_with_the_reason) {
    assert_ok(instep_game_check(&fleet_game, NULL));
    assert_refused(instep_game_check(NULL, &error), INSTEP_ERROR_GAME, "no game");
    assert_game_refused(api, 0, INSTEP_ERROR_GAME, "INSTEP_GAME_API");
    assert_game_refused(api, INSTEP_GAME_API + 1, INSTEP_ERROR_VERSION, "game API 3");
    assert_game_refused(name, NULL, INSTEP_ERROR_GAME, "letters, digits");
    assert_game_refused(name, "my game", INSTEP_ERROR_GAME, "\"my game\"");
    assert_game_refused(step, NULL, INSTEP_ERROR_GAME, "no `step`");
    assert_game_refused(state, NULL, INSTEP_ERROR_GAME, "no `state`");
    assert_game_refused(save, described_chain.save, INSTEP_ERROR_GAME, "both `save` and `load`");
    assert_game_refused(held, INSTEP_TYPE(ship), INSTEP_ERROR_GAME,
                        "held input has the list cargo");
}

TEST(a_game_that_makes_its_own_state_must_give_a_way_to_compare_it) {
    instep_game game = described_chain;
    game.save = NULL;
    game.load = NULL;
    assert_refused(instep_game_check(&game, &error), INSTEP_ERROR_GAME, "no `save` and `load`");
    game.state = NULL;
    assert_refused(instep_game_check(&game, &error), INSTEP_ERROR_GAME, "must give `hash`, or");
    game.hash = hash_nothing;
    assert_ok(instep_game_check(&game, NULL));
    game.api = 1; // whose struct ends before `hash`
    assert_refused(instep_game_check(&game, &error), INSTEP_ERROR_GAME, "must give `hash`, or");
    game.destroy = NULL;
    assert_refused(instep_game_check(&game, &error), INSTEP_ERROR_GAME, "`create` and `destroy`");
}

TEST(game_past_a_limit_is_told_the_limit) {
    assert_game_refused(max_players, 1025, INSTEP_ERROR_LIMIT, "limit of 1024");
    assert_game_refused(setting_count, 17, INSTEP_ERROR_LIMIT, "limit of 16");
    assert_game_refused(scratch_size, SIZE_MAX, INSTEP_ERROR_LIMIT, "scratch_size");
    assert_game_refused(held, INSTEP_TYPE(wide), INSTEP_ERROR_LIMIT, "limit of 64");
    assert_game_refused(command, INSTEP_TYPE(wide), INSTEP_ERROR_LIMIT, "limit of 8192");
}

TEST(faulty_setting_is_refused_by_name) {
    const instep_setting twins[] = {{"a", "", 0, 1, 0}, {"a", "", 0, 1, 0}};
    const instep_setting wild[] = {{"a", "", 0, 1, 0}, {"b", "", 0, 1, 2}};
    assert_game_refused(settings, twins, INSTEP_ERROR_GAME, "two settings named a");
    assert_game_refused(settings, wild, INSTEP_ERROR_GAME, "setting b has the preset 2");
    assert_game_refused(settings, NULL, INSTEP_ERROR_GAME, "no settings");
    assert_game_refused(setting_count, 0, INSTEP_ERROR_GAME, "no setting_count");
}

static instep_status compare_with_fleet(const instep_game *game, instep_error *error) {
    rules *ours = rules_create(&fleet_game, NULL);
    rules *theirs = rules_create(game, NULL);
    buffer wire = {0};
    identity_put(&wire, &theirs->identity);
    reader in = reader_of(buffer_span(&wire));
    const game_identity heard = identity_get(&in);
    const instep_status status =
        identity_compare(&ours->identity, "this client", &heard, "the log", error);
    buffer_free(&wire);
    rules_destroy(ours);
    rules_destroy(theirs);
    return status;
}

TEST(identity_names_what_differs) {
    instep_game game = fleet_game;
    assert_ok(compare_with_fleet(&game, NULL));
    game.setting_count = 1;
    assert_refused(compare_with_fleet(&game, &error), INSTEP_ERROR_OTHER_GAME, "has schema");
    game = fleet_game;
    game.command = INSTEP_TYPE(stick);
    assert_refused(compare_with_fleet(&game, &error), INSTEP_ERROR_OTHER_GAME, "has schema");
    game.rules_version = 4;
    assert_refused(compare_with_fleet(&game, &error), INSTEP_ERROR_OTHER_GAME,
                   "the log has rules version 4 of fleet, but this client has rules version 3");
    game.name = "pong";
    assert_refused(compare_with_fleet(&game, &error), INSTEP_ERROR_OTHER_GAME, "the game pong");
}

TEST(fingerprint_is_frozen) {
    rules *r = rules_create(&fleet_game, NULL);
    assert_int_equal(r->identity.fingerprint, UINT64_C(0xe3a02243c2205a06));
    rules_destroy(r);
}

TEST(settings_keep_their_presets_and_their_ranges) {
    rules *r = rules_create(&fleet_game, NULL);
    instep_setup setup = {0};
    assert_ok(rules_apply_settings(r, &(instep_setting_value){"wind", -5}, 1, &setup, NULL));
    assert_int_equal(setup.settings[0], 10);
    assert_int_equal(setup.settings[1], -5);
    assert_refused(rules_apply_settings(r, &(instep_setting_value){"wind", 6}, 1, &setup, &error),
                   INSTEP_ERROR_ARGUMENT, "wind must be from -5 to 5, not 6");
    assert_refused(rules_apply_settings(r, &(instep_setting_value){"rain", 1}, 1, &setup, &error),
                   INSTEP_ERROR_ARGUMENT, "no setting \"rain\"; it has size, wind");
    rules_destroy(r);
}

TEST(setup_survives_the_wire_and_is_checked) {
    rules *r = rules_create(&fleet_game, NULL);
    instep_setup setup = {
        .seed = UINT64_MAX, .tick_rate = 60, .players = 2, .seat_count = 17, .settings = {10, -5}};
    buffer wire = {0};
    setup_put(&wire, &setup);
    reader in = reader_of(buffer_span(&wire));
    const instep_setup heard = setup_get(&in);
    assert_true(reader_done(&in) && heard.seed == UINT64_MAX && heard.players == 2);
    assert_memory_equal(heard.settings, setup.settings, sizeof setup.settings);
    assert_refused(rules_check_setup(r, &heard, &error), INSTEP_ERROR_ARGUMENT,
                   "1 to 16 players, not 17");
    wire.data[8] = 0; // the tick rate
    in = reader_of(buffer_span(&wire));
    setup_get(&in);
    assert_true(in.failed);
    buffer_free(&wire);
    rules_destroy(r);
}

static void add_turn(const rules *r, bot_turn turn, buffer *played, uint32_t *commands) {
    assert_ok(schema_encode(r->held, turn.held, played, NULL));
    if (turn.command) {
        const size_t before = played->size;
        assert_ok(schema_encode(r->command, turn.command, played, NULL));
        assert_true(played->size - before <= INSTEP_MAX_COMMAND_BYTES);
        ++*commands;
    }
}

static uint64_t hash_of_random_play(uint32_t seat, uint64_t seed) {
    rules *r = rules_create(&fleet_game, NULL);
    bot *b = bot_create(r, &(instep_setup){0}, seat, seed, false);
    buffer played = {0};
    uint32_t commands = 0;
    for (uint64_t tick = 0; tick < 2000; tick++) {
        add_turn(r, bot_play(b, NULL, tick), &played, &commands);
    }
    assert_in_range(commands, 50, 150);
    const uint64_t hash = hash_bytes(buffer_span(&played));
    buffer_free(&played);
    bot_destroy(b);
    rules_destroy(r);
    return hash;
}

TEST(game_without_a_bot_gets_random_inputs_that_fit_and_repeat) {
    assert_int_equal(hash_of_random_play(0, 1), hash_of_random_play(0, 1));
    assert_int_not_equal(hash_of_random_play(0, 1), hash_of_random_play(1, 1));
    assert_int_not_equal(hash_of_random_play(0, 1), hash_of_random_play(0, 2));
}

static bool count_turns(const void *state, const instep_bot *turn) {
    (void)state;
    assert_int_equal(((order *)turn->command)->units_count, 0);
    ((order *)turn->command)->units_count = ++*(uint32_t *)turn->memory;
    ((stick *)turn->held)->turn++;
    return turn->tick == 2;
}

TEST(games_bot_keeps_its_memory_and_held_input_and_gets_a_fresh_command) {
    instep_game game = fleet_game;
    game.bot = count_turns;
    game.bot_memory_size = sizeof(uint32_t);
    rules *r = rules_create(&game, NULL);
    bot *b = bot_create(r, &(instep_setup){0}, 0, 1, false);
    assert_null(bot_play(b, NULL, 1).command);
    const bot_turn turn = bot_play(b, NULL, 2);
    assert_int_equal(((const stick *)turn.held)->turn, 2);
    assert_int_equal(((const order *)turn.command)->units_count, 2);
    bot_destroy(b);
    rules_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faulty_game_is_refused_with_the_reason),
        cmocka_unit_test(a_game_that_makes_its_own_state_must_give_a_way_to_compare_it),
        cmocka_unit_test(game_past_a_limit_is_told_the_limit),
        cmocka_unit_test(faulty_setting_is_refused_by_name),
        cmocka_unit_test(identity_names_what_differs),
        cmocka_unit_test(fingerprint_is_frozen),
        cmocka_unit_test(settings_keep_their_presets_and_their_ranges),
        cmocka_unit_test(setup_survives_the_wire_and_is_checked),
        cmocka_unit_test(game_without_a_bot_gets_random_inputs_that_fit_and_repeat),
        cmocka_unit_test(games_bot_keeps_its_memory_and_held_input_and_gets_a_fresh_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
