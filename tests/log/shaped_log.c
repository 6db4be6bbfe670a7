#include "tests/log/shaped_log.h"

#include <stdlib.h>

static void hash_state(recording *r) {
    uint64_t hash = 0;
    assert_int_equal(world_encode_and_hash(r->world, &r->state, &hash, NULL), INSTEP_OK);
    put_uint(&r->hashes, hash, 8);
    r->frame = (sealed_frame){buffer_span(&r->body), (uint32_t)hash};
}

recording *shaped_create(unsigned traits, bool relayed) {
    recording *r = calloc(1, sizeof *r);
    if (!r) {
        abort();
    }
    r->rng = instep_rng_seed(traits);
    r->rules = rules_create(&tally_make(0, traits)->game, NULL);
    r->header = (log_header){
        .match_id = 1000,
        .seat = INSTEP_NO_SEAT,
        .setup = {.seed = 5, .tick_rate = RECORDING_TICK_RATE, .players = 2, .seat_count = 4},
        .build = {.version = "1.0.0", .compiler = "cc 1", .processor = "abacus", .id = "0a0b"},
        .relayed = relayed};
    r->world = world_create(r->rules, &r->header.setup, NULL);
    hash_state(r);
    return r;
}

void shaped_open(recording *r, instep_store store) {
    r->log = log_open(&store, r->rules, &r->header, NULL);
    assert_non_null(r->log);
    if (log_takes_keyframes(r->rules, &r->header)) {
        recording_keyframe(r);
    } else {
        log_keyframe(r->log, &(snapshot){0});
    }
}

void shaped_step(recording *r) {
    static const char *const names[] = {"ada", "bo"};
    buffer_clear(&r->body);
    for (uint32_t seat = 0; seat < 2; seat++) {
        if (world_tick(r->world) == 0) {
            const span name = {(const uint8_t *)names[seat], strlen(names[seat])};
            frame_put(&r->body, &(frame_record){RECORD_SEAT, seat, INSTEP_SEAT_JOINED, name});
        }
        const uint8_t held[4] = {(uint8_t)instep_rng_u64(&r->rng), 1};
        frame_put(&r->body, &(frame_record){.seat = seat, .bytes = {held, sizeof held}});
    }
    assert_int_equal(world_feed(r->world, buffer_span(&r->body), NULL), INSTEP_OK);
    world_step(r->world, 0);
    hash_state(r);
}

void shaped_play(recording *r, uint64_t tick) {
    while (world_tick(r->world) < tick) {
        shaped_step(r);
        log_frame(r->log, r->frame, r->frame.check);
        if (log_wants_keyframe(r->log)) {
            recording_keyframe(r);
        }
    }
}

recording *shaped_log_of(unsigned traits, bool relayed, uint64_t ticks) {
    recording *r = shaped_create(traits, relayed);
    shaped_open(r, memory_store_use(&r->store));
    shaped_play(r, ticks);
    recording_close(r);
    return r;
}

instep_replay *shaped_replay(const recording *r, const tally_copy *game) {
    instep_replay_config config = instep_replay_config_default();
    config.game = &game->game;
    instep_error error = {0};
    instep_replay *replay = instep_replay_open(memory_source(recording_bytes(r)), &config, &error);
    assert_string_equal(error.message, "");
    return replay;
}
