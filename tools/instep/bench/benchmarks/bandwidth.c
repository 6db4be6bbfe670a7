// Bytes a player as the match grows.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/workload.h"

typedef struct goal {
    const char *subject;
    uint32_t players;
    figure peer_up, peer_down, down;
} goal;

static const goal goals[] = {{"2 players", 2, {true, 10.8}, {0}, {0}},
                             {"8 players", 8, {true, 77}, {true, 77}, {true, 6}},
                             {"32 players", 32, {true, 342}, {0}, {true, 10}},
                             {"64 players", 64, {0}, {0}, {true, 15}}};

// As many seeds as make 64 players in all, since each player's link is a sample.
static void measure(sheet *s, const goal *g) {
    const uint32_t seeds = 64 / g->players;
    double up = 0, down = 0;
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        rig_config config = rig_config_default(&workload_game, g->players, seed);
        config.server.max_players = g->players;
        rig *r = workload_match(&config, "broadband");
        rig_run(r, SECONDS(10));
        const traffic_rate sent = match_measure_traffic(r, 60);
        up += sent.up_bytes / 1000 / seeds;
        down += sent.down_bytes / 1000 / seeds;
        bench_match_close(r);
    }
    sheet_add(
        s, (row){g->subject, "upload", "kB/s", 2, figure_of(up), .peer = g->peer_up, figure_of(4)});
    sheet_add(s, (row){g->subject, "download", "kB/s", 2, figure_of(down), .peer = g->peer_down,
                       g->down});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i]);
    }
    sheet_note(s, "GekkoNet's figures were measured elsewhere, at its commit b5c6528.");
}

const benchmark bandwidth_benchmark = {"bandwidth", "bytes a player on broadband, 2 to 64 players",
                                       .run = run};
