// Leaving and stopping are prompt and bounded, whatever the peers and the disk do.
#include <stdatomic.h>

#include "platform/storage.h"
#include "protocol/up.h"
#include "tests/match/puppet.h"

static atomic_bool is_stuck;
static memory_store files;

static void close_when_unstuck(void *user) {
    (void)user;
    while (atomic_load(&is_stuck)) {
        instep_sleep_us(100);
    }
}

static instep_status open_on_disk(void *user, const char *name, instep_sink *sink,
                                  instep_error *error) {
    const instep_store memory = memory_store_use(user);
    const instep_status status = memory.open(memory.user, name, sink, error);
    sink->close = close_when_unstuck;
    return status;
}

static instep_store stuck_disk(void) {
    static instep_store disk = {.user = &files, .open = open_on_disk};
    files = (memory_store){0};
    atomic_store(&is_stuck, true);
    return store_for_any_thread(&disk);
}

static void unstick_and_check_log(rig *r) {
    const uint64_t hash = server_of(r)->hash;
    atomic_store(&is_stuck, false);
    rig_destroy(r);
    assert_int_equal(replay_hash(&files), hash);
    memory_store_free(&files);
}

static bool warns_of_log(const instep_event *event) {
    return event->kind == INSTEP_EVENT_WARNING && strstr(event->text, "the log is not yet whole");
}

TEST(a_server_stops_within_45_s_though_a_peer_talks_on_and_the_disk_is_stuck) {
    rig_config config = stage_config(1, 1);
    config.server.logs = stuck_disk();
    rig *r = stage_fill(stage_open(config), "lan");
    puppet p = puppet_dial(r, NULL);
    assert_true(puppet_join(&p));
    instep_server_stop(r->server);
    const uint64_t stopped_us = r->now_us;
    while (r->now_us - stopped_us < SECONDS(44)) {
        up_put(puppet_stream(&p, LANE_LIVE), &(up_message){.kind = UP_IDLE});
        puppet_run(&p, 100 * MS);
    }
    assert_says(p.farewell.message, "the server has closed");
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_ENDING);
    puppet_say_nothing(&p);
    rig_run(r, stopped_us + SECONDS(45) - r->now_us);
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_ENDED);
    while (!warns_of_log(server_event(r, INSTEP_EVENT_WARNING))) {
    }
    puppet_free(&p);
    unstick_and_check_log(r);
}

TEST(a_client_ends_though_its_disk_is_stuck) {
    rig *r = stage_open(stage_config(1, 1));
    instep_client_config config = instep_client_config_default();
    config.logs = stuck_disk();
    rig_client *c = stage_join(r, "lan", config);
    rig_run(r, SECONDS(2));
    instep_server_stop(r->server);
    rig_run(r, 300 * MS);
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_ENDING);
    c->frozen_until_us = r->now_us + SECONDS(40); // each update would really wait for the disk
    rig_run(r, SECONDS(41));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_ENDED);
    while (!warns_of_log(client_event(c, INSTEP_EVENT_WARNING))) {
    }
    unstick_and_check_log(r);
}

TEST(one_update_after_leaving_is_enough_to_say_goodbye) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *r = stage_fill(stage_open(stage_config(2, seed)), "lan");
        rig_client *c = r->clients[0];
        c->fps = 240;
        rig_run(r, SECOND + seed * 1700);
        instep_client_leave(c->client);
        for (const uint64_t frames = c->render_frames; c->render_frames == frames;) {
            rig_run(r, 100);
        }
        c->frozen_until_us = SECONDS(3600);
        rig_run(r, SECOND);
        assert_int_equal(server_of(r)->seats_taken, 1);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_stops_within_45_s_though_a_peer_talks_on_and_the_disk_is_stuck),
        cmocka_unit_test(a_client_ends_though_its_disk_is_stuck),
        cmocka_unit_test(one_update_after_leaving_is_enough_to_say_goodbye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
