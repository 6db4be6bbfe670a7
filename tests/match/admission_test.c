// Who is let in, and what the rest are told.
#include "net/network.h"
#include "tests/match/puppet.h"

static void assert_refused(rig *r, instep_client_config config, instep_status status,
                           const char *words) {
    rig_client *c = stage_join(r, "broadband", config);
    rig_run(r, SECONDS(1));
    assert_failed(c, status, words);
    assert_says(server_event(r, INSTEP_EVENT_REFUSED)->text, words);
    assert_null(c->logs.first);
    rig_kill(c);
}

TEST(a_wrong_or_missing_password_is_refused_and_the_right_one_is_never_logged) {
    rig_config config = stage_config(1, 1);
    config.server.password = "open sesame";
    rig *r = stage_open(config);
    instep_client_config client = instep_client_config_default();
    assert_refused(r, client, INSTEP_ERROR_PASSWORD, "needs a password");
    client.password = "open barley";
    assert_refused(r, client, INSTEP_ERROR_PASSWORD, "wrong");
    client.password = config.server.password;
    stage_join(r, "awful", client);
    assert_true(rig_run_to_tick(r, 60, SECONDS(20)));
    stage_end(r);
    const buffer *log = &r->server_logs.first->bytes;
    for (size_t at = 0; at + 6 <= log->size; at++) {
        assert_true(memcmp(log->data + at, "sesame", 6) != 0);
    }
    rig_destroy(r);
}

TEST(a_proof_that_an_impostor_was_given_is_no_use_in_another_handshake) {
    rig_config config = stage_config(2, 2);
    config.server.password = "open sesame";
    rig *r = stage_open(config);
    puppet honest = puppet_dial(r, config.server.password);
    puppet thief = puppet_dial(r, NULL);
    assert_true(puppet_join(&honest));
    puppet_greet(&thief);
    puppet_say_sealed(&thief, &(control){.kind = CONTROL_JOIN, .join = honest.join});
    puppet_run(&thief, SECONDS(1));
    assert_int_equal(thief.farewell.status, INSTEP_ERROR_PASSWORD);
    puppet_free(&honest);
    puppet_free(&thief);
    rig_destroy(r);
}

TEST(another_game_rules_version_or_schema_is_refused_naming_what_differs) {
    rig *r = stage_open(stage_config(1, 3));
    instep_game other = ledger_game;
    instep_client_config client = instep_client_config_default();
    client.game = &other;
    other.rules_version = 7;
    assert_refused(r, client, INSTEP_ERROR_OTHER_GAME, "version");
    other = ledger_game;
    other.name = "daybook";
    assert_refused(r, client, INSTEP_ERROR_OTHER_GAME, "daybook");
    other = ledger_game;
    other.held = NULL;
    assert_refused(r, client, INSTEP_ERROR_OTHER_GAME, "schema");
    rig_destroy(r);
}

TEST(a_client_picks_the_servers_game_from_its_list_or_says_that_it_lacks_it) {
    rig *r = stage_open(stage_config(1, 4));
    instep_game newer = ledger_game;
    instep_game other = ledger_game;
    newer.rules_version = 2;
    other.name = "daybook";
    instep_client_config client = instep_client_config_default();
    client.games = (const instep_game *const[]){&newer, &ledger_game, &other, NULL};
    const rig_client *has = stage_join(r, "lan", client);
    client.games += 2;
    rig_client *lacks = stage_join(r, "lan", client);
    rig_run(r, SECONDS(2));
    assert_ptr_equal(status_of(has)->game, &ledger_game);
    assert_failed(lacks, INSTEP_ERROR_OTHER_GAME, "\"ledger\"");
    rig_kill(lacks);
    stage_close(r);
}

// That client says these bytes five times a second, for 3 s on each connection that it dials.
TEST(a_client_of_release_1_is_refused_by_name) {
    static const char refusal[] =
        "\2instep\7\65it needs protocol version 2, not 1; match its release";
    rig *r = stage_open(stage_config(1, 5));
    instep_transport *old = instep_network_connect(r->network, NULL, NULL);
    instep_packet answer;
    size_t sent = 0;
    for (; !old->receive(old->user, r->now_us, &answer); sent += 8) {
        assert_in_range(r->now_us, 0, SECONDS(1.5));
        network_inject(old, LINK_UP, "\1instep\1", 8);
        rig_run(r, 200 * MS);
    }
    assert_int_equal(answer.size, sizeof refusal - 1);
    assert_memory_equal(answer.data, refusal, answer.size);
    assert_true(answer.size <= sent);
    assert_says(server_event(r, INSTEP_EVENT_REFUSED)->text, "protocol version 1");
    instep_transport_destroy(old);
    rig_destroy(r);
}

TEST(a_server_of_release_1_is_reported_by_name) {
    static const char refusal[] = "\2instep\7\x65the client speaks protocol version 2 and the "
                                  "server version 1; run the same release of Instep on both";
    rig *r = stage_open(stage_config(1, 5));
    rig_kill_server(r);
    instep_transport *old = instep_network_listen(r->network, NULL);
    const rig_client *c = stage_join(r, "lan", instep_client_config_default());
    rig_run(r, 100 * MS);
    instep_packet hello = {0};
    while (hello.size == 0) {
        assert_true(old->receive(old->user, r->now_us, &hello));
    }
    assert_memory_equal(hello.data, "\1instep\2", 8);
    network_inject(c->transport, LINK_DOWN, refusal, sizeof refusal - 1);
    rig_run(r, SECONDS(3));
    assert_failed(c, INSTEP_ERROR_VERSION, "version 2 and the server version 1");
    instep_transport_destroy(old);
    rig_destroy(r);
}

TEST(a_taken_seat_a_full_match_and_a_full_gallery_are_refused) {
    rig_config config = stage_config(1, 6);
    config.server.max_players = 2;
    config.server.max_spectators = 0;
    rig *r = stage_fill(stage_open(config), "lan");
    instep_client_config client = instep_client_config_default();
    client.seat = 0;
    assert_refused(r, client, INSTEP_ERROR_FULL, "seat 0 is taken");
    client.seat = 2;
    assert_refused(r, client, INSTEP_ERROR_FULL, "no seat 2");
    client.seat = INSTEP_NO_SEAT;
    stage_join(r, "lan", client);
    rig_run(r, SECONDS(1));
    assert_refused(r, client, INSTEP_ERROR_FULL, "all 2 seats");
    client.spectate = true;
    assert_refused(r, client, INSTEP_ERROR_FULL, "spectators");
    stage_close(r);
}

TEST(a_classroom_behind_one_address_joins_together) {
    rig *r = stage_open(stage_config(30, 7));
    for (int i = 0; i < 30; i++) {
        network_set_host(stage_join(r, "wifi", instep_client_config_default())->transport, 1);
    }
    assert_true(rig_run_to_tick(r, 1, SECONDS(2)));
    stage_close(r);
}

TEST(unjoined_connections_are_limited_per_address_and_in_time_and_shut_nobody_else_out) {
    enum {
        CROWD = 200
    };
    static puppet crowd[CROWD];
    rig *r = stage_open(stage_config(1, 8));
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = puppet_dial(r, NULL);
        network_set_host(crowd[i].transport, 1000);
        puppet_say_hello(&crowd[i]);
    }
    stage_fill(r, "lan");
    int answered = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < CROWD; i++) {
            puppet_run(&crowd[i], 0);
            answered += round == 1 && crowd[i].hand.has_keys;
        }
        rig_run(r, SECONDS(1));
    }
    // Some are answered before the server asks for cookies, and then the address has its share.
    assert_in_range(answered, 64 + 8 + 16, 32 + 64 + 8 + 16);
    rig_run(r, SECONDS(11));
    crowd[0].hand = hand_of(1);
    assert_true(puppet_join(&crowd[0]));
    for (int i = 0; i < CROWD; i++) {
        puppet_free(&crowd[i]);
    }
    stage_close(r);
}

TEST(a_full_queue_of_unjoined_connections_does_not_hold_up_a_reconnect) {
    enum {
        CROWD = 500
    };
    static puppet crowd[CROWD];
    rig *r = stage_fill(stage_open(stage_config(1, 9)), "lan");
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = puppet_dial(r, NULL);
        puppet_say_hello(&crowd[i]);
    }
    rig_run(r, 100 * MS);
    network_change_peer(r->clients[0]->transport);
    rig_run(r, SECONDS(4));
    assert_in_range(status_of(r->clients[0])->stalls, 0, 10);
    for (int i = 0; i < CROWD; i++) {
        puppet_free(&crowd[i]);
    }
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_or_missing_password_is_refused_and_the_right_one_is_never_logged),
        cmocka_unit_test(a_proof_that_an_impostor_was_given_is_no_use_in_another_handshake),
        cmocka_unit_test(another_game_rules_version_or_schema_is_refused_naming_what_differs),
        cmocka_unit_test(a_client_picks_the_servers_game_from_its_list_or_says_that_it_lacks_it),
        cmocka_unit_test(a_client_of_release_1_is_refused_by_name),
        cmocka_unit_test(a_server_of_release_1_is_reported_by_name),
        cmocka_unit_test(a_taken_seat_a_full_match_and_a_full_gallery_are_refused),
        cmocka_unit_test(a_classroom_behind_one_address_joins_together),
        cmocka_unit_test(
            unjoined_connections_are_limited_per_address_and_in_time_and_shut_nobody_else_out),
        cmocka_unit_test(a_full_queue_of_unjoined_connections_does_not_hold_up_a_reconnect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
