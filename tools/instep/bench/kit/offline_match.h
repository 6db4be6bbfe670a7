// A match of bots with no network, played as fast as it can be into a log on disk.
#ifndef TOOLS_INSTEP_BENCH_KIT_OFFLINE_MATCH_H
#define TOOLS_INSTEP_BENCH_KIT_OFFLINE_MATCH_H

#include "log/writer.h"
#include "platform/folder.h"
#include "sim/bot.h"
#include "tools/instep/bench/kit/match.h"

enum {
    OFFLINE_MATCH_MOST_PLAYERS = 4
};

typedef struct offline_match {
    rules *rules;
    instep_setup setup;
    world *world;
    bot *bots[OFFLINE_MATCH_MOST_PLAYERS];
    buffer frame, input, roster, state;
    log_writer *log;
    file_path folder, path;
} offline_match;

// Four bots of arena at 60 Hz, on tick 0.
offline_match *offline_match_of_arena(void);
// Two bots of archers at 20 Hz, in battle: on the tick by which 5% of the units have fallen.
offline_match *offline_match_of_battle(uint32_t units);
// Removes the log too.
void offline_match_destroy(offline_match *match);

// Plays on, and writes those ticks to a log at `rec->path` as a server would. Call it once.
void offline_match_record(offline_match *match, uint64_t ticks);

instep_replay *open_replay_of_file(const char *path, const instep_game *game);

#endif
