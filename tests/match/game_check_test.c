// Joining with another game or other content, and the description that crosses to say how.
#include <stdio.h>

#include "server/core/server.h"
#include "tests/match/puppet.h"

// The ledger with a command of very many fields, whose description takes over 100 pieces.
enum {
    WIDE_FIELDS = 4000
};

static char field_names[WIDE_FIELDS][64];
static instep_field wide_fields[WIDE_FIELDS];

static const instep_type *wide_type(void) {
    static const instep_type type = {INSTEP_KIND_STRUCT, WIDE_FIELDS, wide_fields, WIDE_FIELDS};
    return &type;
}

static instep_game wide_game(int digits) {
    for (uint32_t i = 0; i < WIDE_FIELDS; i++) {
        snprintf(field_names[i], sizeof field_names[i], "f%0*u", digits, i);
        wide_fields[i] = (instep_field){
            field_names[i], INSTEP_TYPE(instep_u8), INSTEP_SHAPE_ONE, 1, i, 1, 0, NULL};
    }
    instep_game game = ledger_game;
    game.command = wide_type;
    return game;
}

static instep_client_config client_with(const instep_game *game, const instep_content *content,
                                        size_t count) {
    instep_client_config config = instep_client_config_default();
    config.game = game;
    config.content = content;
    config.content_count = count;
    return config;
}

// Runs until the client is in or out.
static rig_client *try_to_join(rig *r, const char *profile, instep_client_config config) {
    rig_client *c = stage_join(r, profile, config);
    while (status_of(c)->phase == INSTEP_PHASE_CONNECTING) {
        rig_run(r, 10 * MS);
    }
    return c;
}

static void assert_refused(rig *r, instep_client_config config, const char *words) {
    rig_client *c = try_to_join(r, "broadband", config);
    assert_failed(c, INSTEP_ERROR_OTHER_GAME, words);
    assert_says(server_event(r, INSTEP_EVENT_REFUSED)->text, words);
    assert_int_equal(r->server->room.tunnels.uploads.held_bytes, 0);
    rig_kill(c);
}

TEST(content_of_a_config_and_of_a_game_must_match_and_is_refused_by_name) {
    const instep_content both[] = {{"maps/e1m1", "rooms", 5}, {"sprites", "imps", 4}};
    rig_config config = stage_config(2, 1);
    config.server.content = both;
    config.server.content_count = 2;
    rig *r = stage_open(config);
    const instep_content mine[] = {{"e1m1", "rooms", 5}, {"sprites", "elfs", 4}, {"mod", "", 0}};
    assert_refused(r, client_with(NULL, mine, 2), "another copy of sprites");
    assert_refused(r, client_with(NULL, mine, 1), "content sprites, which the client lacks");
    instep_game game = ledger_game;
    game.content = &mine[2];
    game.content_count = 1;
    assert_refused(r, client_with(&game, both, 2), "content mod, which the server lacks");

    game.content = &both[1];
    try_to_join(r, "lan", client_with(&game, mine, 1));
    instep_client_config listed = client_with(NULL, mine, 1);
    listed.games = (const instep_game *const[]){&game, NULL};
    try_to_join(r, "lan", listed);
    assert_true(rig_run_to_tick(r, 30, SECONDS(5)));
    stage_close(r);
}

TEST(a_missing_file_is_an_error_at_the_start) {
    const instep_content missing = {.path = "no/such.wad"};
    instep_game game = ledger_game;
    game.content = &missing;
    game.content_count = 1;
    instep_error error;
    const rig_config config = rig_config_default(&game, 1, 2);
    assert_null(rig_create(&config, &error));
    assert_says(error.message, "content: cannot open no/such.wad");
    rig *r = stage_open(stage_config(1, 2));
    assert_null(rig_add(r, client_with(NULL, &missing, 1), NULL, &error));
    assert_int_equal(error.status, INSTEP_ERROR_FILE);
    rig_destroy(r);
}

TEST(a_game_that_matches_is_not_described) {
    const instep_game game = wide_game(8);
    const rig_config config = rig_config_default(&game, 2, 3);
    rig *r = stage_open(config);
    const rig_client *c = try_to_join(r, "broadband", client_with(&game, NULL, 0));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_LOBBY);
    assert_in_range(status_of(c)->traffic.bytes_sent, 1, 1000);
    rig_destroy(r);
}

TEST(a_renamed_field_of_a_large_game_is_named_over_any_link) {
    static const char *const profiles[] = {"lan", "mobile", "awful"};
    const instep_game game = wide_game(8);
    rig *r = stage_open(rig_config_default(&game, 1, 4));
    memcpy(field_names[WIDE_FIELDS - 1], "renamed", sizeof "renamed");
    for (size_t i = 0; i < sizeof profiles / sizeof *profiles; i++) {
        const rig_client *c = try_to_join(r, profiles[i], client_with(&game, NULL, 0));
        assert_failed(c, INSTEP_ERROR_OTHER_GAME, "field f00003999 where the client has renamed");
        assert_in_range(status_of(c)->traffic.bytes_sent, 14 * WIDE_FIELDS, 42 * WIDE_FIELDS);
    }
    rig_destroy(r);
}

TEST(a_description_may_take_longer_than_an_offer_lasts) {
    const instep_game game = wide_game(40);
    rig *r = stage_open(stage_config(1, 5));
    instep_link far = instep_link_default();
    far.up.delay_us = far.down.delay_us = 350 * MS;
    const rig_client *c = rig_add(r, client_with(&game, NULL, 0), &far, NULL);
    rig_run(r, SECONDS(15));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_CONNECTING);
    rig_run(r, SECONDS(15));
    assert_failed(c, INSTEP_ERROR_OTHER_GAME, "has the command field serial where");
    rig_destroy(r);
}

TEST(a_description_past_the_limit_is_refused_by_its_fingerprint) {
    const instep_game game = wide_game(62);
    rig *r = stage_open(stage_config(1, 6));
    assert_refused(r, client_with(&game, NULL, 0), "their fields or settings differ");
    rig_destroy(r);
}

static void claim_a_description(puppet *p, uint32_t size) {
    puppet_greet(p);
    p->join.game.content_digest = 1;
    p->join.description_size = size;
    puppet_say_sealed(p, &(control){.kind = CONTROL_JOIN, .join = p->join});
    puppet_run(p, 50 * MS);
}

TEST(descriptions_are_held_only_after_the_password_within_a_budget_and_for_a_while) {
    rig_config config = stage_config(1, 7);
    config.server.password = "open sesame";
    rig *r = stage_open(config);
    const size_t *held = &r->server->room.tunnels.uploads.held_bytes;
    puppet crowd[6];
    for (size_t i = 0; i < 6; i++) {
        crowd[i] = puppet_dial(r, i == 0 ? NULL : config.server.password);
        claim_a_description(&crowd[i], DESCRIPTION_MAX_BYTES);
        assert_int_equal(*held, min_u64(i, 4) * DESCRIPTION_MAX_BYTES);
    }
    assert_int_equal(crowd[0].farewell.status, INSTEP_ERROR_PASSWORD);
    assert_says(crowd[5].farewell.message, "the client has other content than the server");

    instep_client_config honest = instep_client_config_default();
    honest.password = config.server.password;
    stage_join(r, "lan", honest);
    assert_true(rig_run_to_tick(r, 1, SECONDS(1)));
    rig_run(r, SECONDS(11));
    assert_int_equal(*held, 0);
    for (size_t i = 0; i < 6; i++) {
        puppet_free(&crowd[i]);
    }
    stage_close(r);
}

TEST(pieces_that_do_not_fit_are_ignored_and_nonsense_gets_nobody_in) {
    rig *r = stage_open(stage_config(1, 8));
    puppet p = puppet_dial(r, NULL);
    claim_a_description(&p, 3);
    static const description_piece pieces[] = {
        {0, 4, "abcd"}, {1, 3, "abc"}, {DESCRIPTION_MAX_PIECES, 0, ""}, {0, 3, "abc"}};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        assert_false(p.dismissed);
        puppet_say_sealed(&p, &(control){.kind = CONTROL_PIECE, .piece = pieces[i]});
        puppet_say_sealed(&p, &(control){.kind = CONTROL_JOIN, .join = p.join});
        puppet_run(&p, 50 * MS);
    }
    assert_says(p.farewell.message, "other content");
    puppet_free(&p);
    rig_destroy(r);
}

// A room without a game -----------------------------------------------------------------------

static instep_status keep_game(void *user, rules *game, const build_info *build,
                               instep_error *why) {
    (void)why;
    assert_string_equal(build->version, INSTEP_VERSION);
    assert_null(*(rules **)user);
    *(rules **)user = game;
    return INSTEP_OK;
}

// The match beneath is the ledger's all along, so any game with the ledger's settings can sit in
// it.
static rig *open_without_game(rig_config config, rules **kept) {
    rig *r = stage_open(config);
    room_config *room_has = &r->server->room.config;
    room_has->game = kept;
    room_has->adopt_game = keep_game;
    room_has->user = (void *)kept;
    return r;
}

TEST(the_first_joiner_brings_the_game_and_one_who_saw_none_picks_again) {
    rules *kept = NULL;
    rig *r = open_without_game(stage_config(8, 9), &kept);
    instep_game daybook = ledger_game;
    daybook.name = "daybook";
    instep_client_config first = client_with(NULL, &(instep_content){"map", "x", 1}, 1);
    instep_client_config second = first, third = first;
    first.games = (const instep_game *const[]){&ledger_game, &daybook, NULL};
    second.games = (const instep_game *const[]){&daybook, &ledger_game, NULL};
    third.games = (const instep_game *const[]){&daybook, NULL};

    instep_link far = instep_link_default();
    far.up.delay_us = far.down.delay_us = 200 * MS;
    const rig_client *switches = rig_add(r, second, &far, NULL);
    const rig_client *cannot = rig_add(r, third, &far, NULL);
    rig_run(r, 450 * MS);
    assert_string_equal(status_of(switches)->fingerprint, server_of(r)->fingerprint);
    assert_ptr_equal(status_of(try_to_join(r, "lan", first))->game, &ledger_game);
    assert_string_equal(kept->identity.name, "ledger");
    rig_run(r, SECONDS(2));
    assert_ptr_equal(status_of(switches)->game, &ledger_game);
    assert_failed(cannot, INSTEP_ERROR_OTHER_GAME, "the server plays \"ledger\"");
    assert_refused(r, client_with(NULL, NULL, 0), "content map, which the client lacks");
    rig_destroy(r);
    rules_destroy(kept);
}

TEST(a_first_joiner_who_is_refused_leaves_no_game_behind) {
    const instep_content map = {"map", "x", 1};
    rig_config config = stage_config(8, 10);
    config.server.content = &map;
    config.server.content_count = 1;
    rules *kept = NULL;
    rig *r = open_without_game(config, &kept);
    assert_refused(r, client_with(NULL, &(instep_content){"map", "y", 1}, 1),
                   "another copy of map");
    instep_client_config client = client_with(NULL, &map, 1);
    client.token.bytes[0] = 1;
    assert_failed(try_to_join(r, "lan", client), INSTEP_ERROR_REFUSED, "no seat is held");
    const instep_game huge = wide_game(62);
    assert_failed(try_to_join(r, "lan", client_with(&huge, &map, 1)), INSTEP_ERROR_LIMIT,
                  "past a relay's limit of 262144");

    puppet liar = puppet_dial(r, NULL);
    buffer description = {0};
    description_put(&description, r->server->rules);
    claim_a_description(&liar, (uint32_t)description.size);
    control piece = {.kind = CONTROL_PIECE, .piece.size = piece_size(description.size, 0)};
    memcpy(piece.piece.bytes, description.data, piece.piece.size);
    puppet_say_sealed(&liar, &piece);
    puppet_say_sealed(&liar, &(control){.kind = CONTROL_JOIN, .join = liar.join});
    puppet_run(&liar, 50 * MS);
    assert_says(liar.farewell.message, "described another game");
    assert_null(kept);

    assert_int_equal(status_of(try_to_join(r, "lan", client_with(NULL, &map, 1)))->phase,
                     INSTEP_PHASE_LOBBY);
    buffer_free(&description);
    puppet_free(&liar);
    rig_destroy(r);
    rules_destroy(kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(content_of_a_config_and_of_a_game_must_match_and_is_refused_by_name),
        cmocka_unit_test(a_missing_file_is_an_error_at_the_start),
        cmocka_unit_test(a_game_that_matches_is_not_described),
        cmocka_unit_test(a_renamed_field_of_a_large_game_is_named_over_any_link),
        cmocka_unit_test(a_description_may_take_longer_than_an_offer_lasts),
        cmocka_unit_test(a_description_past_the_limit_is_refused_by_its_fingerprint),
        cmocka_unit_test(
            descriptions_are_held_only_after_the_password_within_a_budget_and_for_a_while),
        cmocka_unit_test(pieces_that_do_not_fit_are_ignored_and_nonsense_gets_nobody_in),
        cmocka_unit_test(the_first_joiner_brings_the_game_and_one_who_saw_none_picks_again),
        cmocka_unit_test(a_first_joiner_who_is_refused_leaves_no_game_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
