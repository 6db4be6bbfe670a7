// How many seats one core carries. The sockets are real, but time is virtual, since the clients
// would need more cores than the server does; the server's own processor time is what is measured.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/loopback.h"
#include "tools/instep/bench/kit/workload.h"

enum {
    WARM_UP_S = 3,
    PLAY_S = 2,
    READ_US = 2 * MS // how often a crowded server wakes to read its socket
};

typedef struct server_timing {
    uint64_t began_us, spent_us;
} server_timing;

static void begin_update(rig *r) {
    ((server_timing *)r->user)->began_us = thread_cpu_us();
}

static void end_update(rig *r) {
    server_timing *w = r->user;
    w->spent_us += thread_cpu_us() - w->began_us;
    r->server_next_us = min_u64(r->server_next_us, r->now_us + READ_US);
}

// Returns the share of a core that the server took.
static double measure(sheet *s, uint32_t seats) {
    loopback sockets = {.clients = seats};
    rig_config config = rig_config_default(&workload_game, seats, 1);
    config.wires = loopback_wires(&sockets);
    server_timing w = {0};
    rig *r = workload_match(&config, "broadband");
    r->user = &w;
    r->before_server_update = begin_update;
    r->after_server_update = end_update;
    rig_run(r, SECONDS(WARM_UP_S));
    w.spent_us = 0;
    const traffic_rate sent = match_measure_traffic(r, PLAY_S);
    bench_match_close(r);
    loopback_close(&sockets);

    char subject[32];
    snprintf(subject, sizeof subject, "%" PRIu32 " seats", seats);
    const double core = (double)w.spent_us / PLAY_S / SECOND;
    sheet_add(s, (row){subject, "of one core", "%", 0, .ours = figure_of(100 * core)});
    sheet_add(s, (row){subject, "a client-tick", "us", 1,
                       .ours = figure_of(core * SECOND / WORKLOAD_RATE / seats)});
    sheet_add(s, (row){subject, "datagrams down, a client-tick", "", 2,
                       .ours = figure_of(sent.down_datagrams / WORKLOAD_RATE)});
    sheet_add(s, (row){subject, "download a player", "kB/s", 0,
                       .ours = figure_of(sent.down_bytes / 1000)});
    sheet_add(s, (row){subject, "the server sends", "Mbit/s", 0,
                       .ours = figure_of(sent.down_bytes * seats * 8 / 1e6)});
    return core;
}

static void run(sheet *s) {
    double carried = 0, core_before = 0, seats_before = 0;
    for (uint32_t seats = 250; seats <= 1000; seats *= 2) {
        const double core = measure(s, seats);
        if (core_before < 1) {
            const double share = core <= 1 ? 1 : (1 - core_before) / (core - core_before);
            carried = seats_before + share * (seats - seats_before);
        }
        core_before = core;
        seats_before = seats;
    }
    sheet_add(
        s, (row){"one core", "carries, by interpolation", "seats", 0, .ours = figure_of(carried)});
}

const benchmark scale_benchmark = {"scale", "one core's load on the way to 1,000 seats",
                                   .run = run};
