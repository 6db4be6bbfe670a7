// Catching a desync, keeping the evidence, and playing on.
#include "inspect/evidence.h"
#include "tests/match/stage.h"

static rig_client *corrupting(rig *r, const char *profile, uint64_t tick) {
    instep_client_config config = instep_client_config_default();
    config.seat = 0;
    config.corrupt_field = "seats[0].held_tick";
    config.corrupt_tick = tick;
    return stage_join(r, profile, config);
}

static size_t differing_bits(span a, span b) {
    assert_non_null(a.data);
    assert_non_null(b.data);
    assert_int_equal(a.size, b.size);
    size_t bits = 0;
    for (size_t i = 0; i < a.size; i++) {
        bits += (size_t)__builtin_popcount(a.data[i] ^ b.data[i]);
    }
    return bits;
}

typedef void record_check(const desync_record *record);

static void inspect(const memory_store *logs, record_check *check) {
    const memory_log *log = memory_store_find(logs, "desync");
    assert_non_null(log);
    log_file *file = log_file_open(memory_source(buffer_span(&log->bytes)), NULL);
    assert_non_null(file);
    evidence found = {0};
    assert_int_equal(evidence_read(file, &found, NULL), INSTEP_OK);
    check(&found.record);
    evidence_free(&found);
    log_file_close(file);
}

static void is_one_bit_on_tick_100(const desync_record *record) {
    assert_int_equal(record->tick, 100);
    assert_int_equal(record->seat, 0);
    assert_int_equal(record->agreed.tick, 99);
    assert_non_null(record->agreed.state.data);
    assert_null(record->client_before.data);
    assert_int_equal(differing_bits(record->server_state, record->client_state), 1);
    assert_in_range(record->first_frame_tick, 60, 99);
    assert_true(record->first_frame_tick + record->frame_count > 100);
    assert_string_not_equal(record->client_build.processor, "");
}

static void check_capture_and_repair(rig *r, const char *profile, uint64_t repair_us) {
    rig_client *c = corrupting(r, profile, 100);
    stage_fill(r, "lan");
    assert_true(rig_run_to_tick(r, 100, SECONDS(30)));
    rig_run(r, repair_us);
    assert_true(status_of(c)->in_sync);
    assert_int_equal(status_of(c)->first_desync_tick, 100);
    assert_int_equal(status_of(c)->desyncs, 1);
    assert_int_equal(status_of(c)->resyncs, 1);
    assert_says(client_event(c, INSTEP_EVENT_DESYNC_SAVED)->path, "desync-100");
    assert_int_equal(status_of(r->clients[1])->stalls, 0);
    stage_end(r);
    assert_int_equal(server_of(r)->desyncs, 1);
    inspect(&c->logs, is_one_bit_on_tick_100);
    inspect(&r->server_logs, is_one_bit_on_tick_100);
    assert_int_equal(replay_hash(&c->logs), server_of(r)->hash);
    rig_destroy(r);
}

TEST(both_logs_hold_both_states_of_the_very_tick_on_every_profile) {
    for (uint32_t i = 0; instep_link_profile_name(i); i++) {
        check_capture_and_repair(stage_open(stage_config(2, i)), instep_link_profile_name(i),
                                 SECONDS(8));
    }
}

TEST(a_500_kb_state_is_captured_and_repaired_on_awful_and_disturbs_nobody) {
    rig_config config = stage_heavy_config(2, 1);
    config.server.tick_rate = 60;
    check_capture_and_repair(stage_open(config), "awful", SECONDS(15));
}

TEST(a_desync_on_the_last_tick_is_still_captured_and_repaired) {
    rig_config config = stage_config(2, 2);
    config.server.last_tick = 100;
    rig *r = stage_open(config);
    const rig_client *c = corrupting(r, "mobile", 100);
    stage_fill(r, "lan");
    assert_true(rig_run_to_end(r, SECONDS(10)));
    assert_int_equal(status_of(c)->desyncs, 1);
    assert_int_equal(r->server_logs.count, 2);
    stage_close(r);
}

static void is_of_tick_0(const desync_record *record) {
    assert_int_equal(record->tick, 0);
    assert_null(record->agreed.state.data);
    assert_int_equal(differing_bits(record->server_state, record->client_state), 1);
}

TEST(an_init_that_differs_is_a_desync_on_tick_0) {
    rig *r = stage_open(stage_config(1, 3));
    const rig_client *c = corrupting(r, "wifi", 0);
    stage_fill(r, "lan");
    stage_end(r);
    inspect(&c->logs, is_of_tick_0);
    inspect(&r->server_logs, is_of_tick_0);
    assert_int_equal(replay_hash(&c->logs), server_of(r)->hash);
    rig_destroy(r);
}

static void lacks_the_servers_state(const desync_record *record) {
    assert_null(record->server_state.data);
    assert_non_null(record->client_state.data);
}

TEST(evidence_that_has_aged_out_is_marked_missing_and_a_snapshot_repairs) {
    rig_config config = stage_config(1, 4);
    config.server.history_bytes = 1;
    rig *r = stage_open(config);
    const rig_client *c = corrupting(r, "mobile", 100);
    stage_fill(r, "lan");
    rig_run(r, SECONDS(5));
    stage_end(r);
    inspect(&c->logs, lacks_the_servers_state);
    inspect(&r->server_logs, lacks_the_servers_state);
    assert_int_equal(replay_hash(&c->logs), server_of(r)->hash);
    rig_destroy(r);
}

static void scribble(rig_client *c) {
    const instep_view *view = instep_client_view(c->client);
    if (view && view->tick > 0) {
        ((ledger *)view->confirmed)->sum ^= 1;
    }
}

static void shows_a_write_outside_step(const desync_record *record) {
    assert_int_equal(differing_bits(record->client_before, record->agreed.state), 1);
}

TEST(a_fault_that_keeps_returning_is_backed_off_from_then_left_with_a_reason) {
    rig *r = stage_fill(stage_open(stage_config(2, 5)), "wifi");
    rig_client *c = r->clients[0];
    c->after_update = scribble;
    rig_run(r, SECONDS(14));
    assert_int_equal(status_of(c)->desyncs, 5);
    rig_run(r, SECONDS(6));
    assert_failed(c, INSTEP_ERROR_DESYNC, "6 desyncs in a row");
    assert_true(book_of(r)->seats[0].change_tick[INSTEP_SEAT_LEFT] > 0);
    inspect(&c->logs, shows_a_write_outside_step);
    inspect(&r->server_logs, shows_a_write_outside_step);
    rig_kill(c);
    stage_close(r);
}

TEST(a_rare_fault_is_repaired_for_as_long_as_the_match_lasts) {
    rig *r = stage_fill(stage_open(stage_config(1, 6)), "wifi");
    for (int i = 0; i < 20; i++) {
        scribble(r->clients[0]);
        rig_run(r, SECONDS(32));
    }
    assert_int_equal(status_of(r->clients[0])->resyncs, 20);
    assert_int_equal(r->clients[0]->logs.count, 1 + 8);
    stage_close(r);
}

TEST(a_client_that_dies_before_the_answer_leaves_its_side_of_the_evidence) {
    rig *r = stage_open(stage_config(1, 7));
    rig_client *c = corrupting(r, "extreme", 100);
    while (status_of(c)->desyncs == 0) {
        rig_run(r, TICK_US);
    }
    rig_kill(c);
    inspect(&c->logs, lacks_the_servers_state);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_logs_hold_both_states_of_the_very_tick_on_every_profile),
        cmocka_unit_test(a_500_kb_state_is_captured_and_repaired_on_awful_and_disturbs_nobody),
        cmocka_unit_test(a_desync_on_the_last_tick_is_still_captured_and_repaired),
        cmocka_unit_test(an_init_that_differs_is_a_desync_on_tick_0),
        cmocka_unit_test(evidence_that_has_aged_out_is_marked_missing_and_a_snapshot_repairs),
        cmocka_unit_test(a_fault_that_keeps_returning_is_backed_off_from_then_left_with_a_reason),
        cmocka_unit_test(a_rare_fault_is_repaired_for_as_long_as_the_match_lasts),
        cmocka_unit_test(a_client_that_dies_before_the_answer_leaves_its_side_of_the_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
