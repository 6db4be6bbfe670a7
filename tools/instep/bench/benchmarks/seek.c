// The slowest seek in a long log, against playing it through.
#include "games/arena/arena.h"
#include "log/reader.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/offline_match.h"

enum {
    HOUR_TICKS = 3600 * 60,
    ROUNDS = 3
};

// Each timed seek starts from the far end of the log, so that nothing left by an earlier one helps.
static uint64_t time_seek_us(instep_replay *replay, uint64_t tick) {
    uint64_t least_us = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        instep_error error;
        require(instep_replay_seek(replay, tick > HOUR_TICKS / 2 ? 100 : HOUR_TICKS - 100,
                                   &error) == INSTEP_OK,
                &error);
        const uint64_t began_us = thread_cpu_us();
        require(instep_replay_seek(replay, tick, &error) == INSTEP_OK, &error);
        least_us = min_u64(least_us, thread_cpu_us() - began_us);
    }
    return least_us;
}

// The costly ticks are those just before a keyframe.
static uint64_t slowest_seek_us(instep_replay *replay, const char *path) {
    instep_error error;
    instep_source source;
    require(instep_source_file(path, &source, &error) == INSTEP_OK, &error);
    log_file *file = log_file_open(source, &error);
    require(file, &error);
    uint64_t most_us = 0;
    for (uint64_t end = HOUR_TICKS + 1; end > 0; end = log_keyframe_before(file, end - 1)->tick) {
        most_us = max_u64(most_us, time_seek_us(replay, end - 1));
    }
    log_file_close(file);
    return most_us;
}

static void run(sheet *s) {
    offline_match *match = offline_match_of_arena();
    offline_match_record(match, HOUR_TICKS);
    instep_error error;
    const uint64_t began_us = thread_cpu_us();
    instep_replay *replay = open_replay_of_file(match->path.text, &arena_game);
    const uint64_t opened_us = thread_cpu_us();
    require(instep_replay_verify(replay, UINT64_MAX, &error) == INSTEP_OK, &error);
    const double open_ms = (double)(opened_us - began_us) / MS;
    const double whole_ms = (double)(thread_cpu_us() - opened_us) / MS;
    const double seek_ms = (double)slowest_seek_us(replay, match->path.text) / MS;

    const char *subject = "arena, 1 hour";
    sheet_add(s, (row){subject, "replaying all of it", "ms", 0, .ours = figure_of(whole_ms)});
    sheet_add(s, (row){subject, "opening it", "ms", 1, .ours = figure_of(open_ms)});
    sheet_add(s, (row){subject, "the slowest seek", "ms", 1, .ours = figure_of(seek_ms)});
    sheet_add(s, (row){subject, "that seek, of a whole replay", "%", 2,
                       figure_of(100 * seek_ms / whole_ms), .target = figure_of(2)});
    instep_replay_close(replay);
    offline_match_destroy(match);
}

const benchmark seek_benchmark = {"seek", "seeking in a long log, against replaying it",
                                  .run = run};
