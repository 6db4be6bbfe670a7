#include "tools/instep/bench/kit/offline_match.h"

#include <stdlib.h>

#include "cli/report.h"
#include "games/archers/archers.h"
#include "games/arena/arena.h"
#include "platform/os/files.h"

static offline_match *create(const instep_game *game, uint32_t players, uint32_t tick_rate,
                             const instep_setting_value *setting) {
    offline_match *match = or_out_of_memory(calloc(1, sizeof *match));
    instep_error error;
    match->setup = (instep_setup){
        .seed = 1, .tick_rate = tick_rate, .players = players, .seat_count = players};
    match->rules = rules_create(game, &error);
    require(match->rules, &error);
    require(rules_apply_settings(match->rules, setting, setting != NULL, &match->setup, &error) ==
                INSTEP_OK,
            &error);
    match->world = world_create(match->rules, &match->setup, &error);
    require(match->world, &error);
    for (uint32_t seat = 0; seat < players; seat++) {
        match->bots[seat] =
            or_out_of_memory(bot_create(match->rules, &match->setup, seat, seat, false));
    }
    return match;
}

static span encoded(offline_match *match, const schema *type, const void *input) {
    buffer_clear(&match->input);
    schema_encode(type, input, &match->input, NULL);
    return buffer_span(&match->input);
}

static void put_bot_input(offline_match *match, uint32_t seat) {
    const world *w = match->world;
    if (world_tick(w) == 0) {
        const span name = {(const uint8_t *)"bot", 3};
        frame_put(&match->frame, &(frame_record){RECORD_SEAT, seat, INSTEP_SEAT_JOINED, name});
        return;
    }
    const bot_turn turn = bot_play(match->bots[seat], world_state(w), world_tick(w));
    frame_record record = {.kind = RECORD_HELD, .seat = seat};
    if (turn.held) {
        record.bytes = encoded(match, match->rules->held, turn.held);
        if (!span_equal(record.bytes, world_held(w, seat))) {
            frame_put(&match->frame, &record);
        }
    }
    if (turn.command) {
        record.kind = RECORD_COMMAND;
        record.bytes = encoded(match, match->rules->command, turn.command);
        frame_put(&match->frame, &record);
    }
}

static void play_tick(offline_match *match) {
    buffer_clear(&match->frame);
    for (uint32_t seat = 0; seat < match->setup.players; seat++) {
        put_bot_input(match, seat);
    }
    instep_error error;
    require(world_feed(match->world, buffer_span(&match->frame), &error) == INSTEP_OK, &error);
    world_step(match->world, 0);
}

offline_match *offline_match_of_arena(void) {
    return create(&arena_game, OFFLINE_MATCH_MOST_PLAYERS, 60, NULL);
}

offline_match *offline_match_of_battle(uint32_t units) {
    offline_match *match = create(&archers_game, 2, 20, &(instep_setting_value){"units", units});
    const archers_state *state = world_state(match->world);
    do {
        play_tick(match);
        require_that(state->round <= 1, "the armies never met");
    } while (state->units_count == 0 ||
             (uint32_t)(state->armies[0].alive + state->armies[1].alive) > units * 95 / 100);
    return match;
}

void offline_match_destroy(offline_match *match) {
    if (match->folder.text[0]) {
        folder_remove(match->folder.text);
    }
    for (uint32_t seat = 0; seat < match->setup.players; seat++) {
        bot_destroy(match->bots[seat]);
    }
    buffer_free(&match->frame);
    buffer_free(&match->input);
    buffer_free(&match->roster);
    buffer_free(&match->state);
    world_destroy(match->world);
    rules_destroy(match->rules);
    free(match);
}

static uint64_t encode_and_hash(offline_match *match) {
    instep_error error;
    require(world_encode(match->world, &match->state, &error) == INSTEP_OK, &error);
    return hash_bytes(buffer_span(&match->state));
}

static void put_keyframe(offline_match *match) {
    world_encode_roster(match->world, &match->roster);
    log_keyframe(match->log, &(snapshot){world_tick(match->world), buffer_span(&match->roster),
                                         buffer_span(&match->state)});
}

static void open_log(offline_match *match) {
    instep_error error;
    require(folder_make_temporary(&match->folder, &error) == INSTEP_OK &&
                path_join(&match->path, match->folder.text, "match.instep", &error) == INSTEP_OK,
            &error);
    const instep_store store = instep_store_folder(match->folder.text);
    const log_header header = {.seat = INSTEP_NO_SEAT, .setup = match->setup};
    match->log = log_open(&store, match->rules, &header, &error);
    require(match->log, &error);
}

void offline_match_record(offline_match *match, uint64_t ticks) {
    instep_error error;
    open_log(match);
    uint64_t hash = encode_and_hash(match);
    put_keyframe(match);
    for (uint64_t played = 1; played <= ticks; played++) {
        play_tick(match);
        hash = encode_and_hash(match);
        log_frame(match->log, (sealed_frame){buffer_span(&match->frame), (uint32_t)hash},
                  (uint32_t)hash);
        if (log_wants_keyframe(match->log)) {
            put_keyframe(match);
        }
        if (played % match->setup.tick_rate == 0) {
            require(log_flush(match->log, &error) == INSTEP_OK, &error);
        }
    }
    require(log_close(match->log, world_tick(match->world), hash, &error) == INSTEP_OK, &error);
}

instep_replay *open_replay_of_file(const char *path, const instep_game *game) {
    instep_error error;
    instep_source source;
    require(instep_source_file(path, &source, &error) == INSTEP_OK, &error);
    instep_replay_config config = instep_replay_config_default();
    config.game = game;
    instep_replay *replay = instep_replay_open(source, &config, &error);
    require(replay, &error);
    return replay;
}
