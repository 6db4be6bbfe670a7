#include "cli/server_options.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "cli/shell.h"
#include "cli/whole_file.h"
#include "games/games.h"
#include "net/udp/address.h"
#include "net/udp/transports.h"
#include "platform/os/host.h"

#define YEAR_US (365 * 86400 * UINT64_C(1000000))

void server_options_add(options *parser, server_options *server) {
    static const char *const late_words[] = {"proceed", "wait", NULL};
    static const char *const empty_words[] = {"play", "pause", "end", NULL};
    static const char *const host_words[] = {"none", "server", "player", NULL};
    instep_server_config *config = &server->config;
    *server =
        (server_options){.bind = enet_transport_available(NULL) == INSTEP_OK ? "127.0.0.1" : "::1",
                         .port = INSTEP_DEFAULT_PORT,
                         .resume_tick = RESUME_AT_END,
                         .config = instep_server_config_default()};
    server->history_mib = (uint32_t)(config->history_bytes >> 20);
    server->seat_hold_us = config->seat_hold_s * (uint64_t)IN_SECONDS;
    server->load_timeout_us = config->load_timeout_s * IN_SECONDS;

    options_flag(parser, "open-port", &server->open_port,
                 "ask the router to forward the port, by UPnP, and print the public address");
    http_options_add(parser, &server->http);
    options_text(parser, "game", "NAME|PATH", &server->game_name,
                 "arena, archers or a game module (default arena)");
    options_flag(parser, "relay", &config->relay,
                 "the server has no game: the first player brings it, and hashes are compared");
    game_settings_add(parser, &server->settings);
    content_options_add(parser, &server->content,
                        "a file that must be the same for everyone; may be repeated");
    options_u64(parser, "seed", "N", &config->seed, 0, UINT64_MAX, "the game's seed (default 1)");
    options_u32(parser, "max-players", "N", &config->max_players, 1, INSTEP_MAX_SEATS,
                "seats, for late joiners too (default 8; never fewer than --players)");
    options_u32(parser, "max-spectators", "N", &config->max_spectators, 0, INSTEP_MAX_SEATS,
                "how many may watch (default 16)");
    options_duration(parser, "seconds", IN_SECONDS, &server->duration_us, 1000, YEAR_US,
                     "end the match after this much play (default: no end)");
    options_u32(parser, "tick-rate", "HZ", &config->tick_rate, 1, INSTEP_MAX_TICK_RATE,
                "ticks a second (default 60)");
    options_choice(parser, "late", "proceed|wait", late_words, &server->late,
                   "go on without a late input, or wait for it (default proceed)");
    options_duration(parser, "seat-hold", IN_SECONDS, &server->seat_hold_us, IN_SECONDS, YEAR_US,
                     "how long a silent player's seat is kept (default 15min)");
    options_duration(parser, "load-timeout", IN_SECONDS, &server->load_timeout_us, IN_SECONDS,
                     YEAR_US, "how long a player may take to load (default 2min)");
    options_text(parser, "key", "FILE", &server->key_path,
                 "the server's secret key, made if missing, so that its fingerprint lasts");
    options_u32(parser, "history", "MIB", &server->history_mib, 1, 65536,
                "memory for past states and frames (default 128)");
    options_flag(parser, "no-pause", &server->no_pause, "do not let players pause the match");
    options_flag(parser, "lock-host-pause", &config->lock_host_pause,
                 "only a host can resume after a host's pause");
    options_flag(parser, "pause-when-away", &config->pause_when_away,
                 "pause while any player is away");
    options_choice(parser, "when-empty", "play|pause|end", empty_words, &server->when_empty,
                   "what a match does with nobody playing (default play)");
    options_u32(parser, "matches", "N", &config->matches, 0, UINT32_MAX,
                "how many to play, by way of the lobby; 0 for no limit (default 1)");
    options_choice(parser, "lobby-host", "none|server|player", host_words, &server->lobby_host,
                   "who runs the lobby; with a host, players must get ready (default none)");
    options_text(parser, "start-data", "FILE", &server->start_data_path,
                 "a map or the like, which is sent to everyone for the game's `init`");
    options_text(parser, "resume", "LOG", &server->resume_path,
                 "carry on the match of this log or folder, with its players in their seats");
    options_u64(parser, "at", "TICK", &server->resume_tick, 0, RESUME_AT_END - 1,
                "the tick to resume from (default: the last before its players left)");
}

instep_status server_options_check(const options *parser, instep_error *error) {
    static const char *const overruled[] = {"players", "max-players", "seed",
                                            "set",     "tick-rate",   "start-data"};
    if (http_options_check(parser, error) != INSTEP_OK) {
        return error->status;
    }
    if (!options_given(parser, "resume")) {
        return options_given(parser, "at")
                   ? error_set(error, INSTEP_ERROR_ARGUMENT, "--at needs --resume LOG")
                   : INSTEP_OK;
    }
    for (size_t i = 0; i < sizeof overruled / sizeof overruled[0]; i++) {
        if (options_given(parser, overruled[i])) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "--%s cannot be given with --resume, which takes that from the log",
                             overruled[i]);
        }
    }
    return INSTEP_OK;
}

static instep_status check_seats(const instep_server_config *config, instep_error *error) {
    const uint32_t most = config->game->max_players;
    const bool players = config->players > most;
    if (most > 0 && (players || config->max_players > most)) {
        return error_set(error, INSTEP_ERROR_LIMIT, "--%s %u: %s has at most %u players",
                         players ? "players" : "max-players",
                         players ? config->players : config->max_players, config->game->name, most);
    }
    return INSTEP_OK;
}

static void fill_config(server_options *server) {
    instep_server_config *config = &server->config;
    const uint64_t ticks = (server->duration_us * config->tick_rate + IN_SECONDS / 2) / IN_SECONDS;
    config->last_tick = server->duration_us > 0 && ticks == 0 ? 1 : ticks;
    config->settings = server->settings.values;
    config->setting_count = server->settings.count;
    config->content = server->content.files;
    config->content_count = server->content.count;
    config->late = (instep_late)server->late;
    config->seat_hold_s = (uint32_t)((server->seat_hold_us + IN_SECONDS - 1) / IN_SECONDS);
    config->load_timeout_s = (server->load_timeout_us + IN_SECONDS - 1) / IN_SECONDS;
    config->history_bytes = (size_t)min_u64((uint64_t)server->history_mib << 20, SIZE_MAX);
    config->players_may_pause = !server->no_pause;
    config->when_empty = (instep_when_empty)server->when_empty;
    config->lobby_host = (instep_lobby_host)server->lobby_host;
    config->password = getenv(PASSWORD_VARIABLE);
}

static instep_status read_start_data(server_options *server, instep_error *error) {
    if (server->start_data_path &&
        start_data_read(server->start_data_path, &server->start_data, error) != INSTEP_OK) {
        return error_set(error, error->status, "--start-data: %s", error->message);
    }
    server->config.start_data = server->start_data.data;
    server->config.start_data_size = server->start_data.size;
    return INSTEP_OK;
}

// Any later match has the log's set-up too.
static void take_logged_setup(server_options *server, const instep_replay_info *logged) {
    instep_server_config *config = &server->config;
    config->seed = logged->setup.seed;
    config->tick_rate = logged->setup.tick_rate;
    config->players = logged->setup.players;
    config->max_players = logged->setup.seat_count;
    server->settings.count = logged->game->setting_count;
    for (uint32_t i = 0; i < logged->game->setting_count; i++) {
        server->settings.values[i] =
            (instep_setting_value){logged->game->settings[i].name, logged->setup.settings[i]};
    }
}

static instep_status resolve_resumed(server_options *server, instep_error *error) {
    instep_server_config *config = &server->config;
    chosen_game *chosen = &server->game;
    if (server->game_name && game_choose(server->game_name, chosen, error) != INSTEP_OK) {
        return error->status;
    }
    // A built-in game's name leaves its rules version to the log.
    config->resume = resume_open(server->resume_path, chosen->module ? chosen->game : NULL,
                                 server->resume_tick, error);
    if (!config->resume) {
        return error_set(error, error->status, "--resume: %s", error->message);
    }
    const instep_replay_info *logged = instep_replay_get_info(config->resume);
    if (chosen->game && strcmp(chosen->game->name, logged->game->name) != 0) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the log is of %s, not %s; leave out --game",
                         logged->game->name, chosen->game->name);
    }
    config->game = chosen->game = logged->game;
    if (!server->game_name) {
        server->game_name = logged->game->name;
    }
    server->awaited = resume_awaited(config->resume);
    take_logged_setup(server, logged);
    fill_config(server);
    return INSTEP_OK;
}

instep_status server_options_resolve(server_options *server, instep_error *error) {
    if (server->resume_path) {
        return resolve_resumed(server, error);
    }
    instep_server_config *config = &server->config;
    if (!server->game_name) {
        server->game_name = builtin_games[0]->name;
    }
    if (game_choose(server->game_name, &server->game, error) != INSTEP_OK) {
        return error->status;
    }
    config->game = server->game.game;
    if (game_settings_resolve(&server->settings, config->game, error) ||
        check_seats(config, error) || read_start_data(server, error)) {
        return error->status;
    }
    fill_config(server);
    return INSTEP_OK;
}

instep_status server_options_resolve_relay(server_options *server, instep_error *error) {
    if (server->resume_path) { // it needs the game only to reach the tick
        const instep_status status = resolve_resumed(server, error);
        server->config.game = NULL;
        return status;
    }
    if (server->game_name) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "a relay takes its game from the first player, so give --game to the "
                         "players, or leave out --relay");
    }
    if (game_settings_keep(&server->settings, error) || read_start_data(server, error)) {
        return error->status;
    }
    fill_config(server);
    return INSTEP_OK;
}

void server_options_drop_files(server_options *server) {
    instep_replay_close(server->config.resume);
    buffer_free(&server->start_data);
    server->config.resume = NULL;
    server->config.start_data = NULL;
    server->config.start_data_size = 0;
}

void server_options_release(server_options *server) {
    server_options_drop_files(server);
    game_release(&server->game);
}

listening_address server_listening_address(const server_options *server, uint16_t port) {
    const char *host = value_is(server->bind, "any") ? "0.0.0.0" : server->bind;
    const bool bare_ipv6 = strchr(host, ':') && !strchr(host, '[');
    listening_address address;
    snprintf(address.text, sizeof address.text, "%s%s%s:%u", bare_ipv6 ? "[" : "", host,
             bare_ipv6 ? "]" : "", port);
    return address;
}

static void print_join_command(const server_options *server, const char *address,
                               const char *fingerprint) {
    command_line line = {0};
    char lead[64] = "to join: ";
    if (server->config.password && server->config.password[0]) {
        shell_set_variable(lead + strlen(lead), PASSWORD_VARIABLE "=...");
    }
    command_line_add(&line, "instep-client");
    command_line_add(&line, "%s#%s", address, fingerprint);
    if (server->game.module || (server->config.relay && !server->resume_path)) {
        command_line_add(&line, "--game");
        command_line_add(&line, "%s", server->game_name ? server->game_name : "GAME");
    }
    content_options_repeat(&server->content, &line);
    command_line_print(&line, lead, stdout);
    command_line_free(&line);
}

typedef struct reachable_addresses {
    size_t count;
    socket_address items[2 * MOST_ADDRESSES];
} reachable_addresses;

// Where others find a server that is bound to these. There is always one.
static reachable_addresses reachable_at(const address_list *bound) {
    const socket_address first = bound->items[0];
    if (!socket_address_is_any(&first)) {
        return (reachable_addresses){1, {first}};
    }
    reachable_addresses found = {0};
    for (size_t i = 0; i < bound->count; i++) {
        found.count +=
            host_addresses(bound->items[i].family, found.items + found.count, MOST_ADDRESSES);
    }
    for (size_t i = 0; i < found.count; i++) {
        found.items[i].port = first.port;
    }
    return found.count > 0 ? found
                           : (reachable_addresses){1, {address_loopback(first.family, first.port)}};
}

void server_print_invitation(const server_options *server, uint16_t port, const char *fingerprint) {
    address_list bound = {0};
    address_to_bind(server->bind, port, &bound, NULL);
    if (socket_address_is_any(&bound.items[0])) {
        const reachable_addresses reachable = reachable_at(&bound);
        for (size_t i = 0; i < reachable.count; i++) {
            print_join_command(server, address_format(reachable.items[i]).text, fingerprint);
        }
    } else {
        print_join_command(server, server_listening_address(server, port).text, fingerprint);
    }
    if (address_is_loopback(bound.items[0])) {
        report_line("only this machine can join; --bind %s lets others in",
                    enet_transport_available(NULL) == INSTEP_OK ? "0.0.0.0" : "::");
    } else {
        report_line("UDP port %u must be open in the firewall%s", port,
                    server->open_port ? "; asking the router to forward it"
                                      : ", and forwarded by the router for players beyond it");
    }
}

static void print_link(const char *address, const char *fingerprint) {
    report_line("in a browser: http://%s/#%s", address, fingerprint);
}

// Always by address, since a page that was reached by a name needs --allow-origin.
void server_print_links(const server_options *server, uint16_t http_port, const char *fingerprint) {
    address_list bound = {0};
    address_to_bind(server->bind, http_port, &bound, NULL);
    const reachable_addresses reachable = reachable_at(&bound);
    for (size_t i = 0; i < reachable.count; i++) {
        print_link(address_format(reachable.items[i]).text, fingerprint);
    }
    if (!address_is_loopback(bound.items[0])) {
        report_line("browsers need TCP port %u to be open", http_port);
    }
}

void server_print_opened_port(const server_options *server, const cJSON *notice) {
    const char *host = json_text(notice, "address"), *protocol = json_text(notice, "protocol");
    const char *fingerprint = json_text(notice, "fingerprint");
    if (!host || !protocol || !fingerprint) {
        return;
    }
    const uint16_t port = (uint16_t)json_count(notice, "port");
    address_text address;
    snprintf(address.text, sizeof address.text, "%s:%u", host, port);
    report_line("the router forwards %s port %u from its public address, %s", protocol, port, host);
    if (strcmp(protocol, "TCP") == 0) {
        print_link(address.text, fingerprint);
    } else {
        print_join_command(server, address.text, fingerprint);
    }
}
