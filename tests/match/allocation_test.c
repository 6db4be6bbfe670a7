// Fails each allocation of a short match in turn. Somebody must be told that memory ran out, and
// nothing may crash, hang or leak.
#include <stdlib.h>

#include <instep/instep.h>

#include "base/memory.h"
#include "base/units.h"
#include "tests/match/ledger.h"
#include "tests/unit.h"

enum {
    CLIENTS = 4,
    TICK_RATE = 10,
    LAST_TICK = 40,
    STEP_US = 50 * MS,
    QUEUE_PACKETS = 64
};

// These three take the place of the library's own.
static int64_t allocations, failing_allocation, live_blocks;

void *memory_allocate(size_t count, size_t size) {
    void *block = ++allocations == failing_allocation ? NULL : calloc(count, size);
    live_blocks += block != NULL;
    return block;
}

void *memory_resize(void *block, size_t size) {
    const bool is_new = !block;
    void *resized = ++allocations == failing_allocation ? NULL : realloc(block, size);
    live_blocks += resized && is_new;
    return resized;
}

void memory_free(void *block) {
    live_blocks -= block != NULL;
    free(block);
}

// A transport and a log store that allocate nothing, so that no failure can pass for a lost packet.
typedef struct endpoint {
    instep_transport transport;
    uint64_t number; // 0 for the server
    struct {
        uint64_t from;
        size_t size;
        uint8_t bytes[INSTEP_MAX_PACKET_BYTES];
    } queue[QUEUE_PACKETS];
    uint32_t added, taken;
} endpoint;

static endpoint endpoints[1 + CLIENTS];

static bool receive(void *user, uint64_t now_us, instep_packet *packet) {
    endpoint *e = user;
    (void)now_us;
    if (e->taken == e->added) {
        return false;
    }
    const uint32_t at = e->taken++ % QUEUE_PACKETS;
    *packet = (instep_packet){e->queue[at].from, 1, e->queue[at].bytes, e->queue[at].size};
    return true;
}

static void send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    endpoint *to = &endpoints[peer];
    if (to->added - to->taken < QUEUE_PACKETS) {
        const uint32_t at = to->added++ % QUEUE_PACKETS;
        to->queue[at].from = ((endpoint *)user)->number;
        to->queue[at].size = size;
        memcpy(to->queue[at].bytes, data, size);
    }
}

static instep_transport *open_endpoint(uint64_t number) {
    endpoint *e = &endpoints[number];
    e->transport = (instep_transport){
        .size = sizeof e->transport, .user = e, .receive = receive, .send = send};
    e->number = number;
    e->added = e->taken = 0;
    return &e->transport;
}

static instep_status discard(void *user, const void *data, size_t size, instep_error *error) {
    (void)user, (void)data, (void)size, (void)error;
    return INSTEP_OK;
}

static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    (void)user, (void)name, (void)error;
    *sink = (instep_sink){.write = discard, .path = "log"};
    return INSTEP_OK;
}

typedef struct trial {
    instep_rng rng;
    instep_game game;
    bool is_relayed;
    instep_server *server;
    instep_client *clients[CLIENTS];
    bool told;
    uint64_t resyncs, predicted_ticks, finishers;
} trial;

static void entropy(void *user, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)instep_rng_u64(user);
    }
}

static void hear(trial *t, const char *text) {
    t->told |= strstr(text, "out of memory") != NULL;
}

static void start_server(trial *t) {
    instep_server_config config = instep_server_config_default();
    config.relay = t->is_relayed;
    config.game = t->is_relayed ? NULL : &t->game;
    config.transport = open_endpoint(0);
    config.logs.open = open_log;
    config.players = t->is_relayed ? 3 : 1;
    config.tick_rate = TICK_RATE;
    config.last_tick = LAST_TICK;
    config.machine = (instep_machine){.user = &t->rng, .entropy = entropy};
    instep_error error = {0};
    t->server = instep_server_create(&config, &error);
    hear(t, error.message);
}

// The first predicts, desyncs and is repaired. The second is a bot that joins late. A relay
// needs two more, to outvote the first.
static void start_client(trial *t, uint32_t index) {
    instep_client_config config = instep_client_config_default();
    config.game = &t->game;
    config.transport = open_endpoint(1 + index);
    config.logs.open = open_log;
    config.predict = index == 0;
    config.corrupt_field = index == 0 ? "sum" : NULL;
    config.corrupt_tick = 8;
    config.bot = index == 1;
    config.give_up_s = 2;
    config.machine = (instep_machine){.user = &t->rng, .entropy = entropy};
    instep_error error = {0};
    t->clients[index] = instep_client_create(&config, &error);
    hear(t, error.message);
}

static bool update_client(trial *t, instep_client *client, uint64_t now_us) {
    static const ledger_command order;
    instep_error error = {0};
    instep_client_hold(client, &(ledger_held){(uint32_t)(now_us / (300 * MS))});
    if (now_us % (500 * MS) == 0) {
        instep_client_command(client, &order, &error);
        hear(t, error.message);
    }
    instep_client_update(client, now_us);
    for (const instep_event *event; (event = instep_client_next_event(client));) {
        hear(t, event->text);
    }
    return !instep_phase_is_over(instep_client_get_info(client)->phase);
}

// Returns whether anyone is still running.
static bool update_all(trial *t, uint64_t now_us) {
    instep_server_update(t->server, now_us);
    for (const instep_event *event; (event = instep_server_next_event(t->server));) {
        hear(t, event->text);
    }
    bool running = !instep_phase_is_over(instep_server_get_info(t->server)->phase);
    for (uint32_t i = 0; i < CLIENTS; i++) {
        running |= t->clients[i] && update_client(t, t->clients[i], now_us);
    }
    return running;
}

static trial play(bool is_relayed, int64_t failing) {
    allocations = 0;
    failing_allocation = failing;
    trial t = {.rng = instep_rng_seed(1), .game = ledger_game, .is_relayed = is_relayed};
    static const instep_content content = {"map", "rooms", 5};
    t.game.content = &content;
    t.game.content_count = 1;
    start_server(&t);
    for (uint64_t now_us = 0; t.server && update_all(&t, now_us); now_us += STEP_US) {
        assert_in_range(now_us, 0, 120 * SECOND);
        if (now_us == 0 || now_us == 2 * SECOND) {
            start_client(&t, now_us > 0);
        } else if (is_relayed && now_us == STEP_US) {
            start_client(&t, 2);
            start_client(&t, 3);
        } else if (now_us == 8 * SECOND) {
            instep_server_stop(t.server); // in case it is still waiting for players
        }
    }
    for (uint32_t i = 0; i < CLIENTS; i++) {
        if (t.clients[i]) {
            t.resyncs += instep_client_get_info(t.clients[i])->resyncs;
            t.finishers += instep_client_get_info(t.clients[i])->tick == LAST_TICK;
            t.predicted_ticks += instep_client_get_info(t.clients[i])->predicted_ticks;
        }
        instep_client_destroy(t.clients[i]);
    }
    instep_server_destroy(t.server);
    assert_int_equal(live_blocks, 0);
    return t;
}

static void fail_each_allocation(bool is_relayed) {
    const trial sound = play(is_relayed, 0);
    assert_int_equal(sound.finishers, is_relayed ? 4 : 2);
    assert_false(sound.told);
    assert_true(sound.resyncs == 1 && sound.predicted_ticks > 0);
    const int64_t count = allocations;
    assert_true(count > 200);
    for (int64_t failing = 1; failing <= count; failing++) {
        if (!play(is_relayed, failing).told) {
            fail_msg("nobody was told that allocation %d of %d failed", (int)failing, (int)count);
        }
    }
}

TEST(each_allocation_that_fails_is_reported) {
    fail_each_allocation(false);
}

TEST(so_is_each_in_a_relayed_match) {
    fail_each_allocation(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_that_fails_is_reported),
        cmocka_unit_test(so_is_each_in_a_relayed_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
