// Each file of benchmarks/ defines one of these. docs/performance.md gives their methods.
#ifndef TOOLS_INSTEP_BENCH_BENCHMARK_H
#define TOOLS_INSTEP_BENCH_BENCHMARK_H

#include "tools/instep/bench/sheet.h"

typedef struct benchmark {
    const char *name;
    const char *title;
    void (*run)(sheet *s);
    // Optional: the work whose instructions `run` has callgrind count, in a process of its own.
    void (*counted)(const char *input);
} benchmark;

extern const benchmark links_benchmark, bandwidth_benchmark, instructions_benchmark,
    isolation_benchmark, midway_benchmark, server_benchmark, hash_benchmark, verify_benchmark,
    seek_benchmark, join_benchmark, step_benchmark, memory_benchmark, transfer_benchmark,
    lateness_benchmark, battle_benchmark, scale_benchmark, narrow_benchmark, recovery_benchmark,
    trace_benchmark, footprint_benchmark;

#endif
