// Finding the game that a log was played with.
#include "base/error.h"
#include "log/replay.h"
#include "sim/mismatch.h"

// The closest: the same name and rules version, or else the same name.
static const instep_game *closest(const instep_game *const *games, const game_identity *wanted) {
    const instep_game *found = NULL;
    for (; *games; games++) {
        if ((*games)->name && strcmp((*games)->name, wanted->name) == 0 &&
            (!found || (*games)->rules_version == wanted->rules_version)) {
            found = *games;
        }
    }
    return found;
}

const instep_game *log_pick_game(const log_file *file, const instep_replay_config *config,
                                 instep_error *error) {
    instep_replay_config ours = {0};
    if (config_adopt(&ours, sizeof ours, config, "instep_replay_config", error) != INSTEP_OK) {
        return NULL;
    }
    if (!ours.game && !ours.games) {
        error_set(error, INSTEP_ERROR_ARGUMENT, "a replay needs `game` or `games`");
        return NULL;
    }
    const instep_game *game = ours.game ? ours.game : closest(ours.games, &file->identity);
    if (!game) {
        error_set(error, INSTEP_ERROR_OTHER_GAME,
                  "the log is of the game \"%s\", which this program does not have",
                  file->identity.name);
    }
    return game;
}

// A game may gain or lose `hash`, `save` and `load` under one rules version.
static instep_status check_as_logged(rules *r, const log_file *file, instep_error *error) {
    if (file->hashes_itself && !r->hashes_itself) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "the log's checks came from the game's `hash`, and this build of %s has "
                         "none; use a build that has",
                         r->identity.name);
    }
    if (!file->hashes_itself && !r->can_save) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "the log's checks are hashes of the saved state, and this build of %s has "
                         "no `save` and `load`; use a build that has",
                         r->identity.name);
    }
    r->hashes_itself = file->hashes_itself;
    return INSTEP_OK;
}

rules *log_rules(const log_file *file, const instep_game *game, instep_error *error) {
    rules *r = rules_create(game, error);
    const game_outline logged = {&file->identity, file->state,         file->held,
                                 file->command,   file->setting_names, file->setting_count};
    if (r && (outline_compare(r, "this program", &logged, "the log", error) != INSTEP_OK ||
              check_as_logged(r, file, error) != INSTEP_OK)) {
        rules_destroy(r);
        return NULL;
    }
    return r;
}
