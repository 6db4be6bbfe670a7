// Honest clients over the real ENet: connecting, staying connected, and coming back.
#include "tests/enet/chat.h"
#include "tests/unit.h"

static void set_link(chat_client *client, uint32_t delay_us, uint32_t jitter_us, double loss) {
    instep_link link = instep_link_default();
    link.up = link.down =
        (instep_link_direction){.delay_us = delay_us, .jitter_us = jitter_us, .loss = loss};
    assert_int_equal(instep_transport_set_link(client->transport, &link, NULL), INSTEP_OK);
}

static instep_traffic traffic_of(const instep_transport *transport) {
    instep_traffic traffic;
    transport->traffic(transport->user, &traffic);
    return traffic;
}

// Runs for a while and lets the link empty. Every packet that was not yet heard must arrive.
static void assert_nothing_is_discarded(chat *c, uint32_t delay_us, uint32_t jitter_us,
                                        uint64_t duration_us) {
    chat_client *client = &c->clients[0];
    const chat_client before = *client;
    set_link(client, 75000, 0, 0);
    chat_run(c, 58 * SECOND);
    set_link(client, delay_us, jitter_us, 0);
    chat_run(c, duration_us);
    set_link(client, 0, 0, 0);
    chat_run(c, SECOND);
    assert_int_equal(client->server_heard - before.server_heard, client->sent - before.sent);
    assert_int_equal(client->heard - before.heard, client->server_sent - before.server_sent);
}

TEST(a_step_from_150_to_300_ms_discards_nothing) {
    chat *c = chat_settled(NULL);
    assert_nothing_is_discarded(c, 150000, 0, 200 * SECOND);
    chat_end(c);
}

TEST(reordered_packets_all_arrive_past_the_65536th) {
    chat *c = chat_settled(NULL);
    assert_nothing_is_discarded(c, 150000, 100000, 1100 * SECOND);
    assert_true(c->clients[0].sent > 65536);
    chat_end(c);
}

TEST(one_connection_lasts_ten_minutes_on_the_worst_links) {
    chat *c = chat_start(8);
    for (uint64_t seed = 0; seed < 4; seed++) {
        chat_add(c, seed % 2 ? "awful" : "extreme", seed);
    }
    chat_run(c, 30 * SECOND);
    const chat before = *c;
    chat_run(c, 600 * SECOND);
    assert_int_equal(c->announced, before.announced);
    for (uint32_t i = 0; i < c->count; i++) {
        assert_int_equal(c->clients[i].peer, before.clients[i].peer);
        assert_in_range(c->clients[i].heard - before.clients[i].heard, 26500, 27500);
    }
    chat_end(c);
}

static uint64_t slowest_first_answer_us(const char *profile) {
    uint64_t slowest_us = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        chat *c = chat_start(8);
        const uint64_t took_us = chat_until_heard(c, chat_add(c, profile, seed));
        slowest_us = took_us > slowest_us ? took_us : slowest_us;
        chat_end(c);
    }
    return slowest_us;
}

TEST(connecting_is_prompt_under_heavy_loss) {
    assert_in_range(slowest_first_answer_us("awful"), 0, 4 * SECOND);
    assert_in_range(slowest_first_answer_us("extreme"), 0, 8 * SECOND);
}

static bool is_for_the_first_slot(span datagram) {
    return (datagram.data[0] & 0x0f) == 0 && datagram.data[1] == 0;
}

TEST(a_connect_that_the_server_never_sees_is_replaced) {
    chat *c = chat_start(8);
    chat_client *client = chat_add(c, NULL, 1);
    client->socket->drops = is_for_the_first_slot;
    assert_in_range(chat_until_heard(c, client), 300 * MS, 600 * MS);
    assert_int_equal(c->announced, 1);
    chat_end(c);
}

TEST(a_server_that_starts_late_is_found_within_a_second) {
    chat *c = chat_start(8);
    chat_client *client = chat_add(c, NULL, 1);
    c->server_socket->unreachable = true;
    chat_run(c, 100 * SECOND);
    c->server_socket->unreachable = false;
    assert_in_range(chat_until_heard(c, client), 0, 1100 * MS);
    chat_end(c);
}

TEST(once_answered_a_client_sends_each_packet_once_and_little_else) {
    chat *c = chat_settled("extreme");
    const chat_client *client = &c->clients[0];
    assert_true(c->announced > 1);
    const uint64_t sent = client->sent, bytes = traffic_of(client->transport).bytes_sent;
    chat_run(c, 600 * SECOND);
    const uint64_t least = (client->sent - sent) * (4 + 10 + 28);
    assert_in_range(traffic_of(client->transport).bytes_sent - bytes, least, least + 600 * 5);
    chat_end(c);
}

TEST(an_outage_of_three_minutes_costs_no_handshake) {
    chat *c = chat_settled("mobile");
    chat_client *client = &c->clients[0];
    const uint64_t peer = client->peer;
    set_link(client, 75000, 0, 1);
    chat_run(c, 180 * SECOND);
    set_link(client, 75000, 0, 0);
    assert_in_range(chat_until_heard(c, client), 0, 120 * MS);
    chat_run(c, 10 * SECOND);
    assert_int_equal(client->peer, peer);
    chat_end(c);
}

// After 32,768 lost in a row, ENet would take every further unsequenced packet for an old one.
TEST(ten_minutes_of_loss_in_one_direction_are_recovered_from) {
    for (int way = LINK_UP; way <= LINK_DOWN; way++) {
        chat *c = chat_settled(NULL);
        chat_client *client = &c->clients[0];
        instep_link link = instep_link_default();
        (way == LINK_UP ? &link.up : &link.down)->loss = 1;
        instep_transport_set_link(client->transport, &link, NULL);
        chat_run(c, 600 * SECOND);
        set_link(client, 0, 0, 0);
        assert_in_range(chat_until_heard(c, client), 0, 100 * MS);
        chat_end(c);
    }
}

static bool fail_on_dialling(span datagram) {
    assert_int_not_equal(datagram.data[1], ENET_PROTOCOL_MAXIMUM_PEER_ID & 0xff);
    return false;
}

TEST(a_gap_in_our_own_updates_is_not_silence) {
    chat *c = chat_settled("broadband");
    chat_client *client = &c->clients[0];
    const uint64_t peer = client->peer;
    client->frozen = true;
    chat_run(c, 600 * SECOND);
    delay_line_free(&client->socket->inbox); // no packet waits to show that the server lives
    client->frozen = false;
    client->socket->drops = fail_on_dialling;
    chat_run(c, 10 * SECOND);
    assert_int_equal(client->peer, peer);
    assert_int_equal(c->announced, 1);
    chat_end(c);
}

static uint64_t slowest_return_us(const char *profile, bool old_port_still_hears) {
    uint64_t slowest_us = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        chat *c = chat_start(8);
        chat_client *client = chat_add(c, profile, seed);
        chat_run(c, 10 * SECOND);
        if (old_port_still_hears) {
            client->socket->old_address = client->socket->address;
        }
        wire_change_port(client->socket);
        chat_run(c, 500 * MS);
        uint64_t took_us = 500 * MS + chat_until_heard(c, client);
        slowest_us = took_us > slowest_us ? took_us : slowest_us;
        chat_end(c);
    }
    return slowest_us;
}

TEST(a_changed_port_is_back_within_five_seconds) {
    assert_in_range(slowest_return_us("mobile", false), SECOND, 3 * SECOND);
    assert_in_range(slowest_return_us("awful", false), SECOND, 5 * SECOND);
}

TEST(a_client_that_still_hears_at_its_old_address_dials_again) {
    assert_in_range(slowest_return_us("mobile", true), SECOND, 5 * SECOND);
}

// As a server does that closes a session's old connection when a new one speaks for it.
TEST(a_client_follows_the_server_to_its_other_connection) {
    chat *c = chat_start(8);
    chat_client *client = chat_add(c, NULL, 1);
    set_link(client, 300000, 0, 0);
    chat_until_heard(c, client);
    const uint64_t first = client->peer;
    while (client->peer == first && wire_now_us < 3 * SECOND) {
        chat_run(c, 1);
    }
    assert_int_not_equal(client->peer, first);
    c->server->close(c->server->user, first);
    while (wire_now_us < 20 * SECOND) {
        assert_in_range(chat_until_heard(c, client), 0, SECOND);
    }
    assert_int_equal(c->announced, 2);
    chat_end(c);
}

TEST(a_connection_whose_slot_was_given_to_a_new_one_falls_silent) {
    chat *c = chat_settled("mobile");
    chat_client *client = &c->clients[0];
    set_link(client, 100000, 0, 0);
    const uint64_t extra = traffic_of(client->transport).datagrams_sent - client->sent;
    c->server->close(c->server->user, client->peer);
    chat_run(c, 3 * SECOND);
    assert_in_range(chat_until_heard(c, client), 0, CHAT_TICK_US);
    assert_in_range(traffic_of(client->transport).datagrams_sent - client->sent - extra, 1, 6);
    chat_end(c);
}

TEST(a_jump_of_the_wall_clock_is_survived) {
    static const int64_t jumps_s[] = {7200, -7200, 200000, -200000};
    chat *c = chat_settled("mobile");
    for (size_t i = 0; i < sizeof jumps_s / sizeof jumps_s[0]; i++) {
        wire_wall_clock_error_s += jumps_s[i];
        for (int second = 0; second < 70; second++) {
            chat_run(c, SECOND);
            assert_in_range(chat_until_heard(c, &c->clients[0]), 0, 3 * SECOND);
        }
    }
    chat_end(c);
}

TEST(a_closed_peer_gets_what_was_queued_and_returns_as_a_new_one) {
    chat *c = chat_settled(NULL);
    chat_client *client = &c->clients[0];
    const instep_transport *server = c->server;
    const uint64_t old = client->peer, heard = client->heard;
    server->send(server->user, old, (const uint8_t *)"no", 2);
    server->close(server->user, old);
    chat_run(c, SECOND);
    assert_int_equal(client->heard - heard, 2); // the last tick's, and the refusal
    chat_run(c, SECOND);
    assert_int_equal(c->announced, 2);
    assert_int_not_equal(client->peer, old);
    assert_int_equal((uint16_t)client->peer, (uint16_t)old); // in the same slot

    const uint64_t datagrams = traffic_of(server).datagrams_sent;
    server->send(server->user, old, (const uint8_t *)"stale", 5);
    server->close(server->user, old);
    server->flush(server->user);
    assert_int_equal(traffic_of(server).datagrams_sent, datagrams);
    assert_in_range(chat_until_heard(c, client), 0, CHAT_TICK_US);
    chat_end(c);
}

TEST(a_goodbye_just_before_destroy_arrives) {
    chat *c = chat_settled(NULL);
    instep_transport *t = c->clients[0].transport;
    t->send(t->user, 0, (const uint8_t *)"bye", 3);
    instep_transport_destroy(t);
    c->count = 0;
    chat_run(c, 1);
    assert_int_equal(c->strays, 1);
    chat_end(c);
}

static instep_traffic cost_of_a_pattern(const instep_transport *t) {
    static const uint8_t bytes[INSTEP_MAX_PACKET_BYTES + 1];
    static const size_t sizes[] = {20, 0, 20, 0, 1200, 1200, 100, 30, 0, 1201, 0}; // 0 flushes
    const instep_traffic before = traffic_of(t);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        if (sizes[i] > 0) {
            t->send(t->user, 0, bytes, sizes[i]);
        } else {
            t->flush(t->user);
        }
    }
    return (instep_traffic){.bytes_sent = traffic_of(t).bytes_sent - before.bytes_sent,
                            .datagrams_sent = traffic_of(t).datagrams_sent - before.datagrams_sent};
}

TEST(enet_sends_the_very_datagrams_that_the_memory_network_charges) {
    chat *c = chat_settled(NULL);
    instep_network *network = instep_network_create();
    instep_transport *in_memory = instep_network_connect(network, NULL, NULL);
    const instep_traffic real = cost_of_a_pattern(c->clients[0].transport);
    const instep_traffic charged = cost_of_a_pattern(in_memory);
    assert_int_equal(real.datagrams_sent, 5);
    assert_int_equal(real.datagrams_sent, charged.datagrams_sent);
    assert_int_equal(real.bytes_sent, charged.bytes_sent);
    chat_run(c, 1);
    assert_int_equal(c->strays, 6);
    instep_transport_destroy(in_memory);
    instep_network_destroy(network);
    chat_end(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_from_150_to_300_ms_discards_nothing),
        cmocka_unit_test(reordered_packets_all_arrive_past_the_65536th),
        cmocka_unit_test(one_connection_lasts_ten_minutes_on_the_worst_links),
        cmocka_unit_test(connecting_is_prompt_under_heavy_loss),
        cmocka_unit_test(a_connect_that_the_server_never_sees_is_replaced),
        cmocka_unit_test(a_server_that_starts_late_is_found_within_a_second),
        cmocka_unit_test(once_answered_a_client_sends_each_packet_once_and_little_else),
        cmocka_unit_test(an_outage_of_three_minutes_costs_no_handshake),
        cmocka_unit_test(ten_minutes_of_loss_in_one_direction_are_recovered_from),
        cmocka_unit_test(a_gap_in_our_own_updates_is_not_silence),
        cmocka_unit_test(a_changed_port_is_back_within_five_seconds),
        cmocka_unit_test(a_client_that_still_hears_at_its_old_address_dials_again),
        cmocka_unit_test(a_client_follows_the_server_to_its_other_connection),
        cmocka_unit_test(a_connection_whose_slot_was_given_to_a_new_one_falls_silent),
        cmocka_unit_test(a_jump_of_the_wall_clock_is_survived),
        cmocka_unit_test(a_closed_peer_gets_what_was_queued_and_returns_as_a_new_one),
        cmocka_unit_test(a_goodbye_just_before_destroy_arrives),
        cmocka_unit_test(enet_sends_the_very_datagrams_that_the_memory_network_charges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
