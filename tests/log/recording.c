#include "tests/log/recording.h"

#include <stdlib.h>

static void hash_state(recording *r) {
    assert_int_equal(world_encode(r->world, &r->state, NULL), INSTEP_OK);
    const uint64_t hash = hash_bytes(buffer_span(&r->state));
    put_uint(&r->hashes, hash, 8);
    r->frame = (sealed_frame){buffer_span(&r->body), (uint32_t)hash};
}

recording *recording_create(uint64_t seed, int64_t ballast) {
    recording *r = calloc(1, sizeof *r);
    if (!r) {
        abort();
    }
    tally_fault = (tally_faults){0};
    r->rng = instep_rng_seed(seed);
    r->rules = rules_create(&tally_game, NULL);
    r->header = (log_header){
        .match_id = seed + 1000,
        .seat = INSTEP_NO_SEAT,
        .setup = {.seed = seed,
                  .tick_rate = RECORDING_TICK_RATE,
                  .players = 2,
                  .seat_count = 4,
                  .settings = {ballast}},
        .build = {.version = "1.0.0", .compiler = "cc 1", .processor = "abacus", .id = "0a0b"}};
    r->world = world_create(r->rules, &r->header.setup, NULL);
    hash_state(r);
    return r;
}

void recording_destroy(recording *r) {
    log_close(r->log, 0, 0, NULL);
    memory_store_free(&r->store);
    world_destroy(r->world);
    rules_destroy(r->rules);
    buffer_free(&r->body);
    buffer_free(&r->roster);
    buffer_free(&r->state);
    buffer_free(&r->hashes);
    free(r);
}

snapshot recording_snapshot(recording *r) {
    world_encode_roster(r->world, &r->roster);
    return (snapshot){world_tick(r->world), buffer_span(&r->roster), buffer_span(&r->state)};
}

void recording_keyframe(recording *r) {
    const snapshot state = recording_snapshot(r);
    log_keyframe(r->log, &state);
}

void recording_open(recording *r) {
    const instep_store store = memory_store_use(&r->store);
    r->log = log_open(&store, r->rules, &r->header, NULL);
    assert_non_null(r->log);
    recording_keyframe(r);
}

static void change_seat(recording *r, uint32_t seat, instep_seat_change change, const char *name) {
    const span bytes = {(const uint8_t *)name, strlen(name)};
    frame_put(&r->body, &(frame_record){RECORD_SEAT, seat, change, bytes});
}

void recording_step(recording *r) {
    const uint64_t tick = world_tick(r->world) + 1;
    buffer_clear(&r->body);
    if (tick == 1) {
        change_seat(r, 0, INSTEP_SEAT_JOINED, "ada");
        change_seat(r, 1, INSTEP_SEAT_JOINED, "bo");
    } else if (tick == 20 || tick == 40) {
        change_seat(r, 2, tick == 20 ? INSTEP_SEAT_JOINED : INSTEP_SEAT_LEFT,
                    tick == 20 ? "cy" : "");
    }
    for (uint32_t seat = 0; seat < 2; seat++) {
        const uint32_t kind = instep_rng_below(&r->rng, 6);
        const uint8_t value = (uint8_t)instep_rng_u64(&r->rng);
        if (kind <= RECORD_COMMAND) {
            frame_put(&r->body, &(frame_record){
                                    .kind = (record_kind)kind, .seat = seat, .bytes = {&value, 1}});
        }
    }
    assert_int_equal(world_feed(r->world, buffer_span(&r->body), NULL), INSTEP_OK);
    world_step(r->world, 0);
    hash_state(r);
}

void recording_play(recording *r, uint64_t tick) {
    while (world_tick(r->world) < tick) {
        recording_step(r);
        log_frame(r->log, r->frame, r->frame.check);
        if (log_wants_keyframe(r->log)) {
            recording_keyframe(r);
        }
        if (world_tick(r->world) % RECORDING_TICK_RATE == 0) {
            assert_int_equal(log_flush(r->log, NULL), INSTEP_OK);
        }
    }
}

void recording_close(recording *r) {
    const uint64_t tick = world_tick(r->world);
    assert_int_equal(log_close(r->log, tick, recording_hash(r, tick), NULL), INSTEP_OK);
    r->log = NULL;
}

recording *recording_of(uint64_t seed, uint64_t ticks) {
    recording *r = recording_create(seed, 0);
    recording_open(r);
    recording_play(r, ticks);
    recording_close(r);
    return r;
}

uint64_t recording_hash(const recording *r, uint64_t tick) {
    reader in = reader_of(buffer_span(&r->hashes));
    get_bytes(&in, tick * 8);
    return get_uint(&in, 8);
}

span recording_bytes(const recording *r) {
    return buffer_span(&r->store.first->bytes);
}

static span copy_of(span bytes, buffer *storage) {
    put_bytes(storage, bytes.data, bytes.size);
    return buffer_span(storage);
}

static void keep_states(recording *r, uint64_t tick, evidence *out) {
    desync_record *record = &out->record;
    const snapshot now = recording_snapshot(r);
    if (now.tick + 1 == tick) {
        record->agreed = (snapshot){now.tick, copy_of(now.roster, &out->agreed.roster),
                                    copy_of(now.state, &out->agreed.state)};
    } else if (now.tick == tick) {
        record->server_state = copy_of(now.state, &out->states[EVIDENCE_SERVER]);
        record->client_state = copy_of(now.state, &out->states[EVIDENCE_CLIENT]);
        out->states[EVIDENCE_CLIENT].data[0] ^= 1;
    }
}

void recording_desync(recording *r, uint64_t tick, evidence *out) {
    *out = (evidence){.record = {.tick = tick,
                                 .seat = 1,
                                 .name = "bo",
                                 .server_build = r->header.build,
                                 .client_build = r->header.build}};
    keep_states(r, tick, out);
    while (world_tick(r->world) < tick + 2) {
        recording_step(r);
        if (world_tick(r->world) + 5 > tick) {
            evidence_add_frame(out, world_tick(r->world), r->frame);
        }
        keep_states(r, tick, out);
    }
}

span recording_write_desync(recording *r, const desync_record *record) {
    const instep_store store = memory_store_use(&r->store);
    char path[INSTEP_MAX_PATH_BYTES];
    assert_int_equal(log_write_desync(&store, r->rules, &r->header, record, path, NULL), INSTEP_OK);
    return buffer_span(&memory_store_find(&r->store, path)->bytes);
}

log_file *must_open_file(span bytes) {
    instep_error error = {0};
    log_file *file = log_file_open(memory_source(bytes), &error);
    assert_string_equal(error.message, "");
    return file;
}

static instep_replay *open_replay(span bytes, const instep_game *game, instep_error *error) {
    instep_replay_config config = instep_replay_config_default();
    config.game = game;
    return instep_replay_open(memory_source(bytes), &config, error);
}

instep_replay *must_open_replay(span bytes) {
    instep_error error = {0};
    instep_replay *replay = open_replay(bytes, &tally_game, &error);
    assert_string_equal(error.message, "");
    return replay;
}

instep_error refusal_of(span bytes, const instep_game *game) {
    instep_error error = {0};
    assert_null(open_replay(bytes, game, &error));
    return error;
}
