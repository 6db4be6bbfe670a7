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

rules *log_rules(const log_file *file, const instep_game *game, instep_error *error) {
    rules *r = rules_create(game, error);
    const game_outline logged = {&file->identity, file->state,         file->held,
                                 file->command,   file->setting_names, file->setting_count};
    if (r && outline_compare(r, "this program", &logged, "the log", error) != INSTEP_OK) {
        rules_destroy(r);
        return NULL;
    }
    return r;
}
