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
    SETTLE_TICKS = 4 * WORKLOAD_RATE,
    MEASURED_TICKS = 3 * WORKLOAD_RATE,
    ROUNDS = 2,
    PATIENCE_S = 30,
    HEADER_BYTES = 28 + 10 // of IP and UDP, and of ENet
};

typedef struct tally {
    uint64_t tick, cpu_us;
    instep_traffic traffic;
} tally;

// Of the average client on the average tick.
typedef struct cost {
    double cpu_us, datagrams_up, datagrams_down;
} cost;

// What both kinds of run share. Until `done`, the rest is the server's thread's.
typedef struct trial {
    loopback sockets;
    atomic_bool done;
    uint64_t give_up_us;
    tally first, last; // their ticks are 0 until then
} trial;

// The server's thread calls this as it goes. Returns whether there is more to do.
static bool carry_on(trial *t, uint64_t tick, instep_traffic traffic) {
    if (t->first.tick == 0 && tick >= SETTLE_TICKS) {
        t->first = (tally){tick, thread_cpu_us(), traffic};
    } else if (t->first.tick > 0 && tick >= t->first.tick + MEASURED_TICKS) {
        t->last = (tally){tick, thread_cpu_us(), traffic};
    }
    atomic_store(&t->done, t->last.tick > 0 || instep_now_us() > t->give_up_us);
    return !atomic_load(&t->done);
}

// False if the run does not count, because the clients fell behind and spared the server work.
static bool add_cost(cost *mean, const trial *t) {
    if (t->last.tick == 0) {
        return false;
    }
    const instep_traffic *now = &t->last.traffic, *then = &t->first.traffic;
    const double parts = (double)(t->last.tick - t->first.tick) * PLAYERS;
    const double up = (double)(now->datagrams_received - then->datagrams_received) / parts;
    mean->cpu_us += (double)(t->last.cpu_us - t->first.cpu_us) / parts / ROUNDS;
    mean->datagrams_up += up / ROUNDS;
    mean->datagrams_down += (double)(now->datagrams_sent - then->datagrams_sent) / parts / ROUNDS;
    return up > 0.9;
}

// Gives each client one turn a tick, evenly spread, for as long as the server runs.
static void play(trial *t, void (*serve)(void *user), void (*turn)(void *user, uint32_t client),
                 void *user) {
    const uint64_t began_us = instep_now_us();
    t->give_up_us = began_us + SECONDS(PATIENCE_S);
    thread *server = or_out_of_memory(thread_start(serve, user));
    for (uint64_t turns = 0; !atomic_load(&t->done); instep_sleep_us(MS / 2)) {
        const uint64_t due = ticks_in(instep_now_us() - began_us, WORKLOAD_RATE * PLAYERS);
        for (turns = max_u64(turns, sub_or_zero(due, PLAYERS)); turns < due; turns++) {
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

typedef struct ours {
    trial trial;
    instep_transport *listener, *lines[PLAYERS];
    instep_server *server;
    instep_client *clients[PLAYERS];
    instep_rng rng;
} ours;

static void our_server(void *user) {
    ours *o = user;
    const instep_server_info *info = instep_server_get_info(o->server);
    do {
        instep_transport_wait(o->listener, instep_server_update(o->server, instep_now_us()));
        while (instep_server_next_event(o->server)) {
        }
    } while (carry_on(&o->trial, info->tick, info->traffic));
}

static void our_turn(void *user, uint32_t client) {
    ours *o = user;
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

static void open_ours(ours *o, const char *log_folder) {
    instep_error error;
    instep_server_config config = rig_config_default(&workload_game, PLAYERS, 1).server;
    config.transport = o->listener = loopback_listen(&o->trial.sockets);
    config.logs = instep_store_folder(log_folder);
    o->server = instep_server_create(&config, &error);
    insist(o->server, &error);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_config player = instep_client_config_default();
        player.game = &workload_game;
        player.transport = o->lines[i] = loopback_connect(&o->trial.sockets);
        o->clients[i] = instep_client_create(&player, &error);
        insist(o->clients[i], &error);
    }
}

static bool time_ours(cost *mean, packet_sizes *sizes) {
    file_path folder;
    instep_error error;
    insist(folder_make_temporary(&folder, &error) == INSTEP_OK, &error);
    ours o = {.trial.sockets.clients = PLAYERS};
    open_ours(&o, folder.text);
    play(&o.trial, our_server, our_turn, &o);

    insist_that(instep_server_get_info(o.server)->desyncs == 0, "a client fell out of sync");
    const bool counts = add_cost(mean, &o.trial);
    *sizes = counts ? mean_sizes(&o.trial.first.traffic, &o.trial.last.traffic) : *sizes;
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_destroy(o.clients[i]);
        instep_transport_destroy(o.lines[i]);
    }
    instep_server_destroy(o.server);
    instep_transport_destroy(o.listener);
    folder_remove(folder.text);
    return counts;
}

// Bare ENet ------------------------------------------------------------------------------------

typedef struct bare {
    trial trial;
    packet_sizes sizes;
    ENetHost *server, *clients[PLAYERS];
} bare;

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
static void bare_server(void *user) {
    bare *b = user;
    const uint64_t began_us = instep_now_us();
    uint64_t ticks = 0, full_ticks = 0;
    do {
        const uint64_t due_us = began_us + time_of_ticks(++ticks, WORKLOAD_RATE);
        instep_sleep_us(sub_or_zero(due_us, instep_now_us()));
        bare_tick(b->server, b->sizes.down);
        full_ticks += b->server->connectedPeers == PLAYERS;
    } while (carry_on(&b->trial, full_ticks,
                      (instep_traffic){.datagrams_sent = b->server->totalSentPackets,
                                       .datagrams_received = b->server->totalReceivedPackets}));
}

static void bare_turn(void *user, uint32_t client) {
    bare *b = user;
    bare_tick(b->clients[client], b->sizes.up);
}

static ENetHost *bare_host(size_t peers) {
    const ENetAddress here = {.host = ADDRESS_LOOPBACK};
    ENetHost *host = enet_host_create(&here, peers, 1, 0, 0);
    insist_that(host, "ENet could not open a socket on 127.0.0.1");
    return host;
}

static bool time_bare(cost *mean, packet_sizes sizes) {
    enet_initialize();
    bare b = {.trial.sockets.clients = PLAYERS, .sizes = sizes, .server = bare_host(PLAYERS)};
    enet_socket_set_option(b.server->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    loopback_open(&b.trial.sockets, b.server->address.port);
    const ENetAddress proxied = link_proxy_address(b.trial.sockets.proxy);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        b.clients[i] = bare_host(1);
        enet_host_connect(b.clients[i], &proxied, 1, 0);
    }
    play(&b.trial, bare_server, bare_turn, &b);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        enet_host_destroy(b.clients[i]);
    }
    enet_host_destroy(b.server);
    enet_deinitialize();
    return add_cost(mean, &b.trial);
}

static void run(sheet *s) {
    packet_sizes sizes = {0};
    cost our = {0}, its = {0};
    bool known = true;
    for (int round = 0; known && round < ROUNDS; round++) {
        known = time_ours(&our, &sizes) && time_bare(&its, sizes);
    }
    const char *on = "256 players";
    sheet_add(s, (row){on, "a client-tick", "us", 2, .ours = {known, our.cpu_us}});
    sheet_add(s, (row){on, "the same for bare ENet", "us", 2, .ours = {known, its.cpu_us}});
    sheet_add(
        s,
        (row){
            on, "ratio", "x", 2, {known, known ? our.cpu_us / its.cpu_us : 0}, .target = is(1.5)});
    if (known) {
        sheet_note(
            s,
            "Packets of %zu bytes up and %zu down: %.2f and %.2f a client-tick (bare: %.2f, %.2f).",
            sizes.up, sizes.down, our.datagrams_up, our.datagrams_down, its.datagrams_up,
            its.datagrams_down);
    } else {
        sheet_note(s, "Not measured: the clients could not keep up. This needs two idle cores.");
    }
}

const benchmark server_benchmark = {"server", "the server's processor time, against bare ENet",
                                    .run = run};
