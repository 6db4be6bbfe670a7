// A program may keep its transport, and make another client on it.
#include "tests/match/stage.h"

static void entropy(void *user, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)instep_rng_u64(user);
    }
}

static void replace_client(rig_client *c, instep_client_config config) {
    instep_client_destroy(c->client);
    config.game = &ledger_game;
    config.transport = c->transport;
    config.machine = (instep_machine){.user = &c->rig->rng, .entropy = entropy};
    c->client = instep_client_create(&config, NULL);
    assert_non_null(c->client);
}

static void assert_plays(rig_client *c) {
    rig_run(c->rig, SECONDS(4));
    assert_string_equal(status_of(c)->error.message, "");
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    assert_int_equal(server_of(c->rig)->seats[status_of(c)->seat].status, INSTEP_SEAT_PLAYING);
    assert_int_equal(status_of(c)->desyncs, 0);
}

static void run_until_over(rig_client *c) {
    for (int ms = 0; !instep_phase_is_over(status_of(c)->phase); ms++) {
        assert_in_range(ms, 0, 10000);
        rig_run(c->rig, MS);
    }
}

TEST(the_right_password_joins_after_a_wrong_one) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        rig_config match = stage_config(1, seed);
        match.server.password = "sesame";
        instep_client_config config = instep_client_config_default();
        config.password = "barley";
        rig_client *c = stage_join(stage_open(match), "awful", config);
        run_until_over(c);
        assert_failed(c, INSTEP_ERROR_PASSWORD, "wrong");
        config.password = "sesame";
        replace_client(c, config);
        assert_plays(c);
        stage_close(c->rig);
    }
}

TEST(a_client_joins_after_another_has_left) {
    rig *r = stage_fill(stage_open(stage_config(2, 1)), "mobile");
    for (int round = 0; round < 20; round++) {
        instep_client_leave(r->clients[1]->client);
        run_until_over(r->clients[1]);
        replace_client(r->clients[1], instep_client_config_default());
        assert_plays(r->clients[1]);
    }
    stage_close(r);
}

TEST(a_client_takes_its_predecessors_seat_by_token) {
    rig *r = stage_fill(stage_open(stage_config(2, 1)), "mobile");
    for (int round = 0; round < 10; round++) {
        instep_client_config config = instep_client_config_default();
        config.token = status_of(r->clients[1])->token;
        replace_client(r->clients[1], config);
        assert_plays(r->clients[1]);
        assert_int_equal(status_of(r->clients[1])->seat, 1);
    }
    stage_close(r);
}

TEST(a_client_without_the_token_gets_a_new_seat_and_the_old_one_goes_away) {
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "mobile");
    for (uint32_t seat = 1; seat < 5; seat++) {
        replace_client(r->clients[0], instep_client_config_default());
        assert_plays(r->clients[0]);
        assert_int_equal(status_of(r->clients[0])->seat, seat);
        assert_int_equal(server_of(r)->seats[seat - 1].status, INSTEP_SEAT_AWAY);
    }
    stage_close(r);
}

TEST(one_connection_cannot_try_passwords_without_limit) {
    rig_config match = stage_config(1, 1);
    match.server.password = "sesame";
    instep_client_config config = instep_client_config_default();
    config.password = "barley";
    rig_client *c = stage_join(stage_open(match), "lan", config);
    int refusals = 0;
    while (c->rig->now_us < SECONDS(8)) {
        run_until_over(c);
        refusals++;
        replace_client(c, config);
    }
    assert_in_range(refusals, 9, 14);
    rig_destroy(c->rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_password_joins_after_a_wrong_one),
        cmocka_unit_test(a_client_joins_after_another_has_left),
        cmocka_unit_test(a_client_takes_its_predecessors_seat_by_token),
        cmocka_unit_test(a_client_without_the_token_gets_a_new_seat_and_the_old_one_goes_away),
        cmocka_unit_test(one_connection_cannot_try_passwords_without_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
