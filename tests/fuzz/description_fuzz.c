// A game's description from a stranger, and all that a relay then does with the rules.
#include "games/games.h"
#include "log/memory_store.h"
#include "log/reader.h"
#include "sim/mismatch.h"
#include "tests/fuzz/actor.h"

static void require_same_again(const rules *r) {
    buffer bytes = {0};
    description_put(&bytes, r);
    rules *again = rules_from_description(buffer_span(&bytes), NULL);
    REQUIRE(again && rules_compare(again, "a", r, "b", NULL) == INSTEP_OK);
    rules_destroy(again);
    buffer_free(&bytes);
}

static void compare_with_ledger(const rules *r) {
    const instep_game ledger = small_ledger();
    rules *ours = rules_create(&ledger, NULL);
    const game_summary our_summary = summary_of(ours), their_summary = summary_of(r);
    instep_error error = {0};
    REQUIRE(rules_compare(r, "a", ours, "b", &error) ==
            summary_compare(&their_summary, "a", &our_summary, "b", NULL));
    require_plain(error.message);
    rules_destroy(ours);
}

static void require_loggable(const rules *r) {
    log_header header = {.seat = INSTEP_NO_SEAT, .setup = {.tick_rate = 60, .seat_count = 1}};
    REQUIRE(rules_apply_settings(r, NULL, 0, &header.setup, NULL) == INSTEP_OK);
    REQUIRE(rules_check_setup(r, &header.setup, NULL) == INSTEP_OK);
    memory_store logs = {0};
    const instep_store store = memory_store_use(&logs);
    REQUIRE(log_close(log_open(&store, r, &header, NULL), 0, 0, NULL) == INSTEP_OK);

    log_file *file = log_file_open(memory_source(buffer_span(&logs.first->bytes)), NULL);
    REQUIRE(file && file->identity.fingerprint == r->identity.fingerprint);
    log_file_close(file);
    memory_store_free(&logs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const span input = {data, size};
    instep_error error = {0};
    rules *r = rules_from_description(input, &error);
    REQUIRE((r != NULL) == (error.status == INSTEP_OK));
    require_plain(error.message);
    if (!r) {
        return 0;
    }
    require_same_again(r);
    compare_with_ledger(r);
    require_loggable(r);
    if (r->held) {
        schema_check(r->held, (span){data, (size_t)min_u64(size, r->held_size)}, NULL);
    }
    if (r->command) {
        schema_check(r->command, input, NULL);
    }
    rules_destroy(r);
    return 0;
}

static void add_game(void (*add)(span input), const instep_game *game) {
    static const instep_content content[] = {{"a.map", "a", 1}, {"b.map", "b", 1}};
    rules *r = rules_create(game, NULL);
    buffer bytes = {0};
    for (size_t count = 0; count <= 2; count += 2) {
        REQUIRE(content_add(&r->content, content, count, NULL, NULL) == INSTEP_OK);
        buffer_clear(&bytes);
        description_put(&bytes, r);
        add(buffer_span(&bytes));
    }
    buffer_free(&bytes);
    rules_destroy(r);
}

void fuzz_seeds(void (*add)(span input)) {
    for (const instep_game *const *game = builtin_games; *game; game++) {
        add_game(add, *game);
    }
    const instep_game ledger = small_ledger();
    add_game(add, &ledger);
    // A game of globals, which has a `hash` and nothing else.
    add(SCRIPT(1, 'g', 1, 4, 0, 1, 0, 0, 0, 0, 0));
}
