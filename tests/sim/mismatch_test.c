// A game's description, its content, and the words for how two games differ.
#include <stdio.h>
#include <stdlib.h>

#include "sim/mismatch.h"
#include "tests/sim/random_schema.h"
#include "tests/sim/sample.h"

static rules *described(const rules *r) {
    buffer bytes = {0};
    description_put(&bytes, r);
    instep_error error = {0};
    rules *copy = rules_from_description(buffer_span(&bytes), &error);
    assert_string_equal(error.message, "");
    buffer_free(&bytes);
    return copy;
}

static instep_status no_file(const char *path, instep_source *source, instep_error *error) {
    (void)path, (void)source, (void)error;
    fail();
    return INSTEP_ERROR_FILE;
}

static rules *rules_of(const instep_game *game) {
    rules *r = rules_create(game, NULL);
    assert_non_null(r);
    assert_ok(rules_read_content(r, &(content_list){0}, no_file, NULL));
    return r;
}

// The words for two games, of which the client's has crossed as a description. "" if they match.
static const char *words_for(const instep_game *server, const instep_game *client) {
    static instep_error error;
    error = (instep_error){0};
    rules *ours = rules_of(server), *theirs = rules_of(client), *heard = described(theirs);
    const game_summary our_summary = summary_of(ours), their_summary = summary_of(theirs);
    const instep_status status = rules_compare(heard, "the client", ours, "the server", &error);
    assert_int_equal(status, summary_compare(&their_summary, "", &our_summary, "", NULL));
    assert_int_equal(status, error.status);
    rules_destroy(ours);
    rules_destroy(theirs);
    rules_destroy(heard);
    return error.message;
}

static const char *words_for_states(instep_describe server, instep_describe client) {
    instep_game ours = fleet_game, theirs = fleet_game;
    ours.state = server;
    theirs.state = client;
    return words_for(&ours, &theirs);
}

#define UNIT(FIELD, ARRAY, LIST)                                                                   \
    FIELD(instep_u16, id)                                                                          \
    FIELD(instep_i32, hp)
#define RENAMED(FIELD, ARRAY, LIST)                                                                \
    FIELD(instep_u16, id)                                                                          \
    FIELD(instep_i32, health)
#define RETYPED(FIELD, ARRAY, LIST)                                                                \
    FIELD(instep_u16, id)                                                                          \
    ARRAY(instep_f32, hp, 2)
#define SWAPPED(FIELD, ARRAY, LIST)                                                                \
    FIELD(instep_i32, hp)                                                                          \
    FIELD(instep_u16, id)
#define GROWN(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_u16, id)                                                                          \
    FIELD(instep_u8, xp)                                                                           \
    FIELD(instep_i32, hp)
#define SHRUNK(FIELD, ARRAY, LIST) FIELD(instep_u16, id)
INSTEP_STRUCT(unit, UNIT)
INSTEP_STRUCT(renamed, RENAMED)
INSTEP_STRUCT(retyped, RETYPED)
INSTEP_STRUCT(swapped, SWAPPED)
INSTEP_STRUCT(grown, GROWN)
INSTEP_STRUCT(shrunk, SHRUNK)

#define ARMY(FIELD, ARRAY, LIST) LIST(unit, units, 8, id)
#define RENAMED_ARMY(FIELD, ARRAY, LIST) LIST(renamed, units, 8, id)
#define LARGER_ARMY(FIELD, ARRAY, LIST) LIST(unit, units, 9, id)
#define REKEYED_ARMY(FIELD, ARRAY, LIST) LIST(unit, units, 8, hp)
INSTEP_STRUCT(army, ARMY)
INSTEP_STRUCT(renamed_army, RENAMED_ARMY)
INSTEP_STRUCT(larger_army, LARGER_ARMY)
INSTEP_STRUCT(rekeyed_army, REKEYED_ARMY)

TEST(the_first_field_that_differs_is_named) {
    const instep_describe one = INSTEP_TYPE(unit), many = INSTEP_TYPE(army);
    assert_string_equal(words_for_states(many, many), "");
    assert_string_equal(words_for_states(many, INSTEP_TYPE(renamed_army)),
                        "the schemas of fleet differ: the server has the state field units.hp "
                        "where the client has units.health; use the same release of the game");
    assert_says(words_for_states(one, INSTEP_TYPE(retyped)),
                "the server has the state field hp as int32_t, but the client as float[2]");
    assert_says(words_for_states(one, INSTEP_TYPE(swapped)),
                "the server has the state field id before hp, but the client has it after");
    assert_says(words_for_states(one, INSTEP_TYPE(grown)),
                "the client has the state field xp, which the server lacks");
    assert_says(words_for_states(one, INSTEP_TYPE(shrunk)),
                "the server has the state field hp, which the client lacks");
    assert_says(
        words_for_states(many, INSTEP_TYPE(larger_army)),
        "units as a list of up to 8 struct keyed by id, but the client as a list of up to 9");
    assert_says(words_for_states(many, INSTEP_TYPE(rekeyed_army)), "keyed by hp");
}

static uint64_t constant_hash(const void *state) {
    (void)state;
    return 7;
}

static void *create_nothing(const instep_setup *setup) {
    (void)setup;
    return NULL;
}

static size_t save_nothing(const void *state, void *bytes, size_t capacity) {
    (void)state, (void)bytes, (void)capacity;
    return 0;
}

static bool load_nothing(void *state, const void *bytes, size_t size) {
    (void)state, (void)bytes;
    return size == 0;
}

TEST(an_input_a_setting_or_a_function_that_differs_is_named) {
    instep_game game = fleet_game;
    game.held = INSTEP_TYPE(unit);
    assert_says(words_for(&fleet_game, &game), "held input field fire where the client has id");
    game = fleet_game;
    game.command = NULL;
    assert_says(words_for(&fleet_game, &game), "the server describes a command, but the client");

    instep_game other = game = fleet_game;
    game.settings = (const instep_setting[]){{"laps", "", 1, 9, 3}, {"fog", "", 0, 1, 0}};
    other.settings = (const instep_setting[]){{"laps", "", 0, 5, 2}, {"mist", "", 0, 1, 0}};
    assert_says(words_for(&game, &other), "the setting fog where the client has mist");
    other.setting_count = 1;
    assert_says(words_for(&game, &other), "the setting fog, which the client lacks");
    game.setting_count = 1;
    game.max_players = 1;
    assert_string_equal(words_for(&game, &other), ""); // only the server's ranges count

    other.hash = constant_hash;
    assert_says(words_for(&game, &other), "the client has a `hash` in fleet, but the server does");
    other.state = NULL;
    other.init = NULL;
    other.create = create_nothing;
    other.destroy = free;
    game = other;
    game.save = save_nothing;
    game.load = load_nothing;
    assert_says(words_for(&game, &other),
                "the server has `save` and `load` in fleet, but the client");
}

TEST(any_two_schemas_that_differ_get_a_field_named) {
    instep_rng rng = instep_rng_seed(15);
    instep_game game = fleet_game;
    rules *earlier = rules_of(&game);
    for (int i = 0; i < 300; i++) {
        game.state = random_description(&rng);
        rules *made = rules_of(&game), *heard = described(made);
        assert_int_equal(heard->identity.fingerprint, made->identity.fingerprint);
        assert_ok(rules_compare(heard, "a", made, "b", NULL));
        instep_error error;
        if (heard->identity.fingerprint != earlier->identity.fingerprint) {
            assert_int_equal(rules_compare(heard, "a", earlier, "b", &error),
                             INSTEP_ERROR_OTHER_GAME);
            assert_says(error.message, "has the state field ");
        }
        rules_destroy(made);
        rules_destroy(earlier);
        earlier = heard;
    }
    rules_destroy(earlier);
}

TEST(described_rules_settle_a_setup_and_check_input_as_the_game_would) {
    rules *real = rules_of(&fleet_game), *heard = described(real);
    assert_null(heard->game.step);
    assert_int_equal(heard->game.max_players, real->game.max_players);
    assert_int_equal(heard->held_size, real->held_size);
    assert_int_equal(rules_max_snapshot_size(heard, 4), rules_max_snapshot_size(real, 4));
    instep_setup ours = {0}, theirs = {0};
    const instep_setting *first = fleet_game.settings;
    instep_setting_value value = {first->name, first->max};
    assert_ok(rules_apply_settings(real, &value, 1, &ours, NULL));
    assert_ok(rules_apply_settings(heard, &value, 1, &theirs, NULL));
    assert_memory_equal(&ours, &theirs, sizeof ours);
    value.value++;
    assert_refused(rules_apply_settings(heard, &value, 1, &theirs, &error), INSTEP_ERROR_ARGUMENT,
                   first->name);
    assert_ok(schema_check(heard->held, BYTES(1, 5, 0), NULL));
    assert_int_equal(schema_check(heard->held, BYTES(2, 5, 0), NULL), INSTEP_ERROR_DAMAGED);
    assert_int_equal(schema_check(heard->command, BYTES(1, 0, 0, 0), NULL), INSTEP_ERROR_DAMAGED);
    rules_destroy(real);
    rules_destroy(heard);
}

static instep_status read_back(const rules *r, instep_error *error) {
    buffer bytes = {0};
    description_put(&bytes, r);
    rules_destroy(rules_from_description(buffer_span(&bytes), error));
    buffer_free(&bytes);
    return error->status;
}

TEST(a_description_that_is_cut_too_large_or_of_an_impossible_game_is_refused) {
    instep_game game = fleet_game;
    game.content = &(const instep_content){"level", "abc", 3};
    game.content_count = 1;
    rules *r = rules_of(&game);
    buffer bytes = {0};
    description_put(&bytes, r);
    const size_t whole = bytes.size;
    memset(buffer_extend(&bytes, DESCRIPTION_MAX_BYTES), 0, DESCRIPTION_MAX_BYTES);
    instep_error cause;
    for (size_t size = 0; size <= whole + 1; size++) {
        rules *heard = rules_from_description((span){bytes.data, size}, &cause);
        assert_int_equal(heard != NULL, size == whole);
        rules_destroy(heard);
    }
    assert_null(rules_from_description(buffer_span(&bytes), &cause));
    assert_error(cause, INSTEP_ERROR_LIMIT, "limit of 262144 bytes");

    rules lie = *r;
    lie.can_save = false;
    assert_refused(read_back(&lie, &error), INSTEP_ERROR_DAMAGED, "description is damaged");
    lie = *r;
    lie.held = lie.command;
    assert_refused(read_back(&lie, &error), INSTEP_ERROR_GAME, "held input has the list units");
    lie = *r;
    lie.game.settings = (const instep_setting[]){{"a", "", 0, 1, 0}, {"b", "", 5, 1, 2}};
    assert_refused(read_back(&lie, &error), INSTEP_ERROR_GAME, "setting b has the preset 2");
    lie = *r;
    memcpy(lie.identity.name, "../x", 5);
    assert_refused(read_back(&lie, &error), INSTEP_ERROR_GAME, "is named \"../x\"");
    buffer_free(&bytes);
    rules_destroy(r);
}

TEST(a_stored_schema_may_not_name_a_field_twice) {
    schema *s = schema_load(BYTES(3, 3, 1, 'b', 2, 0, 1, 1, 'a', 2, 0, 1, 1, 'c', 2, 0, 1), NULL);
    assert_non_null(s);
    schema_destroy(s);
    assert_null(schema_load(BYTES(3, 3, 1, 'b', 2, 0, 1, 1, 'a', 2, 0, 1, 1, 'b', 2, 0, 1), NULL));
}

// Content -------------------------------------------------------------------------------------

static const char *words_for_content(const instep_content *server, size_t server_count,
                                     const instep_content *client, size_t client_count) {
    instep_game ours = fleet_game, theirs = fleet_game;
    ours.content = server;
    ours.content_count = server_count;
    theirs.content = client;
    theirs.content_count = client_count;
    return words_for(&ours, &theirs);
}

TEST(content_is_known_by_its_base_name_in_any_order) {
    const instep_content server[] = {{"data/a.map", "first", 5}, {"b.map", "second", 6}};
    instep_content client[] = {{"C:\\game\\b.map", "second", 6}, {"/x/a.map", "first", 5}};
    assert_string_equal(words_for_content(server, 2, client, 2), "");
    assert_says(words_for_content(server, 2, client, 1),
                "the server has the content a.map, which the client lacks");
    assert_says(words_for_content(server, 1, client, 2),
                "the client has the content b.map, which the server lacks");
    assert_says(words_for_content(server, 1, NULL, 0), "a.map, which the client lacks");
    client[0].data = "secont";
    assert_says(words_for_content(server, 2, client, 2),
                "the client has another copy of b.map than the server: 6 bytes with hash ");
    client[0] = (instep_content){"B.MAP", "second", 6};
    assert_says(words_for_content(server, 2, client, 2), "b.map, which the client calls B.MAP");
}

// Every file holds the same bytes. One called "bad" cannot be read to its end.
static uint8_t file_bytes[700001];
static int open_files;

static bool read_part(void *user, uint64_t offset, void *data, size_t size) {
    memcpy(data, file_bytes + offset, size);
    assert_true(size < sizeof file_bytes / 2);
    return !user || offset == 0;
}

static void close_file(void *user) {
    (void)user;
    open_files--;
}

static instep_status open_file(const char *path, instep_source *source, instep_error *error) {
    (void)error;
    open_files++;
    *source = (instep_source){strcmp(path, "bad") == 0 ? file_bytes : NULL, sizeof file_bytes,
                              read_part, close_file};
    return INSTEP_OK;
}

TEST(a_file_is_read_in_parts_and_hashes_as_its_bytes_do) {
    instep_rng rng = instep_rng_seed(1);
    for (size_t i = 0; i < sizeof file_bytes; i++) {
        file_bytes[i] = (uint8_t)instep_rng_u64(&rng);
    }
    content_list files = {0}, memory = {0};
    assert_ok(content_add(&files, &(instep_content){.path = "in/wad"}, 1, open_file, NULL));
    assert_ok(content_add(&memory, &(instep_content){"wad", file_bytes, sizeof file_bytes}, 1,
                          no_file, NULL));
    assert_int_equal(files.items->hash, hash_bytes((span){file_bytes, sizeof file_bytes}));
    assert_int_equal(content_digest(&files), content_digest(&memory));
    assert_refused(content_add(&files, &(instep_content){.path = "bad"}, 1, open_file, &error),
                   INSTEP_ERROR_FILE, "cannot read bad at byte offset 262144");
    assert_int_equal(open_files, 0);
    content_free(&files);
    content_free(&memory);
}

TEST(faulty_content_is_refused_by_name) {
    content_list list = {0};
    const instep_content files[] = {{.path = "a/x"}, {.path = "a/x"}, {.path = "b/x"}};
    assert_ok(content_add(&list, files, 2, open_file, NULL));
    assert_int_equal(list.count, 1);
    assert_refused(content_add(&list, files, 3, open_file, &error), INSTEP_ERROR_ARGUMENT,
                   "two pieces of content are called x");
    assert_refused(content_add(&list, NULL, 1, no_file, &error), INSTEP_ERROR_ARGUMENT,
                   "no content");
    assert_refused(content_add(&list, &(instep_content){0}, 1, no_file, &error),
                   INSTEP_ERROR_ARGUMENT, "no path");
    assert_refused(content_add(&list, &(instep_content){"\x1b[2J", "", 0}, 1, no_file, &error),
                   INSTEP_ERROR_ARGUMENT, "\"?[2J\" must end in a name");
    char name[16];
    const instep_content next = {name, "", 0};
    while (list.count < INSTEP_MAX_CONTENT) {
        snprintf(name, sizeof name, "%u", list.count);
        assert_ok(content_add(&list, &next, 1, no_file, NULL));
    }
    snprintf(name, sizeof name, "last");
    assert_refused(content_add(&list, &next, 1, no_file, &error), INSTEP_ERROR_LIMIT,
                   "last takes the content past the limit of 256");
    content_free(&list);

    instep_game game = fleet_game;
    game.content = files;
    assert_refused(instep_game_check(&game, &error), INSTEP_ERROR_GAME, "no content_count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_field_that_differs_is_named),
        cmocka_unit_test(an_input_a_setting_or_a_function_that_differs_is_named),
        cmocka_unit_test(any_two_schemas_that_differ_get_a_field_named),
        cmocka_unit_test(described_rules_settle_a_setup_and_check_input_as_the_game_would),
        cmocka_unit_test(a_description_that_is_cut_too_large_or_of_an_impossible_game_is_refused),
        cmocka_unit_test(a_stored_schema_may_not_name_a_field_twice),
        cmocka_unit_test(content_is_known_by_its_base_name_in_any_order),
        cmocka_unit_test(a_file_is_read_in_parts_and_hashes_as_its_bytes_do),
        cmocka_unit_test(faulty_content_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
