#include "log/pack.h"
#include "tests/log/recording.h"

TEST(packed_bytes_come_back_and_missing_ones_stay_missing) {
    uint8_t noise[3000];
    instep_rng rng = instep_rng_seed(1);
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)instep_rng_below(&rng, i < 1000 ? 256 : 2);
    }
    const span cases[] = {{noise, sizeof noise}, {NULL, 0}, {noise, 0}, {noise, 1}};
    buffer packed = {0}, storage = {0};
    for (size_t i = 0; i < 4; i++) {
        pack_put(&packed, cases[i]);
    }
    assert_true(packed.size < sizeof noise);
    reader in = reader_of(buffer_span(&packed));
    for (size_t i = 0; i < 4; i++) {
        const span got = pack_get(&in, sizeof noise, &storage);
        assert_true(span_equal(got, cases[i]));
        assert_int_equal(got.data == NULL, cases[i].data == NULL);
    }
    assert_true(reader_done(&in));
    buffer_free(&packed);
    buffer_free(&storage);
}

TEST(packed_bytes_past_the_bound_or_of_another_size_are_refused) {
    static const uint8_t zeros[100];
    buffer packed = {0}, storage = {0};
    pack_put(&packed, (span){zeros, sizeof zeros});
    reader in = reader_of(buffer_span(&packed));
    assert_null(pack_get(&in, 99, &storage).data);
    assert_true(in.failed);
    assert_int_equal(storage.capacity, 0);
    for (uint8_t stated = 100; stated <= 102; stated += 2) {
        packed.data[0] = stated;
        in = reader_of(buffer_span(&packed));
        assert_null(pack_get(&in, 1000, &storage).data);
        assert_true(in.failed);
    }
    buffer_free(&packed);
    buffer_free(&storage);
}

TEST(the_header_comes_back_without_the_game) {
    recording *r = recording_create(5, 12);
    r->header.author = LOG_BY_CLIENT;
    r->header.seat = 3;
    r->header.late = INSTEP_LATE_WAIT;
    recording_open(r);
    recording_play(r, 25);
    recording_close(r);
    log_file *file = must_open_file(recording_bytes(r));
    assert_int_equal(file->header.match_id, 1005);
    assert_int_equal(file->header.author, LOG_BY_CLIENT);
    assert_int_equal(file->header.seat, 3);
    assert_int_equal(file->header.late, INSTEP_LATE_WAIT);
    assert_int_equal(file->header.setup.seed, 5);
    assert_int_equal(file->header.setup.settings[0], 12);
    assert_string_equal(file->setting_names[0], "ballast");
    assert_string_equal(file->header.build.processor, "abacus");
    assert_string_equal(file->identity.name, "tally");
    assert_int_equal(file->identity.fingerprint, r->rules->identity.fingerprint);
    assert_int_equal(file->held_size, 1);
    assert_false(file->truncated);
    assert_int_equal(file->end_tick, 25);
    assert_int_equal(file->end_hash, recording_hash(r, 25));
    log_file_close(file);
    recording_destroy(r);
}

static uint64_t keyframe_spacing_s(int64_t ballast) {
    recording *r = recording_create(1, ballast);
    recording_open(r);
    uint64_t ticks = 0;
    for (; !log_wants_keyframe(r->log); ticks++) {
        log_frame(r->log, r->frame, r->frame.check);
    }
    recording_destroy(r);
    return ticks / RECORDING_TICK_RATE;
}

TEST(larger_states_get_keyframes_less_often_but_at_least_each_minute) {
    assert_int_equal(keyframe_spacing_s(0), 10);
    assert_int_equal(keyframe_spacing_s(25 * 1024), 25);
    assert_int_equal(keyframe_spacing_s(65536), 60);
}

TEST(a_full_disk_is_reported_once_and_leaves_a_log_that_plays) {
    recording *r = recording_create(1, 0);
    recording_open(r);
    recording_play(r, 30);
    r->store.room = r->store.written + 20;
    recording_play(r, 39);
    instep_error error;
    assert_int_equal(log_flush(r->log, &error), INSTEP_ERROR_FILE);
    assert_says(error.message, "No space left");
    r->store.room = 0;
    const uint64_t written = r->store.written;
    recording_play(r, 300);
    assert_false(log_wants_keyframe(r->log));
    recording_close(r);
    assert_int_equal(r->store.written, written);

    instep_replay *replay = must_open_replay(recording_bytes(r));
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->tick, 30);
    assert_true(instep_replay_get_info(replay)->truncated);
    instep_replay_close(replay);
    recording_destroy(r);
}

TEST(a_disk_without_room_for_a_header_or_a_desync_says_so) {
    recording *r = recording_create(1, 0);
    r->store.room = 10;
    const instep_store store = memory_store_use(&r->store);
    instep_error error;
    assert_null(log_open(&store, r->rules, &r->header, &error));
    assert_int_equal(error.status, INSTEP_ERROR_FILE);
    char path[INSTEP_MAX_PATH_BYTES];
    assert_int_equal(
        log_write_desync(&store, r->rules, &r->header, &(desync_record){0}, path, &error),
        INSTEP_ERROR_FILE);
    assert_says(error.message, "desync-0-seat0.instep");
    recording_destroy(r);
}

TEST(a_writer_that_is_never_flushed_does_not_grow) {
    recording *r = recording_create(1, 0);
    r->store.discard = true;
    recording_open(r);
    recording_step(r);
    const uint64_t frames = 200000, frame_bytes = r->frame.body.size + FRAME_MIN_BYTES;
    for (uint64_t i = 0; i < frames; i++) {
        log_frame(r->log, r->frame, r->frame.check);
    }
    assert_true(r->store.written + 256 * 1024 >= frames * frame_bytes);
    recording_destroy(r);
}

TEST(a_name_that_is_taken_gets_a_number) {
    recording *r = recording_of(1, 1);
    recording_open(r);
    assert_string_equal(r->store.first->name, "match.instep");
    assert_string_equal(r->store.first->next->name, "match-2.instep");
    recording_destroy(r);
}

TEST(chunks_of_another_kind_come_back_in_order_and_do_not_disturb_play) {
    recording *r = recording_create(1, 0);
    recording_open(r);
    for (uint8_t i = 1; i <= 3; i++) {
        recording_play(r, i * 7u);
        log_chunk(r->log, CHUNK_NETWORK, (span){&i, 1});
    }
    recording_close(r);
    log_file *file = must_open_file(recording_bytes(r));
    uint64_t position = 0;
    span body;
    for (uint8_t i = 1; i <= 3; i++) {
        assert_true(log_next_chunk(file, CHUNK_NETWORK, &position, &body));
        assert_true(span_equal(body, (span){&i, 1}));
    }
    assert_false(log_next_chunk(file, CHUNK_NETWORK, &position, &body));
    log_file_close(file);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->tick, 21);
    instep_replay_close(replay);
    recording_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_bytes_come_back_and_missing_ones_stay_missing),
        cmocka_unit_test(packed_bytes_past_the_bound_or_of_another_size_are_refused),
        cmocka_unit_test(the_header_comes_back_without_the_game),
        cmocka_unit_test(larger_states_get_keyframes_less_often_but_at_least_each_minute),
        cmocka_unit_test(a_full_disk_is_reported_once_and_leaves_a_log_that_plays),
        cmocka_unit_test(a_disk_without_room_for_a_header_or_a_desync_says_so),
        cmocka_unit_test(a_writer_that_is_never_flushed_does_not_grow),
        cmocka_unit_test(a_name_that_is_taken_gets_a_number),
        cmocka_unit_test(chunks_of_another_kind_come_back_in_order_and_do_not_disturb_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
