// Making a server from its config, and taking it apart.
#include <inttypes.h>

#include "base/memory.h"
#include "platform/build_id.h"
#include "server/core/core.h"

enum {
    USUAL_SEATS = 8,
    MAX_SPECTATORS = 1024
};

void instep_server_config_init(instep_server_config *config, size_t size) {
    const instep_server_config defaults = {.seed = 1,
                                           .tick_rate = 60,
                                           .players = 2,
                                           .max_spectators = 16,
                                           .players_may_pause = true,
                                           .seat_hold_s = 15 * 60,
                                           .history_bytes = 128 * 1024 * 1024,
                                           .machine = instep_machine_default()};
    config_offer(config, size, &defaults, sizeof defaults);
}

static instep_status check_range(const char *name, uint32_t value, uint32_t least, uint32_t most,
                                 instep_error *error) {
    return value >= least && value <= most
               ? INSTEP_OK
               : error_set(error, INSTEP_ERROR_ARGUMENT,
                           "%s must be from %" PRIu32 " to %" PRIu32 ", not %" PRIu32, name, least,
                           most, value);
}

static instep_status check_config(const instep_server_config *config, const instep_game *game,
                                  instep_error *error) {
    if (!config->machine.entropy) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the server's machine has no `entropy`");
    }
    if (max_u64(config->players, config->max_players) > game->max_players) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "%s has room for %" PRIu32 " players, not %" PRIu64, game->name,
                         game->max_players, max_u64(config->players, config->max_players));
    }
    const bool bad =
        check_range("the tick rate", config->tick_rate, 1, INSTEP_MAX_TICK_RATE, error) ||
        check_range("the number of players", config->players, 1, game->max_players, error) ||
        check_range("the number of spectators", config->max_spectators, 0, MAX_SPECTATORS, error) ||
        check_range("`late`", (uint32_t)config->late, 0, INSTEP_LATE_WAIT, error);
    return bad ? INSTEP_ERROR_ARGUMENT : INSTEP_OK;
}

static bool make_world(instep_server *server, instep_error *error) {
    const instep_server_config *config = &server->config;
    if (!config->game) {
        error_set(error, INSTEP_ERROR_ARGUMENT, "the server's config names no game");
        return false;
    }
    server->rules = rules_create(config->game, error);
    if (!server->rules || check_config(config, &server->rules->game, error) != INSTEP_OK) {
        return false;
    }
    const uint64_t seats = config->max_players
                               ? config->max_players
                               : min_u64(USUAL_SEATS, server->rules->game.max_players);
    instep_setup *setup = &server->info.setup;
    *setup = (instep_setup){.seed = config->seed,
                            .tick_rate = config->tick_rate,
                            .players = config->players,
                            .seat_count = (uint32_t)max_u64(seats, config->players)};
    if (rules_apply_settings(server->rules, config->settings, config->setting_count, setup,
                             error) != INSTEP_OK) {
        return false;
    }
    server->world = world_create(server->rules, setup, error);
    return server->world != NULL;
}

static instep_status make_tables(instep_server *server, instep_error *error) {
    const instep_setup *setup = &server->info.setup;
    server->seats = memory_allocate(setup->seat_count, sizeof *server->seats);
    server->lobby = memory_allocate(setup->seat_count, sizeof *server->lobby);
    if (!server->seats || !server->lobby ||
        !history_open(&server->history, setup->tick_rate, server->config.history_bytes) ||
        !connections_open(&server->connections,
                          setup->seat_count + server->config.max_spectators)) {
        return error_no_memory(error);
    }
    return history_add(&server->history, server->world, (span){0}, error);
}

static void open_lobby(instep_server *server) {
    instep_server_config *config = &server->config;
    server->password = password_key_of(config->password);
    config->password = NULL;
    config->settings = NULL;

    server->info.phase = INSTEP_PHASE_LOBBY;
    server->info.hash = history_at(&server->history, 0)->hash;
    server->info.state = world_state(server->world);
    server->info.seats = server->lobby;
    server->paused_by = server->waiting_for = INSTEP_NO_SEAT;
    server->waiting_since_us = -1;

    server->recorder = (recorder){.store = config->logs,
                                  .rules = server->rules,
                                  .events = &server->events,
                                  .header = {.author = LOG_BY_SERVER,
                                             .seat = INSTEP_NO_SEAT,
                                             .late = config->late,
                                             .setup = server->info.setup,
                                             .build = build_of_game(&server->rules->game)}};
    uint64_t *match_id = &server->recorder.header.match_id;
    config->machine.entropy(config->machine.user, match_id, sizeof *match_id);
    const snapshot first = history_snapshot(&server->history, 0);
    recorder_keyframe(&server->recorder, &first);
}

instep_server *instep_server_create(const instep_server_config *config, instep_error *error) {
    instep_server *server = memory_allocate(1, sizeof *server);
    if (!server) {
        error_no_memory(error);
        return NULL;
    }
    server->config = instep_server_config_default();
    if (config_adopt(&server->config, sizeof server->config, config, "server's config", error) !=
            INSTEP_OK ||
        !make_world(server, error) ||
        wire_open(&server->wire, server->config.transport, error) != INSTEP_OK ||
        make_tables(server, error) != INSTEP_OK) {
        instep_server_destroy(server);
        return NULL;
    }
    open_lobby(server);
    return server;
}

void instep_server_destroy(instep_server *server) {
    if (!server) {
        return;
    }
    sessions_free(server);
    recorder_close(&server->recorder, server->info.tick, server->info.hash);
    for (uint32_t i = 0; server->seats && i < server->info.setup.seat_count; i++) {
        input_queue_free(&server->seats[i].helds);
        input_queue_free(&server->seats[i].commands);
    }
    memory_free(server->seats);
    memory_free(server->lobby);
    buffer_free(&server->frame);
    buffer_free(&server->message);
    buffer_free(&server->packed);
    connections_close(&server->connections);
    history_close(&server->history);
    wire_close(&server->wire);
    events_free(&server->events);
    world_destroy(server->world);
    rules_destroy(server->rules);
    memory_free(server);
}
