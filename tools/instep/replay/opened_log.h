// A log named on the command line, with its game if that is at hand. `instep desync` uses it too.
#ifndef TOOLS_INSTEP_REPLAY_OPENED_LOG_H
#define TOOLS_INSTEP_REPLAY_OPENED_LOG_H

#include "cli/game_options.h"
#include "cli/shell.h"
#include "inspect/ending.h"
#include "inspect/timeline.h"
#include "log/replay.h"
#include "platform/folder.h"

typedef struct opened_log {
    file_path path;
    log_file *file;
    log_timeline timeline;
    instep_error damage; // the first that was found, if its status is not INSTEP_OK

    const char *game_text; // what --game was, or NULL
    chosen_game chosen;
    rules *rules;         // NULL without the log's own game...
    instep_error no_game; // ...and then this says why
} opened_log;

// `path` may be a folder that holds a match's log. `game` is the value of --game, or NULL for a
// built-in one. Warns if the log ends early. Close it whether or not this succeeds.
instep_status opened_log_open(opened_log *log, const char *path, const char *game,
                              instep_error *error);
void opened_log_close(opened_log *log);

// A replay at the first tick, or NULL with the reason.
instep_replay *opened_log_replay(const opened_log *log, instep_error *error);

// Warns if the replay has found fault with the game's `save` and `load`.
void warn_of_load_fault(const instep_replay *replay);

// Looks in a desync log's folder for the log of its match.
bool opened_log_find_match(const opened_log *log, file_path *found);
// Looks in the log's folder for the desync log of this match, tick and seat. A tie's mark has
// no seat, and finds any log of that tie.
bool opened_log_find_desync(const opened_log *log, uint64_t tick, uint32_t seat, file_path *found);

// "instep SUBCOMMAND PATH", with this log's --game. The caller frees it.
command_line opened_log_command(const opened_log *log, const char *subcommand, const char *path);

typedef struct short_text {
    char text[192];
} short_text;

// "seat 1 (ada)", "seat 1" or "a spectator".
short_text seat_words(uint32_t seat, const char *name);
// "the server", "the relay", or the seat of the client.
short_text author_words(const log_header *header);
// Whose the log's checks are, before a noun: "the server's", "the majority's", or "the logged" if
// some follow one side of a tie.
const char *checks_words(const opened_log *log);
// Whose state a client takes when it resyncs: "the server's" or "another player's".
const char *donor_words(const log_header *header);
short_text build_words(const build_info *build);

#endif
