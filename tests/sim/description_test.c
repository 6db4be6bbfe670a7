// Descriptions that must be refused, from a game or from a log.
#include "tests/sim/sample.h"

#include <stdio.h>

static instep_field rows[INSTEP_MAX_SCHEMA_FIELDS + 1];
static instep_type edited;

static const instep_type *edited_description(void) {
    return &edited;
}

// Starts a fresh copy of `fleet`'s description, and gives one of its rows to spoil.
static instep_field *fresh_row(size_t index) {
    edited = *INSTEP_TYPE(fleet)();
    memcpy(rows, edited.fields, edited.field_count * sizeof rows[0]);
    edited.fields = rows;
    return &rows[index];
}

static instep_status compile_edited(instep_error *error) {
    schema_destroy(schema_compile(edited_description, "state", error));
    return error->status;
}

#define assert_invalid(words) assert_refused(compile_edited(&error), INSTEP_ERROR_GAME, words)

TEST(size_that_does_not_fit_the_type_is_refused) {
    fresh_row(0)->type = INSTEP_TYPE(instep_u32);
    assert_invalid("state field tick has a size of 8 bytes, but is described as 1 of 4");
    fresh_row(1)->length = 3;
    assert_invalid("field score has a size of 4 bytes");
    fresh_row(1)->length = 0;
    assert_invalid("field score has a length of 0");
    fresh_row(0)->length = 2;
    assert_invalid("field tick has a length of 2");
}

TEST(field_outside_its_struct_is_refused) {
    fresh_row(3)->offset = SIZE_MAX - 1;
    assert_invalid("field heat lies outside");
    fresh_row(2)->count_offset = sizeof(fleet) - 3;
    assert_invalid("field ships lies outside");
}

TEST(overlap_is_refused) {
    fresh_row(1)->offset = 7;
    assert_invalid("field score overlaps the field tick");
    fresh_row(2)->count_offset = offsetof(fleet, score);
    assert_invalid("field ships overlaps the field score");
    fresh_row(2)->count_offset = offsetof(fleet, ships);
    assert_invalid("field ships overlaps its own count");
    fresh_row(3)->offset = offsetof(fleet, ships_count);
    assert_invalid("field heat overlaps the field ships");
}

TEST(odd_or_repeated_name_is_refused) {
    const char *const names[] = {
        NULL,
        "",
        "a.b",
        "1st",
        "a b",
        "\x1b[2J",
        "a123456789012345678901234567890123456789012345678901234567890123"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        fresh_row(1)->name = names[i];
        assert_invalid("use a C identifier");
    }
    fresh_row(1)->name = "tick";
    assert_invalid("field tick is described twice");
}

TEST(key_must_be_one_scalar_of_a_lists_elements) {
    fresh_row(2)->key = "uid";
    assert_invalid("field ships has the key \"uid\", which its elements lack");
    fresh_row(2)->key = "pos";
    assert_invalid("not a single value");
    fresh_row(1)->key = "id";
    assert_invalid("field score has a key, but is not a list");
}

TEST(missing_or_unknown_type_is_refused) {
    fresh_row(0)->type = NULL;
    assert_invalid("field tick has no type");
    fresh_row(0)->shape = (instep_shape)3;
    assert_invalid("field tick has an unknown shape");
    edited = (instep_type){(instep_kind)13, 4, NULL, 0};
    assert_invalid("unknown kind, 13");
    edited = (instep_type){INSTEP_KIND_U16, 4, NULL, 0};
    assert_invalid("its kind takes 2");
    edited = (instep_type){INSTEP_KIND_STRUCT, 4, NULL, 0};
    assert_invalid("without fields");
}

TEST(struct_that_contains_itself_is_refused) {
    fresh_row(0)->type = edited_description;
    assert_refused(compile_edited(&error), INSTEP_ERROR_LIMIT, "tick.tick nests structs past");
}

TEST(field_limit_is_exact) {
    static char names[INSTEP_MAX_SCHEMA_FIELDS + 1][8];
    for (uint32_t i = 0; i <= INSTEP_MAX_SCHEMA_FIELDS; i++) {
        snprintf(names[i], sizeof names[i], "f%u", (unsigned)i);
        rows[i] = (instep_field){names[i], INSTEP_TYPE(instep_bool), 0, 1, i, 1, 0, NULL};
    }
    edited = (instep_type){INSTEP_KIND_STRUCT, 5000, rows, INSTEP_MAX_SCHEMA_FIELDS};
    schema_destroy(compiled(edited_description));
    edited.field_count++;
    assert_refused(compile_edited(&error), INSTEP_ERROR_LIMIT, "limit of 4096 fields");
}

TEST(state_that_can_never_fit_is_refused) {
    const uint32_t size = INSTEP_MAX_STATE_BYTES + 1;
    rows[0] =
        (instep_field){"map", INSTEP_TYPE(instep_u8), INSTEP_SHAPE_ARRAY, size, 0, size, 0, 0};
    edited = (instep_type){INSTEP_KIND_STRUCT, size, rows, 1};
    assert_refused(compile_edited(&error), INSTEP_ERROR_LIMIT, "limit of 16777216 bytes");
}

static instep_status load_nested(uint32_t depth, instep_error *error) {
    buffer saved = {0};
    put_varint(&saved, depth);
    for (uint32_t i = 1; i <= depth; i++) {
        const uint8_t field[] = {1, 1, 'a', i < depth ? INSTEP_KIND_STRUCT : INSTEP_KIND_U8, 0, 1};
        put_bytes(&saved, field, sizeof field);
    }
    for (uint32_t i = 1; i < depth; i++) {
        put_varint(&saved, 0);
    }
    schema_destroy(schema_load(buffer_span(&saved), error));
    buffer_free(&saved);
    return error->status;
}

TEST(stored_schema_is_bounded_in_depth_and_fields) {
    instep_error problem = {0};
    assert_ok(load_nested(INSTEP_MAX_SCHEMA_DEPTH, &problem));
    assert_refused(load_nested(INSTEP_MAX_SCHEMA_DEPTH + 1, &error), INSTEP_ERROR_LIMIT, "nests");
    assert_null(schema_load(BYTES(0xff, 0xff, 0xff, 0xff, 0x0f), &problem));
    assert_error(problem, INSTEP_ERROR_LIMIT, "4096 fields");
    assert_null(schema_load(BYTES(1, 1, 1, '"', INSTEP_KIND_U8, 0, 1), &problem));
    assert_error(problem, INSTEP_ERROR_DAMAGED, "schema is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_that_does_not_fit_the_type_is_refused),
        cmocka_unit_test(field_outside_its_struct_is_refused),
        cmocka_unit_test(overlap_is_refused),
        cmocka_unit_test(odd_or_repeated_name_is_refused),
        cmocka_unit_test(key_must_be_one_scalar_of_a_lists_elements),
        cmocka_unit_test(missing_or_unknown_type_is_refused),
        cmocka_unit_test(struct_that_contains_itself_is_refused),
        cmocka_unit_test(field_limit_is_exact),
        cmocka_unit_test(state_that_can_never_fit_is_refused),
        cmocka_unit_test(stored_schema_is_bounded_in_depth_and_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
