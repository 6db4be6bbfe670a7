// Many handshakes at once: the work that they get is bounded, and honest players still get in.
#include "net/network.h"
#include "server/core/server.h"
#include "tests/match/puppet.h"

// Adds hellos from forged addresses to the server's transport. None of them hears its answer.
static struct {
    instep_transport real;
    uint32_t waiting; // hellos that have yet to be read
    uint64_t hellos;
    uint64_t stopwatch_us; // reading a hello takes 2 us
    uint32_t responses, responses_before_update, most_in_an_update;
    uint32_t real_hang_ups;
    uint8_t packet[HELLO_BYTES];
} flood;

static const uint64_t FIRST_FORGED_PEER = UINT64_C(1) << 60;

static bool receive(void *user, uint64_t now_us, instep_packet *packet) {
    if (flood.real.receive(user, now_us, packet)) {
        return true;
    }
    if (flood.waiting == 0) {
        return false;
    }
    flood.waiting--;
    flood.stopwatch_us += 2;
    const uint64_t peer = FIRST_FORGED_PEER + flood.hellos++;
    handshake hello = {.kind = HANDSHAKE_HELLO, .version = PROTOCOL_VERSION};
    memcpy(&hello.ephemeral, &peer, sizeof peer);
    buffer out = {.data = flood.packet, .capacity = sizeof flood.packet};
    handshake_put(&out, &hello);
    // Half of them claim to be on the honest players' host.
    *packet = (instep_packet){peer, peer % 2 ? peer : 1, out.data, out.size};
    return true;
}

static void send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    flood.responses += !packet_is_data((span){data, size}) && data[0] == HANDSHAKE_RESPONSE;
    if (peer >= FIRST_FORGED_PEER) {
        assert_in_range(size, 1, HELLO_BYTES);
    } else {
        flood.real.send(user, peer, data, size);
    }
}

static void hang_up(void *user, uint64_t peer) {
    if (peer < FIRST_FORGED_PEER) {
        flood.real_hang_ups++;
        flood.real.close(user, peer);
    }
}

static uint64_t read_stopwatch(void *user) {
    (void)user;
    return flood.stopwatch_us;
}

static void count_responses(rig *r) {
    (void)r;
    const uint32_t made = flood.responses - flood.responses_before_update;
    flood.most_in_an_update = (uint32_t)max_u64(flood.most_in_an_update, made);
    flood.responses_before_update = flood.responses;
}

static rig *open_floodable(rig_config config) {
    config.keep_logs = false;
    rig *r = stage_open(config);
    instep_transport *transport = &r->server->room.io.transport;
    memset(&flood, 0, sizeof flood);
    flood.real = *transport;
    transport->receive = receive;
    transport->send = send;
    transport->close = hang_up;
    r->server->room.config.machine.stopwatch_us = read_stopwatch;
    r->after_server_update = count_responses;
    return r;
}

TEST(a_player_gets_in_through_50000_forged_hellos_a_second) {
    rig *r = stage_fill(open_floodable(stage_config(1, 1)), "lan");
    const rig_client *late = NULL;
    for (int ms = 0; ms < 3000; ms++) {
        flood.waiting += 50;
        rig_run(r, MS);
        if (ms == 1000) {
            late = stage_join(r, "broadband", instep_client_config_default());
            network_set_host(late->transport, 1);
        }
    }
    assert_int_equal(status_of(late)->phase, INSTEP_PHASE_PLAYING);
    assert_int_equal(status_of(r->clients[0])->stalls, 0);
    assert_true(flood.hellos > 140000);
    assert_in_range(flood.responses, 2, 32 + 3 * 50 + 2);
    assert_in_range(flood.most_in_an_update, 1, 8);
    stage_close(r);
}

// An ENet client would have to dial again, and would lose that connection in the same way.
TEST(forged_hellos_do_not_push_out_a_connection_that_the_transport_announced) {
    rig *r = open_floodable(stage_config(1, 5));
    connections *table = &r->server->room.connections;
    connections_trim(table, connections_receive(table, &(instep_packet){.peer = 77, .host = 3}));
    flood.waiting = 5000;
    rig_run(r, 100 * MS);
    assert_int_equal(flood.waiting + flood.real_hang_ups, 0);
    rig_run(r, SECONDS(11));
    assert_int_equal(flood.real_hang_ups, 1);
    rig_destroy(r);
}

TEST(an_endless_flood_is_read_only_until_the_next_tick_is_due) {
    rig *r = stage_fill(open_floodable(stage_config(1, 2)), "lan");
    for (int i = 0; i < 5; i++) {
        const uint64_t before_us = flood.stopwatch_us;
        flood.waiting = 1000000;
        instep_server_update(r->server, r->now_us);
        assert_in_range(flood.stopwatch_us - before_us, 2 * MS, TICK_US + 200);
        flood.waiting = 0;
        rig_run(r, 7 * MS);
    }
    stage_close(r);
}

TEST(a_host_that_returns_its_cookies_gets_only_its_share) {
    rig *r = stage_fill(open_floodable(stage_config(1, 3)), "lan");
    puppet p = puppet_dial(r, NULL);
    const rig_client *late = NULL;
    for (int i = 0; i < 600; i++) {
        network_change_peer(p.transport);
        p.hand = (hand){.ephemeral.public_key = {{(uint8_t)i, (uint8_t)(i >> 8), 9}}};
        puppet_say_hello(&p);
        for (int step = 0; step < 2; step++) {
            rig_run(r, MS);
            instep_server_update(r->server, r->now_us);
            puppet_run(&p, 0);
        }
        if (i == 300) {
            late = stage_join(r, "lan", instep_client_config_default());
        }
    }
    assert_int_equal(status_of(late)->phase, INSTEP_PHASE_PLAYING);
    assert_in_range(flood.responses, 88, 88 + 12 + 32 + 60 + 2);
    puppet_free(&p);
    stage_close(r);
}

TEST(a_thousand_clients_on_one_host_are_answered_within_three_seconds) {
    enum {
        CROWD = 1000
    };
    static puppet crowd[CROWD];
    rig_config config = stage_config(1, 4);
    config.server.max_spectators = CROWD;
    rig *r = open_floodable(config);
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = puppet_dial(r, NULL);
        network_set_host(crowd[i].transport, 1);
        puppet_say_hello(&crowd[i]);
    }
    for (int tenths = 1; tenths <= 25; tenths++) {
        rig_run(r, 100 * MS);
        assert_in_range(flood.responses, 1, 16 + 50 * tenths);
        for (int i = 0; i < CROWD; i++) {
            puppet_run(&crowd[i], 0);
        }
    }
    assert_in_range(flood.most_in_an_update, 1, 8);
    for (int i = 0; i < CROWD; i++) {
        assert_true(crowd[i].hand.has_keys);
        puppet_free(&crowd[i]);
    }
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_gets_in_through_50000_forged_hellos_a_second),
        cmocka_unit_test(forged_hellos_do_not_push_out_a_connection_that_the_transport_announced),
        cmocka_unit_test(an_endless_flood_is_read_only_until_the_next_tick_is_due),
        cmocka_unit_test(a_host_that_returns_its_cookies_gets_only_its_share),
        cmocka_unit_test(a_thousand_clients_on_one_host_are_answered_within_three_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
