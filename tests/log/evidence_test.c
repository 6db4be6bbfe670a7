#include "tests/log/recording.h"

static void assert_same_state(span got, span wanted) {
    assert_int_equal(got.data == NULL, wanted.data == NULL);
    assert_true(!got.data || !wanted.data || span_equal(got, wanted));
}

static void assert_comes_back(recording *r, const desync_record *wanted) {
    log_file *file = must_open_file(recording_write_desync(r, wanted));
    assert_true(file->is_desync && !file->truncated);
    assert_int_equal(file->damage.status, INSTEP_OK);
    evidence got = {0};
    assert_int_equal(evidence_read(file, &got, NULL), INSTEP_OK);
    assert_int_equal(got.record.tick, wanted->tick);
    assert_int_equal(got.record.seat, wanted->seat);
    assert_string_equal(got.record.name, wanted->name);
    assert_string_equal(got.record.client_build.compiler, wanted->client_build.compiler);
    assert_same_state(got.record.agreed.state, wanted->agreed.state);
    assert_same_state(got.record.client_before, wanted->client_before);
    assert_same_state(got.record.server_state, wanted->server_state);
    assert_same_state(got.record.client_state, wanted->client_state);
    assert_int_equal(got.record.frame_count, wanted->frame_count);
    for (uint32_t i = 0; i < wanted->frame_count; i++) {
        const sealed_frame *frame = evidence_frame(&got.record, wanted->first_frame_tick + i);
        assert_true(span_equal(frame->body, wanted->frames[i].body));
        assert_int_equal(frame->check, wanted->frames[i].check);
    }
    evidence_free(&got);
    log_file_close(file);
}

TEST(a_record_comes_back_whichever_of_its_parts_are_missing) {
    recording *r = recording_create(1, 100);
    evidence whole;
    recording_desync(r, 30, &whole);
    strcpy(whole.record.client_build.compiler, "cc 2");
    for (unsigned missing = 0; missing < 32; missing++) {
        desync_record record = whole.record;
        record.agreed = missing & 1 ? (snapshot){0} : record.agreed;
        record.server_state = missing & 2 ? (span){0} : record.server_state;
        record.client_state = missing & 4 ? (span){0} : record.client_state;
        record.client_before = missing & 8 ? (span){0} : whole.record.agreed.state;
        record.frame_count = missing & 16 ? 0 : record.frame_count;
        assert_comes_back(r, &record);
    }
    evidence_free(&whole);
    recording_destroy(r);
}

TEST(a_desync_of_tick_0_has_both_states_and_no_agreed_one) {
    recording *r = recording_create(1, 0);
    evidence whole;
    recording_desync(r, 0, &whole);
    assert_comes_back(r, &whole.record);
    assert_false(evidence_can_rerun(&whole.record));
    evidence_free(&whole);
    recording_destroy(r);
}

TEST(a_desync_log_plays_from_its_agreed_state) {
    recording *r = recording_create(1, 0);
    evidence whole;
    recording_desync(r, 30, &whole);
    instep_replay *replay = must_open_replay(recording_write_desync(r, &whole.record));
    assert_int_equal(instep_replay_get_info(replay)->tick, 29);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->hash, recording_hash(r, 32));
    instep_replay_close(replay);
    evidence_free(&whole);
    recording_destroy(r);
}

TEST(both_bad_states_load_as_worlds_with_the_seats_of_that_tick) {
    recording *r = recording_create(1, 0);
    evidence whole;
    recording_desync(r, 20, &whole);
    const desync_record *record = &whole.record;
    world *server = evidence_world(record, record->server_state, r->rules, &r->header.setup, NULL);
    world *client = evidence_world(record, record->client_state, r->rules, &r->header.setup, NULL);
    assert_int_equal(world_tick(client), 20);
    assert_string_equal(world_seats(client)[2].name, "cy");
    const tally_state *ours = world_state(server), *theirs = world_state(client);
    assert_int_equal(ours->sum ^ theirs->sum, 1);
    instep_error error;
    assert_null(evidence_world(record, (span){0}, r->rules, &r->header.setup, &error));
    assert_int_equal(error.status, INSTEP_ERROR_END);
    world_destroy(server);
    world_destroy(client);
    evidence_free(&whole);
    recording_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_comes_back_whichever_of_its_parts_are_missing),
        cmocka_unit_test(a_desync_of_tick_0_has_both_states_and_no_agreed_one),
        cmocka_unit_test(a_desync_log_plays_from_its_agreed_state),
        cmocka_unit_test(both_bad_states_load_as_worlds_with_the_seats_of_that_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
