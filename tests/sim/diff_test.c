#include "tests/sim/sample.h"

#include <stdio.h>

#include "inspect/diff.h"

// Each entry as "path: server / client\n".
static void assert_entries(state_diff *diff, const char *expected) {
    char text[4096] = "";
    for (uint32_t i = 0; i < diff->count; i++) {
        const diff_entry *entry = &diff->entries[i];
        const size_t size = strlen(text);
        snprintf(text + size, sizeof text - size, "%s: %s / %s\n", entry->path, entry->server,
                 entry->client);
    }
    assert_string_equal(text, expected);
    diff_free(diff);
}

static state_diff diff_from_sample(const fleet *client, uint32_t most) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    schema *loaded = reloaded(s);
    const fleet server = sample_fleet();
    buffer ours = encoding_of(s, &server);
    buffer theirs = encoding_of(s, client);
    state_diff diff;
    assert_ok(diff_states(loaded, buffer_span(&ours), buffer_span(&theirs), most, &diff, NULL));
    buffer_free(&ours);
    buffer_free(&theirs);
    schema_destroy(loaded);
    schema_destroy(s);
    return diff;
}

static void assert_diff(const fleet *client, const char *expected) {
    state_diff diff = diff_from_sample(client, 100);
    assert_int_equal(diff.total, diff.count);
    assert_entries(&diff, expected);
}

TEST(changed_fields_are_named_with_both_values) {
    fleet f = sample_fleet();
    assert_diff(&f, "");
    f.ships[1].pos.x++;
    f.score[0] = 3;
    assert_diff(&f, "score[0]: -2 / 3\nships[1].pos.x: 104.25 / 104.2500153\n");
}

TEST(one_missed_spawn_is_one_entry) {
    fleet f = sample_fleet();
    f.ships[0] = f.ships[--f.ships_count];
    assert_diff(&f, "ships[0]: id 10 / missing\n");
    f = sample_fleet();
    f.ships[f.ships_count++] = f.ships[0];
    f.ships[0].id = 99;
    assert_diff(&f, "ships[0]: missing / id 99\n");
}

TEST(paths_use_the_servers_index) {
    fleet f = sample_fleet();
    f.ships[1] = f.ships[--f.ships_count];
    f.ships[1].alive = false;
    state_diff diff = diff_from_sample(&f, 100);
    assert_string_equal(diff.entries[1].client_path, "ships[1].alive");
    assert_entries(&diff, "ships[1]: id 11 / missing\nships[2].alive: true / false\n");
}

TEST(same_elements_in_another_order_are_one_entry) {
    const fleet server = sample_fleet();
    fleet f = server;
    f.ships[1] = server.ships[2];
    f.ships[2] = server.ships[1];
    assert_diff(&f, "ships[1]: id 11 / id 12\n");
}

TEST(list_without_a_key_is_paired_by_index) {
    fleet f = sample_fleet();
    f.ships[1].cargo_count = 1;
    f.ships[2].cargo_count = 1;
    assert_diff(&f, "ships[1].cargo[1]: -6 / missing\nships[2].cargo[0]: missing / 0\n");
}

TEST(output_is_bounded_but_all_are_counted) {
    const fleet f = {.tick = 1};
    state_diff diff = diff_from_sample(&f, 1);
    assert_int_equal(diff.total, 7);
    assert_entries(&diff, "tick: 0 / 1\n");
}

TEST(undescribed_states_differ_by_byte_offset) {
    state_diff diff;
    assert_ok(diff_states(NULL, BYTES(1, 2, 3), BYTES(1, 9, 3, 4), 100, &diff, NULL));
    assert_entries(&diff, "size: 3 / 4\nbyte 1: 2 / 9\n");
}

static void assert_summary(span server, span client, const char *expected) {
    state_diff diff;
    char text[DIFF_TEXT_BYTES];
    assert_ok(diff_states(NULL, server, client, 1, &diff, NULL));
    diff_summarise(&diff, text);
    assert_string_equal(text, expected);
    diff_free(&diff);
}

TEST(a_summary_counts_bytes_apart_from_the_size) {
    assert_summary(BYTES(1, 2), BYTES(1, 9), "1 byte differs");
    assert_summary(BYTES(1, 2), BYTES(8, 9), "2 bytes differ");
    assert_summary(BYTES(1, 2), BYTES(1), "The size differs");
    assert_summary(BYTES(1, 2), BYTES(8), "The size and 1 byte differ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_fields_are_named_with_both_values),
        cmocka_unit_test(a_summary_counts_bytes_apart_from_the_size),
        cmocka_unit_test(one_missed_spawn_is_one_entry),
        cmocka_unit_test(paths_use_the_servers_index),
        cmocka_unit_test(same_elements_in_another_order_are_one_entry),
        cmocka_unit_test(list_without_a_key_is_paired_by_index),
        cmocka_unit_test(output_is_bounded_but_all_are_counted),
        cmocka_unit_test(undescribed_states_differ_by_byte_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
