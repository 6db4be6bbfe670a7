// The server's processor time, against a bare ENet loop that moves packets of the same sizes. Each
// runs in real time on a thread of its own, while this one plays the clients and their links.

#include <stdatomic.h>

#include "net/enet/endpoint.h"
#include "platform/os/files.h"
#include "platform/os/host.h"
#include "platform/thread.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/loopback.h"
#include "tools/instep/bench/kit/workload.h"

enum {
    PLAYERS = 256,
    WARM_UP_TICKS = 4 * WORKLOAD_RATE,
    MEASURED_TICKS = 3 * WORKLOAD_RATE,
    ROUNDS = 2,
    TIMEOUT_S = 30,
    HEADER_BYTES = 28 + 10 // of IP and UDP, and of ENet
};

typedef struct sample {
    uint64_t tick, cpu_us;
    instep_traffic traffic;
} sample;

// The server's cost for each client on each tick, on average.
typedef struct cost {
    double cpu_us, datagrams_up, datagrams_down;
} cost;

// What both kinds of run share. Until `done` is set, only the server's thread may touch the
// samples.
typedef struct timed_run {
    loopback sockets;
    atomic_bool done;
    uint64_t give_up_us;
    uint64_t turns_taken, turns_skipped; // by the clients, once they have warmed up
    sample first, last;                  // a sample's tick is 0 until it is taken
} timed_run;

// The server's thread calls this after each update. Returns whether the run should go on.
static bool take_samples(timed_run *t, uint64_t tick, instep_traffic traffic) {
    if (t->first.tick == 0 && tick >= WARM_UP_TICKS) {
        t->first = (sample){tick, thread_cpu_us(), traffic};
    } else if (t->first.tick > 0 && tick >= t->first.tick + MEASURED_TICKS) {
        t->last = (sample){tick, thread_cpu_us(), traffic};
    }
    atomic_store(&t->done, t->last.tick > 0 || instep_now_us() > t->give_up_us);
    return !atomic_load(&t->done);
}

// False if the run does not count, because the clients fell behind and spared the server work.
static bool add_cost(cost *mean, const timed_run *t) {
    if (t->last.tick == 0) {
        return false;
    }
    const instep_traffic *now = &t->last.traffic, *then = &t->first.traffic;
    const double client_ticks = (double)(t->last.tick - t->first.tick) * PLAYERS;
    const double up = (double)(now->datagrams_received - then->datagrams_received) / client_ticks;
    mean->cpu_us += (double)(t->last.cpu_us - t->first.cpu_us) / client_ticks / ROUNDS;
    mean->datagrams_up += up / ROUNDS;
    mean->datagrams_down +=
        (double)(now->datagrams_sent - then->datagrams_sent) / client_ticks / ROUNDS;
    return t->turns_skipped < t->turns_taken / 9;
}

// Gives each client one turn a tick, evenly spread, for as long as the server runs.
static void play(timed_run *t, void (*serve)(void *user), void (*turn)(void *user, uint32_t client),
                 void *user) {
    const uint64_t began_us = instep_now_us();
    t->give_up_us = began_us + SECONDS(TIMEOUT_S);
    thread *server = or_out_of_memory(thread_start(serve, user));
    for (uint64_t turns = 0; !atomic_load(&t->done); instep_sleep_us(MS / 2)) {
        const uint64_t due = ticks_in(instep_now_us() - began_us, WORKLOAD_RATE * PLAYERS);
        const uint64_t first = max_u64(turns, sub_or_zero(due, PLAYERS));
        if (due > WARM_UP_TICKS * PLAYERS) {
            t->turns_skipped += first - turns;
            t->turns_taken += due - first;
        }
        for (turns = first; turns < due; turns++) {
            turn(user, (uint32_t)(turns % PLAYERS));
            loopback_pump(&t->sockets, instep_now_us() - began_us);
        }
    }
    thread_join(server);
    loopback_close(&t->sockets);
}

// Instep ---------------------------------------------------------------------------------------

typedef struct packet_sizes {
    size_t up, down;
} packet_sizes;

typedef struct instep_run {
    timed_run timing;
    instep_transport *listener, *transports[PLAYERS];
    instep_server *server;
    instep_client *clients[PLAYERS];
    instep_rng rng;
} instep_run;

static void run_instep_server(void *user) {
    instep_run *o = user;
    const instep_server_info *info = instep_server_get_info(o->server);
    do {
        instep_transport_wait(o->listener, instep_server_update(o->server, instep_now_us()));
        while (instep_server_next_event(o->server)) {
        }
    } while (take_samples(&o->timing, info->tick, info->traffic));
}

static void update_instep_client(void *user, uint32_t client) {
    instep_run *o = user;
    workload_held held;
    workload_play(o->clients[client], &o->rng, &held);
    instep_client_update(o->clients[client], instep_now_us());
}

static size_t mean_payload(uint64_t bytes, uint64_t datagrams) {
    return (size_t)min_u64(bytes / datagrams - HEADER_BYTES, INSTEP_MAX_PACKET_BYTES);
}

static packet_sizes mean_sizes(const instep_traffic *then, const instep_traffic *now) {
    return (packet_sizes){mean_payload(now->bytes_received - then->bytes_received,
                                       now->datagrams_received - then->datagrams_received),
                          mean_payload(now->bytes_sent - then->bytes_sent,
                                       now->datagrams_sent - then->datagrams_sent)};
}

static void open_instep_run(instep_run *o, const char *log_folder) {
    instep_error error;
    instep_server_config config = rig_config_default(&workload_game, PLAYERS, 1).server;
    config.transport = o->listener = loopback_listen(&o->timing.sockets);
    config.logs = instep_store_folder(log_folder);
    o->server = instep_server_create(&config, &error);
    require(o->server, &error);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_config player = instep_client_config_default();
        player.game = &workload_game;
        player.transport = o->transports[i] = loopback_connect(&o->timing.sockets);
        o->clients[i] = instep_client_create(&player, &error);
        require(o->clients[i], &error);
    }
}

static bool time_instep(cost *mean, packet_sizes *sizes) {
    file_path folder;
    instep_error error;
    require(folder_make_temporary(&folder, &error) == INSTEP_OK, &error);
    instep_run o = {.timing.sockets.clients = PLAYERS};
    open_instep_run(&o, folder.text);
    play(&o.timing, run_instep_server, update_instep_client, &o);

    require_that(instep_server_get_info(o.server)->desyncs == 0, "a client fell out of sync");
    const bool is_valid = add_cost(mean, &o.timing);
    if (is_valid) {
        *sizes = mean_sizes(&o.timing.first.traffic, &o.timing.last.traffic);
    }
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_destroy(o.clients[i]);
        instep_transport_destroy(o.transports[i]);
    }
    instep_server_destroy(o.server);
    instep_transport_destroy(o.listener);
    folder_remove(folder.text);
    return is_valid;
}

// Bare ENet ------------------------------------------------------------------------------------

typedef struct bare_enet_run {
    timed_run timing;
    packet_sizes sizes;
    ENetHost *server, *clients[PLAYERS];
} bare_enet_run;

// Reads all that has come, then sends each peer one packet.
static void bare_tick(ENetHost *host, size_t size) {
    static const uint8_t payload[INSTEP_MAX_PACKET_BYTES];
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
        } else if (event.type == ENET_EVENT_TYPE_CONNECT) {
            // Otherwise ENet would throttle some packets away, and send pings.
            enet_endpoint_configure_peer(event.peer);
        }
    }
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_CONNECTED) {
            enet_peer_send(peer, 0,
                           enet_packet_create(payload, size, ENET_PACKET_FLAG_UNSEQUENCED));
        }
    }
    enet_host_flush(host);
}

// It wakes once a tick, which is the least that a server can do.
static void run_bare_server(void *user) {
    bare_enet_run *b = user;
    const uint64_t began_us = instep_now_us();
    uint64_t ticks = 0, full_ticks = 0;
    do {
        const uint64_t due_us = began_us + time_of_ticks(++ticks, WORKLOAD_RATE);
        instep_sleep_us(sub_or_zero(due_us, instep_now_us()));
        bare_tick(b->server, b->sizes.down);
        full_ticks += b->server->connectedPeers == PLAYERS;
    } while (take_samples(&b->timing, full_ticks,
                          (instep_traffic){.datagrams_sent = b->server->totalSentPackets,
                                           .datagrams_received = b->server->totalReceivedPackets}));
}

static void update_bare_client(void *user, uint32_t client) {
    bare_enet_run *b = user;
    bare_tick(b->clients[client], b->sizes.up);
}

static ENetHost *bare_host(size_t peers) {
    const ENetAddress here = {.host = ADDRESS_LOOPBACK};
    ENetHost *host = enet_host_create(&here, peers, 1, 0, 0);
    require_that(host, "ENet could not open a socket on 127.0.0.1");
    return host;
}

static bool time_bare(cost *mean, packet_sizes sizes) {
    enet_initialize();
    bare_enet_run b = {
        .timing.sockets.clients = PLAYERS, .sizes = sizes, .server = bare_host(PLAYERS)};
    enet_socket_set_option(b.server->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    loopback_open(&b.timing.sockets, b.server->address.port);
    const ENetAddress proxied = address_to_enet(link_proxy_address(b.timing.sockets.proxy));
    for (uint32_t i = 0; i < PLAYERS; i++) {
        b.clients[i] = bare_host(1);
        enet_host_connect(b.clients[i], &proxied, 1, 0);
    }
    play(&b.timing, run_bare_server, update_bare_client, &b);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        enet_host_destroy(b.clients[i]);
    }
    enet_host_destroy(b.server);
    enet_deinitialize();
    return add_cost(mean, &b.timing);
}

static void run(sheet *s) {
    packet_sizes sizes = {0};
    cost instep_cost = {0}, bare_cost = {0};
    bool known = true;
    for (int round = 0; known && round < ROUNDS; round++) {
        known = time_instep(&instep_cost, &sizes) && time_bare(&bare_cost, sizes);
    }
    const char *subject = "256 players";
    sheet_add(s, (row){subject, "a client-tick", "us", 2, .ours = {known, instep_cost.cpu_us}});
    sheet_add(s,
              (row){subject, "the same for bare ENet", "us", 2, .ours = {known, bare_cost.cpu_us}});
    sheet_add(s, (row){subject,
                       "ratio",
                       "x",
                       2,
                       {known, known ? instep_cost.cpu_us / bare_cost.cpu_us : 0},
                       .target = figure_of(1.3)});
    if (known) {
        sheet_note(
            s,
            "Packets of %zu bytes up and %zu down: %.2f and %.2f a client-tick (bare: %.2f, %.2f).",
            sizes.up, sizes.down, instep_cost.datagrams_up, instep_cost.datagrams_down,
            bare_cost.datagrams_up, bare_cost.datagrams_down);
    } else {
        sheet_note(s, "Not measured: the clients could not keep up. This needs two idle cores.");
    }
}

const benchmark server_benchmark = {"server", "the server's processor time, against bare ENet",
                                    .run = run};
