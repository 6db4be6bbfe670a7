// What someone on the path can learn, and what they can do with packets that they make or copy.
#include "tests/match/puppet.h"
#include "tests/match/wiretap.h"

static bool logs_hold(const memory_store *logs, const void *bytes, size_t size) {
    for (const memory_log *log = logs->first; log; log = log->next) {
        for (size_t at = 0; at + size <= log->bytes.size; at++) {
            if (memcmp(log->bytes.data + at, bytes, size) == 0) {
                return true;
            }
        }
    }
    return false;
}

TEST(a_capture_of_a_whole_match_holds_no_name_token_password_or_input) {
    static const uint8_t key[INSTEP_SERVER_KEY_BYTES] = "the key of this server";
    static ledger_command order = {.filler_count = 12, .filler = "secret order"};
    rig_config config = stage_config(2, 1);
    config.server.password = "open sesame";
    config.server.key = key;
    rig *r = wiretap_open(config);
    instep_client_config client = instep_client_config_default();
    client.password = config.server.password;
    client.name = "Rumpelstiltskin";
    rig_client *first = stage_join(r, "mobile", client);
    client.name = "Scheherazade";
    client.corrupt_field = "sum";
    client.corrupt_tick = 90;
    rig_client *second = stage_join(r, "mobile", client);
    assert_true(rig_run_to_tick(r, 60, SECONDS(10)));
    const instep_token tokens[] = {status_of(first)->token, status_of(second)->token};
    const uint32_t held = 0x5ec2e7ed;
    hold(first, held);
    assert_int_equal(instep_client_command(first->client, &order, NULL), INSTEP_OK);
    rig_run(r, SECONDS(3));
    assert_int_equal(book_of(r)->seats[status_of(first)->seat].commands, 1);
    assert_int_equal(server_of(r)->desyncs, 1);

    rig_kill(first);
    client.corrupt_field = NULL;
    client.token = tokens[0];
    stage_join(r, "mobile", client);
    client.password = "open barley";
    rig_client *refused = stage_join(r, "mobile", client);
    rig_run(r, SECONDS(3));
    assert_failed(refused, INSTEP_ERROR_PASSWORD, "wrong");
    rig_kill(refused);
    stage_end(r);

    assert_true(wiretap_count() > 1000 && wiretap_saw("instep", 6));
    static const char *const words[] = {"Rumpel",  "Scheher", "sesame",     "barley",  "ledger",
                                        "goodbye", "wrong",   "secret ord", "key of t"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        assert_false(wiretap_saw(words[i], strlen(words[i])));
    }
    assert_false(wiretap_saw((const uint8_t[]){0xed, 0xe7, 0xc2, 0x5e}, sizeof held));
    for (int i = 0; i < 2; i++) {
        assert_false(wiretap_saw(&tokens[i], 8));
        assert_false(logs_hold(&r->server_logs, &tokens[i], 8));
        assert_false(logs_hold(&r->clients[i]->logs, &tokens[i], 8));
    }
    assert_false(logs_hold(&r->server_logs, key, 8));
    wiretap_close(r);
}

static void inject(rig *r, link_way way, const overheard *packet) {
    network_inject(r->clients[0]->transport, way, packet->bytes, packet->size);
}

static void inject_handshake(rig *r, const handshake *packet) {
    buffer out = {0};
    handshake_put(&out, packet);
    network_inject(r->clients[0]->transport, LINK_DOWN, out.data, out.size);
    buffer_free(&out);
}

// All of it comes from the right address, and ahead of the real packet.
static void forge(rig *r, overheard packet) {
    static instep_rng rng;
    if (wiretap_count() < 2) {
        rng = instep_rng_seed(1);
        return; // hellos from the client's own address would use up its attempts
    }
    overheard spoilt = packet;
    spoilt.bytes[instep_rng_below(&rng, (uint32_t)packet.size)] ^=
        (uint8_t)(1u << instep_rng_below(&rng, 8));
    inject(r, packet.way, &spoilt);
    spoilt = packet;
    spoilt.size = 1 + instep_rng_below(&rng, (uint32_t)packet.size - 1);
    inject(r, packet.way, &spoilt);
    inject(r, packet.way == LINK_UP ? LINK_DOWN : LINK_UP, &packet);
    const overheard old = wiretap_packet(instep_rng_below(&rng, (uint32_t)wiretap_count()));
    inject(r, old.way, &old);

    inject_handshake(r, &(handshake){.kind = HANDSHAKE_RESET});
    inject_handshake(r, &(handshake){.kind = HANDSHAKE_WRONG_VERSION,
                                     .reason = {INSTEP_ERROR_VERSION, "go away"}});
    overheard farewell;
    buffer out = {.data = farewell.bytes, .capacity = sizeof farewell.bytes};
    control_seal(&out, &(seal){0}, NULL, &(control){.kind = CONTROL_FAREWELL});
    farewell.size = out.size;
    inject(r, LINK_DOWN, &farewell);
}

TEST(forged_altered_replayed_and_reflected_packets_change_nothing) {
    rig *r = wiretap_open(stage_config(1, 2));
    instep_link link = instep_link_default();
    link.up.delay_us = link.down.delay_us = 20 * MS;
    rig_client *c = rig_add(r, instep_client_config_default(), &link, NULL);
    c->before_update = fidget;
    wiretap_run(r, SECONDS(8), forge);
    c->before_update = NULL;
    wiretap_run(r, SECONDS(1), forge);
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    assert_int_equal(status_of(c)->stalls + status_of(c)->reconnects + status_of(c)->desyncs, 0);
    assert_true(commands_sent(c) > 10);
    assert_int_equal(book_of(r)->seats[0].commands, commands_sent(c));
    assert_int_equal(server_of(r)->seats_taken, 1);
    stage_end(r);
    wiretap_close(r);
}

TEST(a_flood_of_copies_from_its_address_does_not_get_a_client_dropped) {
    rig *r = stage_fill(wiretap_open(stage_config(1, 3)), "lan");
    for (size_t i = 0; i < 60000; i++) {
        overheard packet = wiretap_packet(i % 100);
        packet.bytes[packet.size - 1] ^= (uint8_t)(i / 100 % 2);
        inject(r, LINK_UP, &packet);
        if (i % 1000 == 0) {
            rig_run(r, TICK_US);
        }
    }
    rig_run(r, SECONDS(1));
    stage_end(r);
    wiretap_close(r);
}

// The recording has a whole session, with its leaving and its farewell.
TEST(a_recorded_session_neither_joins_again_nor_ends_the_next_one) {
    rig_config config = stage_config(1, 4);
    config.server.password = "sesame";
    rig *r = wiretap_open(config);
    instep_client_config client = instep_client_config_default();
    client.password = "sesame";
    rig_client *c = stage_join(r, "lan", client);
    rig_run(r, SECONDS(1));
    instep_client_leave(c->client);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_ENDED);
    const size_t recorded = wiretap_count();

    c = rig_add_in_place_of(c, client, NULL);
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < recorded; i++) {
            const overheard packet = wiretap_packet(i);
            network_inject(c->transport, packet.way, packet.bytes, packet.size);
            rig_run(r, 5 * MS);
        }
        rig_run(r, SECONDS(4));
        assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
        assert_int_equal(server_of(r)->seats_taken, 1);
    }
    stage_end(r);
    wiretap_close(r);
}

TEST(a_pinned_client_says_nothing_but_hello_to_another_server) {
    rig *r = wiretap_open(stage_config(1, 5));
    instep_client_config client = instep_client_config_default();
    client.fingerprint = "00112233445566778899aabbccddeeff";
    rig_client *c = stage_join(r, "lan", client);
    rig_run(r, SECONDS(3));
    assert_failed(c, INSTEP_ERROR_REFUSED, server_of(r)->fingerprint);
    assert_string_equal(status_of(c)->fingerprint, "");
    for (size_t i = 0; i < wiretap_count(); i++) {
        const overheard packet = wiretap_packet(i);
        assert_int_equal(overheard_kind(&packet),
                         packet.way == LINK_UP ? HANDSHAKE_HELLO : HANDSHAKE_RESPONSE);
    }
    wiretap_close(r);
}

static void answer_first(rig *r, overheard packet) {
    handshake hello;
    if (handshake_read((span){packet.bytes, packet.size}, &hello) &&
        hello.kind == HANDSHAKE_HELLO) {
        hand impostor = hand_of(1);
        buffer out = {.data = packet.bytes, .capacity = sizeof packet.bytes};
        hand_respond(&impostor, &hello.ephemeral, &out);
        packet.size = out.size;
        inject(r, LINK_DOWN, &packet);
    }
}

TEST(a_pinned_client_finds_its_server_though_an_impostor_answers_first) {
    rig *r = wiretap_open(stage_config(1, 6));
    instep_client_config client = instep_client_config_default();
    client.fingerprint = server_of(r)->fingerprint;
    const rig_client *c = stage_join(r, "mobile", client);
    wiretap_run(r, SECONDS(4), answer_first);
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    assert_string_equal(status_of(c)->fingerprint, client.fingerprint);
    stage_end(r);
    wiretap_close(r);
}

TEST(a_key_fixes_the_fingerprint_and_a_seed_fixes_every_packet) {
    static const uint8_t key[INSTEP_SERVER_KEY_BYTES] = {1};
    overheard last[2];
    for (int i = 0; i < 2; i++) {
        rig_config config = stage_config(2, 7);
        config.server.key = key;
        rig *r = stage_fill(wiretap_open(config), "mobile");
        // A host's players keep this, so it must never change.
        assert_string_equal(server_of(r)->fingerprint, "16a9127a3fa72ed10dedb59e21f3f000");
        last[i] = wiretap_packet(wiretap_count() - 1);
        wiretap_close(r);
    }
    assert_memory_equal(last[0].bytes, last[1].bytes, sizeof last[0].bytes);
}

TEST(a_key_of_zeros_and_half_a_fingerprint_are_refused_by_name) {
    static const uint8_t zeros[INSTEP_SERVER_KEY_BYTES];
    rig_config config = stage_config(1, 8);
    rig *r = stage_open(config);
    instep_client_config client = instep_client_config_default();
    client.fingerprint = "0011223344556677";
    instep_error error;
    assert_null(rig_add(r, client, NULL, &error));
    assert_says(error.message, "fingerprint");
    rig_destroy(r);
    config.server.key = zeros;
    assert_null(rig_create(&config, &error));
    assert_says(error.message, "key is all zeros");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_of_a_whole_match_holds_no_name_token_password_or_input),
        cmocka_unit_test(forged_altered_replayed_and_reflected_packets_change_nothing),
        cmocka_unit_test(a_flood_of_copies_from_its_address_does_not_get_a_client_dropped),
        cmocka_unit_test(a_recorded_session_neither_joins_again_nor_ends_the_next_one),
        cmocka_unit_test(a_pinned_client_says_nothing_but_hello_to_another_server),
        cmocka_unit_test(a_pinned_client_finds_its_server_though_an_impostor_answers_first),
        cmocka_unit_test(a_key_fixes_the_fingerprint_and_a_seed_fixes_every_packet),
        cmocka_unit_test(a_key_of_zeros_and_half_a_fingerprint_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
