// What a tick costs a client, in instructions and allocations, over real ENet.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/callgrind.h"
#include "tools/instep/bench/kit/loopback.h"
#include "tools/instep/bench/kit/workload.h"

enum {
    PLAYERS = 8,
    WARM_UP_S = 35, // by when the estimators' histories are full, and cost the most
    COUNTED_S = 20
};

// The calls that a program makes after each update, which count towards the client's cost.
static void poll_client(rig_client *c) {
    while (instep_client_next_event(c->client)) {
    }
    instep_client_view(c->client);
}

static void play(const char *input) {
    (void)input;
    loopback sockets = {.clients = PLAYERS};
    rig_config config = rig_config_default(&workload_game, PLAYERS, 1);
    config.wires = loopback_wires(&sockets);
    rig *r = workload_match(&config, "broadband");
    for (uint32_t i = 0; i < PLAYERS; i++) {
        r->clients[i]->after_update = poll_client;
    }
    rig_run(r, SECONDS(WARM_UP_S));
    callgrind_reset_counts();
    rig_run(r, SECONDS(COUNTED_S));
    bench_match_close(r);
    loopback_close(&sockets);
}

static void report(sheet *s, const char *side, const char *const *functions, bool is_client) {
    static const char *const left_out[] = {"workload_step", "sendmsg", "recvmsg", NULL};
    const callgrind_plan plan = {instructions_benchmark.name, side, functions, left_out};
    callgrind_counts result = {0};
    instep_error error;
    const bool known = callgrind_count(&plan, &result, &error) == INSTEP_OK;
    const double ticks = COUNTED_S * WORKLOAD_RATE * (is_client ? PLAYERS : 1);
    const double own_allocations = (double)(result.allocations - result.enet_allocations);

    sheet_add(s, (row){side,
                       "instructions a tick",
                       "",
                       0,
                       {known, (double)(result.instructions - result.sodium_instructions) / ticks},
                       .peer = {is_client, 138125},
                       {is_client, 9000}});
    sheet_add(s, (row){side, "of those, in libenet itself", "", 0,
                       .ours = {known, (double)result.enet_instructions / ticks}});
    sheet_add(s, (row){side, "besides those, in libsodium", "", 0,
                       .ours = {known, (double)result.sodium_instructions / ticks}});
    sheet_add(s, (row){side,
                       "allocations a tick, outside ENet",
                       "",
                       4,
                       {known, own_allocations / ticks},
                       .peer = {is_client, 271},
                       {is_client, 0}});
    sheet_add(s, (row){side, "by ENet, at both ends", "", 1,
                       .ours = {known, (double)result.enet_allocations / ticks}});
    if (!known) {
        sheet_note(s, "Not measured: %s.", error.message);
    }
}

static void run(sheet *s) {
    static const char *const client[] = {"instep_client_hold", "instep_client_update",
                                         "instep_client_next_event", "instep_client_view", NULL};
    static const char *const server[] = {"instep_server_update", NULL};
    report(s, "client", client, true);
    report(s, "server", server, false);
}

const benchmark instructions_benchmark = {
    "instructions", "instructions and allocations a tick, 8 players (valgrind)", run, play};
