// Clients that break the rules harm only themselves.
#include "log/pack.h"
#include "net/network.h"
#include "platform/os/host.h"
#include "tests/match/puppet.h"

static puppet intruder(rig_config config) {
    puppet p = puppet_dial(stage_fill(stage_open(config), "lan"), NULL);
    p.rig->clients[0]->before_update = fidget;
    assert_true(puppet_join(&p));
    return p;
}

static void finish(puppet *p) {
    rig *r = p->rig;
    puppet_free(p);
    assert_int_equal(status_of(r->clients[0])->stalls, 0);
    assert_int_equal(status_of(r->clients[0])->desyncs, 0);
    stage_close(r);
}

static void assert_dropped(puppet *p, instep_status status, const char *words) {
    puppet_run(p, SECONDS(3));
    assert_says(p->farewell.message, words);
    assert_int_equal(p->farewell.status, status);
    assert_says(server_event(p->rig, INSTEP_EVENT_DROPPED)->text, words);
    finish(p);
}

static void say(puppet *p, up_kind kind, size_t count, const uint64_t *numbers) {
    message_put_numbers(puppet_stream(p, LANE_LIVE), kind, count, numbers);
}

static const uint8_t ZEROS[16384];

TEST(input_too_far_ahead_is_dropped) {
    puppet p = intruder(stage_config(1, 1));
    say(&p, UP_TARGET, 1, (uint64_t[]){server_of(p.rig)->tick + 240});
    puppet_run(&p, SECONDS(1));
    assert_false(p.dismissed);
    say(&p, UP_TARGET, 1, (uint64_t[]){UINT64_MAX});
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "4 s ahead");
}

TEST(input_that_does_not_fit_the_schema_is_dropped) {
    puppet p = intruder(stage_config(1, 2));
    message_put(puppet_stream(&p, LANE_LIVE), UP_HELD, (span){ZEROS, 5});
    assert_dropped(&p, INSTEP_ERROR_DAMAGED, "held input");
}

TEST(an_oversized_command_is_dropped_before_it_is_received) {
    puppet p = intruder(stage_config(1, 3));
    message_put_head(puppet_stream(&p, LANE_LIVE), UP_COMMAND, INSTEP_MAX_COMMAND_BYTES + 1);
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "8192 bytes");
}

TEST(commands_faster_than_frames_carry_them_are_dropped) {
    puppet p = intruder(stage_config(1, 4));
    for (int i = 0; i < 3000; i++) {
        message_put(puppet_stream(&p, LANE_LIVE), UP_COMMAND, (span){ZEROS, 8});
    }
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "faster than frames");
}

TEST(a_flood_of_messages_or_packets_is_dropped) {
    puppet p = intruder(stage_config(1, 5));
    for (int i = 0; i < 4; i++) {
        put_bytes(puppet_stream(&p, LANE_LIVE), ZEROS, sizeof ZEROS);
    }
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "messages a second");

    p = intruder(stage_config(1, 5));
    for (int i = 0; i < 60 * 400; i++) {
        puppet_say_nothing(&p);
        puppet_run(&p, i % 400 == 0 ? TICK_US : 0);
    }
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "packets a second");
}

TEST(a_spectator_that_sends_input_is_dropped) {
    puppet p = puppet_dial(stage_fill(stage_open(stage_config(1, 6)), "lan"), NULL);
    p.join.spectate = true;
    assert_true(puppet_join(&p));
    message_put(puppet_stream(&p, LANE_LIVE), UP_HELD, (span){ZEROS, 4});
    assert_dropped(&p, INSTEP_ERROR_DAMAGED, "out of turn");
}

TEST(under_wait_a_client_that_talks_but_gives_no_input_is_waited_for_once) {
    rig_config config = stage_config(1, 7);
    config.server.late = INSTEP_LATE_WAIT;
    puppet p = intruder(config);
    const uint64_t tick = server_of(p.rig)->tick;
    say(&p, UP_TARGET, 1, (uint64_t[]){tick + 10});
    puppet_run(&p, SECONDS(20));
    assert_in_range(server_of(p.rig)->tick - tick, 590, 610);
    assert_false(p.dismissed);
    puppet_free(&p);
    stage_close(p.rig);
}

TEST(a_client_that_never_acknowledges_cannot_grow_the_server) {
    rig_config config = stage_config(1, 8);
    config.keep_logs = false;
    puppet p = intruder(config);
    p.deaf = true;
    size_t bytes = 0;
    for (int second = 0; second < 600; second++) {
        say(&p, UP_SNAPSHOT, 2, (uint64_t[]){1, NEED_REPAIR});
        p.channel->status.heard_us = (int64_t)p.rig->now_us;
        puppet_run(&p, SECONDS(1));
        bytes = second == 120 ? process_heap_bytes() : bytes;
    }
    assert_in_range(process_heap_bytes(), 0, bytes + 32 * 1024);
    finish(&p);
}

TEST(a_client_that_cries_desync_forever_cannot_fill_the_disk) {
    puppet p = intruder(stage_config(1, 9));
    buffer lie = {0};
    for (int i = 0; i < 100; i++) {
        const uint64_t tick = server_of(p.rig)->tick;
        say(&p, UP_DESYNC, 4, (uint64_t[]){tick, tick - 1, 0, 0});
        buffer_clear(&lie);
        put_varint(&lie, tick);
        pack_put(&lie, (span){ZEROS, sizeof ZEROS});
        pack_put(&lie, (span){0});
        message_put(puppet_stream(&p, LANE_BULK), UP_EVIDENCE, buffer_span(&lie));
        puppet_run(&p, i < 40 ? SECONDS(4) : 100 * MS);
        assert_false(i < 40 && p.dismissed);
    }
    buffer_free(&lie);
    assert_int_equal(p.rig->server_logs.count, 1 + 4);
    assert_dropped(&p, INSTEP_ERROR_DESYNC, "faster than they can be repaired");
}

TEST(evidence_larger_than_any_state_is_dropped) {
    puppet p = intruder(stage_config(1, 10));
    message_put_head(puppet_stream(&p, LANE_BULK), UP_EVIDENCE, 1000000);
    assert_dropped(&p, INSTEP_ERROR_LIMIT, "bytes of evidence");
}

TEST(garbage_and_oversized_packets_change_nothing_in_either_direction) {
    rig *r = stage_fill(stage_open(stage_config(1, 11)), "lan");
    rig_client *c = r->clients[0];
    c->before_update = fidget;
    instep_rng rng = instep_rng_seed(11);
    for (int i = 0; i < 20000; i++) {
        uint8_t junk[1382];
        const size_t size = 1 + instep_rng_below(&rng, i % 8 == 0 ? sizeof junk : 40);
        for (size_t at = 0; at < size; at++) {
            junk[at] = (uint8_t)instep_rng_u64(&rng);
        }
        network_inject(c->transport, i % 2 ? LINK_UP : LINK_DOWN, junk, size);
        rig_run(r, MS);
    }
    assert_int_equal(status_of(c)->stalls + status_of(c)->late_inputs, 0);
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_too_far_ahead_is_dropped),
        cmocka_unit_test(input_that_does_not_fit_the_schema_is_dropped),
        cmocka_unit_test(an_oversized_command_is_dropped_before_it_is_received),
        cmocka_unit_test(commands_faster_than_frames_carry_them_are_dropped),
        cmocka_unit_test(a_flood_of_messages_or_packets_is_dropped),
        cmocka_unit_test(a_spectator_that_sends_input_is_dropped),
        cmocka_unit_test(under_wait_a_client_that_talks_but_gives_no_input_is_waited_for_once),
        cmocka_unit_test(a_client_that_never_acknowledges_cannot_grow_the_server),
        cmocka_unit_test(a_client_that_cries_desync_forever_cannot_fill_the_disk),
        cmocka_unit_test(evidence_larger_than_any_state_is_dropped),
        cmocka_unit_test(garbage_and_oversized_packets_change_nothing_in_either_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
