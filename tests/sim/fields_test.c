#include "tests/sim/sample.h"

#include <stdlib.h>

#include "inspect/fields.h"

static void assert_text(instep_kind kind, uint64_t bits, const char *expected) {
    char text[VALUE_TEXT_BYTES];
    value_format((field_value){kind, bits}, text);
    assert_string_equal(text, expected);
}

TEST(values_are_shown_in_their_own_type) {
    assert_text(INSTEP_KIND_BOOL, 1, "true");
    assert_text(INSTEP_KIND_U8, 255, "255");
    assert_text(INSTEP_KIND_I8, 0x80, "-128");
    assert_text(INSTEP_KIND_I64, UINT64_C(1) << 63, "-9223372036854775808");
    assert_text(INSTEP_KIND_U64, UINT64_MAX, "18446744073709551615");
    assert_text(INSTEP_KIND_FIX, 0x684000, "104.25");
    assert_text(INSTEP_KIND_FIX, 0x684001, "104.2500153");
    assert_text(INSTEP_KIND_FIX, 100 << 16, "100");
    assert_text(INSTEP_KIND_FIX, 0, "0");
    assert_text(INSTEP_KIND_FIX, 0xffffffff, "-0.0000153");
    assert_text(INSTEP_KIND_FIX, 0x80000000, "-32768");
    assert_text(INSTEP_KIND_F32, 0x3dcccccd, "0.1");
    assert_text(INSTEP_KIND_F32, 0x80000000, "-0");
    assert_text(INSTEP_KIND_F32, 0xff800000, "-inf");
    assert_text(INSTEP_KIND_F32, 0x7fc00001, "nan(0x7fc00001)");
    assert_text(INSTEP_KIND_F64, UINT64_C(0x3fd3333333333334), "0.30000000000000004");
}

TEST(text_of_a_number_reads_back_as_the_same_bits) {
    instep_rng rng = instep_rng_seed(1);
    for (int i = 0; i < 5000; i++) {
        const uint64_t bits = instep_rng_u64(&rng) & ~UINT64_C(0x0010000000800000); // finite
        const field_value wide = {INSTEP_KIND_F64, bits};
        const field_value narrow = {INSTEP_KIND_F32, (uint32_t)bits};
        const field_value fix = {INSTEP_KIND_FIX, (uint32_t)bits};
        char text[VALUE_TEXT_BYTES];
        value_format(wide, text);
        assert_true(strtod(text, NULL) == value_number(wide));
        value_format(narrow, text);
        assert_true(strtof(text, NULL) == value_number(narrow));
        value_format(fix, text);
        assert_float_equal((float)(strtod(text, NULL) - value_number(fix)), 0, 1e-7f);
    }
}

TEST(only_what_json_keeps_is_a_literal) {
    assert_true(value_is_json_literal((field_value){INSTEP_KIND_U32, UINT32_MAX}));
    assert_true(value_is_json_literal((field_value){INSTEP_KIND_F64, 0}));
    assert_false(value_is_json_literal((field_value){INSTEP_KIND_U64, 1}));
    assert_false(value_is_json_literal((field_value){INSTEP_KIND_F32, 0x7f800000}));
}

TEST(line_shows_nesting_and_is_cut_to_fit) {
    schema *s = compiled(INSTEP_TYPE(ship));
    const fleet f = sample_fleet();
    buffer bytes = encoding_of(s, &f.ships[1]);
    char line[80];
    fields_line(s, buffer_span(&bytes), line, sizeof line);
    assert_string_equal(line, "alive false, id 11, pos {x 104.25, y 0}, cargo [5, -6]");
    fields_line(s, buffer_span(&bytes), line, 16);
    assert_string_equal(line, "alive false,...");
    fields_line(s, BYTES(1), line, sizeof line);
    assert_string_equal(line, "(damaged)");
    buffer_free(&bytes);
    schema_destroy(s);
}

static void assert_place(const char *path, size_t offset, size_t size, instep_kind kind) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    field_place place;
    assert_ok(schema_locate(s, path, NULL, &place, NULL));
    assert_int_equal(place.offset, offset);
    assert_int_equal(place.size, size);
    assert_int_equal(place.kind, kind);
    schema_destroy(s);
}

TEST(path_is_located_in_the_struct) {
    assert_place("ships[7].pos.y", offsetof(fleet, ships[7].pos.y), 4, INSTEP_KIND_FIX);
    assert_place(" ships[ 1 ] . id ", offsetof(fleet, ships[1].id), 2, INSTEP_KIND_U16);
    assert_place("ships[2].cargo_count", offsetof(fleet, ships[2].cargo_count), 4, INSTEP_KIND_U32);
    assert_place("ships[2]", offsetof(fleet, ships[2]), sizeof(ship), INSTEP_KIND_STRUCT);
    assert_place("score", offsetof(fleet, score), 4, INSTEP_KIND_STRUCT);
}

TEST(wrong_path_is_told_what_is_there) {
    static const char *const cases[][2] = {{"", "the state has tick, score, ships, heat"},
                                           {"shps[1]", "the state has tick, score, ships, heat"},
                                           {"ships[1].pos.z", "ships[1].pos has x, y"},
                                           {"ships[1].pos", "ships[1].pos has x, y"},
                                           {"ships[1].pos[0]", "ships[1].pos has x, y"},
                                           {"ships.id", "ships takes an index from [0] to [7]"},
                                           {"ships[8].id", "from [0] to [7]"},
                                           {"ships[-1].id", "from [0] to [7]"},
                                           {"ships[99999999999999999999999].id", "from [0] to [7]"},
                                           {"ships[3].id", "the list ships holds 3"},
                                           {"score", "as in score[0]"},
                                           {"score_count", "the state has"},
                                           {"heat.x", "heat is a single value"}};
    schema *s = compiled(INSTEP_TYPE(fleet));
    const fleet f = sample_fleet();
    field_place place;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_refused(schema_locate_scalar(s, cases[i][0], &f, &place, &error),
                       INSTEP_ERROR_ARGUMENT, cases[i][1]);
    }
    schema_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_shown_in_their_own_type),
        cmocka_unit_test(text_of_a_number_reads_back_as_the_same_bits),
        cmocka_unit_test(only_what_json_keeps_is_a_literal),
        cmocka_unit_test(line_shows_nesting_and_is_cut_to_fit),
        cmocka_unit_test(path_is_located_in_the_struct),
        cmocka_unit_test(wrong_path_is_told_what_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
