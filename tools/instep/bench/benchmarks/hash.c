// Hashing a large state, against the hash function alone.
#include "games/archers/archers.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/offline_match.h"

enum {
    ROUNDS = 20,
    REPEATS = 100
};

static volatile uint64_t sink;

static uint64_t time_state_us(offline_match *match) {
    const uint64_t began_us = thread_cpu_us();
    for (int i = 0; i < REPEATS; i++) {
        world_encode(match->world, &match->state, NULL);
        sink = hash_bytes(buffer_span(&match->state));
    }
    return thread_cpu_us() - began_us;
}

static uint64_t time_bytes_us(span raw) {
    const uint64_t began_us = thread_cpu_us();
    for (int i = 0; i < REPEATS; i++) {
        sink = hash_bytes(raw);
    }
    return thread_cpu_us() - began_us;
}

static void run(sheet *s) {
    offline_match *match = offline_match_of_battle(ARCHERS_MAX_UNITS);
    uint64_t state_us = UINT64_MAX, bytes_us = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        state_us = min_u64(state_us, time_state_us(match));
        bytes_us = min_u64(bytes_us, time_bytes_us(buffer_span(&match->state)));
    }
    const char *subject = "20,000 units";
    sheet_add(s, (row){subject, "encoded state", "kB", 0,
                       .ours = figure_of((double)match->state.size / 1000)});
    sheet_add(s, (row){subject, "encoding and hashing", "us", 1,
                       .ours = figure_of((double)state_us / REPEATS)});
    sheet_add(s, (row){subject, "XXH3 of as many bytes", "us", 1,
                       .ours = figure_of((double)bytes_us / REPEATS)});
    sheet_add(s, (row){subject, "ratio", "x", 2, figure_of((double)state_us / (double)bytes_us),
                       .target = figure_of(3)});
    offline_match_destroy(match);
}

const benchmark hash_benchmark = {"hash", "hashing a state of archers, against XXH3 alone",
                                  .run = run};
