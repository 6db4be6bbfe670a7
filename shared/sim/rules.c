// Checks a game's description and compiles its schemas.
#include "sim/rules.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "sim/layout.h"
#include "sim/roster.h"

enum {
    MAX_INPUT_STRUCT_BYTES = 64 * 1024, // a frame may need thousands of them at once
    MAX_WORK_BYTES = 1 << 30
};

// How much of an instep_game each version of the game API has. A module built for an older version
// has nothing after that, so nothing after that may be read.
static const size_t GAME_BYTES_BY_API[] = {
    [1] = offsetof(instep_game, single_world), [2] = sizeof(instep_game)};

_Static_assert(sizeof GAME_BYTES_BY_API / sizeof *GAME_BYTES_BY_API == INSTEP_GAME_API + 1,
               "each version of the game API needs its size in GAME_BYTES_BY_API");

static bool name_is_valid(const char *name) {
    const size_t size = name ? strspn(name, FIELD_NAME_CHARACTERS "-") : 0;
    return size > 0 && size <= INSTEP_MAX_NAME_BYTES && name[size] == '\0';
}

static instep_status refuse_name(const char *what, const char *name, instep_error *error) {
    return error_set(error, INSTEP_ERROR_GAME,
                     "%s is named \"%.64s\"; use 1 to %u letters, digits, '-' or '_'", what,
                     name ? name : "", INSTEP_MAX_NAME_BYTES);
}

static instep_status check_functions(const instep_game *game, instep_error *error) {
    const char *fault = NULL;
    if (!game->step) {
        fault = "has no `step` function";
    } else if (!game->create != !game->destroy) {
        fault = "must give both `create` and `destroy`, or neither";
    } else if (!game->save != !game->load) {
        fault = "must give both `save` and `load`, or neither";
    } else if (game->save && !game->create) {
        fault = "gives `save` and `load`, so it must give `create` and `destroy` too";
    } else if (game->create && game->init) {
        fault = "gives both `create` and `init`; `create` makes tick 0, so leave `init` out";
    } else if (!game->create && !game->state) {
        fault = "has no `state`: describe it, or give `create`, `destroy` and `hash`";
    } else if (game->create && !game->save && game->state) {
        fault =
            "gives `create` and a `state`, but no `save` and `load` to fill and read that struct";
    } else if (game->create && !game->save && !game->hash) {
        fault = "must give `hash`, or `save` and `load`, so that its states can be compared";
    }
    return fault ? error_set(error, INSTEP_ERROR_GAME, "the game %s %s", game->name, fault)
                 : INSTEP_OK;
}

static instep_status check_setting(const instep_game *game, uint32_t index, instep_error *error) {
    const instep_setting *setting = &game->settings[index];
    if (!name_is_valid(setting->name)) {
        return refuse_name("a setting of the game", setting->name, error);
    }
    for (uint32_t i = 0; i < index; i++) {
        if (strcmp(game->settings[i].name, setting->name) == 0) {
            return error_set(error, INSTEP_ERROR_GAME, "the game has two settings named %s",
                             setting->name);
        }
    }
    if (setting->preset < setting->min || setting->preset > setting->max) {
        return error_set(error, INSTEP_ERROR_GAME,
                         "the game's setting %s has the preset %" PRId64
                         ", outside its range of %" PRId64 " to %" PRId64,
                         setting->name, setting->preset, setting->min, setting->max);
    }
    return INSTEP_OK;
}

static instep_status check_limit(const char *what, size_t value, size_t most, instep_error *error) {
    return value <= most
               ? INSTEP_OK
               : error_set(error, INSTEP_ERROR_LIMIT, "the game's %s is %zu, past the limit of %zu",
                           what, value, most);
}

static instep_status check_numbers(const instep_game *game, instep_error *error) {
    if (check_limit("max_players", game->max_players, INSTEP_MAX_SEATS, error) ||
        check_limit("setting_count", game->setting_count, INSTEP_MAX_SETTINGS, error) ||
        check_limit("scratch_size", game->scratch_size, MAX_WORK_BYTES, error) ||
        check_limit("bot_memory_size", game->bot_memory_size, MAX_WORK_BYTES, error)) {
        return INSTEP_ERROR_LIMIT;
    }
    if (game->setting_count > 0 && !game->settings) {
        return error_set(error, INSTEP_ERROR_GAME, "the game has a setting_count but no settings");
    }
    if (game->content && game->content_count == 0) {
        return error_set(error, INSTEP_ERROR_GAME, "the game has content but no content_count");
    }
    if (game->settings && game->setting_count == 0) {
        return error_set(error, INSTEP_ERROR_GAME, "the game has settings but no setting_count");
    }
    instep_status status = INSTEP_OK;
    for (uint32_t i = 0; status == INSTEP_OK && i < game->setting_count; i++) {
        status = check_setting(game, i, error);
    }
    return status;
}

// Copies the members that the game's `api` has, and leaves any newer ones as they are.
static instep_status copy_game(const instep_game *game, instep_game *copy, instep_error *error) {
    if (!game) {
        return error_set(error, INSTEP_ERROR_GAME, "no game was given");
    }
    if (game->api == 0) {
        return error_set(error, INSTEP_ERROR_GAME, "the game must set `api` to INSTEP_GAME_API");
    }
    if (game->api > INSTEP_GAME_API) {
        return error_set(error, INSTEP_ERROR_VERSION,
                         "the game was built for game API %" PRIu32
                         ", and Instep %s knows up to %u; use a newer Instep",
                         game->api, INSTEP_VERSION, INSTEP_GAME_API);
    }
    memcpy(copy, game, GAME_BYTES_BY_API[game->api]);
    return INSTEP_OK;
}

instep_status rules_check_game(const instep_game *game, instep_error *error) {
    if (!name_is_valid(game->name)) {
        return refuse_name("the game", game->name, error);
    }
    return check_numbers(game, error);
}

static bool compile(instep_describe type, const char *what, schema **s, instep_error *error) {
    *s = type ? schema_compile(type, what, error) : NULL;
    return !type || *s;
}

static bool held_fits(const schema *held, instep_error *error) {
    for (uint32_t i = 0; i < held->node_count; i++) {
        if (held->nodes[i].shape == INSTEP_SHAPE_LIST) {
            error_set(error, INSTEP_ERROR_GAME,
                      "the game's held input has the list %s; use an array, or send a command",
                      held->nodes[i].name);
            return false;
        }
    }
    return !check_limit("held input, in encoded bytes,", held->nodes->max_size,
                        INSTEP_MAX_HELD_BYTES, error) &&
           !check_limit("held struct, in bytes,", held->nodes->stride, MAX_INPUT_STRUCT_BYTES,
                        error);
}

static bool command_fits(const schema *command, instep_error *error) {
    return !check_limit("smallest command, in encoded bytes,", command->nodes->min_size,
                        INSTEP_MAX_COMMAND_BYTES, error) &&
           !check_limit("command struct, in bytes,", command->nodes->stride, MAX_INPUT_STRUCT_BYTES,
                        error);
}

static bool compute_fingerprint(rules *r, instep_error *error) {
    const schema *const schemas[] = {r->state, r->held, r->command};
    buffer bytes = {0};
    for (size_t i = 0; i < 3; i++) {
        put_uint(&bytes, schemas[i] != NULL, 1);
        if (schemas[i]) {
            schema_save(schemas[i], &bytes);
        }
    }
    for (uint32_t i = 0; i < r->game.setting_count; i++) {
        put_text(&bytes, r->game.settings[i].name);
    }
    r->identity.fingerprint = hash_bytes(buffer_span(&bytes));
    const bool ok = !bytes.failed;
    buffer_free(&bytes);
    if (!ok) {
        error_no_memory(error);
    }
    return ok;
}

bool rules_finish(rules *r, instep_error *error) {
    r->held_size = r->held ? schema_max_encoded_size(r->held) : 0;
    return (!r->held || held_fits(r->held, error)) &&
           (!r->command || command_fits(r->command, error)) && compute_fingerprint(r, error);
}

rules *rules_create(const instep_game *given, instep_error *error) {
    instep_game game = {0};
    if (copy_game(given, &game, error) != INSTEP_OK ||
        rules_check_game(&game, error) != INSTEP_OK || check_functions(&game, error) != INSTEP_OK) {
        return NULL;
    }
    rules *r = memory_allocate(1, sizeof *r);
    if (!r) {
        error_no_memory(error);
        return NULL;
    }
    r->game = game;
    r->can_save = game.save || game.state;
    r->hashes_itself = game.hash != NULL;
    if (game.max_players == 0) {
        r->game.max_players = INSTEP_MAX_SEATS;
    }
    snprintf(r->identity.name, sizeof r->identity.name, "%s", game.name);
    r->identity.rules_version = game.rules_version;
    if (!compile(game.state, "state", &r->state, error) ||
        !compile(game.held, "held input", &r->held, error) ||
        !compile(game.command, "command", &r->command, error) || !rules_finish(r, error)) {
        rules_destroy(r);
        return NULL;
    }
    return r;
}

void rules_destroy(rules *r) {
    if (r) {
        schema_destroy(r->state);
        schema_destroy(r->held);
        schema_destroy(r->command);
        content_free(&r->content);
        memory_free(r->described);
        memory_free(r);
    }
}

instep_status rules_read_content(rules *r, const content_list *own, file_opener open,
                                 instep_error *error) {
    const instep_status status = content_merge(&r->content, own, error);
    return status == INSTEP_OK
               ? content_add(&r->content, r->game.content, r->game.content_count, open, error)
               : status;
}

instep_status rules_require_saving(const rules *r, const char *feature, instep_error *error) {
    return r->can_save ? INSTEP_OK
                       : error_set(error, INSTEP_ERROR_GAME,
                                   "%s needs the game's state, and %s cannot save it; giving the "
                                   "game `save` and `load` would bring that",
                                   feature, r->identity.name);
}

size_t rules_max_snapshot_size(const rules *r, uint32_t seat_count) {
    const size_t most = r->state ? schema_max_encoded_size(r->state) : SIZE_MAX;
    return (most < INSTEP_MAX_STATE_BYTES ? most : INSTEP_MAX_STATE_BYTES) +
           roster_max_encoded_size(seat_count, r->held_size);
}

instep_status instep_game_check(const instep_game *game, instep_error *error) {
    instep_error found = {0};
    rules_destroy(rules_create(game, &found));
    if (error && found.status != INSTEP_OK) {
        *error = found;
    }
    return found.status;
}
