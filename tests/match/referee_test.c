// The server with a referee that has to send for its states, as a relay does.
#include "server/core/server.h"
#include "tests/match/stage.h"

static const referee_kind *real_kind;
static uint64_t pending_below_tick;

static state_answer answer_later(referee *self, uint64_t tick, snapshot *state, build_info *build) {
    *state = (snapshot){0};
    return tick < pending_below_tick ? STATE_PENDING
                                     : real_kind->request_state(self, tick, state, build);
}

static rig *with_slow_referee(rig *r) {
    static referee_kind slow;
    referee *ref = r->server->match.referee;
    real_kind = ref->kind;
    slow = *real_kind;
    slow.request_state = answer_later;
    ref->kind = &slow;
    pending_below_tick = 0;
    return r;
}

static size_t desync_log_size_after_delay(uint64_t pending_below) {
    rig *r = with_slow_referee(stage_open(stage_config(1, 1)));
    instep_client_config config = instep_client_config_default();
    config.corrupt_field = "sum";
    config.corrupt_tick = 60;
    rig_client *c = stage_join(r, "lan", config);
    pending_below_tick = pending_below;
    rig_run(r, SECONDS(4));
    assert_int_equal(status_of(c)->desyncs, 1);
    assert_int_equal(status_of(c)->resyncs, pending_below <= 60);

    pending_below_tick = 0;
    rig_run(r, SECOND);
    assert_int_equal(status_of(c)->resyncs, 1);
    const char *path = server_event(r, INSTEP_EVENT_DESYNC_SAVED)->path;
    const size_t size = memory_store_find(&r->server_logs, path)->bytes.size;
    stage_close(r);
    return size;
}

TEST(a_report_whose_states_come_late_is_answered_and_saved_in_full) {
    const size_t whole = desync_log_size_after_delay(0);
    assert_int_equal(desync_log_size_after_delay(60), whole); // only the agreed state is late
    assert_int_equal(desync_log_size_after_delay(UINT64_MAX), whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_whose_states_come_late_is_answered_and_saved_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
