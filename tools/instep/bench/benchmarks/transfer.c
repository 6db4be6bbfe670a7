// Carrying a large state over a very bad link, for a late join and to repair a desync.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    BALLAST_WORDS = 500000 / 8,
    SEEDS = 30
};

// Random, so that compression is no help.
#define HEAVY_STATE(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u32, ticks)                                                                       \
    ARRAY(instep_u64, ballast, BALLAST_WORDS)
INSTEP_STRUCT(heavy_state, HEAVY_STATE)

static void init(void *memory, const instep_setup *setup) {
    heavy_state *state = memory;
    instep_rng rng = instep_rng_seed(setup->seed);
    for (uint32_t i = 0; i < BALLAST_WORDS; i++) {
        state->ballast[i] = instep_rng_u64(&rng);
    }
}

static void step(void *memory, const instep_tick *tick) {
    (void)tick;
    ((heavy_state *)memory)->ticks++;
}

static const instep_game heavy_game = {.api = INSTEP_GAME_API,
                                       .name = "heavy",
                                       .rules_version = 1,
                                       .state = INSTEP_TYPE(heavy_state),
                                       .init = init,
                                       .step = step};

typedef struct durations {
    uint64_t sum_us, most_us;
} durations;

static void add_duration(durations *t, uint64_t time_us) {
    t->sum_us += time_us;
    t->most_us = max_u64(t->most_us, time_us);
}

static void play(uint64_t seed, durations *joins, durations *resyncs) {
    const uint64_t corrupt_tick = 20 * 60;
    const rig_config config = rig_config_default(&heavy_game, 1, seed);
    rig *r = bench_match_open(&config);
    instep_server_start(r->server);
    match_await_start(r);

    const instep_link link = rig_link("awful");
    instep_client_config player = instep_client_config_default();
    player.corrupt_field = "ticks";
    player.corrupt_tick = corrupt_tick;
    rig_client *c = match_add(r, player, &link);
    add_duration(joins, match_await_client(c));
    while (instep_client_get_info(c->client)->in_sync) {
        require_that(instep_server_get_info(r->server)->tick < 2 * corrupt_tick,
                     "a desync went unseen");
        rig_run(r, MS);
    }
    add_duration(resyncs, match_await_client(c));
    bench_match_close(r);
}

static void report(sheet *s, const char *what, durations t) {
    sheet_add(s, (row){what, "mean time until in play", "s", 1,
                       .ours = figure_of((double)t.sum_us / SEEDS / SECOND)});
    sheet_add(s, (row){what, "longest of 30", "s", 1, figure_of((double)t.most_us / SECOND),
                       .target = figure_of(15)});
}

static void run(sheet *s) {
    durations joins = {0}, resyncs = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        play(seed, &joins, &resyncs);
    }
    report(s, "join", joins);
    report(s, "resync", resyncs);
}

const benchmark transfer_benchmark = {"transfer", "a 500 kB state on awful", .run = run};
