#include <stdio.h>

#include "log/pack.h"
#include "tests/log/recording.h"

// Where the first chunk after the header starts.
static size_t header_end(span bytes) {
    chunk_head head;
    assert_true(chunk_head_get(bytes.data + LOG_PREAMBLE_BYTES, &head));
    return LOG_PREAMBLE_BYTES + CHUNK_HEAD_BYTES + head.size;
}

static size_t first_keyframe_end(span bytes) {
    log_file *file = must_open_file(bytes);
    const size_t end = (size_t)log_entry_at(file, 1)->offset;
    log_file_close(file);
    return end;
}

TEST(a_log_cut_at_any_byte_plays_every_frame_before_the_cut) {
    recording *r = recording_of(1, 125);
    const span whole = recording_bytes(r);
    const size_t header = header_end(whole), playable = first_keyframe_end(whole);
    uint64_t reached = 0;
    for (size_t size = 0; size < whole.size; size++) {
        const span cut = {whole.data, size};
        if (size < playable) {
            assert_int_equal(refusal_of(cut, &tally_game).status,
                             size < header ? INSTEP_ERROR_DAMAGED : INSTEP_ERROR_END);
            continue;
        }
        instep_replay *replay = must_open_replay(cut);
        const instep_replay_info *info = instep_replay_get_info(replay);
        assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
        assert_true(info->truncated);
        assert_in_range(info->tick, reached, reached + 1);
        assert_int_equal(info->hash, recording_hash(r, info->tick));
        reached = info->tick;
        instep_replay_close(replay);
    }
    assert_int_equal(reached, 125);
    recording_destroy(r);
}

TEST(a_desync_log_cut_at_any_byte_keeps_what_came_before) {
    recording *r = recording_create(1, 0);
    evidence whole;
    recording_desync(r, 30, &whole);
    const span bytes = recording_write_desync(r, &whole.record);
    size_t with_both_states = 0;
    for (size_t size = header_end(bytes); size < bytes.size; size++) {
        log_file *file = must_open_file((span){bytes.data, size});
        evidence got = {0};
        assert_true(file->truncated);
        assert_int_equal(evidence_read(file, &got, NULL), INSTEP_OK);
        if (got.record.client_state.data) {
            assert_true(span_equal(got.record.client_state, whole.record.client_state));
            with_both_states++;
        }
        evidence_free(&got);
        log_file_close(file);
    }
    assert_true(with_both_states > 100);
    evidence_free(&whole);
    recording_destroy(r);
}

static void assert_damage_is_placed(const recording *r, size_t offset) {
    instep_replay *replay = must_open_replay(recording_bytes(r));
    log_file *file = must_open_file(recording_bytes(r));
    assert_in_range(offset - file->damage_offset, 0, 150);
    char words[64];
    instep_error error;
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, &error), INSTEP_ERROR_DAMAGED);
    snprintf(words, sizeof words, "byte offset %d ", (int)file->damage_offset);
    assert_says(error.message, words);
    snprintf(words, sizeof words, "last good tick is %d", (int)file->last_good_tick);
    assert_says(error.message, words);

    log_file *before = must_open_file((span){recording_bytes(r).data, file->damage_offset});
    assert_int_equal(file->last_good_tick, before->last_tick);
    const instep_replay_info *info = instep_replay_get_info(replay);
    assert_int_equal(info->hash, recording_hash(r, info->tick));
    if (file->last_good_tick < 100) { // play takes up again at the next keyframe
        assert_int_equal(info->tick, 125);
    }
    log_file_close(before);
    log_file_close(file);
    instep_replay_close(replay);
}

TEST(a_flipped_bit_anywhere_is_reported_with_its_offset_and_the_last_good_tick) {
    recording *r = recording_of(1, 125);
    const span bytes = recording_bytes(r);
    const size_t header = header_end(bytes);
    for (size_t offset = 0; offset < bytes.size; offset++) {
        const uint8_t bit = (uint8_t)(1u << offset % 8);
        r->store.first->bytes.data[offset] ^= bit;
        if (offset >= header) {
            assert_damage_is_placed(r, offset);
        } else {
            const bool in_version = offset > LOG_MAGIC_BYTES && offset < LOG_PREAMBLE_BYTES;
            assert_int_equal(refusal_of(bytes, &tally_game).status,
                             in_version ? INSTEP_ERROR_VERSION : INSTEP_ERROR_DAMAGED);
        }
        r->store.first->bytes.data[offset] ^= bit;
    }
    recording_destroy(r);
}

TEST(an_empty_file_another_kind_of_file_and_a_newer_format_are_named) {
    assert_says(refusal_of((span){0}, &tally_game).message, "empty");
    assert_says(refusal_of((span){(const uint8_t *)"{}\n", 3}, &tally_game).message,
                "not an Instep log");
    const instep_error newer =
        refusal_of((span){(const uint8_t *)LOG_MAGIC "\x07\0\0\0", 12}, &tally_game);
    assert_int_equal(newer.status, INSTEP_ERROR_VERSION);
    assert_says(newer.message, "version 7");
    assert_says(newer.message, "version 2");
}

// A match of 30 ticks whose writer has not finished, then one more chunk with sound checksums.
static recording *ending_with(int kind, span body) {
    recording *r = recording_create(1, 0);
    recording_open(r);
    recording_play(r, 30);
    buffer *bytes = &r->store.first->bytes;
    const size_t start = chunk_begin(bytes, (chunk_kind)kind);
    put_bytes(bytes, body.data, body.data ? body.size : 0);
    chunk_end(bytes, start);
    return r;
}

TEST(a_chunk_from_a_later_version_is_skipped) {
    recording *r = ending_with('Q', (span){(const uint8_t *)"anything", 8});
    recording_play(r, 50);
    recording_close(r);
    instep_replay *replay = must_open_replay(recording_bytes(r));
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->tick, 50);
    instep_replay_close(replay);
    recording_destroy(r);
}

// Frees the body.
static void assert_is_damage(int kind, buffer *body, const char *why) {
    recording *r = ending_with(kind, buffer_span(body));
    instep_replay *replay = must_open_replay(recording_bytes(r));
    instep_error error;
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, &error), INSTEP_ERROR_DAMAGED);
    assert_says(error.message, why);
    assert_says(error.message, "last good tick is 30");
    assert_int_equal(instep_replay_seek(replay, 12, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->hash, recording_hash(r, 12));
    instep_replay_close(replay);
    recording_destroy(r);
    buffer_free(body);
}

static buffer frames_body(uint64_t first_tick, uint32_t count, const char *frame) {
    buffer body = {0};
    put_uint(&body, first_tick, 8);
    put_uint(&body, count, 4);
    logged_frame_put(&body, (sealed_frame){{(const uint8_t *)frame, strlen(frame)}, 0}, 0);
    return body;
}

TEST(frames_that_make_no_sense_are_damage_whatever_their_checksum) {
    buffer body = frames_body(30, 1, "");
    assert_is_damage(CHUNK_FRAMES, &body, "out of order");
    body = frames_body(31, UINT32_MAX, "");
    assert_is_damage(CHUNK_FRAMES, &body, "out of range");
    body = frames_body(UINT64_MAX, 1, "");
    assert_is_damage(CHUNK_FRAMES, &body, "out of range");
    body = frames_body(31, 1, "\x7c\x01"); // held input of seat 31
    assert_is_damage(CHUNK_FRAMES, &body, "frame");
}

static buffer keyframe_start(void) {
    buffer body = {0};
    put_uint(&body, 40, 8);
    put_span(&body, (span){0});
    return body;
}

TEST(a_keyframe_that_is_too_large_or_no_state_is_damage) {
    buffer body = keyframe_start();
    put_varint(&body, UINT64_C(1) << 40);
    put_text(&body, "small");
    assert_is_damage(CHUNK_KEYFRAME, &body, "does not unpack");
    body = keyframe_start();
    pack_put(&body, (span){(const uint8_t *)"short", 5});
    assert_is_damage(CHUNK_KEYFRAME, &body, "offset");
}

typedef struct failing_disk {
    span bytes;
    bool broken;
    int closes;
} failing_disk;

static bool read_disk(void *user, uint64_t offset, void *data, size_t size) {
    const failing_disk *disk = user;
    memcpy(data, disk->bytes.data + offset, size);
    return !disk->broken;
}

static void close_disk(void *user) {
    ((failing_disk *)user)->closes++;
}

TEST(a_source_that_fails_is_reported_and_closed_once) {
    recording *r = recording_of(1, 12000);
    failing_disk disk = {recording_bytes(r), true, 0};
    const instep_source source = {&disk, disk.bytes.size, read_disk, close_disk};
    instep_replay_config config = instep_replay_config_default();
    config.game = &tally_game;
    instep_error error;
    assert_null(instep_replay_open(source, &config, &error));
    assert_int_equal(error.status, INSTEP_ERROR_FILE);
    assert_int_equal(disk.closes, 1);

    disk.broken = false;
    instep_replay *replay = instep_replay_open(source, &config, &error);
    disk.broken = true;
    assert_int_equal(instep_replay_seek(replay, 11999, &error), INSTEP_ERROR_FILE);
    assert_null(instep_replay_view(replay, 1));
    assert_int_equal(instep_replay_step(replay, &error), INSTEP_ERROR_FILE);
    instep_replay_close(replay);
    assert_int_equal(disk.closes, 2);
    recording_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_cut_at_any_byte_plays_every_frame_before_the_cut),
        cmocka_unit_test(a_desync_log_cut_at_any_byte_keeps_what_came_before),
        cmocka_unit_test(a_flipped_bit_anywhere_is_reported_with_its_offset_and_the_last_good_tick),
        cmocka_unit_test(an_empty_file_another_kind_of_file_and_a_newer_format_are_named),
        cmocka_unit_test(a_chunk_from_a_later_version_is_skipped),
        cmocka_unit_test(frames_that_make_no_sense_are_damage_whatever_their_checksum),
        cmocka_unit_test(a_keyframe_that_is_too_large_or_no_state_is_damage),
        cmocka_unit_test(a_source_that_fails_is_reported_and_closed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
