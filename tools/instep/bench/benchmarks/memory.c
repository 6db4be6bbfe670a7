// Whether memory grows with the length of a match.
#include "games/arena/arena.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

typedef struct heap_use {
    double server_kb, client_kb;
} heap_use;

// The memory of the client, and then of the server, is how much the heap shrinks when it is
// destroyed.
static heap_use after_hours(uint32_t hours) {
    const rig_config config = rig_config_default(&arena_game, 1, 1);
    rig *r = match_of_bots(&config, "broadband");
    rig_run(r, SECONDS(hours * 3600));
    match_await_client(r->clients[0]);
    const double both = (double)process_heap_bytes();
    rig_kill(r->clients[0]);
    const double server = (double)process_heap_bytes();
    rig_kill_server(r);
    const double neither = (double)process_heap_bytes();
    bench_match_close(r);
    return (heap_use){(server - neither) / 1000, (both - server) / 1000};
}

static void report(sheet *s, const char *side, double early_kb, double late_kb) {
    const bool known = early_kb > 0;
    sheet_add(s, (row){side, "heap after one hour", "kB", 0, .ours = {known, early_kb}});
    sheet_add(s, (row){side,
                       "after ten hours, against one",
                       "x",
                       3,
                       {known, known ? late_kb / early_kb : 0},
                       .target = figure_of(1.1)});
}

static void run(sheet *s) {
    const heap_use early = after_hours(1);
    const heap_use late = early.server_kb > 0 ? after_hours(10) : early;
    report(s, "server", early.server_kb, late.server_kb);
    report(s, "client", early.client_kb, late.client_kb);
    if (early.server_kb <= 0) {
        sheet_note(s,
                   "Not measured: this build's allocator, a sanitizer's perhaps, keeps no count.");
    }
}

const benchmark memory_benchmark = {"memory", "memory after ten hours of arena, against one",
                                    .run = run};
