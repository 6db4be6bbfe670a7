// What the server and each client know of a link.
#include "tests/match/stage.h"

TEST(the_server_and_a_client_agree_about_its_link_and_count_only_play) {
    rig *r = stage_open(stage_config(2, 1));
    rig_client *c = stage_join(r, "mobile", instep_client_config_default());
    c->before_update = fidget;
    rig_run(r, SECONDS(18));
    stage_fill(r, "lan");
    rig_run(r, SECONDS(9));
    instep_server_pause(r->server, true);
    rig_run(r, SECONDS(10));
    instep_server_pause(r->server, false);
    rig_run(r, SECONDS(10));
    stage_end(r);

    const instep_link_stats *own = &status_of(c)->link;
    const instep_link_stats *seen = &server_of(r)->links[0];
    assert_near(own->played_us, SECONDS(20), 500 * MS);
    assert_near(seen->played_us, SECONDS(20), 500 * MS);
    assert_near(seen->rtt_us, own->rtt_us, 30 * MS);
    assert_near(seen->input_delay_us, own->input_delay_us, 30 * MS);
    assert_near(seen->inputs, own->inputs, 15);
    assert_int_equal(seen->late_inputs, own->late_inputs);
    // The link loses 5%, and the two count the headers of merged packets differently.
    assert_near(seen->bytes_up, own->bytes_up, (double)own->bytes_up / 10);
    assert_near(seen->bytes_down, own->bytes_down, (double)own->bytes_down / 10);
    assert_true(own->bytes_up < status_of(c)->traffic.bytes_sent * 3 / 5);
    rig_destroy(r);
}

TEST(the_loss_shown_follows_the_link_within_two_seconds) {
    static const double losses[] = {1, 0, 0.3, 0, 1, 0.3};
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "broadband");
    for (size_t i = 0; i < sizeof losses / sizeof losses[0]; i++) {
        instep_link link = rig_link("broadband");
        link.up.loss = link.down.loss = losses[i];
        set_link(r->clients[0], link);
        rig_run(r, SECONDS(2));
        const double margin = losses[i] == 0.3 ? 0.2 : 0;
        assert_near(status_of(r->clients[0])->loss_down, losses[i], margin);
        assert_near(status_of(r->clients[0])->loss_up, losses[i], margin);
        rig_run(r, SECONDS(3));
    }
    stage_close(r);
}

TEST(packets_that_overtake_each_other_are_not_shown_as_lost) {
    rig *r = stage_open(stage_config(1, 1));
    instep_link link = rig_link("mobile");
    link.up.loss = link.down.loss = 0;
    const rig_client *c = rig_add(r, instep_client_config_default(), &link, NULL);
    rig_run(r, SECONDS(1));
    for (int i = 0; i < 600; i++) {
        rig_run(r, TICK_US);
        assert_near(status_of(c)->loss_up + status_of(c)->loss_down, 0, 0);
    }
    stage_close(r);
}

static bool warn_once(void *user, instep_error *warning) {
    static bool warned;
    (void)user;
    *warning = (instep_error){INSTEP_ERROR_NETWORK, "the buffer is short"};
    return !warned && (warned = true);
}

TEST(a_transports_warning_reaches_the_servers_program) {
    instep_network *network = instep_network_create();
    instep_transport *real = instep_network_listen(network, NULL);
    instep_transport warning = *real;
    warning.next_warning = warn_once;
    instep_server_config config = instep_server_config_default();
    config.game = &ledger_game;
    config.transport = &warning;
    instep_server *server = instep_server_create(&config, NULL);
    for (uint64_t now_us = 0; now_us < SECOND; now_us += TICK_US) {
        instep_server_update(server, now_us);
    }
    const instep_event *event = instep_server_next_event(server);
    assert_int_equal(event->kind, INSTEP_EVENT_WARNING);
    assert_string_equal(event->text, "the buffer is short");
    assert_null(instep_server_next_event(server));
    instep_server_destroy(server);
    instep_transport_destroy(real);
    instep_network_destroy(network);
}

TEST(probes_to_a_vanished_host_thin_out) {
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "lan");
    set_link(r->clients[0], dead_link());
    rig_run(r, SECONDS(40));
    const uint64_t sent = server_of(r)->traffic.datagrams_sent;
    rig_run(r, SECONDS(20));
    assert_in_range(server_of(r)->traffic.datagrams_sent - sent, 1, 11);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_server_and_a_client_agree_about_its_link_and_count_only_play),
        cmocka_unit_test(the_loss_shown_follows_the_link_within_two_seconds),
        cmocka_unit_test(packets_that_overtake_each_other_are_not_shown_as_lost),
        cmocka_unit_test(a_transports_warning_reaches_the_servers_program),
        cmocka_unit_test(probes_to_a_vanished_host_thin_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
