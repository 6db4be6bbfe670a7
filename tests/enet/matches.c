// The real server and clients over the real ENet, in virtual time. With arguments, plays many long
// matches instead of the tests.
#include <inttypes.h>

#include "cli/report.h"
#include "cli/values.h"
#include "tests/enet/wire.h"
#include "tests/unit.h"
#include "tools/rig/rig.h"

enum {
    PLAYERS = 4,
    TICK_RATE = 60
};

#define TALLY(FIELD, ARRAY, LIST)                                                                  \
    FIELD(instep_u64, digest)                                                                      \
    FIELD(instep_u32, absences)
#define KEYS(FIELD, ARRAY, LIST) FIELD(instep_u8, down)
INSTEP_STRUCT(tally, TALLY)
INSTEP_STRUCT(keys, KEYS)

// Every input goes into the digest, and every seat that goes away or leaves is counted.
static void tally_step(void *state, const instep_tick *tick) {
    tally *t = state;
    const keys *held = tick->held;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        t->digest = t->digest * 31 + held[seat].down;
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        t->digest = t->digest * 37 + ((const keys *)tick->commands[i].data)->down;
    }
    for (uint32_t i = 0; i < tick->event_count; i++) {
        t->absences += tick->events[i].change == INSTEP_SEAT_WENT_AWAY ||
                       tick->events[i].change == INSTEP_SEAT_LEFT;
    }
}

static const instep_game tally_game = {.api = INSTEP_GAME_API,
                                       .name = "tally",
                                       .rules_version = 1,
                                       .state = INSTEP_TYPE(tally),
                                       .held = INSTEP_TYPE(keys),
                                       .command = INSTEP_TYPE(keys),
                                       .step = tally_step};

static instep_transport *listen_on_wire(void *user, instep_error *error) {
    (void)user;
    return wire_listen(PLAYERS, error);
}

static instep_transport *connect_on_wire(void *user, const instep_link *link, instep_error *error) {
    (void)user;
    return wire_connect(link, error);
}

static void advance_wire(void *user, uint64_t now_us) {
    (void)user;
    wire_now_us = now_us;
}

static rig *start_match_on(rig_wires wires, const char *profile, uint64_t seed, uint64_t seconds) {
    wire_reset();
    rig_config config = rig_config_default(&tally_game, PLAYERS, seed);
    config.server.last_tick = seconds * TICK_RATE;
    config.wires = wires;
    rig *r = rig_create(&config, NULL);
    assert_non_null(r);
    const instep_link link = rig_link(profile);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_config player = instep_client_config_default();
        player.bot = true;
        assert_non_null(rig_add(r, player, &link, NULL));
    }
    return r;
}

static rig *start_match(const char *profile, uint64_t seed, uint64_t seconds) {
    const rig_wires wires = {
        .listen = listen_on_wire, .connect = connect_on_wire, .advance = advance_wire};
    return start_match_on(wires, profile, seed, seconds);
}

static const instep_client_info *status_of(const rig *r, uint32_t index) {
    return instep_client_get_info(r->clients[index]->client);
}

typedef struct faults {
    uint64_t disconnects; // a seat went away or left, or a client reconnected
    uint64_t desyncs;
    uint64_t unfinished; // programs that did not end on the last tick with the server's hash
} faults;

static faults finish_match(rig *r) {
    const uint64_t last_tick = r->config.server.last_tick;
    rig_run_to_end(r, (last_tick / TICK_RATE + 120) * SECOND);
    const instep_server_info *server = instep_server_get_info(r->server);
    faults found = {.disconnects = server->state ? ((const tally *)server->state)->absences : 0,
                    .unfinished = server->phase != INSTEP_PHASE_ENDED};
    for (uint32_t i = 0; i < PLAYERS; i++) {
        const instep_client_info *client = status_of(r, i);
        found.disconnects += client->reconnects;
        found.desyncs += client->desyncs;
        found.unfinished += client->phase != INSTEP_PHASE_ENDED || client->tick != last_tick ||
                            client->hash != server->hash;
    }
    rig_destroy(r);
    return found;
}

static void assert_ends_well(rig *r, uint64_t most_disconnects) {
    const faults found = finish_match(r);
    assert_in_range(found.disconnects, 0, most_disconnects);
    assert_int_equal(found.desyncs, 0);
    assert_int_equal(found.unfinished, 0);
}

TEST(four_players_on_awful_start_within_ten_seconds) {
    for (uint64_t seed = 1; seed <= 100; seed++) {
        rig *r = start_match("awful", seed, 60);
        rig_run(r, 10 * SECOND);
        for (uint32_t i = 0; i < PLAYERS; i++) {
            assert_true(status_of(r, i)->tick > 0);
        }
        rig_destroy(r);
    }
}

TEST(ten_minutes_on_the_worst_links_end_in_sync) {
    assert_ends_well(start_match("awful", 1, 600), 0);
    assert_ends_well(start_match("extreme", 1, 600), 0);
}

TEST(a_step_from_150_to_300_ms_loses_no_packet) {
    rig *r = start_match("lan", 1, 100);
    instep_link link = instep_link_default();
    for (uint32_t delay_us = 75000; delay_us <= 150000; delay_us *= 2) {
        link.up.delay_us = link.down.delay_us = delay_us;
        instep_transport_set_link(r->clients[0]->transport, &link, NULL);
        for (int second = 0; second < 45; second++) {
            rig_run(r, SECOND);
            assert_true(status_of(r, 0)->loss_up < 0.01f && status_of(r, 0)->loss_down < 0.01f);
        }
        assert_in_range(status_of(r, 0)->rtt_us, 2 * delay_us, 2 * delay_us + 40 * MS);
    }
    assert_ends_well(r, 0);
}

TEST(a_changed_source_port_costs_at_most_five_seconds) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        rig *r = start_match("mobile", seed, 20);
        rig_run(r, 10 * SECOND);
        const uint32_t seat = status_of(r, 1)->seat;
        wire_change_port(wire_socket_of(r->clients[1]->transport));
        rig_run(r, 5 * SECOND);
        const instep_server_info *server = instep_server_get_info(r->server);
        assert_int_equal(status_of(r, 1)->seat, seat);
        assert_int_equal(server->seats[seat].status, INSTEP_SEAT_PLAYING);
        assert_in_range(server->tick - status_of(r, 1)->tick, 0, TICK_RATE / 2);
        assert_ends_well(r, 2);
    }
}

// A server that takes clients both over ENet and in memory.
typedef struct two_ways {
    instep_network *network;
    instep_transport *parts[2];
    bool next_in_memory;
} two_ways;

static instep_transport *listen_both_ways(void *user, instep_error *error) {
    two_ways *ways = user;
    ways->parts[0] = instep_network_listen(ways->network, error);
    ways->parts[1] = wire_listen(PLAYERS, error);
    return instep_transport_combine(ways->parts, 2, error);
}

static instep_transport *connect_either_way(void *user, const instep_link *link,
                                            instep_error *error) {
    two_ways *ways = user;
    ways->next_in_memory = !ways->next_in_memory;
    return ways->next_in_memory ? instep_network_connect(ways->network, link, error)
                                : wire_connect(link, error);
}

static void advance_both_ways(void *user, uint64_t now_us) {
    instep_network_advance(((two_ways *)user)->network, now_us);
    wire_now_us = now_us;
}

static rig_wires wires_both_ways(two_ways *ways) {
    return (rig_wires){.user = ways,
                       .listen = listen_both_ways,
                       .connect = connect_either_way,
                       .advance = advance_both_ways};
}

static void close_both_ways(const two_ways *ways) {
    instep_transport_destroy(ways->parts[0]);
    instep_transport_destroy(ways->parts[1]);
    instep_network_destroy(ways->network);
}

TEST(players_in_memory_and_over_enet_share_a_match) {
    two_ways ways = {.network = instep_network_create()};
    assert_ends_well(start_match_on(wires_both_ways(&ways), "mobile", 1, 20), 0);
    for (size_t i = 0; i < 2; i++) {
        instep_traffic traffic;
        ways.parts[i]->traffic(ways.parts[i]->user, &traffic);
        assert_true(traffic.datagrams_received > 20 * TICK_RATE);
    }
    close_both_ways(&ways);
}

// Runs a client of our own on `transport` for four seconds.
static instep_client *run_client(rig *r, instep_transport *transport, const char *password) {
    instep_client_config config = instep_client_config_default();
    config.game = &tally_game;
    config.transport = transport;
    config.password = password;
    instep_client *client = instep_client_create(&config, NULL);
    assert_non_null(client);
    for (const uint64_t end_us = r->now_us + 4 * SECOND; r->now_us < end_us; rig_run(r, 10 * MS)) {
        instep_client_update(client, r->now_us);
    }
    return client;
}

TEST(a_transport_serves_a_second_client_after_the_server_has_closed_the_first) {
    for (int in_memory = 0; in_memory < 2; in_memory++) {
        wire_reset();
        two_ways ways = {.network = instep_network_create(), .next_in_memory = !in_memory};
        rig_config config = rig_config_default(&tally_game, 1, 1);
        config.server.password = "right";
        config.wires = wires_both_ways(&ways);
        rig *r = rig_create(&config, NULL);
        const instep_link link = rig_link("broadband");
        instep_transport *transport = connect_either_way(&ways, &link, NULL);
        instep_client *first = run_client(r, transport, "wrong");
        assert_int_equal(instep_client_get_info(first)->error.status, INSTEP_ERROR_PASSWORD);
        instep_client_destroy(first);
        rig_run(r, 30 * SECOND); // by when the server has closed its peer
        instep_client *second = run_client(r, transport, "right");
        assert_int_equal(instep_client_get_info(second)->error.status, INSTEP_OK);
        assert_true(instep_client_get_info(second)->tick > TICK_RATE);
        instep_client_destroy(second);
        instep_transport_destroy(transport);
        rig_destroy(r);
        close_both_ways(&ways);
    }
}

static int play_many(const char *profile, uint64_t count, uint64_t first_seed) {
    uint64_t faulty = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        const faults found = finish_match(start_match(profile, seed, 600));
        if (found.disconnects + found.desyncs + found.unfinished > 0) {
            faulty++;
            report_line("seed %" PRIu64 ": %" PRIu64 " disconnects, %" PRIu64 " desyncs, %" PRIu64
                        " unfinished",
                        seed, found.disconnects, found.desyncs, found.unfinished);
        }
    }
    report_line("%" PRIu64 " of %" PRIu64 " ten-minute matches on %s had no disconnect or desync",
                count - faulty, count, profile);
    return faulty > 0 ? EXIT_DESYNC : EXIT_FINE;
}

static int run_arguments(int argc, char **argv) {
    instep_link link = instep_link_default();
    uint64_t count = 0, first_seed = 1;
    instep_error error;
    report_as(argv[0]);
    if (argc < 3 || argc > 4) {
        return report_failure(EXIT_USAGE, "give PROFILE MATCHES [FIRST_SEED], or nothing");
    }
    if (instep_link_profile(&link, argv[1], &error) != INSTEP_OK ||
        value_whole(argv[2], NULL, 1, UINT32_MAX, &count, &error) != INSTEP_OK ||
        (argc > 3 && value_whole(argv[3], NULL, 0, UINT32_MAX, &first_seed, &error) != INSTEP_OK)) {
        return report_error(&error);
    }
    return play_many(argv[1], count, first_seed);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_players_on_awful_start_within_ten_seconds),
        cmocka_unit_test(ten_minutes_on_the_worst_links_end_in_sync),
        cmocka_unit_test(a_step_from_150_to_300_ms_loses_no_packet),
        cmocka_unit_test(a_changed_source_port_costs_at_most_five_seconds),
        cmocka_unit_test(players_in_memory_and_over_enet_share_a_match),
        cmocka_unit_test(a_transport_serves_a_second_client_after_the_server_has_closed_the_first),
    };
    return argc > 1 ? run_arguments(argc, argv) : cmocka_run_group_tests(tests, NULL, NULL);
}
