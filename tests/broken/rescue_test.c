// Whole matches in virtual time, in which a step fails or the disk is stuck. The game's hook stands
// in for a program's crash handler.
#include <stdatomic.h>

#include "log/replay.h"
#include "platform/storage.h"
#include "tests/broken/fragile.h"
#include "tests/unit.h"
#include "tools/rig/rig.h"

static struct {
    rig *rig;
    rig_client *client;
    bool in_client, is_done, is_repeating;
    uint64_t tick, sum; // of the step that failed
    buffer log;         // as the process would have left it
} run;

static void enter_client(rig_client *c) {
    (void)c;
    run.in_client = true;
}

static void leave_client(rig_client *c) {
    (void)c;
    run.in_client = false;
}

static void start(instep_store server_logs, instep_client_config client) {
    rig_config config = rig_config_default(&fragile_game, 1, 1);
    config.keep_logs = true;
    config.server.last_tick = 120;
    config.server.logs = server_logs;
    buffer_free(&run.log);
    memset(&run, 0, sizeof run);
    run.rig = rig_create(&config, NULL);
    const instep_link link = rig_link("mobile");
    client.bot = true;
    run.client = rig_add(run.rig, client, &link, NULL);
    run.client->before_update = enter_client;
    run.client->after_update = leave_client;
}

static instep_client_config predicting(void) {
    instep_client_config config = instep_client_config_default();
    config.predict = true;
    return config;
}

// Whether a client is stepping a tick that the server has not sealed, so that its frame is a guess.
static bool is_guess(const instep_tick *tick) {
    return run.in_client && tick->number > 60 &&
           tick->number > instep_server_get_info(run.rig->server)->tick + 1;
}

static void rescue_client(const fragile_state *state) {
    assert_int_equal(instep_client_rescue_log(run.client->client, 11, &run.tick), INSTEP_OK);
    const buffer *log = &run.client->logs.first->bytes;
    put_bytes(&run.log, log->data, log->size);
    run.sum = state->sum;
    run.is_done = true;
}

static void crash_on_a_guess(fragile_state *state, const instep_tick *tick) {
    if (!run.is_done && is_guess(tick)) {
        rescue_client(state);
    }
}

static void crash_when_out_of_sync(fragile_state *state, const instep_tick *tick) {
    if (!run.is_done && run.in_client && tick->number > 60) {
        assert_false(instep_client_get_info(run.client->client)->in_sync);
        rescue_client(state);
    }
}

// Overflows on one guess, and again when the replay repeats that very step.
static void overflow_on_a_guess(fragile_state *state, const instep_tick *tick) {
    if (!run.is_done && is_guess(tick)) {
        run.sum = state->sum;
        run.is_done = true;
        state->items_count = 5;
    } else if (run.is_repeating && state->sum == run.sum) {
        state->items_count = 5;
    }
}

// Ends the match, and checks that its failed step leads to the same state again.
static failed_step assert_repeats(instep_status expected) {
    assert_true(run.is_done);
    rig_destroy(run.rig);
    log_file *file = log_file_open(memory_source(buffer_span(&run.log)), NULL);
    assert_true(file->has_failed_step);
    const failed_step step = file->failed_step;
    instep_replay_config config = instep_replay_config_default();
    config.game = &fragile_game;
    instep_replay *replay = replay_of_file(file, &config, NULL);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    run.is_repeating = true;
    assert_int_equal(replay_repeat_failed_step(replay, NULL), expected);
    assert_int_equal(((const fragile_state *)world_state(replay_world(replay)))->sum, run.sum);
    instep_replay_close(replay);
    log_file_close(file);
    buffer_free(&run.log);
    return step;
}

TEST(a_crash_on_a_guessed_frame_is_repeated) {
    fragile_hook = crash_on_a_guess;
    start((instep_store){0}, predicting());
    assert_int_equal(instep_client_rescue_log(run.client->client, 11, NULL), INSTEP_ERROR_END);
    assert_int_equal(instep_server_rescue_log(run.rig->server, 11, NULL), INSTEP_ERROR_END);
    assert_true(rig_run_to_end(run.rig, 60 * SECOND));
    const failed_step step = assert_repeats(INSTEP_OK);
    assert_true(step.predicted && step.tick > step.from + 1);
    assert_int_equal(step.tick, run.tick);
}

TEST(a_crash_in_a_delta_loop_is_repeated_from_the_client_s_own_state) {
    fragile_hook = crash_when_out_of_sync;
    for (uint32_t fps = 23; fps < 200; fps += 120) {
        instep_client_config config = instep_client_config_default();
        config.loop = INSTEP_LOOP_DELTA;
        start((instep_store){0}, config);
        run.client->fps = fps;
        assert_true(rig_run_to_end(run.rig, 60 * SECOND));
        assert_true(assert_repeats(INSTEP_OK).dt_us > 0);
    }
}

TEST(an_overflow_on_a_guessed_frame_is_a_warning_and_is_repeated) {
    fragile_hook = overflow_on_a_guess;
    start((instep_store){0}, predicting());
    assert_true(rig_run_to_end(run.rig, 60 * SECOND));
    assert_int_equal(instep_client_get_info(run.client->client)->phase, INSTEP_PHASE_ENDED);
    uint32_t warnings = 0;
    for (const instep_event *event; (event = instep_client_next_event(run.client->client));) {
        warnings += event->kind == INSTEP_EVENT_WARNING && strstr(event->text, "items") != NULL;
    }
    assert_int_equal(warnings, 1);
    const buffer *log = &run.client->logs.first->bytes;
    put_bytes(&run.log, log->data, log->size);
    assert_true(assert_repeats(INSTEP_ERROR_GAME).predicted);
}

static atomic_bool is_stuck;
static atomic_int closed_files;

static instep_status stuck_write(void *user, const void *data, size_t size, instep_error *error) {
    (void)user;
    (void)data;
    (void)size;
    (void)error;
    while (is_stuck) {
        instep_sleep_us(100);
    }
    return INSTEP_OK;
}

static void count_close(void *user) {
    (void)user;
    closed_files++;
}

static instep_status stuck_open(void *user, const char *name, instep_sink *sink,
                                instep_error *error) {
    (void)name;
    *sink = (instep_sink){.write = stuck_write, .close = count_close};
    return stuck_write(user, NULL, 0, error);
}

TEST(a_stuck_disk_stalls_nobody_and_the_match_is_over_only_once_it_is_written) {
    fragile_hook = NULL;
    const instep_store folder = instep_store_folder("unused");
    assert_true(store_suits_any_thread(&folder));
    instep_store disk = {.open = stuck_open};
    instep_client_config config = instep_client_config_default();
    config.logs = store_for_any_thread(&disk);
    start(config.logs, config);
    is_stuck = true;
    const instep_server_info *server = instep_server_get_info(run.rig->server);
    const instep_client_info *client = instep_client_get_info(run.client->client);
    while (client->phase < INSTEP_PHASE_ENDING) {
        rig_run(run.rig, 10 * MS);
    }
    rig_run(run.rig, 800 * MS);
    assert_int_equal(client->tick, 120);
    assert_int_equal(client->phase, INSTEP_PHASE_ENDING);
    assert_int_equal(server->phase, INSTEP_PHASE_ENDING);
    is_stuck = false;
    assert_true(rig_run_to_end(run.rig, 600ull * SECOND));
    assert_int_equal(closed_files, 2);
    rig_destroy(run.rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_on_a_guessed_frame_is_repeated),
        cmocka_unit_test(a_crash_in_a_delta_loop_is_repeated_from_the_client_s_own_state),
        cmocka_unit_test(an_overflow_on_a_guessed_frame_is_a_warning_and_is_repeated),
        cmocka_unit_test(a_stuck_disk_stalls_nobody_and_the_match_is_over_only_once_it_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
