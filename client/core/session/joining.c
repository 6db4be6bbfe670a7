// Getting in: picking the game, and the welcome.
#include <inttypes.h>

#include "base/memory.h"
#include "client/core/session/parts.h"

instep_status joining_take_game(client_session *s, const instep_game *game, instep_error *error) {
    single_world_release(&s->claim);
    rules_destroy(s->rules);
    s->rules = rules_create(game, error);
    if (!s->rules || single_world_claim(&s->claim, s->rules, error) != INSTEP_OK ||
        rules_read_content(s->rules, &s->content, s->config.open_file, error) != INSTEP_OK) {
        return error->status;
    }
    buffer_clear(&s->description);
    description_put(&s->description, s->rules);
    if (s->description.failed) {
        return error_no_memory(error);
    }
    s->game = game;
    s->join.game = summary_of(s->rules);
    s->join.description_size = (uint32_t)s->description.size;
    s->join.build = s->config.describe_build(&s->rules->game);
    return s->corrupt_field ? rules_check_path(s->rules, s->corrupt_field, error) : INSTEP_OK;
}

// A game of the right name but another version is offered all the same, for the server to explain.
// A relay that has no game yet names none, and is brought our first.
instep_status joining_pick_game(client_session *s, const game_identity *wanted,
                                instep_error *error) {
    const instep_game *const *games = s->config.given.games;
    const instep_game *picked = wanted->name[0] ? NULL : games[0];
    for (const instep_game *const *game = games; wanted->name[0] && *game; game++) {
        if ((*game)->name && strcmp((*game)->name, wanted->name) == 0 &&
            (!picked || (*game)->rules_version == wanted->rules_version)) {
            picked = *game;
        }
    }
    if (!picked) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "the server plays \"%s\", which this client does not have; load that "
                         "game's module (--game PATH) or use its own client",
                         wanted->name);
    }
    return picked == s->game ? INSTEP_OK : joining_take_game(s, picked, error);
}

static client_match *make_match(const client_session *s, instep_error *error) {
    const instep_client_config *given = &s->config.given;
    const down_welcome *welcome = &s->welcome;
    const client_match_config for_match = {.channel = s->channel,
                                           .controls = s->config.controls,
                                           .under_way = welcome->under_way,
                                           .last_tick = welcome->last_tick,
                                           .delay_ticks = given->delay_ticks,
                                           .tolerance_percent = (float)given->tolerance_percent,
                                           .bot = given->bot};
    const simulation_config for_simulation = {
        .rules = s->rules,
        .header = {.match_id = welcome->match_id,
                   .author = LOG_BY_CLIENT,
                   .seat = welcome->seat,
                   .late = welcome->late,
                   .relayed = welcome->relayed,
                   .setup = welcome->setup,
                   .build = s->join.build},
        .server_build = welcome->build,
        .name = s->join.name,
        .logs = given->logs,
        .observer = given->observer,
        .machine = given->machine,
        .predicts_from_start = s->config.controls->predict && welcome->seat != INSTEP_NO_SEAT,
        .max_predict_ticks = given->max_predict_ticks,
        .max_work_us = given->max_work_us,
        .corrupt_field = s->corrupt_field,
        .corrupt_tick = given->corrupt_tick,
        .loop = &s->config.controls->loop,
        .clock = s->config.clock,
        .events = s->config.events};
    return client_match_create(&for_match, &for_simulation, error);
}

instep_status joining_take_welcome(client_session *s, const down_welcome *welcome,
                                   instep_error *error) {
    s->welcome = *welcome;
    buffer_free(&s->description);
    const uint32_t longest_delay = INSTEP_MAX_DELAY_S * welcome->setup.tick_rate;
    if (s->config.given.delay_ticks > longest_delay) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "a delay of %" PRIu32 " ticks is too long: at this match's tick rate the "
                         "most is %" PRIu32,
                         s->config.given.delay_ticks, longest_delay);
    }
    s->lobby = memory_allocate(welcome->setup.seat_count, sizeof *s->lobby);
    if (!s->lobby) {
        return error_no_memory(error);
    }
    single_world_release(&s->claim); // the world takes it over
    s->match = make_match(s, error);
    if (!s->match) {
        return error->status;
    }
    client_session_set_state(s, STANDING_JOINED);
    up_put(channel_stream(s->channel, LANE_LIVE), &(up_message){.kind = UP_LOADED});
    const instep_event event = client_session_event(s, INSTEP_EVENT_ADMITTED);
    if (welcome->seat == INSTEP_NO_SEAT) {
        events_add(s->config.events, event, "watching %s", s->rules->identity.name);
    } else {
        events_add(s->config.events, event, "in seat %" PRIu32 " for %s", welcome->seat,
                   s->rules->identity.name);
    }
    if (builds_are_different_modules(&s->join.build, &welcome->build)) {
        events_add(s->config.events, client_session_event(s, INSTEP_EVENT_WARNING),
                   "this client has build %.12s of the game's module, and the match has "
                   "%.12s: " DIFFERENT_MODULES_ADVICE,
                   s->join.build.id, welcome->build.id);
    }
    return INSTEP_OK;
}
