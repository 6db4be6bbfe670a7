// Hashing a large state, against the hash function alone.
#include "games/archers/archers.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/recording.h"

enum {
    ROUNDS = 20,
    REPEATS = 100
};

static volatile uint64_t sink;

static uint64_t time_state_us(recording *rec) {
    const uint64_t began_us = thread_cpu_us();
    for (int i = 0; i < REPEATS; i++) {
        world_encode(rec->world, &rec->state, NULL);
        sink = hash_bytes(buffer_span(&rec->state));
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
    recording *rec = recording_of_battle(ARCHERS_MAX_UNITS);
    uint64_t state_us = UINT64_MAX, bytes_us = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        state_us = min_u64(state_us, time_state_us(rec));
        bytes_us = min_u64(bytes_us, time_bytes_us(buffer_span(&rec->state)));
    }
    const char *on = "20,000 units";
    sheet_add(s, (row){on, "encoded state", "kB", 0, .ours = is((double)rec->state.size / 1000)});
    sheet_add(s,
              (row){on, "encoding and hashing", "us", 1, .ours = is((double)state_us / REPEATS)});
    sheet_add(s,
              (row){on, "XXH3 of as many bytes", "us", 1, .ours = is((double)bytes_us / REPEATS)});
    sheet_add(s,
              (row){on, "ratio", "x", 2, is((double)state_us / (double)bytes_us), .target = is(3)});
    recording_destroy(rec);
}

const benchmark hash_benchmark = {"hash", "hashing a state of archers, against XXH3 alone",
                                  .run = run};
