// What server and client must still agree on when a snapshot replaces a run of frames.
#include "server/core/room/session.h"
#include "server/core/server.h"
#include "tests/match/puppet.h"

enum {
    MOST_PENDING = 1024 // commands that have yet to land, as <instep/client.h> says
};

// Sends commands until the client refuses one, and returns how many it took.
static uint32_t fill_queue(rig_client *c, uint32_t *serial) {
    const uint32_t first = *serial;
    while (command(c, *serial, 0) == INSTEP_OK) {
        ++*serial;
    }
    return *serial - first;
}

// A full queue of commands reaches the server while the downlink is dead. Some of them land in
// frames that the snapshot replaces, so the client can learn of those only from the server's count.
static void check_pending_commands_across_a_snapshot(rig_client *c, uint32_t serial) {
    rig *r = c->rig;
    const ledger_seat *own = &book_of(r)->seats[0];
    const uint32_t first = serial;
    instep_link one_way = rig_link("lan");
    one_way.down.loss = 1;
    set_link(c, one_way);
    rig_run(r, SECONDS(21));
    assert_int_equal(fill_queue(c, &serial), MOST_PENDING);
    for (int i = 0; i < 500 && own->commands == first; i++) {
        rig_run(r, TICK_US);
    }
    set_link(c, rig_link("lan"));
    for (int i = 0; i < 1000 && status_of(c)->resyncs == 0; i++) {
        rig_run(r, TICK_US);
    }
    assert_int_equal(status_of(c)->resyncs, 1);
    assert_in_range(own->commands - first, 1, MOST_PENDING - 1);

    // It has room for no more than have landed...
    const uint32_t spare = fill_queue(c, &serial);
    assert_in_range(spare, 1, own->commands - first);
    // ...and once all have landed, for a whole queue again.
    rig_run(r, SECONDS(10));
    assert_int_equal(own->commands, serial);
    assert_int_equal(fill_queue(c, &serial), MOST_PENDING);
}

TEST(a_client_knows_how_many_of_its_commands_landed_in_the_frames_that_it_skipped) {
    rig *r = stage_fill(stage_open(stage_config(1, 1)), "lan");
    check_pending_commands_across_a_snapshot(r->clients[0], 0);
    stage_close(r);
}

TEST(commands_left_by_the_seats_last_client_are_not_counted_as_the_next_ones) {
    rig *r = stage_fill(stage_open(stage_config(1, 2)), "lan");
    uint32_t serial = 0;
    fill_queue(r->clients[0], &serial);
    rig_run(r, SECONDS(0.2));
    instep_client_config config = instep_client_config_default();
    config.token = status_of(r->clients[0])->token;
    rig_kill(r->clients[0]);
    rig_client *successor = stage_join(r, "lan", config);
    rig_run(r, SECONDS(0.3));
    assert_non_null(instep_client_view(successor->client));
    assert_in_range(book_of(r)->seats[0].commands, 1, serial - 256);

    rig_run(r, SECONDS(5));
    assert_int_equal(book_of(r)->seats[0].commands, serial);
    check_pending_commands_across_a_snapshot(successor, serial);
    stage_close(r);
}

// A request says how many snapshots the client has heard of. Returns what the server then sends.
static uint64_t bytes_sent_after_request(puppet *p, uint64_t snapshots_heard_of) {
    const uint64_t before = server_of(p->rig)->traffic.bytes_sent;
    up_put(puppet_stream(p, LANE_LIVE),
           &(up_message){UP_SNAPSHOT, .snapshot = {snapshots_heard_of, NEED_REPAIR}});
    puppet_run(p, SECONDS(4));
    return server_of(p->rig)->traffic.bytes_sent - before;
}

TEST(a_request_that_crossed_a_snapshot_on_its_way_gets_no_second_one) {
    enum {
        STATE_BYTES = 100000
    };
    static const instep_setting_value ballast = {"ballast", STATE_BYTES / sizeof(uint32_t)};
    rig_config config = stage_config(1, 3);
    config.server.settings = &ballast;
    config.server.setting_count = 1;
    puppet p = puppet_dial(stage_fill(stage_open(config), "lan"), NULL);
    p.join.spectate = true;
    assert_true(puppet_join(&p)); // joining late brings the first snapshot
    puppet_run(&p, SECONDS(4));

    assert_in_range(bytes_sent_after_request(&p, 0), 0, STATE_BYTES / 2);
    assert_in_range(bytes_sent_after_request(&p, 1), STATE_BYTES, 2 * STATE_BYTES);
    assert_false(p.dismissed);
    puppet_free(&p);
    stage_close(p.rig);
}

TEST(a_crowd_of_joiners_shares_one_state_and_catches_up_from_it) {
    enum {
        JOINERS = 20
    };
    rig_config config = stage_heavy_config(1, 1);
    config.server.max_players = 1 + JOINERS;
    config.keep_logs = false;
    rig *r = stage_fill(stage_open(config), "lan");
    r->clients[0]->before_update = fidget;
    instep_link narrow = rig_link("broadband");
    narrow.down.rate_kbit = 1000;
    for (int i = 0; i < JOINERS; i++) {
        assert_non_null(rig_add(r, instep_client_config_default(), &narrow, NULL));
        rig_run(r, 100 * MS);
        assert_in_range(r->server->room.packed_bytes, 0, 4 * LEDGER_BALLAST + 4096);
    }
    rig_run(r, SECONDS(15));
    assert_int_equal(r->server->room.packed_bytes, 0);
    for (int i = 1; i <= JOINERS; i++) {
        assert_in_range(status_of(r->clients[i])->behind_ticks, 0, 10);
        assert_int_equal(status_of(r->clients[i])->desyncs, 0);
    }
    assert_int_equal(status_of(r->clients[0])->stalls, 0);
    stage_close(r);
}

// Joins late, on a link that takes several seconds over the heavy state, or far longer.
static rig_client *fetch_slowly(rig *r, instep_client_config config, uint32_t rate_kbit) {
    instep_link narrow = rig_link("broadband");
    narrow.down.rate_kbit = rate_kbit;
    rig_client *c = rig_add(r, config, &narrow, NULL);
    rig_run(r, SECOND);
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_LOADING);
    return c;
}

static instep_client_config spectator(void) {
    instep_client_config config = instep_client_config_default();
    config.spectate = true;
    return config;
}

TEST(a_joiner_never_finds_the_last_owner_in_its_seat) {
    rig_config config = stage_heavy_config(2, 1);
    config.keep_logs = false;
    rig *r = stage_fill(stage_open(config), "lan");
    fetch_slowly(r, spectator(), 500);
    instep_client_leave(r->clients[1]->client);
    rig_run(r, SECOND);
    rig_client *joiner = stage_join(r, "lan", instep_client_config_default());
    rig_run(r, SECONDS(6));
    assert_int_equal(status_of(joiner)->seat, 1);
    assert_int_equal(status_of(joiner)->seats[1].status, INSTEP_SEAT_PLAYING);
    for (const instep_event *event; (event = instep_client_next_event(joiner->client));) {
        assert_int_not_equal(event->kind, INSTEP_EVENT_LEFT);
    }
    rig_destroy(r);
}

enum {
    LEAST_BUDGET_BYTES = 4 << 20,
    HOLDERS = 9 // of the heavy state, to pass that
};

// Leaves the budget used up by joiners, each with a state of its own, on the given link.
static rig *with_budget_pinned(instep_link link, instep_client_config player) {
    rig_config config = stage_heavy_config(1, 1);
    config.keep_logs = false;
    config.server.tick_rate = 10;
    config.server.history_bytes = 4 * (size_t)LEAST_BUDGET_BYTES;
    rig *r = stage_open(config);
    stage_join(r, "lan", player);
    rig_run(r, SECOND);
    for (int i = 0; i < HOLDERS; i++) {
        instep_client_config joiner = instep_client_config_default();
        joiner.give_up_s = 900;
        joiner.spectate = i % 2;
        set_link(fetch_slowly(r, joiner, 200), link);
        rig_run(r, SECONDS(4.5));
    }
    assert_true(r->server->room.packed_bytes > LEAST_BUDGET_BYTES);
    return r;
}

TEST(silent_or_hopeless_joiners_give_way_and_still_join_when_their_links_heal) {
    instep_link crawl = rig_link("broadband");
    crawl.down.rate_kbit = 32;
    const instep_link links[] = {dead_link(), crawl};
    for (size_t i = 0; i < 2; i++) {
        rig *r = with_budget_pinned(links[i], instep_client_config_default());
        rig_client *newcomer = stage_join(r, "lan", instep_client_config_default());
        rig_run(r, SECONDS(4));
        assert_int_equal(status_of(newcomer)->phase, INSTEP_PHASE_PLAYING);
        rig_kill(newcomer);

        uint32_t withdrawn = 0;
        EACH_SESSION(&r->server->room, s) {
            withdrawn += s->transfer.was_withdrawn;
        }
        assert_int_equal(withdrawn, 1);
        for (int k = 1; k <= HOLDERS; k++) {
            set_link(r->clients[k], rig_link("lan"));
        }
        for (int k = 1; k <= HOLDERS; k++) {
            while (status_of(r->clients[k])->phase != INSTEP_PHASE_PLAYING) {
                assert_in_range(r->now_us, 0, SECONDS(100));
                rig_run(r, SECOND);
            }
        }
        stage_close(r);
    }
}

TEST(evidence_does_not_wait_for_room_behind_snapshots) {
    instep_client_config player = instep_client_config_default();
    player.corrupt_field = "sum";
    player.corrupt_tick = 510;
    rig *r = with_budget_pinned(dead_link(), player);
    assert_int_equal(status_of(r->clients[0])->desyncs, 0);
    rig_run(r, SECONDS(5));
    assert_string_equal(client_event(r->clients[0], INSTEP_EVENT_RESYNCED)->text,
                        "took the server's state of tick 510");
    rig_destroy(r);
}

TEST(a_client_whose_evidence_is_withdrawn_is_repaired_by_a_snapshot) {
    rig *r = stage_open(stage_heavy_config(1, 1));
    instep_client_config config = instep_client_config_default();
    config.corrupt_field = "sum";
    config.corrupt_tick = 20;
    rig_client *c = stage_join(r, "lan", config);
    assert_true(rig_run_to_tick(r, 1, SECONDS(5)));
    while (!channel_withdraw_bulk(r->server->room.sessions->channel)) {
        assert_in_range(r->now_us, 0, SECONDS(5));
        rig_run(r, MS);
    }
    rig_run(r, SECONDS(8));
    assert_int_equal(status_of(c)->resyncs, 1);
    assert_true(client_event(c, INSTEP_EVENT_RESYNCED)->tick > config.corrupt_tick);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_client_knows_how_many_of_its_commands_landed_in_the_frames_that_it_skipped),
        cmocka_unit_test(commands_left_by_the_seats_last_client_are_not_counted_as_the_next_ones),
        cmocka_unit_test(a_request_that_crossed_a_snapshot_on_its_way_gets_no_second_one),
        cmocka_unit_test(a_crowd_of_joiners_shares_one_state_and_catches_up_from_it),
        cmocka_unit_test(a_joiner_never_finds_the_last_owner_in_its_seat),
        cmocka_unit_test(silent_or_hopeless_joiners_give_way_and_still_join_when_their_links_heal),
        cmocka_unit_test(evidence_does_not_wait_for_room_behind_snapshots),
        cmocka_unit_test(a_client_whose_evidence_is_withdrawn_is_repaired_by_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
