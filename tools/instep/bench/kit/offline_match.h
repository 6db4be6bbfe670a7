// A match of bots with no network, played as fast as it can be into a log on disk.
#ifndef TOOLS_INSTEP_BENCH_KIT_RECORDING_H
#define TOOLS_INSTEP_BENCH_KIT_RECORDING_H

#include "log/writer.h"
#include "platform/folder.h"
#include "sim/bot.h"
#include "tools/instep/bench/kit/match.h"

enum {
    RECORDING_MOST_PLAYERS = 4
};

typedef struct recording {
    rules *rules;
    instep_setup setup;
    world *world;
    bot *bots[RECORDING_MOST_PLAYERS];
    buffer frame, input, roster, state;
    log_writer *log;
    file_path folder, path;
} recording;

// Four bots of arena at 60 Hz, on tick 0.
recording *recording_of_arena(void);
// Two bots of archers at 20 Hz, in battle: on the tick by which 5% of the units have fallen.
recording *recording_of_battle(uint32_t units);
// Removes the log too.
void recording_destroy(recording *rec);

// Plays on, and writes those ticks to a log at `rec->path` as a server would. Call it once.
void recording_play(recording *rec, uint64_t ticks);

instep_replay *recording_replay(const char *path, const instep_game *game);

#endif
