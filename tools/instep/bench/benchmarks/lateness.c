// Whether keyframes and joiners make the server's ticks late. Time is virtual, but each update of
// the server is charged the processor time that it really took.
#include <math.h>

#include "games/archers/archers.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    JOINERS = 3,
    PLAY_S = 40 // long enough for the armies to meet, and for a keyframe of the battle
};

typedef struct server_timing {
    rig *rig;
    uint64_t began_cpu_us;
    uint64_t first_us; // when tick 1 was sealed
    uint64_t latest_us, longest_us;
} server_timing;

static void begin_update(rig *r) {
    ((server_timing *)r->user)->began_cpu_us = thread_cpu_us();
}

static void charge_update(rig *r) {
    server_timing *w = r->user;
    const uint64_t spent_us = thread_cpu_us() - w->began_cpu_us;
    w->longest_us = max_u64(w->longest_us, spent_us);
    r->server_frozen_until_us = r->now_us + spent_us;
}

static void note_seal(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    (void)hash;
    server_timing *w = user;
    const uint32_t rate = tick->setup->tick_rate;
    if (tick->number == 1) {
        w->first_us = w->rig->now_us;
    }
    const uint64_t due_us =
        w->first_us + time_of_ticks(tick->number, rate) - time_of_ticks(1, rate);
    w->latest_us = max_u64(w->latest_us, sub_or_zero(w->rig->now_us, due_us));
}

static void serve_joiners(rig *r) {
    const instep_link link = rig_link("broadband");
    rig_client *joiners[JOINERS];
    instep_client_config config = instep_client_config_default();
    config.spectate = true;
    for (int i = 0; i < JOINERS; i++) {
        joiners[i] = match_add(r, config, &link);
        rig_run(r, 25 * MS);
    }
    for (int i = 0; i < JOINERS; i++) {
        match_await_client(joiners[i]);
    }
}

static void measure(sheet *s, const char *subject, uint32_t tick_rate) {
    server_timing w = {0};
    rig_config config = rig_config_default(&archers_game, 1, 1);
    config.server.tick_rate = tick_rate;
    config.server.settings = &(instep_setting_value){"units", ARCHERS_MAX_UNITS};
    config.server.setting_count = 1;
    config.server.observer = (instep_observer){&w, note_seal};
    rig *r = w.rig = bench_match_open(&config);
    r->user = &w;
    r->before_server_update = begin_update;
    r->after_server_update = charge_update;
    instep_server_start(r->server); // the game commands the armies of empty seats
    match_await_start(r);
    rig_run(r, SECONDS(PLAY_S));
    serve_joiners(r);
    bench_match_close(r);
    sheet_add(s, (row){subject, "longest update", "ms", 1, figure_of((double)w.longest_us / MS),
                       .target = figure_of(floor(1000.0 / tick_rate))});
    sheet_add(s, (row){subject, "latest tick", "ms", 1, figure_of((double)w.latest_us / MS),
                       .target = figure_of(0)});
}

static void run(sheet *s) {
    measure(s, "20 Hz", 20);
    measure(s, "60 Hz", 60);
}

const benchmark lateness_benchmark = {
    "lateness", "late ticks from keyframes and joiners, 20,000 archers", .run = run};
