// Bytes a player as the match grows.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/workload.h"

typedef struct goal {
    const char *subject, *profile;
    uint32_t players;
    figure peer_up, peer_down;
    double up;
    figure down;
} goal;

static const goal goals[] = {{"2 players", "broadband", 2, {true, 10.8}, {0}, 3, {0}},
                             {"8 players", "broadband", 8, {true, 77}, {true, 77}, 3, {true, 6.2}},
                             {"32 players", "broadband", 32, {true, 342}, {0}, 3, {true, 10}},
                             {"64 players", "broadband", 64, {0}, {0}, 3, {true, 15}},
                             {"256 players", "broadband", 256, {0}, {0}, 3, {true, 24}},
                             {"256, mobile", "mobile", 256, {0}, {0}, 6.5, {true, 40}}};

// Each player's link is a sample, so a small match is played with more seeds, and a large one for
// less time.
static void measure(sheet *s, const goal *g, bool relayed) {
    const uint32_t seeds = g->players < 64 ? 64 / g->players : 1;
    const uint32_t seconds = g->players <= 64 ? 60 : 15;
    double up = 0, down = 0;
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        rig_config config = rig_config_default(relayed ? NULL : &workload_game, g->players, seed);
        config.server.relay = relayed;
        config.server.max_players = g->players;
        rig *r = workload_match(&config, g->profile);
        rig_run(r, SECONDS(10));
        const traffic_rate sent = match_measure_traffic(r, seconds);
        up += sent.up_bytes / 1000 / seeds;
        down += sent.down_bytes / 1000 / seeds;
        bench_match_close(r);
    }
    sheet_add(s, (row){g->subject,
                       "upload",
                       "kB/s",
                       2,
                       figure_of(up),
                       .peer = g->peer_up,
                       {g->up > 0, g->up}});
    sheet_add(s, (row){g->subject, "download", "kB/s", 2, figure_of(down), .peer = g->peer_down,
                       g->down});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i], false);
    }
    measure(s, &(goal){.subject = "8, relayed", .profile = "broadband", .players = 8}, true);
    sheet_note(s, "GekkoNet's figures were measured elsewhere, at its commit b5c6528.");
}

const benchmark bandwidth_benchmark = {"bandwidth", "bytes a player on broadband, 2 to 256 players",
                                       .run = run};
