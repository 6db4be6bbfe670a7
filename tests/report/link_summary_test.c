#include "base/units.h"
#include "cli/link_summary.h"
#include "tests/unit.h"

TEST(means_are_weighted_by_time_and_rates_count_play_only) {
    const uint64_t second = SECOND;
    const instep_link_stats samples[] = {
        {.rtt_us = 900 * MS, .loss_up = 1}, // in the lobby
        {.played_us = second, .rtt_us = 40 * MS, .loss_up = 0.5F},
        {.played_us = 4 * second,
         .rtt_us = 80 * MS,
         .input_delay_us = 120 * MS,
         .stalls = 7,
         .bytes_up = 14400},
        {.played_us = second, .rtt_us = 900 * MS}}; // the next player in that seat
    link_summary summary = {0};
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++) {
        link_summary_sample(&summary, &samples[i]);
    }
    cJSON *object = cJSON_CreateObject();
    link_summary_add_play(&summary, object);
    link_summary_add_quality(&summary, object);
    char *text = cJSON_PrintUnformatted(object);
    cJSON_Delete(object);
    assert_string_equal(
        text, "{\"seconds\":4,\"rtt_ms\":70,\"input_delay_ms\":120,\"stalls\":7,\"inputs\":0,"
              "\"late_inputs\":0,\"jitter_ms\":0,\"loss_up_percent\":12.5,\"loss_down_percent\":0,"
              "\"bytes_up_per_s\":3600,\"bytes_down_per_s\":0}");
    cJSON_free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_are_weighted_by_time_and_rates_count_play_only)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
