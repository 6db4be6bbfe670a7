// Games that keep their state behind pointers, and save and load it.
#include "tests/sim/sample.h"

#include "tests/broken/chain.h"

typedef struct pair {
    rules *rules;
    world *first, *second;
    buffer bytes;
} pair;

// The first world is two ticks on, and the second five.
static pair pair_open(const instep_game *game) {
    const instep_setup setup = {.seed = 10, .tick_rate = 60, .players = 1, .seat_count = 1};
    pair p = {.rules = rules_create(game, NULL)};
    p.first = world_create(p.rules, &setup, NULL);
    p.second = world_create(p.rules, &setup, NULL);
    for (int i = 0; i < 7; i++) {
        assert_ok(world_feed(i < 2 ? p.first : p.second, (span){0}, NULL));
        world_step(i < 2 ? p.first : p.second, 0);
    }
    return p;
}

static void pair_close(pair *p) {
    world_destroy(p->first);
    world_destroy(p->second);
    rules_destroy(p->rules);
    buffer_free(&p->bytes);
}

static void assert_state(pair *p, world *w, span expected) {
    assert_ok(world_encode(w, &p->bytes, NULL));
    assert_span_equal(buffer_span(&p->bytes), expected);
}

static void check_game(const instep_game *game, span at_two, const char *path, span corrupted) {
    pair p = pair_open(game);
    assert_state(&p, p.first, at_two);
    assert_ok(world_copy(p.second, p.first, NULL));
    assert_state(&p, p.second, at_two);
    assert_ok(rules_check_path(p.rules, path, NULL));
    assert_ok(world_corrupt(p.second, path, NULL));
    assert_state(&p, p.second, corrupted);
    assert_ok(world_load(p.first, &(snapshot){2, BYTES(0), corrupted}, NULL));
    assert_state(&p, p.first, corrupted);
    pair_close(&p);
}

TEST(described_save_is_encoded_copied_corrupted_and_loaded) {
    check_game(&described_chain, BYTES(12, 2, 0, 0, 0, 12, 11), "links[1]",
               BYTES(12, 2, 0, 0, 0, 12, 10));
}

TEST(undescribed_save_is_encoded_copied_corrupted_and_loaded) {
    check_game(&undescribed_chain, BYTES(12, 12, 11), "byte 2", BYTES(12, 12, 10));
    check_game(&undescribed_chain, BYTES(12, 12, 11), "byte2", BYTES(12, 12, 10));
}

TEST(undescribed_state_refuses_bad_bytes_and_paths) {
    pair p = pair_open(&undescribed_chain);
    assert_refused(world_corrupt(p.first, "byte 3", &error), INSTEP_ERROR_ARGUMENT, "has 3 bytes");
    assert_refused(rules_check_path(p.rules, "sum", &error), INSTEP_ERROR_ARGUMENT, "as in byte12");
    assert_refused(world_load(p.first, &(snapshot){.roster = BYTES(0)}, &error),
                   INSTEP_ERROR_DAMAGED, "`load` refused");
    pair_close(&p);
}

static void *create_nothing(const instep_setup *setup) {
    (void)setup;
    return NULL;
}

TEST(a_create_that_returns_null_is_named) {
    instep_game game = undescribed_chain;
    game.create = create_nothing;
    rules *r = rules_create(&game, NULL);
    const instep_setup setup = {.tick_rate = 60, .players = 1, .seat_count = 1};
    instep_error error;
    assert_null(world_create(r, &setup, &error));
    assert_int_equal(error.status, INSTEP_ERROR_MEMORY);
    assert_non_null(strstr(error.message, "`create` returned NULL"));
    rules_destroy(r);
}

static size_t claimed_size, growth;

static size_t save_claimed_size(const void *state, void *bytes, size_t capacity) {
    (void)state;
    const size_t size = claimed_size + growth * capacity;
    if (size <= capacity) {
        memset(bytes, 7, size);
    }
    return size;
}

static instep_status encode_claim(instep_game game, size_t size, instep_error *error) {
    game.save = save_claimed_size;
    claimed_size = size;
    pair p = pair_open(&game);
    const instep_status status = world_encode(p.first, &p.bytes, error);
    assert_true(status != INSTEP_OK || (p.bytes.size == size && p.bytes.data[size - 1] == 7));
    pair_close(&p);
    return status;
}

TEST(save_is_given_more_room_but_held_to_its_limits) {
    assert_ok(encode_claim(undescribed_chain, 100000, NULL));
    assert_refused(encode_claim(undescribed_chain, SIZE_MAX, &error), INSTEP_ERROR_LIMIT,
                   "limit of 16777216");
    assert_refused(encode_claim(described_chain, 3, &error), INSTEP_ERROR_GAME,
                   "gave 3 bytes, but its `state` describes 48");
    growth = 2;
    assert_refused(encode_claim(undescribed_chain, 1, &error), INSTEP_ERROR_GAME,
                   "two different sizes");
    growth = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(described_save_is_encoded_copied_corrupted_and_loaded),
        cmocka_unit_test(undescribed_save_is_encoded_copied_corrupted_and_loaded),
        cmocka_unit_test(undescribed_state_refuses_bad_bytes_and_paths),
        cmocka_unit_test(a_create_that_returns_null_is_named),
        cmocka_unit_test(save_is_given_more_room_but_held_to_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
