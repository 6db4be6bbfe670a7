// A session follows its client to a new connection, and nobody else. And a client learns when its
// server has forgotten it.
#include "server/core/room/parts.h"
#include "server/core/server.h"
#include "tests/match/puppet.h"
#include "tests/match/wiretap.h"

TEST(a_session_follows_its_client_without_a_reconnect) {
    static const char *const profiles[] = {"lan", "mobile"};
    for (size_t i = 0; i < 2; i++) {
        rig *r = stage_fill(stage_open(stage_config(1, 1)), profiles[i]);
        rig_client *c = r->clients[0];
        c->before_update = fidget;
        for (int move = 0; move < 20; move++) {
            network_change_peer(c->transport);
            rig_run(r, SECONDS(0.8));
            assert_int_equal(r->server->room.sessions->tunnel->connection->peer,
                             network_peer(c->transport));
        }
        assert_int_equal(status_of(c)->reconnects, 0);
        stage_close(r);
    }
}

static struct {
    instep_transport *transport;
    bool forwards; // what the server sends it, to the client
    size_t bytes_sent, bytes_received;
} copier;

static void race(rig *r, overheard packet) {
    if (packet.way == LINK_UP) {
        network_inject(copier.transport, LINK_UP, packet.bytes, packet.size);
        copier.bytes_sent += packet.size;
    } else if (packet.peer == network_peer(copier.transport)) {
        copier.bytes_received += packet.size;
        assert_true(copier.bytes_received <= copier.bytes_sent);
        assert_int_not_equal(overheard_kind(&packet), HANDSHAKE_NONE);
        if (copier.forwards) {
            network_inject(r->clients[0]->transport, LINK_DOWN, packet.bytes, packet.size);
        }
    }
}

TEST(copies_that_win_the_race_from_another_address_get_no_data_and_cut_nobody_off) {
    for (int forwards = 0; forwards < 2; forwards++) {
        rig *r = wiretap_open(stage_config(1, 2));
        instep_link link = instep_link_default();
        link.up.delay_us = link.down.delay_us = 30 * MS;
        const rig_client *c = rig_add(r, instep_client_config_default(), &link, NULL);
        rig_run(r, SECONDS(2));
        copier.transport = instep_network_connect(r->network, NULL, NULL);
        copier.forwards = forwards;
        copier.bytes_sent = copier.bytes_received = 0;
        wiretap_run(r, SECONDS(12), race);
        assert_true(copier.bytes_received > 0);
        assert_int_equal(status_of(c)->stalls + status_of(c)->reconnects, 0);
        instep_transport_destroy(copier.transport);
        stage_end(r);
        wiretap_close(r);
    }
}

static void race_the_join(rig *r, overheard packet) {
    if (overheard_kind(&packet) != HANDSHAKE_HELLO) {
        race(r, packet);
    }
}

TEST(a_join_that_is_raced_from_another_address_seats_the_real_client) {
    rig *r = wiretap_open(stage_config(1, 2));
    const rig_client *c = stage_join(r, "broadband", instep_client_config_default());
    copier.transport = instep_network_connect(r->network, NULL, NULL);
    copier.forwards = true;
    copier.bytes_sent = copier.bytes_received = 0;
    wiretap_run(r, SECONDS(2), race_the_join);
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    assert_int_equal(server_of(r)->seats_taken, 1);
    instep_transport_destroy(copier.transport);
    stage_end(r);
    wiretap_close(r);
}

static void forward_only_challenges(rig *r, overheard packet) {
    if (packet.way == LINK_UP || overheard_kind(&packet) != HANDSHAKE_NONE) {
        copier.bytes_received = 0;
        race(r, packet);
    }
}

TEST(a_faster_copier_that_takes_a_session_during_an_outage_cannot_keep_it) {
    rig *r = wiretap_open(stage_config(1, 2));
    rig_client *c = stage_join(r, "broadband", instep_client_config_default());
    rig_run(r, SECONDS(3));
    copier.transport = instep_network_connect(r->network, NULL, NULL);
    copier.forwards = true;
    set_link(c, dead_link());
    wiretap_run(r, SECONDS(2), forward_only_challenges);
    const tunnel *t = r->server->room.sessions->tunnel;
    assert_int_equal(t->connection->peer, network_peer(copier.transport));
    set_link(c, rig_link("broadband"));
    wiretap_run(r, SECONDS(3), forward_only_challenges);
    const uint32_t moves = t->moves;
    wiretap_run(r, SECONDS(5), forward_only_challenges);
    assert_int_equal(t->connection->peer, network_peer(c->transport));
    assert_int_equal(t->moves, moves);
    instep_transport_destroy(copier.transport);
    stage_end(r);
    wiretap_close(r);
}

// It passes on the first challenge that it gets, and keeps the client's answer for later.
static struct {
    bool has_challenge, has_answer;
    overheard answer;
} hoard;

static void hoard_an_answer(rig *r, overheard packet) {
    const handshake_kind kind = overheard_kind(&packet);
    if (hoard.has_answer) {
        return;
    }
    if (packet.way == LINK_DOWN) {
        if (packet.peer == network_peer(copier.transport) && !hoard.has_challenge) {
            network_inject(r->clients[0]->transport, LINK_DOWN, packet.bytes, packet.size);
            hoard.has_challenge = true;
        }
    } else if (!hoard.has_challenge) {
        network_inject(copier.transport, LINK_UP, packet.bytes, packet.size);
    } else if (kind == HANDSHAKE_CONTROL_UP) {
        hoard.answer = packet;
        hoard.has_answer = true;
    }
}

TEST(an_answer_that_is_held_back_takes_no_session) {
    // The client either says in it that it is lost, or is silent for a moment when it is sent.
    for (int was_lost = 0; was_lost < 2; was_lost++) {
        rig *r = wiretap_open(stage_config(1, 2));
        rig_client *c = stage_join(r, "lan", instep_client_config_default());
        rig_run(r, SECONDS(3));
        if (was_lost) {
            set_link(c, dead_link());
            while (!status_of(c)->reconnecting) {
                rig_run(r, MS);
            }
        }
        copier.transport = instep_network_connect(r->network, NULL, NULL);
        hoard.has_challenge = hoard.has_answer = false;
        while (!hoard.has_answer) {
            assert_in_range(r->now_us, 0, SECONDS(10));
            wiretap_run(r, MS, hoard_an_answer);
        }
        set_link(c, rig_link("lan"));
        rig_run(r, was_lost ? SECONDS(4) : SECONDS(1));
        if (!was_lost) {
            set_link(c, dead_link());
            rig_run(r, SECONDS(0.3));
        }
        network_inject(copier.transport, LINK_UP, hoard.answer.bytes, hoard.answer.size);
        rig_run(r, TICK_US);
        assert_int_equal(r->server->room.sessions->tunnel->connection->peer,
                         network_peer(c->transport));
        set_link(c, rig_link("lan"));
        instep_transport_destroy(copier.transport);
        stage_end(r);
        wiretap_close(r);
    }
}

// It has the keys, and gives a victim's address as its own, so it never sees the challenge.
TEST(a_client_cannot_turn_its_session_on_an_address_where_it_does_not_listen) {
    rig *r = stage_fill(stage_open(stage_heavy_config(1, 3)), "lan");
    puppet p = puppet_dial(r, NULL);
    assert_true(puppet_join(&p));
    network_change_peer(p.transport);
    const instep_traffic before = p.io.own_traffic;
    for (uint64_t guess = 0; guess < 100; guess++) {
        puppet_say_sealed(&p, &(control){.kind = CONTROL_PING, .lost = true, .challenge = guess});
        puppet_run(&p, 2 * TICK_US);
        if (guess == 0) { // what was already on its way
            p.io.own_traffic.bytes_received = before.bytes_received;
        }
        assert_true(p.io.own_traffic.bytes_received - before.bytes_received <=
                    p.io.own_traffic.bytes_sent - before.bytes_sent);
    }
    puppet_free(&p);
    rig_destroy(r);
}

TEST(the_counters_are_found_again_after_an_outage_of_any_length_either_way) {
    for (int up = 0; up < 2; up++) {
        rig *r = stage_fill(stage_open(stage_config(1, 4)), "lan");
        rig_client *c = r->clients[0];
        c->before_update = fidget;
        seal *keys = &r->server->room.sessions->tunnel->envelope.seal;
        if (up) { // as if the server had missed them all
            while (keys->data_opened <= INT16_MAX) {
                rig_run(r, SECONDS(1));
            }
            keys->data_expected = 0;
        } else { // as if the client had missed 15 minutes at the highest rate
            keys->data_sent += 15 * 60 * 4000;
        }
        rig_run(r, SECONDS(10));
        assert_int_equal(status_of(c)->reconnects, 1);
        assert_int_equal(server_of(r)->seats[0].status, INSTEP_SEAT_PLAYING);
        stage_close(r);
    }
}

static void restart_server(rig *r, const uint8_t *key) {
    instep_server_config config = r->config.server;
    config.key = key;
    config.transport = r->server_transport;
    config.machine = r->server->room.config.machine;
    instep_server_destroy(r->server);
    r->server = instep_server_create(&config, NULL);
    assert_non_null(r->server);
}

TEST(a_restart_is_noticed_at_once_if_the_server_kept_its_key_and_named_in_the_end_if_not) {
    static const uint8_t key[INSTEP_SERVER_KEY_BYTES] = {1};
    for (int keeps = 0; keeps < 2; keeps++) {
        rig_config config = stage_config(1, 5);
        config.server.key = key;
        rig *r = stage_fill(stage_open(config), "lan");
        restart_server(r, keeps ? key : NULL);
        rig_run(r, SECONDS(2));
        if (!keeps) {
            assert_true(status_of(r->clients[0])->reconnecting);
            rig_run(r, SECONDS(30));
        }
        assert_failed(r->clients[0], INSTEP_ERROR_SERVER_LOST, "no longer knows this client");
        rig_destroy(r);
    }
}

TEST(a_reset_token_from_a_server_with_the_same_key_ends_no_session_that_is_in_touch) {
    rig *r = stage_fill(stage_open(stage_config(1, 5)), "lan");
    const room *server = &r->server->room;
    uint8_t bytes[64];
    buffer reset = {.data = bytes, .capacity = sizeof bytes};
    handshake_put(&reset, &(handshake){.kind = HANDSHAKE_RESET,
                                       .reset_token = hellos_reset_token(
                                           server, server->sessions->tunnel->name)});
    network_inject(r->clients[0]->transport, LINK_DOWN, reset.data, reset.size);
    rig_run(r, SECOND);
    assert_int_equal(status_of(r->clients[0])->phase, INSTEP_PHASE_PLAYING);
    stage_close(r);
}

TEST(a_client_whose_offer_ran_out_starts_again) {
    rig *r = stage_open(stage_config(1, 6));
    instep_link link = instep_link_default();
    link.down.delay_us = 100 * MS;
    rig_client *c = rig_add(r, instep_client_config_default(), &link, NULL);
    rig_run(r, 90 * MS);
    link.up.loss = 1;
    set_link(c, link);
    rig_run(r, SECONDS(15));
    assert_int_equal(server_of(r)->seats_taken, 0);
    set_link(c, rig_link("lan"));
    rig_run(r, SECONDS(3));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_follows_its_client_without_a_reconnect),
        cmocka_unit_test(
            copies_that_win_the_race_from_another_address_get_no_data_and_cut_nobody_off),
        cmocka_unit_test(a_join_that_is_raced_from_another_address_seats_the_real_client),
        cmocka_unit_test(a_faster_copier_that_takes_a_session_during_an_outage_cannot_keep_it),
        cmocka_unit_test(an_answer_that_is_held_back_takes_no_session),
        cmocka_unit_test(a_client_cannot_turn_its_session_on_an_address_where_it_does_not_listen),
        cmocka_unit_test(the_counters_are_found_again_after_an_outage_of_any_length_either_way),
        cmocka_unit_test(
            a_restart_is_noticed_at_once_if_the_server_kept_its_key_and_named_in_the_end_if_not),
        cmocka_unit_test(
            a_reset_token_from_a_server_with_the_same_key_ends_no_session_that_is_in_touch),
        cmocka_unit_test(a_client_whose_offer_ran_out_starts_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
