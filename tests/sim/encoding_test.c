#include "tests/sim/sample.h"

// clang-format off
static const uint8_t sample_bytes[] = {
    0, 0, 0, 0, 0, 0, 0, 0,  0xfe, 0xff, 7, 0,  3, 0, 0, 0,
    1,  10, 0,  0, 0, 1, 0,       0, 0, 0, 0,           0, 0, 0, 0,
    0,  11, 0,  0, 0x40, 104, 0,  0, 0, 0, 0,           2, 0, 0, 0,  5, 0xfa,
    1,  12, 0,  0, 0, 0, 0,       0, 0x80, 0xff, 0xff,  0, 0, 0, 0,
    0, 0, 0, 0x3f};
// clang-format on
static const span sample = {sample_bytes, sizeof sample_bytes};

static void assert_encodes_as_sample(const fleet *f) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    buffer out = encoding_of(s, f);
    assert_span_equal(buffer_span(&out), sample);
    buffer_free(&out);
    schema_destroy(s);
}

TEST(encoding_is_declared_order_little_endian_and_live_elements_only) {
    const fleet f = sample_fleet();
    assert_encodes_as_sample(&f);
}

TEST(hash_is_xxh3_and_frozen) {
    assert_int_equal(hash_bytes((span){sample_bytes, 0}), UINT64_C(0x2d06800538d394c2));
    assert_int_equal(hash_bytes(sample), UINT64_C(0xeb8c740091aa44e0));
}

TEST(padding_and_dead_slots_are_neither_encoded_nor_written) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    fleet f;
    memset(&f, 0xa5, sizeof f);
    assert_ok(schema_decode(s, sample, &f, NULL));
    assert_int_equal(f.ships[3].id, 0xa5a5);
    assert_int_equal(((const uint8_t *)f.ships)[1], 0xa5);
    assert_encodes_as_sample(&f);
    schema_destroy(s);
}

TEST(bool_that_holds_another_value_counts_as_true) {
    fleet f = sample_fleet();
    memset(&f.ships[0].alive, 0x80, 1);
    assert_encodes_as_sample(&f);
}

TEST(list_past_its_capacity_is_named_and_not_encoded) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    fleet f = sample_fleet();
    fleet copy = {0};
    buffer out = {0};
    f.ships[2].cargo_count = 4;
    assert_refused(schema_encode(s, &f, &out, &error), INSTEP_ERROR_GAME,
                   "list ships[2].cargo holds 4, past its capacity of 3");
    f.ships_count = UINT32_MAX;
    assert_refused(schema_copy(s, &copy, &f, &error), INSTEP_ERROR_GAME,
                   "list ships holds 4294967295, past its capacity of 8");
    assert_int_equal(out.size, 0);
    schema_destroy(s);
}

#define HOARD(FIELD, ARRAY, LIST) LIST(instep_u8, coins, INSTEP_MAX_STATE_BYTES)
INSTEP_STRUCT(hoard, HOARD)

TEST(state_past_the_limit_is_refused_before_memory_is_taken) {
    static hoard h;
    schema *s = compiled(INSTEP_TYPE(hoard));
    buffer out = {0};
    h.coins_count = INSTEP_MAX_STATE_BYTES;
    assert_refused(schema_encode(s, &h, &out, &error), INSTEP_ERROR_LIMIT, "limit of 16777216");
    assert_null(out.data);
    schema_destroy(s);
}

TEST(damaged_encoding_is_named_and_changes_nothing) {
    schema *s = compiled(INSTEP_TYPE(fleet));
    fleet f = sample_fleet();
    uint8_t bytes[sizeof sample_bytes + 1] = {0};
    const span whole = {bytes, sample.size};
    memcpy(bytes, sample.data, sample.size);
    assert_refused(schema_check(s, (span){bytes, sizeof bytes}, &error), INSTEP_ERROR_DAMAGED,
                   "too many");
    for (size_t size = 0; size < sample.size; size++) {
        assert_refused(schema_check(s, (span){bytes, size}, &error), INSTEP_ERROR_DAMAGED,
                       "too few");
    }
    bytes[0] = 99;
    bytes[31] = 2;
    assert_refused(schema_decode(s, whole, &f, &error), INSTEP_ERROR_DAMAGED,
                   "bool ships[1].alive holds 2");
    bytes[12] = 9;
    assert_refused(schema_decode(s, whole, &f, &error), INSTEP_ERROR_DAMAGED, "list ships holds 9");
    assert_encodes_as_sample(&f);
    schema_destroy(s);
}

typedef struct legacy {
    const char *label;
    int32_t hits[2];
    int32_t used;
} legacy;

static const instep_type *legacy_description(void) {
    static const instep_field fields[] = {{.name = "hits",
                                           .type = INSTEP_TYPE(instep_i32),
                                           .shape = INSTEP_SHAPE_LIST,
                                           .length = 2,
                                           .offset = offsetof(legacy, hits),
                                           .size = sizeof(int32_t[2]),
                                           .count_offset = offsetof(legacy, used)}};
    static const instep_type type = {INSTEP_KIND_STRUCT, sizeof(legacy), fields, 1};
    return &type;
}

TEST(hand_written_table_leaves_other_members_alone) {
    schema *s = compiled(legacy_description);
    const legacy from = {"from", {7, 8}, 1};
    legacy to = {"to", {1, 2}, 2};
    buffer out = encoding_of(s, &from);
    assert_span_equal(buffer_span(&out), BYTES(1, 0, 0, 0, 7, 0, 0, 0));
    assert_ok(schema_copy(s, &to, &from, NULL));
    assert_string_equal(to.label, "to");
    assert_int_equal(to.used, 1);
    assert_int_equal(to.hits[0], 7);
    assert_int_equal(to.hits[1], 0);
    buffer_free(&out);
    schema_destroy(s);
}

TEST(portable_form_is_frozen) {
    schema *s = compiled(INSTEP_TYPE(stick));
    buffer out = {0};
    schema_save(s, &out);
    assert_span_equal(buffer_span(&out),
                      BYTES(2, 2, 4, 'f', 'i', 'r', 'e', 1, 0, 1, 4, 't', 'u', 'r', 'n', 5, 0, 1));
    buffer_free(&out);
    schema_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoding_is_declared_order_little_endian_and_live_elements_only),
        cmocka_unit_test(hash_is_xxh3_and_frozen),
        cmocka_unit_test(padding_and_dead_slots_are_neither_encoded_nor_written),
        cmocka_unit_test(bool_that_holds_another_value_counts_as_true),
        cmocka_unit_test(list_past_its_capacity_is_named_and_not_encoded),
        cmocka_unit_test(state_past_the_limit_is_refused_before_memory_is_taken),
        cmocka_unit_test(damaged_encoding_is_named_and_changes_nothing),
        cmocka_unit_test(hand_written_table_leaves_other_members_alone),
        cmocka_unit_test(portable_form_is_frozen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
