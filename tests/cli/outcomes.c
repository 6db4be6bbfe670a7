// What `instep launch` says of a player, given each kind of report.
#include "tests/unit.h"
#include "tools/instep/launch/outcome.h"

static void assert_outcome(const char *summary, outcome_kind kind, const char *words) {
    static launch_results heard;
    heard.started = true;
    heard.server.summary =
        cJSON_Parse("{\"final_tick\": 600, \"final_hash\": \"aa\", \"tick_rate\": 60}");
    heard.seats[0].summary = cJSON_Parse(summary);
    const outcome fate = outcome_of(&heard, 0, true);
    results_free(&heard);
    assert_string_equal(fate.words, words);
    assert_int_equal(fate.kind, kind);
}

TEST(in_sync_takes_both_the_tick_and_the_hash) {
    assert_outcome("{\"final_tick\": 600, \"final_hash\": \"aa\", \"behind_ticks\": 9}",
                   OUTCOME_IN_SYNC, "in time and in sync");
    assert_outcome("{\"final_tick\": 600, \"final_hash\": \"bb\"}", OUTCOME_DESYNCED,
                   "ended on another hash than the server's");
    assert_outcome("{\"final_tick\": 70, \"final_hash\": \"aa\", \"loop\": \"fixed\"}",
                   OUTCOME_LEFT, "in sync until it left at tick 70");
}

TEST(being_behind_is_told_in_ticks) {
    assert_outcome("{\"final_tick\": 198, \"final_hash\": \"bb\", \"loop\": \"do-nothing\"}",
                   OUTCOME_BEHIND, "402 ticks behind, 6.7 s in the past (do-nothing loop)");
    assert_outcome("{\"final_tick\": 600, \"final_hash\": \"aa\", \"behind_ticks\": 400}",
                   OUTCOME_BEHIND, "in sync, but 400 ticks behind until the end");
}

TEST(a_desync_is_told_even_if_repaired) {
    assert_outcome("{\"final_tick\": 600, \"final_hash\": \"aa\", \"desyncs\": 1,"
                   "\"first_desync_tick\": 300}",
                   OUTCOME_REPAIRED, "desynced at tick 300, repaired");
    assert_outcome("{\"final_tick\": 580, \"final_hash\": \"bb\", \"desyncs\": 1,"
                   "\"first_desync_tick\": 300, \"in_sync\": true}",
                   OUTCOME_REPAIRED, "desynced at tick 300, repaired; stopped before the end");
    assert_outcome("{\"final_tick\": 600, \"final_hash\": \"bb\", \"desyncs\": 2,"
                   "\"first_desync_tick\": 4, \"in_sync\": false}",
                   OUTCOME_DESYNCED, "desynced at tick 4 (2 times in all), not repaired");
}

TEST(a_report_that_makes_no_sense_is_no_report) {
    assert_outcome("not json", OUTCOME_UNKNOWN, "no report");
    assert_outcome("[1, 2]", OUTCOME_UNKNOWN, "no report");
    assert_outcome("{\"final_tick\": -1e300, \"final_hash\": 5}", OUTCOME_UNKNOWN, "no report");
}

TEST(a_lost_player_is_cut_off_in_its_row_and_in_the_verdict) {
    assert_outcome("{\"final_tick\": 70, \"final_hash\": \"bb\", \"error\": \"lost\"}",
                   OUTCOME_CUT_OFF, "cut off at tick 70");
    assert_outcome("{\"final_hash\": null, \"error\": \"lost\"}", OUTCOME_ABSENT,
                   "never played: lost");
    static launch_results results = {.started = true};
    results.server.summary = cJSON_CreateObject();
    const uint32_t counts[OUTCOME_KINDS] = {[OUTCOME_IN_SYNC] = 3, [OUTCOME_CUT_OFF] = 1};
    const match_verdict verdict = match_verdict_of(&results, counts);
    results_free(&results);
    assert_string_equal(verdict.words, "nobody desynced; 3 in sync, 1 cut off");
}

static player_figures figures_of(const char *summary, const char *server_entry) {
    const participant player = {.summary = cJSON_Parse(summary),
                                .server_entry = cJSON_Parse(server_entry)};
    const player_figures figures = results_figures(&player);
    cJSON_Delete(player.summary);
    cJSON_Delete(player.server_entry);
    return figures;
}

TEST(rates_count_play_only_and_come_from_the_server_for_a_remote_player) {
    const char *played = "{\"seconds\": 2, \"bytes_up\": 50000, \"bytes_up_per_s\": 3600}";
    const char *total_only = "{\"seconds\": 2, \"bytes_up\": 5000}";
    assert_near(figures_of(played, total_only).bytes_up_per_s, 3600, 0);
    assert_near(figures_of("", played).bytes_up_per_s, 3600, 0);
    assert_near(figures_of(total_only, "").bytes_up_per_s, 2500, 0);
    assert_false(figures_of("", "{\"seat\": 1}").known);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_player_is_cut_off_in_its_row_and_in_the_verdict),
        cmocka_unit_test(rates_count_play_only_and_come_from_the_server_for_a_remote_player),
        cmocka_unit_test(in_sync_takes_both_the_tick_and_the_hash),
        cmocka_unit_test(being_behind_is_told_in_ticks),
        cmocka_unit_test(a_desync_is_told_even_if_repaired),
        cmocka_unit_test(a_report_that_makes_no_sense_is_no_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
