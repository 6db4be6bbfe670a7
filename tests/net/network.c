// The in-memory network.
#include "net/network.h"
#include "tests/unit.h"

typedef struct pair {
    instep_network *network;
    instep_transport *server, *client;
} pair;

static instep_link delayed_link(uint32_t delay_us) {
    instep_link link = instep_link_default();
    link.up.delay_us = link.down.delay_us = delay_us;
    return link;
}

static pair pair_create(uint32_t delay_us, uint64_t clock_us) {
    const instep_link link = delayed_link(delay_us);
    pair p = {.network = instep_network_create()};
    instep_network_advance(p.network, clock_us);
    p.server = instep_network_listen(p.network, NULL);
    p.client = instep_network_connect(p.network, &link, NULL);
    return p;
}

static void pair_destroy(const pair *p) {
    instep_transport_destroy(p->client);
    instep_transport_destroy(p->server);
    instep_network_destroy(p->network);
}

static void say(const instep_transport *t, uint64_t peer, const char *text) {
    t->send(t->user, peer, (const uint8_t *)text, strlen(text));
    t->flush(t->user);
}

static instep_packet expect(const instep_transport *t, const char *text) {
    instep_packet packet;
    assert_true(t->receive(t->user, 0, &packet));
    assert_int_equal(packet.size, strlen(text));
    assert_memory_equal(packet.data, text, packet.size);
    return packet;
}

static void expect_nothing(const instep_transport *t) {
    instep_packet packet;
    assert_false(t->receive(t->user, 0, &packet));
}

static instep_packet introduce(const pair *p, const instep_transport *client) {
    say(client, 0, "hello");
    const uint64_t peer = expect(p->server, "").peer;
    const instep_packet packet = expect(p->server, "hello");
    assert_int_equal(packet.peer, peer);
    return packet;
}

TEST(packets_take_the_links_delay_even_across_a_wrap_of_the_clock) {
    const uint64_t start_us = UINT64_MAX - 500;
    const pair p = pair_create(1000, start_us);
    say(p.client, 0, "up");
    instep_network_advance(p.network, start_us + 999);
    expect_nothing(p.server);
    instep_network_advance(p.network, start_us + 1000);
    expect(p.server, "");
    say(p.server, expect(p.server, "up").peer, "down");
    expect_nothing(p.client);
    instep_network_advance(p.network, start_us + 2000);
    assert_int_equal(expect(p.client, "down").peer, 0);
    pair_destroy(&p);
}

TEST(packets_share_a_datagram_until_a_flush) {
    const pair p = pair_create(0, 0);
    p.client->send(p.client->user, 0, (const uint8_t *)"a", 1);
    expect_nothing(p.server);
    say(p.client, 0, "bc");
    say(p.client, 0, "def");
    expect(p.server, "");
    expect(p.server, "a");
    expect(p.server, "bc");
    expect(p.server, "def");
    instep_traffic sent, received;
    p.client->traffic(p.client->user, &sent);
    p.server->traffic(p.server->user, &received);
    assert_int_equal(sent.datagrams_sent, 2);
    assert_int_equal(sent.bytes_sent, 2 * (28 + 2) + 3 * 8 + 6);
    assert_int_equal(received.bytes_received, sent.bytes_sent);
    pair_destroy(&p);
}

TEST(a_closed_peer_gets_what_was_queued_and_returns_as_a_new_one) {
    const pair p = pair_create(0, 0);
    const instep_packet old = introduce(&p, p.client);
    p.server->send(p.server->user, old.peer, (const uint8_t *)"no", 2);
    p.server->close(p.server->user, old.peer);
    expect(p.client, "no");
    const instep_packet fresh = introduce(&p, p.client);
    assert_int_not_equal(fresh.peer, old.peer);
    assert_int_equal(fresh.host, old.host);
    say(p.server, old.peer, "stale");
    say(p.server, 12345, "nobody");
    expect_nothing(p.client);
    pair_destroy(&p);
}

TEST(a_test_can_change_peer_and_host_and_inject_packets) {
    const pair p = pair_create(0, 0);
    const uint64_t old = introduce(&p, p.client).peer;
    network_change_peer(p.client);
    network_set_host(p.client, 77);
    const instep_packet fresh = introduce(&p, p.client);
    assert_int_not_equal(fresh.peer, old);
    assert_int_equal(fresh.peer, network_peer(p.client));
    assert_int_equal(fresh.host, 77);
    network_inject(p.client, LINK_UP, "raw", 3);
    network_inject(p.client, LINK_DOWN, "war", 3);
    assert_int_equal(expect(p.server, "raw").peer, fresh.peer);
    expect(p.client, "war");
    pair_destroy(&p);
}

TEST(a_change_of_link_keeps_what_is_on_its_way) {
    const pair p = pair_create(1000, 0);
    say(p.client, 0, "slow");
    instep_link link = delayed_link(0);
    assert_int_equal(instep_transport_set_link(p.client, &link, NULL), INSTEP_OK);
    introduce(&p, p.client);
    instep_network_advance(p.network, 1000);
    expect(p.server, "slow");
    link.up.loss = 2;
    assert_int_equal(instep_transport_set_link(p.client, &link, NULL), INSTEP_ERROR_ARGUMENT);
    assert_int_equal(instep_transport_set_link(p.server, &link, NULL), INSTEP_ERROR_ARGUMENT);
    assert_null(instep_network_connect(p.network, &link, NULL));
    pair_destroy(&p);
}

TEST(a_goodbye_outlives_its_client_and_the_next_client_is_someone_else) {
    pair p = pair_create(1000, 0);
    say(p.client, 0, "bye");
    instep_transport_destroy(p.client);
    p.client = instep_network_connect(p.network, NULL, NULL);
    instep_network_advance(p.network, 1000);
    expect(p.server, "");
    const instep_packet gone = expect(p.server, "bye");
    instep_transport *next = instep_network_connect(p.network, NULL, NULL);
    const instep_packet fresh = introduce(&p, next);
    assert_true(fresh.peer != gone.peer && fresh.host != gone.host);
    say(p.server, gone.peer, "stale");
    expect_nothing(next);
    instep_transport_destroy(next);
    pair_destroy(&p);
}

TEST(there_is_one_server_at_a_time_and_nothing_waits_for_the_next) {
    pair p = pair_create(0, 0);
    instep_error error;
    assert_null(instep_network_listen(p.network, &error));
    assert_int_equal(error.status, INSTEP_ERROR_BUSY);
    introduce(&p, p.client);
    instep_transport_destroy(p.server);
    say(p.client, 0, "unheard");
    instep_network_advance(p.network, 1);
    p.server = instep_network_listen(p.network, NULL);
    introduce(&p, p.client);
    pair_destroy(&p);
}

TEST(a_thousand_clients_each_get_their_own_answer) {
    enum {
        COUNT = 1000
    };
    const pair p = pair_create(0, 0);
    static instep_transport *clients[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const instep_link link = delayed_link(COUNT - i);
        clients[i] = instep_network_connect(p.network, &link, NULL);
        clients[i]->send(clients[i]->user, 0, (const uint8_t *)&i, sizeof i);
        clients[i]->flush(clients[i]->user);
    }
    instep_network_advance(p.network, COUNT);
    instep_packet packet;
    while (p.server->receive(p.server->user, 0, &packet)) {
        p.server->send(p.server->user, packet.peer, packet.data, packet.size);
    }
    p.server->flush(p.server->user);
    instep_network_advance(p.network, 2 * COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_true(clients[i]->receive(clients[i]->user, 0, &packet));
        assert_memory_equal(packet.data, &i, sizeof i);
        instep_transport_destroy(clients[i]);
    }
    pair_destroy(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_take_the_links_delay_even_across_a_wrap_of_the_clock),
        cmocka_unit_test(packets_share_a_datagram_until_a_flush),
        cmocka_unit_test(a_closed_peer_gets_what_was_queued_and_returns_as_a_new_one),
        cmocka_unit_test(a_test_can_change_peer_and_host_and_inject_packets),
        cmocka_unit_test(a_change_of_link_keeps_what_is_on_its_way),
        cmocka_unit_test(a_goodbye_outlives_its_client_and_the_next_client_is_someone_else),
        cmocka_unit_test(there_is_one_server_at_a_time_and_nothing_waits_for_the_next),
        cmocka_unit_test(a_thousand_clients_each_get_their_own_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
