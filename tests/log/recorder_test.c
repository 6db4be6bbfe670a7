// The recorder on disks that are stuck, busy or full, and its record of a step that fails. A stuck
// disk stays so until the test frees it, so a call that waited for it would never return.
#include <stdlib.h>

#include <instep/system.h>

#include "base/units.h"
#include "log/recorder.h"
#include "platform/storage.h"
#include "platform/thread.h"
#include "tests/log/recording.h"

typedef struct test_match {
    recording *match; // its memory store is the disk
    recorder recorder;
    event_queue events;
    instep_store disk;
    instep_sink memory_sink; // any of the memory store's, for its `write`
    atomic_bool stuck, is_waiting, is_stepping, has_stepped;
    bool busy;
    uint32_t refusals;
    int64_t now_us;
    buffer roster, state, bodies[3]; // for an attempt
    uint64_t from;
} test_match;

static test_match f;

static void wait_while_stuck(void) {
    while (atomic_load(&f.stuck)) {
        atomic_store(&f.is_waiting, true);
        instep_sleep_us(100);
    }
}

static instep_status disk_write(void *user, const void *data, size_t size, instep_error *error) {
    wait_while_stuck();
    if (f.busy) {
        f.refusals++;
        return INSTEP_ERROR_BUSY;
    }
    return f.memory_sink.write(user, data, size, error);
}

static void disk_close(void *user) {
    (void)user;
    wait_while_stuck();
}

static instep_status disk_open(void *user, const char *name, instep_sink *sink,
                               instep_error *error) {
    wait_while_stuck();
    const instep_store memory = memory_store_use(user);
    const instep_status status = memory.open(memory.user, name, sink, error);
    f.memory_sink = *sink;
    sink->write = disk_write;
    sink->close = disk_close;
    return status;
}

static void set_up(bool threaded, int64_t ballast) {
    f = (test_match){.match = recording_create(1, ballast)};
    f.match->header.author = LOG_BY_CLIENT;
    f.disk = (instep_store){.user = &f.match->store, .open = disk_open};
    f.recorder = (recorder){.store = threaded ? store_for_any_thread(&f.disk) : f.disk,
                            .rules = f.match->rules,
                            .events = &f.events,
                            .header = f.match->header};
}

static void tear_down(void) {
    recorder_close(&f.recorder, 0, 0);
    recording_destroy(f.match);
    events_free(&f.events);
    buffer_free(&f.roster);
    buffer_free(&f.state);
    for (size_t i = 0; i < 3; i++) {
        buffer_free(&f.bodies[i]);
    }
}

static uint64_t tick_now(void) {
    return world_tick(f.match->world);
}

static void keyframe(void) {
    const snapshot state = recording_snapshot(f.match);
    recorder_keyframe(&f.recorder, &state);
}

static void play(uint64_t tick) {
    if (!f.recorder.opened) {
        keyframe();
    }
    while (tick_now() < tick) {
        recording_step(f.match);
        log_frame(f.recorder.log, f.match->frame, f.match->frame.check);
        if (log_wants_keyframe(f.recorder.log)) {
            keyframe();
        }
        f.now_us += SECOND / RECORDING_TICK_RATE;
        recorder_update(&f.recorder, tick_now(), f.now_us);
    }
}

static void close_log(void) {
    recorder_close(&f.recorder, tick_now(), recording_hash(f.match, tick_now()));
}

static void await_files(void) {
    while (recorder_is_writing(&f.recorder)) {
        instep_sleep_us(100);
        recorder_update(&f.recorder, tick_now(), f.now_us);
    }
}

static void assert_next_event(instep_event_kind kind, const char *words) {
    const instep_event *event = events_next(&f.events);
    assert_non_null(event);
    assert_says(event->text, words);
    assert_int_equal(event->kind, kind);
}

// Returns how many ticks the log steps on its way to its end, which must be the present tick.
static uint64_t verified_steps(void) {
    instep_replay *replay = must_open_replay(recording_bytes(f.match));
    const uint64_t before = tally_steps;
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_get_info(replay)->tick, tick_now());
    assert_false(instep_replay_get_info(replay)->truncated);
    instep_replay_close(replay);
    return tally_steps - before;
}

TEST(a_whole_match_is_played_and_ended_on_a_stuck_disk_and_nothing_is_lost) {
    set_up(true, 0);
    f.stuck = true;
    play(100);
    f.recorder.behind_since_us -= 10 * SECOND; // as if that long had really passed
    play(300);
    assert_next_event(INSTEP_EVENT_WARNING, "its disk has not caught up for 10 s");
    recorder_desync(&f.recorder, &(desync_record){.tick = 7, .seat = 1, .name = "bo"});
    play(600);
    recorder_end(&f.recorder, 600, recording_hash(f.match, 600));
    recorder_update(&f.recorder, 600, f.now_us);
    assert_true(recorder_is_writing(&f.recorder));
    assert_null(events_next(&f.events));
    assert_int_equal(f.match->store.count, 0);

    f.stuck = false;
    await_files();
    const instep_event *saved = events_next(&f.events);
    assert_int_equal(saved->kind, INSTEP_EVENT_DESYNC_SAVED);
    assert_string_equal(saved->name, "bo");
    log_file *desync =
        must_open_file(buffer_span(&memory_store_find(&f.match->store, saved->path)->bytes));
    assert_false(desync->truncated);
    log_file_close(desync);
    assert_int_equal(verified_steps(), 600);
    tear_down();
}

TEST(a_disk_that_stays_stuck_costs_bounded_memory_and_leaves_a_gap) {
    set_up(true, 65536);
    f.stuck = true;
    f.recorder.warned_of_lag = true;
    play(1);
    const instep_event *warning = NULL;
    uint32_t keyframes = 0;
    for (; !warning; warning = events_next(&f.events)) {
        assert_true(++keyframes < 40); // of half a MiB each
        keyframe();
        f.now_us += SECOND;
        play(tick_now() + 1);
    }
    assert_says(warning->text, "a gap until its disk catches up: the disk is more than 16 MiB");
    recorder_desync(&f.recorder, &(desync_record){.tick = 7});
    assert_next_event(INSTEP_EVENT_WARNING, "the desync could not be saved");
    f.stuck = false;
    disk_queue_wait(f.recorder.queue, UINT64_MAX);
    play(tick_now() + 30);
    close_log();
    assert_null(events_next(&f.events));
    assert_in_range(verified_steps(), 50, tick_now() - 1);
    tear_down();
}

TEST(a_busy_sink_leaves_one_gap_with_one_warning_and_keeps_desync_marks) {
    set_up(false, 0);
    play(50);
    f.busy = true;
    play(55);
    recorder_mark_desync(&f.recorder, 53, 1);
    play(650);
    assert_next_event(INSTEP_EVENT_WARNING, "gap");
    assert_null(events_next(&f.events));
    f.busy = false;
    play(800);
    close_log();
    assert_null(events_next(&f.events));
    assert_in_range(verified_steps(), 50 + 150 - 90, 50 + 150);
    log_file *file = must_open_file(recording_bytes(f.match));
    assert_int_equal(log_nearest_tick(file, 600), 50);
    assert_int_equal(file->notes.size, sizeof(log_desync_note));
    log_file_close(file);
    tear_down();
}

TEST(any_pattern_of_refusals_leaves_a_log_that_verifies) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        set_up(false, 0);
        instep_rng rng = instep_rng_seed(seed);
        while (tick_now() < 300) {
            f.busy = instep_rng_below(&rng, 2) == 0;
            play(tick_now() + 1 + instep_rng_below(&rng, 30));
        }
        f.busy = false;
        play(450);
        close_log();
        assert_true(f.refusals > 0);
        assert_in_range(verified_steps(), 50, 449);
        tear_down();
    }
}

TEST(a_sink_that_is_busy_at_the_end_is_reported) {
    set_up(false, 0);
    play(15);
    f.busy = true;
    close_log();
    assert_next_event(INSTEP_EVENT_WARNING, "the log ends early");
    tear_down();
}

TEST(a_failure_on_the_disk_s_thread_is_reported_once) {
    set_up(true, 0);
    f.match->store.room = 1;
    f.stuck = true;
    play(5);
    recorder_desync(&f.recorder, &(desync_record){.tick = 3});
    f.stuck = false;
    disk_queue_wait(f.recorder.queue, UINT64_MAX);
    play(50);
    close_log();
    assert_next_event(INSTEP_EVENT_WARNING, "the desync could not be saved: cannot write");
    assert_next_event(INSTEP_EVENT_WARNING, "without a log: cannot write");
    assert_null(events_next(&f.events));
    tear_down();
}

static snapshot state_before(void *user) {
    (void)user;
    return (snapshot){f.from, buffer_span(&f.roster), buffer_span(&f.state)};
}

static span frame_body(void *user, uint64_t tick) {
    (void)user;
    return buffer_span(&f.bodies[tick - f.from - 1]);
}

// Plays some frames without logging them, and describes them as one attempt.
static step_attempt attempt_of(uint32_t frames, uint32_t dt_us, bool predicted) {
    const snapshot now = recording_snapshot(f.match);
    f.from = now.tick;
    put_bytes(&f.roster, now.roster.data, now.roster.size);
    put_bytes(&f.state, now.state.data, now.state.size);
    for (uint32_t i = 0; i < frames; i++) {
        recording_step(f.match);
        put_bytes(&f.bodies[i], f.match->body.data, f.match->body.size);
    }
    return (step_attempt){f.from, f.from + frames, dt_us,     predicted, 0,
                          NULL,   state_before,    frame_body};
}

static instep_replay *repeat(log_file *file, instep_status expected, uint64_t steps) {
    instep_replay_config config = instep_replay_config_default();
    config.game = &tally_game;
    instep_replay *replay = replay_of_file(file, &config, NULL);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    const uint64_t before = tally_steps;
    assert_int_equal(replay_repeat_failed_step(replay, NULL), expected);
    assert_int_equal(tally_steps - before, steps);
    return replay;
}

TEST(a_rescue_saves_all_play_so_far_and_guessed_frames_step_one_by_one) {
    set_up(true, 5000); // a state larger than the writer's spare room
    play(27);
    uint64_t tick = 0;
    assert_int_equal(recorder_rescue(&f.recorder, 11, &tick), INSTEP_ERROR_END);
    const step_attempt attempt = attempt_of(3, 0, true);
    f.recorder.running = &attempt; // as during recorder_step
    assert_int_equal(recorder_rescue(&f.recorder, 11, &tick), INSTEP_OK);
    assert_int_equal(tick, 30);

    log_file *file = must_open_file(recording_bytes(f.match));
    assert_true(file->has_failed_step);
    assert_int_equal(file->last_tick, 27);
    assert_int_equal(file->failed_step.cause, STEP_CRASHED);
    assert_int_equal(file->failed_step.signal, 11);
    instep_replay *replay = repeat(file, INSTEP_OK, 3);
    assert_int_equal(hash_bytes(replay_encoded(replay)), recording_hash(f.match, 30));
    instep_replay_close(replay);
    log_file_close(file);
    tear_down();
}

TEST(a_merged_step_repeats_from_its_own_state_with_its_own_time) {
    set_up(false, 0);
    play(12);
    const step_attempt attempt = attempt_of(2, 21277, false);
    f.state.data[4] ^= 1; // as on a client that is out of sync
    tally_fault.overflow_tick = 14;
    assert_true(recorder_step_overflowed(&f.recorder, &attempt));
    recorder_close(&f.recorder, 12, recording_hash(f.match, 12));

    log_file *file = must_open_file(recording_bytes(f.match));
    instep_replay *replay = repeat(file, INSTEP_ERROR_GAME, 1);
    assert_int_equal(world_last_step(replay_world(replay))->dt_us, 21277);
    reader in = reader_of(buffer_span(&f.state));
    const uint64_t sum = ((const tally_state *)world_state(replay_world(replay)))->sum;
    assert_in_range(sum - get_uint(&in, 8) * 31, 21277, 23000);
    instep_replay_close(replay);
    log_file_close(file);
    tear_down();
}

static void rescue_hang(void *user) {
    *(instep_status *)user = recorder_rescue(&f.recorder, 0, NULL);
}

static void wait_for_rescue(void) {
    f.is_stepping = true;
    while (!f.is_waiting) {
        instep_sleep_us(100);
    }
}

static void step_slowly(void *attempt) {
    world *w = world_create(f.match->rules, &f.match->header.setup, NULL);
    tally_fault.during_step = wait_for_rescue;
    recorder_step(&f.recorder, w, attempt);
    tally_fault.during_step = NULL;
    f.has_stepped = true;
    world_destroy(w);
}

TEST(a_step_that_was_only_slow_waits_for_its_rescue_and_is_then_forgotten) {
    set_up(false, 0);
    play(12);
    step_attempt attempt = attempt_of(1, 0, false);
    f.stuck = true;
    thread *stepper = thread_start(step_slowly, &attempt);
    while (!f.is_stepping) {
        instep_sleep_us(100);
    }
    instep_status status = INSTEP_ERROR_END;
    thread *watchdog = thread_start(rescue_hang, &status);
    while (!f.is_waiting) {
        instep_sleep_us(100);
    }
    instep_sleep_us(5 * MS);
    assert_false(f.has_stepped);
    f.stuck = false;
    thread_join(watchdog);
    thread_join(stepper);
    assert_int_equal(status, INSTEP_OK);
    log_file *file = must_open_file(recording_bytes(f.match));
    assert_true(file->has_failed_step && file->failed_step.cause == STEP_HUNG);
    log_file_close(file);

    log_frame(f.recorder.log, f.match->frame, f.match->frame.check);
    play(30);
    file = must_open_file(recording_bytes(f.match));
    assert_false(file->has_failed_step);
    log_file_close(file);
    close_log();
    assert_int_equal(verified_steps(), 30);
    tear_down();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_match_is_played_and_ended_on_a_stuck_disk_and_nothing_is_lost),
        cmocka_unit_test(a_disk_that_stays_stuck_costs_bounded_memory_and_leaves_a_gap),
        cmocka_unit_test(a_busy_sink_leaves_one_gap_with_one_warning_and_keeps_desync_marks),
        cmocka_unit_test(any_pattern_of_refusals_leaves_a_log_that_verifies),
        cmocka_unit_test(a_sink_that_is_busy_at_the_end_is_reported),
        cmocka_unit_test(a_failure_on_the_disk_s_thread_is_reported_once),
        cmocka_unit_test(a_rescue_saves_all_play_so_far_and_guessed_frames_step_one_by_one),
        cmocka_unit_test(a_merged_step_repeats_from_its_own_state_with_its_own_time),
        cmocka_unit_test(a_step_that_was_only_slow_waits_for_its_rescue_and_is_then_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
