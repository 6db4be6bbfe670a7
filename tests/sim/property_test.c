// What must hold for every description, tried on seeded random ones.
#include "tests/sim/sample.h"

#include <stdlib.h>

#include "inspect/diff.h"
#include "inspect/fields.h"
#include "tests/sim/random_schema.h"

enum {
    SEEDS = 400
};

typedef struct trial {
    instep_rng rng;
    const instep_type *type;
    schema *schema, *loaded;
    uint8_t *object, *other;
    buffer encoded;
} trial;

static void for_each_trial(void (*check)(trial *t)) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        trial t = {.rng = instep_rng_seed(seed)};
        const instep_describe describe = random_description(&t.rng);
        t.type = describe();
        t.schema = compiled(describe);
        t.loaded = reloaded(t.schema);
        t.object = random_object(&t.rng, t.type);
        t.other = random_object(&t.rng, t.type);
        t.encoded = encoding_of(t.schema, t.object);
        check(&t);
        buffer_free(&t.encoded);
        free(t.object);
        free(t.other);
        schema_destroy(t.schema);
        schema_destroy(t.loaded);
    }
}

static void assert_plainly_encodes_as(const trial *t, const uint8_t *object, span expected) {
    buffer plain = {0};
    plain_encode(t->type, object, &plain);
    assert_span_equal(buffer_span(&plain), expected);
    buffer_free(&plain);
}

static void check_round_trip(trial *t) {
    assert_plainly_encodes_as(t, t->object, buffer_span(&t->encoded));
    assert_true(t->encoded.size <= schema_max_encoded_size(t->loaded));
    assert_ok(schema_decode(t->schema, buffer_span(&t->encoded), t->other, NULL));
    assert_plainly_encodes_as(t, t->other, buffer_span(&t->encoded));
}

TEST(runs_of_bytes_agree_with_a_field_by_field_encoder) {
    for_each_trial(check_round_trip);
}

static void check_copy(trial *t) {
    uint8_t *twin = test_malloc(t->type->size);
    memcpy(twin, t->other, t->type->size);
    assert_ok(schema_copy(t->schema, t->other, t->object, NULL));
    assert_ok(schema_decode_over(t->schema, buffer_span(&t->encoded), twin, NULL));
    assert_memory_equal(twin, t->other, t->type->size);
    test_free(twin);
}

TEST(copy_leaves_the_same_bytes_as_a_load) {
    for_each_trial(check_copy);
}

typedef struct chosen_field {
    instep_rng *rng;
    uint32_t seen;
    char path[PATH_BYTES];
} chosen_field;

static bool choose_field(void *user, const field_visit *visit) {
    chosen_field *c = user;
    if (visit->kind == VISIT_VALUE && instep_rng_below(c->rng, ++c->seen) == 0) {
        memcpy(c->path, visit->path, strlen(visit->path) + 1);
    }
    return true;
}

static void check_paths(trial *t) {
    const span encoded = buffer_span(&t->encoded);
    chosen_field c = {.rng = &t->rng};
    assert_ok(fields_walk(t->loaded, encoded, choose_field, &c, NULL));
    if (c.seen == 0) {
        return;
    }
    field_place place;
    assert_ok(schema_locate(t->schema, c.path, t->object, &place, NULL));
    t->object[place.offset] = t->object[place.offset] == 0;

    buffer changed = encoding_of(t->schema, t->object);
    state_diff diff;
    assert_ok(diff_states(t->loaded, encoded, buffer_span(&changed), 1, &diff, NULL));
    assert_int_equal(diff.count, 1);
    // A changed key makes its element another one, or its twin's partner.
    if (diff.total == 1) {
        assert_string_equal(diff.entries->path, c.path);
        assert_string_not_equal(diff.entries->server, diff.entries->client);
    }
    diff_free(&diff);
    buffer_free(&changed);
}

TEST(walking_locating_and_diffing_agree_on_paths) {
    for_each_trial(check_paths);
}

static span damage(trial *t, buffer *bytes) {
    const uint32_t size = (uint32_t)bytes->size;
    const uint32_t at = instep_rng_below(&t->rng, size);
    bytes->data[at] = (uint8_t)instep_rng_below(&t->rng, at % 2 ? 4 : 256);
    const bool cut = instep_rng_below(&t->rng, 8) == 0;
    return (span){bytes->data, cut ? instep_rng_below(&t->rng, size) : size};
}

static void check_damaged_states(trial *t) {
    buffer bytes = encoding_of(t->schema, t->object);
    for (int i = 0; i < 8; i++) {
        const span damaged = damage(t, &bytes);
        const instep_status status = schema_decode(t->schema, damaged, t->other, NULL);
        state_diff diff;
        assert_int_equal(diff_states(t->loaded, buffer_span(&t->encoded), damaged, 2, &diff, NULL),
                         status);
        if (status == INSTEP_OK) {
            assert_plainly_encodes_as(t, t->other, damaged);
            assert_int_equal(diff.total == 0, span_equal(damaged, buffer_span(&t->encoded)));
        } else {
            assert_int_equal(status, INSTEP_ERROR_DAMAGED);
        }
        diff_free(&diff);
    }
    buffer_free(&bytes);
}

TEST(damaged_state_is_refused_or_is_another_exact_encoding) {
    for_each_trial(check_damaged_states);
}

static void check_damaged_schemas(trial *t) {
    for (int i = 0; i < 20; i++) {
        buffer saved = {0};
        schema_save(t->schema, &saved);
        instep_error error = {0};
        schema *s = schema_load(damage(t, &saved), &error);
        if (s) {
            char line[200];
            fields_line(s, buffer_span(&t->encoded), line, sizeof line);
            assert_int_equal(strcmp(line, "(damaged)") != 0,
                             schema_check(s, buffer_span(&t->encoded), NULL) == INSTEP_OK);
        } else {
            assert_true(error.status == INSTEP_ERROR_DAMAGED || error.status == INSTEP_ERROR_LIMIT);
        }
        schema_destroy(s);
        buffer_free(&saved);
    }
}

TEST(damaged_schema_is_refused_or_safe_to_use) {
    for_each_trial(check_damaged_schemas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_bytes_agree_with_a_field_by_field_encoder),
        cmocka_unit_test(copy_leaves_the_same_bytes_as_a_load),
        cmocka_unit_test(walking_locating_and_diffing_agree_on_paths),
        cmocka_unit_test(damaged_state_is_refused_or_is_another_exact_encoding),
        cmocka_unit_test(damaged_schema_is_refused_or_safe_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
