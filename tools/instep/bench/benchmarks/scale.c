// How many seats one core carries. The sockets are real, but time is virtual, since the clients
// would need more cores than the server does; the server's own processor time is what is measured.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/loopback.h"
#include "tools/instep/bench/kit/workload.h"

enum {
    WARM_UP_S = 3,
    PLAY_S = 5,
    FULL_PLAY_S = 60, // with the most seats
    MOST_SEATS = 1000,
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

// Returns the server's time for a client-tick, in microseconds.
static double measure(sheet *s, uint32_t seats) {
    const bool has_targets = seats == MOST_SEATS;
    const uint32_t play_s = has_targets ? FULL_PLAY_S : PLAY_S;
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
    const traffic_rate sent = match_measure_traffic(r, play_s);
    bench_match_close(r);
    loopback_close(&sockets);

    char subject[32];
    snprintf(subject, sizeof subject, "%" PRIu32 " seats", seats);
    const double core = (double)w.spent_us / play_s / SECOND;
    const double client_tick_us = core * SECOND / WORKLOAD_RATE / seats;
    sheet_add(s, (row){subject, "of one core", "%", 0, figure_of(100 * core),
                       .target = {has_targets, 100}});
    sheet_add(s, (row){subject, "a client-tick", "us", 1, .ours = figure_of(client_tick_us)});
    sheet_add(s,
              (row){subject, "datagrams down, a client-tick", "", 2,
                    figure_of(sent.down_datagrams / WORKLOAD_RATE), .target = {has_targets, 1.15}});
    sheet_add(s, (row){subject, "download a player", "kB/s", 0, figure_of(sent.down_bytes / 1000),
                       .target = {has_targets, 75}});
    sheet_add(s, (row){subject, "the server sends", "Mbit/s", 0,
                       .ours = figure_of(sent.down_bytes * seats * 8 / 1e6)});
    return client_tick_us;
}

static void run(sheet *s) {
    const double few_us = measure(s, MOST_SEATS / 4);
    measure(s, MOST_SEATS / 2);
    const double many_us = measure(s, MOST_SEATS);
    sheet_add(s, (row){"1000 seats", "a client-tick, against 250 seats", "x", 2,
                       figure_of(many_us / few_us), .target = figure_of(1.25)});
}

const benchmark scale_benchmark = {"scale", "one core's load on the way to 1,000 seats",
                                   .run = run};
