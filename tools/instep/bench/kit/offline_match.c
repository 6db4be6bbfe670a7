#include "tools/instep/bench/kit/recording.h"

#include <stdlib.h>

#include "cli/report.h"
#include "games/archers/archers.h"
#include "games/arena/arena.h"
#include "platform/os/files.h"

static recording *create(const instep_game *game, uint32_t players, uint32_t tick_rate,
                         const instep_setting_value *setting) {
    recording *rec = or_out_of_memory(calloc(1, sizeof *rec));
    instep_error error;
    rec->setup = (instep_setup){
        .seed = 1, .tick_rate = tick_rate, .players = players, .seat_count = players};
    rec->rules = rules_create(game, &error);
    insist(rec->rules, &error);
    insist(rules_apply_settings(rec->rules, setting, setting != NULL, &rec->setup, &error) ==
               INSTEP_OK,
           &error);
    rec->world = world_create(rec->rules, &rec->setup, &error);
    insist(rec->world, &error);
    for (uint32_t seat = 0; seat < players; seat++) {
        rec->bots[seat] = or_out_of_memory(bot_create(rec->rules, &rec->setup, seat, seat, false));
    }
    return rec;
}

static span encoded(recording *rec, const schema *type, const void *input) {
    buffer_clear(&rec->input);
    schema_encode(type, input, &rec->input, NULL);
    return buffer_span(&rec->input);
}

static void put_turn(recording *rec, uint32_t seat) {
    const world *w = rec->world;
    if (world_tick(w) == 0) {
        const span name = {(const uint8_t *)"bot", 3};
        frame_put(&rec->frame, &(frame_record){RECORD_SEAT, seat, INSTEP_SEAT_JOINED, name});
        return;
    }
    const bot_turn turn = bot_play(rec->bots[seat], world_state(w), world_tick(w));
    frame_record record = {.kind = RECORD_HELD, .seat = seat};
    if (turn.held) {
        record.bytes = encoded(rec, rec->rules->held, turn.held);
        if (!span_equal(record.bytes, world_held(w, seat))) {
            frame_put(&rec->frame, &record);
        }
    }
    if (turn.command) {
        record.kind = RECORD_COMMAND;
        record.bytes = encoded(rec, rec->rules->command, turn.command);
        frame_put(&rec->frame, &record);
    }
}

static void play_tick(recording *rec) {
    buffer_clear(&rec->frame);
    for (uint32_t seat = 0; seat < rec->setup.players; seat++) {
        put_turn(rec, seat);
    }
    instep_error error;
    insist(world_feed(rec->world, buffer_span(&rec->frame), &error) == INSTEP_OK, &error);
    world_step(rec->world, 0);
}

recording *recording_of_arena(void) {
    return create(&arena_game, RECORDING_MOST_PLAYERS, 60, NULL);
}

recording *recording_of_battle(uint32_t units) {
    recording *rec = create(&archers_game, 2, 20, &(instep_setting_value){"units", units});
    const archers_state *state = world_state(rec->world);
    do {
        play_tick(rec);
        insist_that(state->round <= 1, "the armies never met");
    } while (state->units_count == 0 ||
             (uint32_t)(state->armies[0].alive + state->armies[1].alive) > units * 95 / 100);
    return rec;
}

void recording_destroy(recording *rec) {
    if (rec->folder.text[0]) {
        folder_remove(rec->folder.text);
    }
    for (uint32_t seat = 0; seat < rec->setup.players; seat++) {
        bot_destroy(rec->bots[seat]);
    }
    buffer_free(&rec->frame);
    buffer_free(&rec->input);
    buffer_free(&rec->roster);
    buffer_free(&rec->state);
    world_destroy(rec->world);
    rules_destroy(rec->rules);
    free(rec);
}

static uint64_t take_hash(recording *rec) {
    instep_error error;
    insist(world_encode(rec->world, &rec->state, &error) == INSTEP_OK, &error);
    return hash_bytes(buffer_span(&rec->state));
}

static void put_keyframe(recording *rec) {
    world_encode_roster(rec->world, &rec->roster);
    log_keyframe(rec->log, &(snapshot){world_tick(rec->world), buffer_span(&rec->roster),
                                       buffer_span(&rec->state)});
}

static void open_log(recording *rec) {
    instep_error error;
    insist(folder_make_temporary(&rec->folder, &error) == INSTEP_OK &&
               path_join(&rec->path, rec->folder.text, "match.instep", &error) == INSTEP_OK,
           &error);
    const instep_store store = instep_store_folder(rec->folder.text);
    const log_header header = {.seat = INSTEP_NO_SEAT, .setup = rec->setup};
    rec->log = log_open(&store, rec->rules, &header, &error);
    insist(rec->log, &error);
}

void recording_play(recording *rec, uint64_t ticks) {
    instep_error error;
    open_log(rec);
    uint64_t hash = take_hash(rec);
    put_keyframe(rec);
    for (uint64_t played = 1; played <= ticks; played++) {
        play_tick(rec);
        hash = take_hash(rec);
        log_frame(rec->log, (sealed_frame){buffer_span(&rec->frame), (uint32_t)hash},
                  (uint32_t)hash);
        if (log_wants_keyframe(rec->log)) {
            put_keyframe(rec);
        }
        if (played % rec->setup.tick_rate == 0) {
            insist(log_flush(rec->log, &error) == INSTEP_OK, &error);
        }
    }
    insist(log_close(rec->log, world_tick(rec->world), hash, &error) == INSTEP_OK, &error);
}

instep_replay *recording_replay(const char *path, const instep_game *game) {
    instep_error error;
    instep_source source;
    insist(instep_source_file(path, &source, &error) == INSTEP_OK, &error);
    instep_replay_config config = instep_replay_config_default();
    config.game = game;
    instep_replay *replay = instep_replay_open(source, &config, &error);
    insist(replay, &error);
    return replay;
}
