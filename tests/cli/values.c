// Values as people type them, and text on its way out to a shell or to JSON.
#include "cli/values.h"

#include <stdlib.h>
#include <string.h>

#include "cli/json.h"
#include "cli/shell.h"
#include "tests/unit.h"

static instep_error error;

static void assert_refused(instep_status status, const char *words) {
    assert_int_equal(status, INSTEP_ERROR_ARGUMENT);
    assert_says(error.message, words);
}

TEST(a_duration_reads_the_same_however_it_is_typed) {
    static const char *const texts[] = {"150",   "150ms", " 150 MS ", "0.15s",
                                        ".15 s", "+150",  "150.0",    "150000us"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        uint64_t us = 0;
        assert_int_equal(value_duration(texts[i], IN_MS, 0, 1000000, &us, &error), INSTEP_OK);
        assert_int_equal(us, 150000);
    }
    uint64_t us = 0;
    assert_int_equal(value_duration("1.5min", IN_SECONDS, 0, UINT32_MAX, &us, NULL), INSTEP_OK);
    assert_int_equal(us, 90000000);
}

TEST(an_ambiguous_value_gets_a_message_and_changes_nothing) {
    uint64_t number = 7;
    double fraction = 0;
    uint64_t rate_bit = 0;
    assert_refused(value_percent("0,5", &fraction, &error), "comma");
    assert_refused(value_whole("20,000", NULL, 0, 99999, &number, &error), "comma");
    assert_refused(value_whole("1GiB", "MIB", 0, 99999, &number, &error), "another unit than MIB");
    assert_refused(value_whole("20.000", NULL, 0, 99999, &number, &error), "not a whole number");
    assert_refused(value_duration("0.15", IN_MS, 0, 999999, &number, &error), "0.15s or 0.15ms");
    assert_refused(value_rate("16kB/s", &rate_bit, &error), "in bits");
    assert_int_equal(number, 7);
}

TEST(a_rate_that_may_be_in_bytes_is_refused_as_ambiguous) {
    static const char *const bytes[] = {"1MBps", "1 mBps", "125kBps",   "125KBps",
                                        "1MB/s", "1Mb/s",  "1MB",       "1MiB/s",
                                        "9Bps",  "1GBps",  "1 Mbytes/s"};
    static const char *const bits[] = {"1Mbps",   "1 mbps", "1MBPS",    "1MBit",
                                       "1MBit/s", "1M",     "1000Kbps", "1000"};
    uint64_t rate_bit = 0;
    for (size_t i = 0; i < sizeof bytes / sizeof bytes[0]; i++) {
        assert_refused(value_rate(bytes[i], &rate_bit, &error), "ambiguous");
    }
    for (size_t i = 0; i < sizeof bits / sizeof bits[0]; i++) {
        assert_int_equal(value_rate(bits[i], &rate_bit, NULL), INSTEP_OK);
        assert_int_equal(rate_bit, 1000000);
    }
}

TEST(what_is_no_number_is_refused) {
    static const char *const texts[] = {"", " ", "fast", "nan", "inf", "5x", "1e999", "5 5", "%"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        uint64_t number = 0;
        double fraction = 0;
        assert_refused(value_percent(texts[i], &fraction, &error), "is not a percentage");
        assert_refused(value_duration(texts[i], IN_MS, 0, 9, &number, &error), "is not a duration");
        assert_refused(value_whole(texts[i], NULL, 0, 9, &number, &error), "is not a whole");
    }
}

TEST(whole_numbers_hold_their_range_to_the_last_bit) {
    uint64_t number = 0;
    int64_t with_sign = 0;
    assert_int_equal(value_whole("18446744073709551615", NULL, 0, UINT64_MAX, &number, NULL), 0);
    assert_true(number == UINT64_MAX);
    assert_refused(value_whole("18446744073709551616", NULL, 0, UINT64_MAX, &number, &error),
                   "out of range");
    assert_refused(value_whole("-1", NULL, 0, UINT64_MAX, &number, &error), "out of range");
    assert_int_equal(value_signed("-9223372036854775808", INT64_MIN, 0, &with_sign, NULL), 0);
    assert_true(with_sign == INT64_MIN);
    assert_refused(value_signed("9223372036854775808", INT64_MIN, INT64_MAX, &with_sign, &error),
                   "out of range");
    assert_int_equal(value_whole("010", NULL, 0, 99, &number, NULL), INSTEP_OK);
    assert_int_equal(number, 10);
    assert_int_equal(value_whole("60 Hz", "HZ", 0, 99, &number, NULL), INSTEP_OK);
    assert_int_equal(number, 60);
}

TEST(words_match_in_any_case) {
    static const char *const loops[] = {"fixed", "do-nothing", NULL};
    uint32_t index = 0;
    bool on = false;
    assert_int_equal(value_choice(" Do_Nothing", loops, &index, NULL), INSTEP_OK);
    assert_int_equal(index, 1);
    assert_refused(value_choice("fix", loops, &index, &error), "fixed, do-nothing");
    assert_int_equal(value_switch("ON", &on, NULL), INSTEP_OK);
    assert_true(on);
    assert_refused(value_switch("maybe", &on, &error), "neither on nor off");
}

TEST(a_command_is_quoted_only_where_a_shell_needs_it) {
    static const char *const words[] = {"logs/a.instep", "", "a b"};
    command_line line = {0};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        command_line_add(&line, "%s", words[i]);
    }
    char *text = command_line_text(&line);
    char wanted[32];
    const char mark = shell_quotation_mark();
    snprintf(wanted, sizeof wanted, "logs/a.instep %c%c %ca b%c", mark, mark, mark, mark);
    assert_string_equal(text, wanted);
    free(text);
    command_line_free(&line);
}

TEST(json_keeps_all_64_bits_and_stays_valid) {
    cJSON *object = cJSON_CreateObject();
    json_add_hash(object, "hash", 0x00ff00000000000fu);
    json_add_seed(object, "seed", UINT64_MAX);
    json_add_count(object, "tick", 5000000000u);
    json_add_seat(object, "seat", INSTEP_NO_SEAT);
    json_add_text(object, "path", "a\"\xff");
    char *text = cJSON_PrintUnformatted(object);
    assert_string_equal(text, "{\"hash\":\"00ff00000000000f\",\"seed\":\"18446744073709551615\","
                              "\"tick\":5000000000,\"seat\":null,\"path\":\"a\\\"?\"}");
    cJSON_free(text);
    cJSON_Delete(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_duration_reads_the_same_however_it_is_typed),
        cmocka_unit_test(an_ambiguous_value_gets_a_message_and_changes_nothing),
        cmocka_unit_test(a_rate_that_may_be_in_bytes_is_refused_as_ambiguous),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(whole_numbers_hold_their_range_to_the_last_bit),
        cmocka_unit_test(words_match_in_any_case),
        cmocka_unit_test(a_command_is_quoted_only_where_a_shell_needs_it),
        cmocka_unit_test(json_keeps_all_64_bits_and_stays_valid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
