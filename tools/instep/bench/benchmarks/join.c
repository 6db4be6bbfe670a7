// Joining an old match, against joining a young one.
#include "games/arena/arena.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    JOINERS = 20
};

typedef struct cost {
    double time_ms, kilobytes;
} cost;

// Players come one after another, and each leaves once it is in play.
static cost join_at(rig *r, uint32_t seconds) {
    rig_run(r, SECONDS(seconds) - r->now_us);
    const instep_link link = rig_link("broadband");
    cost mean = {0};
    for (int i = 0; i < JOINERS; i++) {
        rig_client *c = match_add(r, instep_client_config_default(), &link);
        mean.time_ms += (double)match_await_client(c) / MS / JOINERS;
        mean.kilobytes +=
            (double)instep_client_get_info(c->client)->traffic.bytes_received / 1000 / JOINERS;
        instep_client_leave(c->client);
        rig_run(r, SECOND);
        rig_kill(c);
    }
    return mean;
}

static void run(sheet *s) {
    const rig_config config = rig_config_default(&arena_game, 1, 1);
    rig *r = match_of_bots(&config, "broadband");
    const cost young = join_at(r, 2 * 60);
    const cost old = join_at(r, 2 * 3600);
    bench_match_close(r);
    sheet_add(s,
              (row){"2 minutes", "time until in play", "ms", 0, .ours = figure_of(young.time_ms)});
    sheet_add(
        s, (row){"2 minutes", "bytes until in play", "kB", 2, .ours = figure_of(young.kilobytes)});
    sheet_add(s, (row){"2 hours", "time, against 2 minutes", "x", 2,
                       figure_of(old.time_ms / young.time_ms), .target = figure_of(1.5)});
    sheet_add(s, (row){"2 hours", "bytes, against 2 minutes", "x", 2,
                       figure_of(old.kilobytes / young.kilobytes), .target = figure_of(1.5)});
}

const benchmark join_benchmark = {"join", "joining arena at two hours, against two minutes",
                                  .run = run};
