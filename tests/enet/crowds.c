// The server's ENet transport among crowds, garbage and peers that do not keep to our ways.
#include "tests/enet/chat.h"
#include "tests/unit.h"

enum {
    SLOTS_FOR_EIGHT = 96,
    USUAL_BUFFER_BYTES = 2 * 212992 // Linux doubles its limit, to allow for bookkeeping
};

// A plain ENet host that dials the server `count` times.
static ENetHost *stranger_dials(size_t count, uint32_t mtu) {
    const ENetAddress any = {0}, server = wire_server_address();
    ENetHost *host = enet_host_create(&any, count, 1, 0, 0);
    assert_non_null(host);
    for (size_t i = 0; i < count; i++) {
        ENetPeer *peer = enet_host_connect(host, &server, 1, 0);
        ((ENetOutgoingCommand *)enet_list_front(&peer->outgoingCommands))->command.connect.mtu =
            ENET_HOST_TO_NET_32(mtu);
    }
    enet_host_flush(host);
    return host;
}

// Runs the chat, with the stranger answering as ENet does.
static void run_with(chat *c, ENetHost *stranger, uint64_t duration_us) {
    for (uint64_t run_us = 0; run_us < duration_us; run_us += CHAT_TICK_US) {
        for (ENetEvent event; enet_host_service(stranger, &event, 0) > 0;) {
            enet_packet_destroy(event.packet);
        }
        chat_run(c, 1);
    }
}

static size_t empty_inbox(wire_socket *socket) {
    size_t count = 0;
    while (delay_line_take(&socket->inbox, UINT64_MAX)) {
        count++;
    }
    return count;
}

static void assert_all_connect_from_one_address(uint32_t count, const char *profile,
                                                uint64_t within_us) {
    chat *c = chat_start(count);
    for (uint32_t i = 0; i < count; i++) {
        chat_add(c, profile, i)->socket->address.host = ADDRESS_LOOPBACK;
    }
    chat_run(c, within_us);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(c->clients[i].heard > 0);
    }
    chat_end(c);
}

TEST(a_crowd_behind_one_address_connects_together) {
    assert_all_connect_from_one_address(256, NULL, 100 * MS);
    assert_all_connect_from_one_address(256, "awful", 5 * SECOND);
    assert_all_connect_from_one_address(30, "extreme", 10 * SECOND);
}

TEST(a_full_server_can_still_answer) {
    chat *c = chat_start(2);
    for (uint32_t i = 0; i < 30; i++) {
        assert_in_range(chat_until_heard(c, chat_add(c, NULL, i)), 0, 100 * MS);
    }
    chat_end(c);
}

TEST(one_address_gets_half_the_slots_half_open_and_loses_them_in_time) {
    chat *c = chat_start(8);
    ENetHost *stranger = stranger_dials(1000, 1400);
    wire_socket *socket = wire_last_socket();
    chat_run(c, 1);
    assert_int_equal(empty_inbox(socket), SLOTS_FOR_EIGHT / 2);
    assert_in_range(chat_until_heard(c, chat_add(c, NULL, 1)), 0, 100 * MS);
    chat_run(c, 8 * SECOND);
    empty_inbox(socket);
    chat_run(c, 30 * SECOND);
    assert_int_equal(empty_inbox(socket), 0);
    enet_host_destroy(stranger);
    chat_end(c);
}

TEST(an_address_that_dials_and_says_no_more_gets_fewer_bytes_than_it_sent) {
    chat *c = chat_start(8);
    ENetHost *stranger = stranger_dials(1, 1400);
    chat_run(c, 30 * SECOND);
    instep_traffic traffic;
    c->server->traffic(c->server->user, &traffic);
    assert_in_range(traffic.bytes_sent, 1, traffic.bytes_received);
    enet_host_destroy(stranger);
    chat_end(c);
}

TEST(a_stock_peer_reads_every_packet_and_only_small_ones_share_a_datagram) {
    static const uint8_t bytes[INSTEP_MAX_PACKET_BYTES];
    static const size_t sizes[] = {100, 100, 100, 500, 500, 1200, 20, 1200};
    chat *c = chat_start(8);
    const instep_transport *t = c->server;
    ENetHost *stranger = stranger_dials(1, 1400);
    wire_socket *socket = wire_last_socket();
    run_with(c, stranger, SECOND);
    enet_peer_send(stranger->peers, 0, enet_packet_create(bytes, 1, ENET_PACKET_FLAG_UNSEQUENCED));
    enet_host_flush(stranger);
    instep_packet packet;
    assert_true(t->receive(t->user, wire_now_us, &packet));
    for (int round = 0; round < 10000; round++) { // past the 65,536th packet
        for (size_t i = 0; i < 8; i++) {
            t->send(t->user, packet.peer, bytes, sizes[i]);
        }
        t->flush(t->user);
        assert_int_equal(socket->inbox.count, 6);
        for (size_t i = 0; i < 8; i++) {
            ENetEvent event;
            assert_int_equal(enet_host_service(stranger, &event, 0), 1);
            assert_int_equal(event.packet->dataLength, sizes[i]);
            enet_packet_destroy(event.packet);
        }
    }
    enet_host_destroy(stranger);
    chat_end(c);
}

TEST(mute_peers_give_way_to_a_newcomer_and_talking_ones_do_not) {
    chat *c = chat_settled(NULL);
    const uint64_t peer = c->clients[0].peer;
    ENetHost *stranger = stranger_dials(200, 1400);
    run_with(c, stranger, SECOND);
    assert_int_equal(c->announced, SLOTS_FOR_EIGHT);
    assert_in_range(chat_until_heard(c, chat_add(c, NULL, 2)), SECOND, 4 * SECOND);
    assert_in_range(chat_until_heard(c, &c->clients[0]), 0, CHAT_TICK_US);
    assert_int_equal(c->clients[0].peer, peer);
    enet_host_destroy(stranger);
    chat_end(c);
}

static uint32_t strays_from(size_t size, uint32_t flags) {
    static const uint8_t bytes[100000];
    chat *c = chat_start(8);
    ENetHost *stranger = stranger_dials(1, 1400);
    run_with(c, stranger, SECOND);
    assert_int_equal(enet_peer_send(stranger->peers, 0, enet_packet_create(bytes, size, flags)), 0);
    run_with(c, stranger, SECOND);
    assert_int_equal(c->announced, 1);
    enet_host_destroy(stranger);
    chat_end(c);
    return c->strays;
}

TEST(only_unsequenced_packets_within_the_limit_get_in) {
    assert_int_equal(strays_from(1200, ENET_PACKET_FLAG_UNSEQUENCED), 1);
    assert_int_equal(strays_from(1201, ENET_PACKET_FLAG_UNSEQUENCED), 0);
    assert_int_equal(strays_from(0, ENET_PACKET_FLAG_UNSEQUENCED), 0);
    assert_int_equal(strays_from(10, 0), 0);
    assert_int_equal(strays_from(10, ENET_PACKET_FLAG_RELIABLE), 0);
    assert_int_equal(strays_from(100000, ENET_PACKET_FLAG_RELIABLE), 0);
    assert_int_equal(strays_from(100000, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT), 0);
}

TEST(a_peer_whose_mtu_would_split_our_packets_is_not_let_in) {
    chat *c = chat_start(8);
    ENetHost *stranger = stranger_dials(1, 576);
    run_with(c, stranger, SECOND);
    assert_int_equal(stranger->peers->state, ENET_PEER_STATE_CONNECTED);
    assert_int_equal(c->announced, 0);
    enet_host_destroy(stranger);
    chat_end(c);
}

TEST(a_client_accepts_no_connection) {
    chat *c = chat_settled(NULL);
    const ENetAddress any = {0};
    ENetHost *stranger = enet_host_create(&any, 1, 1, 0, 0);
    const ENetPeer *peer = enet_host_connect(stranger, &c->clients[0].socket->address, 1, 0);
    run_with(c, stranger, 2 * SECOND);
    assert_int_equal(peer->state, ENET_PEER_STATE_CONNECTING);
    enet_host_destroy(stranger);
    chat_end(c);
}

static void inject_garbage(wire_socket *to, ENetAddress from, instep_rng *rng) {
    static const size_t sizes[] = {0, 1, 3, 5, 12, 52, 700, 1400, 4097, 9000};
    static uint8_t bytes[9000];
    for (int count = 0; count < 400; count++) {
        for (size_t i = 0; i < 64; i++) {
            bytes[i] = (uint8_t)instep_rng_u64(rng);
        }
        const size_t size = sizes[instep_rng_below(rng, sizeof sizes / sizeof sizes[0])];
        wire_inject(to, from, (span){bytes, size});
    }
}

TEST(garbage_and_oversized_datagrams_delay_no_packet) {
    chat *c = chat_settled(NULL);
    const chat_client *client = &c->clients[0];
    instep_rng rng = instep_rng_seed(1);
    for (uint16_t tick = 1; tick <= 100; tick++) {
        inject_garbage(c->server_socket, (ENetAddress){ADDRESS_LOOPBACK, tick}, &rng);
        inject_garbage(client->socket, (ENetAddress){ADDRESS_LOOPBACK, tick}, &rng);
        assert_int_equal(chat_until_heard(c, client), CHAT_TICK_US);
        assert_int_equal(c->server_socket->inbox.count, 0);
    }
    assert_int_equal(c->announced, 1);
    assert_int_equal(c->strays, 0);
    chat_end(c);
}

TEST(a_backlog_of_thousands_is_read_in_one_update) {
    chat *c = chat_settled(NULL);
    const instep_transport *t = c->clients[0].transport;
    static const uint8_t bytes[INSTEP_MAX_PACKET_BYTES];
    for (int i = 0; i < 1500; i++) {
        t->send(t->user, 0, bytes, sizeof bytes);
    }
    chat_run(c, 1);
    assert_int_equal(c->strays, 1500);
    chat_end(c);
}

TEST(a_flood_cannot_keep_an_update_from_ending) {
    chat *c = chat_start(8);
    c->server_socket->inbox.most_bytes *= 2;
    for (int i = 0; i < 20000; i++) {
        wire_inject(c->server_socket, (ENetAddress){ADDRESS_LOOPBACK, 1}, (span){0});
    }
    chat_run(c, 1);
    assert_in_range(c->server_socket->inbox.count, 1, 4000);
    chat_end(c);
}

TEST(an_unreachable_peer_silences_nobody_else) {
    chat *c = chat_settled(NULL);
    const chat_client *other = chat_add(c, NULL, 2);
    chat_run(c, SECOND);
    c->clients[0].socket->unreachable = true;
    for (int tick = 0; tick < 300; tick++) {
        assert_int_equal(chat_until_heard(c, other), CHAT_TICK_US);
    }
    chat_end(c);
}

// All but the last client vanish. The chat's server goes on sending to each, sixty times a second.
static chat *chat_deserted(uint32_t vanishing, int buffer_bytes) {
    chat *c = chat_start_with_buffers(vanishing + 2, buffer_bytes);
    for (uint32_t i = 0; i <= vanishing; i++) {
        chat_add(c, NULL, i);
    }
    chat_run(c, SECOND);
    for (uint32_t i = 0; i < vanishing; i++) {
        c->clients[i].frozen = c->clients[i].socket->vanished = true;
    }
    return c;
}

TEST(forty_vanished_hosts_cost_a_healthy_one_no_packet) {
    chat *c = chat_deserted(40, USUAL_BUFFER_BYTES);
    chat_client *healthy = &c->clients[40];
    const chat_client before = *healthy;
    chat_run(c, 70 * SECOND);
    assert_int_equal(healthy->heard - before.heard, healthy->server_sent - before.server_sent);
    assert_int_equal(healthy->server_heard - before.server_heard, healthy->sent - before.sent);

    healthy->frozen = true; // as one that sends seldom
    const uint64_t waiting = healthy->socket->inbox.count, sent = healthy->server_sent;
    chat_run(c, 900 * MS);
    assert_int_equal(healthy->socket->inbox.count - waiting, healthy->server_sent - sent);

    c->clients[0].frozen = c->clients[0].socket->vanished = false;
    assert_in_range(chat_until_heard(c, &c->clients[0]), 0, 3 * CHAT_TICK_US);
    chat_end(c);
}

TEST(quiet_peers_on_a_healthy_network_get_every_packet_however_small_the_buffer) {
    chat *c = chat_deserted(200, 16 * 1024);
    for (uint32_t i = 0; i < 200; i++) {
        c->clients[i].socket->vanished = false;
    }
    const uint64_t waiting = c->clients[199].socket->inbox.count;
    chat_run(c, 120 * CHAT_TICK_US);
    assert_int_equal(c->clients[199].socket->inbox.count - waiting, 120);
    chat_end(c);
}

TEST(enet_sends_nothing_of_its_own_to_a_silent_peer) {
    chat *c = chat_deserted(1, USUAL_BUFFER_BYTES);
    c->count = 1;
    c->clients[0].peer = 0;
    instep_traffic before, after;
    c->server->traffic(c->server->user, &before);
    chat_run(c, 300 * SECOND);
    c->server->traffic(c->server->user, &after);
    assert_int_equal(after.datagrams_sent, before.datagrams_sent);
    c->count = 2;
    chat_end(c);
}

static uint32_t count_warnings(const chat *c) {
    instep_transport *all = instep_transport_combine(&c->server, 1, NULL);
    uint32_t count = 0;
    for (instep_error warning; count < 10 && all->next_warning(all->user, &warning); count++) {
        assert_says(warning.message, "sysctl -w net.core.wmem_max=4194304 net.core.rmem_max=");
    }
    instep_transport_destroy(all);
    return count;
}

TEST(a_short_buffer_is_reported_once_if_the_server_is_large_or_runs_out) {
    chat *c = chat_start_with_buffers(100, USUAL_BUFFER_BYTES);
    assert_int_equal(count_warnings(c), 1);
    chat_end(c);
    c = chat_start(1000);
    assert_int_equal(count_warnings(c), 0);
    chat_end(c);
    c = chat_deserted(4, USUAL_BUFFER_BYTES);
    assert_int_equal(count_warnings(c), 0);
    chat_run(c, 2 * SECOND);
    assert_int_equal(count_warnings(c), 1);
    chat_end(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forty_vanished_hosts_cost_a_healthy_one_no_packet),
        cmocka_unit_test(
            quiet_peers_on_a_healthy_network_get_every_packet_however_small_the_buffer),
        cmocka_unit_test(enet_sends_nothing_of_its_own_to_a_silent_peer),
        cmocka_unit_test(a_short_buffer_is_reported_once_if_the_server_is_large_or_runs_out),
        cmocka_unit_test(a_crowd_behind_one_address_connects_together),
        cmocka_unit_test(a_full_server_can_still_answer),
        cmocka_unit_test(one_address_gets_half_the_slots_half_open_and_loses_them_in_time),
        cmocka_unit_test(an_address_that_dials_and_says_no_more_gets_fewer_bytes_than_it_sent),
        cmocka_unit_test(a_stock_peer_reads_every_packet_and_only_small_ones_share_a_datagram),
        cmocka_unit_test(mute_peers_give_way_to_a_newcomer_and_talking_ones_do_not),
        cmocka_unit_test(only_unsequenced_packets_within_the_limit_get_in),
        cmocka_unit_test(a_peer_whose_mtu_would_split_our_packets_is_not_let_in),
        cmocka_unit_test(a_client_accepts_no_connection),
        cmocka_unit_test(garbage_and_oversized_datagrams_delay_no_packet),
        cmocka_unit_test(a_backlog_of_thousands_is_read_in_one_update),
        cmocka_unit_test(a_flood_cannot_keep_an_update_from_ending),
        cmocka_unit_test(an_unreachable_peer_silences_nobody_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
