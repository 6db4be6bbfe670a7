// Frames that are full of commands: how they are shared out, sent and queued.
#include "tests/match/stage.h"

// Keeps two seconds' worth of large commands waiting, at the most that one seat may land.
static void flood(rig_client *c) {
    uint32_t *serial = c->user;
    while (*serial < book_of(c->rig)->seats[c->index].commands + 32 &&
           command(c, *serial, 1100) == INSTEP_OK) {
        ++*serial;
    }
}

static void start_flood(rig *r, uint32_t *serials) {
    for (uint32_t i = 0; i < r->config.server.players; i++) {
        r->clients[i]->user = &serials[i];
        r->clients[i]->before_update = flood;
    }
}

TEST(seats_take_turns_when_a_frame_has_no_room_for_all_of_them) {
    enum {
        PLAYERS = 7
    };
    rig_config config = stage_config(PLAYERS, 1);
    config.server.tick_rate = 10;
    rig *r = stage_fill(stage_open(config), "lan");
    uint32_t serials[PLAYERS] = {0};
    start_flood(r, serials);
    rig_run(r, SECONDS(5));

    // A frame holds four of these commands, so 50 frames hold about 28 for each seat.
    for (uint32_t i = 0; i < PLAYERS; i++) {
        assert_in_range(book_of(r)->seats[i].commands, 25, 30);
    }
    stage_close(r);
}

// What the server sends in the update that seals the next tick.
static instep_traffic traffic_of_next_tick(rig *r) {
    const instep_traffic before = server_of(r)->traffic;
    assert_true(rig_run_to_tick(r, server_of(r)->tick + 1, SECONDS(1)));
    const instep_traffic *after = &server_of(r)->traffic;
    return (instep_traffic){.bytes_sent = after->bytes_sent - before.bytes_sent,
                            .datagrams_sent = after->datagrams_sent - before.datagrams_sent};
}

// A frame that spans several datagrams is more likely to lose one, even on a good link.
TEST(a_large_frame_is_sent_twice_at_once_where_a_small_one_is_sent_once) {
    enum {
        COMMAND_BYTES = 3000
    };
    rig *r = stage_fill(stage_open(stage_config(1, 2)), "lan");
    rig_run(r, SECONDS(10));
    assert_true(rig_run_to_tick(r, server_of(r)->tick + 1, SECONDS(1)));
    assert_int_equal(traffic_of_next_tick(r).datagrams_sent, 1);

    assert_int_equal(command(r->clients[0], 0, COMMAND_BYTES), INSTEP_OK);
    instep_traffic sent = {0};
    for (int i = 0; i < 60 && book_of(r)->seats[0].commands == 0; i++) {
        sent = traffic_of_next_tick(r);
    }
    assert_in_range(sent.bytes_sent, 2 * COMMAND_BYTES, 3 * COMMAND_BYTES);
    stage_close(r);
}

// The outage is too short to call for a snapshot by its length alone.
static uint64_t snapshots_after_an_outage(uint32_t players) {
    rig_config config = stage_config(players, 3);
    config.server.tick_rate = 30;
    config.keep_logs = false;
    rig *r = stage_fill(stage_open(config), "lan");
    instep_client_config watching = instep_client_config_default();
    watching.spectate = true;
    rig_client *spectator = stage_join(r, "lan", watching);
    rig_run(r, SECONDS(1));

    uint32_t serials[LEDGER_SEATS] = {0};
    start_flood(r, serials);
    set_link(spectator, dead_link());
    rig_run(r, SECONDS(10));
    for (uint32_t i = 0; i < players; i++) {
        r->clients[i]->before_update = NULL;
    }
    set_link(spectator, rig_link("lan"));
    rig_run(r, SECONDS(10));
    const uint64_t snapshots = status_of(spectator)->resyncs;
    stage_close(r);
    return snapshots;
}

// Each player adds about 180 kB of frames during the outage.
TEST(the_server_queues_at_most_1_mib_of_frames_for_a_client_then_sends_a_snapshot) {
    assert_int_equal(snapshots_after_an_outage(4), 0);
    assert_int_equal(snapshots_after_an_outage(7), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seats_take_turns_when_a_frame_has_no_room_for_all_of_them),
        cmocka_unit_test(a_large_frame_is_sent_twice_at_once_where_a_small_one_is_sent_once),
        cmocka_unit_test(
            the_server_queues_at_most_1_mib_of_frames_for_a_client_then_sends_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
