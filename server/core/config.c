// This is the only file of the server that names the platform. The rest is handed what it needs.
#include "server/core/config.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "platform/build_id.h"
#include "protocol/secrets.h"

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
                                           .load_timeout_s = 120,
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
    if (config->key && !secret_is_set(config->key, INSTEP_KEY_BYTES)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the server's key is all zeros, which anyone could guess");
    }
    if (config->load_timeout_s < 1 || config->load_timeout_s > UINT32_MAX) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the time allowed for loading must be from 1 to %" PRIu32 " s",
                         UINT32_MAX);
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

instep_status server_config_make_header(const instep_server_config *config, const rules *r,
                                        log_header *header, instep_error *error) {
    const instep_status status = check_config(config, &r->game, error);
    if (status != INSTEP_OK) {
        return status;
    }
    const uint64_t seats =
        config->max_players ? config->max_players : min_u64(USUAL_SEATS, r->game.max_players);
    *header = (log_header){.author = LOG_BY_SERVER,
                           .seat = INSTEP_NO_SEAT,
                           .late = config->late,
                           .setup = {.seed = config->seed,
                                     .tick_rate = config->tick_rate,
                                     .players = config->players,
                                     .seat_count = (uint32_t)max_u64(seats, config->players)},
                           .build = build_of_game(&r->game)};
    config->machine.entropy(config->machine.user, &header->match_id, sizeof header->match_id);
    return rules_apply_settings(r, config->settings, config->setting_count, &header->setup, error);
}

instep_status server_config_read_content(const instep_server_config *config, content_list *own,
                                         rules *r, instep_error *error) {
    const instep_status status =
        content_add(own, config->content, config->content_count, instep_source_file, error);
    return status == INSTEP_OK && r ? rules_read_content(r, own, instep_source_file, error)
                                    : status;
}
