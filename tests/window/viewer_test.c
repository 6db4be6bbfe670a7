// The replay viewer, on the logs of a real match with one desync.
#include "tests/window/support.h"

#include <stdlib.h>

#include "client/window/viewer/viewer.h"
#include "games/arena/arena.h"
#include "games/games.h"
#include "platform/os/files.h"
#include "tools/rig/rig.h"

enum {
    BAD_TICK = 300,
    LAST_TICK = 900
};

static const instep_game *const no_games[] = {NULL};

static rig *match;
static canvas *picture;
static viewer v;

static int record_match(void **fixture) {
    (void)fixture;
    rig_config config = rig_config_default(&arena_game, 2, 7);
    config.keep_logs = true;
    config.server.last_tick = LAST_TICK;
    match = rig_create(&config, NULL);
    instep_client_config client = instep_client_config_default();
    client.bot = true;
    for (client.seat = 0; client.seat < 2; client.seat++) {
        client.corrupt_field = client.seat == 1 ? "ships[1].pos.x" : NULL;
        client.corrupt_tick = BAD_TICK;
        rig_add(match, client, NULL, NULL);
    }
    picture = black_canvas(960, 540);
    return rig_run_to_end(match, 60 * SECOND) ? 0 : 1;
}

static int forget_match(void **fixture) {
    (void)fixture;
    rig_destroy(match);
    canvas_destroy(picture);
    return 0;
}

static span log_named(const char *prefix) {
    const memory_log *log = memory_store_find(&match->server_logs, prefix);
    assert_non_null(log);
    return buffer_span(&log->bytes);
}

static instep_status open_log(span bytes, window_log log, instep_error *error) {
    const window_base d = window_base_make(&(window_options){0});
    log.path = "some.instep";
    const instep_status status = viewer_start(&v, &d, memory_source(bytes), &log, error);
    if (status == INSTEP_OK) {
        viewer_advance(&v, 1);
        viewer_draw(&v, picture);
    }
    return status;
}

static void view(const char *prefix, const instep_game *const *games) {
    assert_int_equal(open_log(log_named(prefix), (window_log){.games = games}, NULL), INSTEP_OK);
}

// Returns the tick after that.
static uint64_t give(SDL_Event event) {
    viewer_input(&v, &event);
    viewer_advance(&v, v.now_us);
    return v.playback.tick;
}

static uint64_t wait_ms(uint32_t duration_ms) {
    for (uint32_t i = 0; i < duration_ms; i += 10) {
        viewer_advance(&v, v.now_us + 10 * MS);
    }
    return v.playback.tick;
}

static bool shows(int size, const char *text) {
    viewer_draw(&v, picture);
    return shows_text(picture, size, text);
}

static SDL_Event mouse(SDL_EventType type, float share_of_track) {
    const int x = (int)(v.track.x + v.track.w * share_of_track);
    if (type == SDL_MOUSEMOTION) {
        return (SDL_Event){.motion = {.type = type, .x = x, .y = (int)v.track.y}};
    }
    return (SDL_Event){
        .button = {.type = type, .button = SDL_BUTTON_LEFT, .x = x, .y = (int)v.track.y}};
}

TEST(plays_in_real_time_pauses_changes_speed_and_stops_at_the_end) {
    view("match", builtin_games);
    assert_in_range(wait_ms(1000), 61, 62);
    const uint64_t paused = give(KEY_DOWN(SPACE, SPACE));
    assert_int_equal(wait_ms(500), paused);
    give(KEY_DOWN(UP, UP));
    give(KEY_DOWN(UP, UP));
    give(KEY_DOWN(SPACE, SPACE));
    assert_in_range(wait_ms(1000), paused + 240, paused + 241);
    assert_int_equal(wait_ms(4000), LAST_TICK);
    assert_false(v.playing);
    assert_int_equal(give(KEY_DOWN(SPACE, SPACE)), 0);
    viewer_finish(&v);
}

TEST(a_step_back_undoes_a_step_forward) {
    view("match", builtin_games);
    assert_int_equal(give(KEY_DOWN(LEFT, LEFT)), 0);
    assert_int_equal(give(KEY_DOWN(END, END)), LAST_TICK);
    assert_int_equal(give(KEY_DOWN(RIGHT, RIGHT)), LAST_TICK);
    assert_int_equal(give(KEY_DOWN(LEFT, LEFT)), LAST_TICK - 1);
    const uint64_t hash = instep_replay_get_info(v.playback.replay)->hash;
    assert_int_equal(give(KEY_DOWN(RIGHT, RIGHT)), LAST_TICK);
    give(KEY_DOWN(LEFT, LEFT));
    assert_int_equal(instep_replay_get_info(v.playback.replay)->hash, hash);
    viewer_finish(&v);
}

TEST(the_timeline_is_clicked_and_dragged_and_snaps_to_a_desync) {
    view("match", builtin_games);
    assert_true(count_pixels(picture, box_inset(v.track, -12), COLOUR_BAD) > 20);
    assert_in_range(give(mouse(SDL_MOUSEBUTTONDOWN, 0.5F)), 448, 452);
    assert_int_equal(give(mouse(SDL_MOUSEMOTION, 2)), LAST_TICK);
    assert_int_equal(give(mouse(SDL_MOUSEMOTION, 0.337F)), BAD_TICK);
    give(mouse(SDL_MOUSEBUTTONUP, 0.337F));
    assert_int_equal(give(mouse(SDL_MOUSEMOTION, 0.9F)), BAD_TICK);
    assert_int_equal(give(KEY_DOWN(P, p)), 1);
    assert_int_equal(give(KEY_DOWN(N, n)), BAD_TICK);
    viewer_finish(&v);
}

TEST(a_desync_log_opens_at_the_bad_tick_with_the_object_ringed) {
    view("desync", builtin_games);
    assert_int_equal(wait_ms(500), BAD_TICK);
    assert_true(shows(16, "Desync at tick 300"));
    assert_true(shows(12, "1 field differs"));
    assert_true(shows(13, "ships[1].pos.x"));
    assert_true(shows(12, v.playback.diff.entries[0].client));
    spot ship;
    assert_true(v.game_view.painter->locate(
        v.game_view.picture, world_state(playback_bad_world(&v.playback, BAD_SERVER)), "ships[1]",
        &ship));
    const box around = box_inset((box){ship.centre.x, ship.centre.y, 0, 0}, -55);
    assert_true(count_pixels(picture, around, COLOUR_WARN) > 40);
    assert_int_equal(give(KEY_DOWN(LEFT, LEFT)), BAD_TICK - 1);
    give(KEY_DOWN(SPACE, SPACE));
    assert_int_equal(wait_ms(500), BAD_TICK);
    viewer_finish(&v);
}

TEST(without_the_game_the_stored_states_are_listed) {
    view("desync", no_games);
    assert_true(shows(13, "Stored states only"));
    assert_true(shows(13, "arena at tick 300, as the server had it"));
    assert_true(shows(12, "ships[1].pos.x"));
    assert_int_equal(give(KEY_DOWN(LEFT, LEFT)), BAD_TICK - 1);
    assert_true(shows(13, "arena at tick 299"));
    assert_int_equal(give(KEY_DOWN(RIGHT, RIGHT)), BAD_TICK);
    viewer_finish(&v);
}

TEST(another_rules_version_is_named_and_not_drawn) {
    instep_game newer = arena_game;
    newer.rules_version = 77;
    view("match", (const instep_game *const[]){&newer, NULL});
    assert_says(v.playback.no_game.message, "77");
    assert_true(shows(12, "half_size"));
    viewer_finish(&v);
}

TEST(a_cut_log_plays_its_prefix_with_a_warning) {
    const span whole = log_named("match");
    const window_log log = {.games = builtin_games};
    assert_int_equal(open_log((span){whole.data, whole.size / 2}, log, NULL), INSTEP_OK);
    assert_true(shows(13, "the log ends early"));
    assert_in_range(give(KEY_DOWN(END, END)), 1, LAST_TICK - 1);
    viewer_finish(&v);
}

static void append_piece(void *bytes, span piece) {
    put_bytes(bytes, piece.data, piece.size);
}

static snapshot no_state(void *user) {
    (void)user;
    return (snapshot){0};
}

static span empty_frame(void *user, uint64_t tick) {
    (void)user;
    (void)tick;
    return (span){(const uint8_t *)"", 0};
}

TEST(a_log_that_ends_in_a_crash_says_so) {
    const span whole = log_named("match");
    log_file *file = log_file_open(memory_source(whole), NULL);
    assert_non_null(file);
    buffer bytes = {0};
    put_bytes(&bytes, whole.data, (size_t)log_entry_at(file, 1)->offset);
    log_file_close(file);
    const step_attempt step = {.tick = 1, .state_before = no_state, .frame_body = empty_frame};
    assert_true(failed_step_put(&step, STEP_CRASHED, 11, append_piece, &bytes));
    const window_log log = {.games = builtin_games};
    assert_int_equal(open_log(buffer_span(&bytes), log, NULL), INSTEP_OK);
    assert_true(shows(13, "crashed on tick 1"));
    assert_false(shows(13, "ends early"));
    viewer_finish(&v);
    buffer_free(&bytes);
}

TEST(a_desync_log_cut_anywhere_is_shown_or_refused_as_damaged) {
    const span whole = log_named("desync");
    uint32_t shown = 0;
    for (size_t size = 0; size < whole.size; size += whole.size / 40) {
        const instep_status status =
            open_log((span){whole.data, size}, (window_log){.games = builtin_games}, NULL);
        if (status == INSTEP_OK) {
            assert_int_not_equal(v.playback.warning.status, INSTEP_OK);
            assert_int_equal(give(KEY_DOWN(END, END)), v.playback.last_tick);
            shown++;
        } else {
            assert_int_equal(status, INSTEP_ERROR_DAMAGED);
        }
        viewer_finish(&v);
    }
    assert_true(shown > 0);
}

TEST(a_tick_that_the_log_lacks_is_refused_with_its_range) {
    instep_error error;
    const window_log log = {.games = builtin_games, .has_start = true, .start_tick = LAST_TICK + 1};
    assert_int_equal(open_log(log_named("match"), log, &error), INSTEP_ERROR_ARGUMENT);
    assert_says(error.message, "from 0 to 900");
    viewer_finish(&v);
}

TEST(a_screenshot_needs_no_display) {
    file_path folder;
    file_path log;
    file_path png;
    assert_int_equal(folder_make_temporary(&folder, NULL), INSTEP_OK);
    path_join(&log, folder.text, "a.instep", NULL);
    path_join(&png, folder.text, "a.png", NULL);
    const span bytes = log_named("desync");
    assert_int_equal(file_write_private(log.text, bytes.data, bytes.size, NULL), INSTEP_OK);
    SDL_setenv("SDL_VIDEODRIVER", "none", 1);

    const window_log wanted = {.path = log.text, .games = builtin_games};
    instep_error error = {0};
    assert_int_equal(
        window_view(&(window_options){.screenshot = png.text}, &wanted, &error, &error), INSTEP_OK);
    assert_int_equal(error.status, INSTEP_OK);
    assert_true(path_exists(png.text));
    assert_int_equal(window_view(&(window_options){0}, &wanted, NULL, &error),
                     INSTEP_ERROR_ARGUMENT);
    assert_says(error.message, "no display");
    folder_remove(folder.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plays_in_real_time_pauses_changes_speed_and_stops_at_the_end),
        cmocka_unit_test(a_step_back_undoes_a_step_forward),
        cmocka_unit_test(the_timeline_is_clicked_and_dragged_and_snaps_to_a_desync),
        cmocka_unit_test(a_desync_log_opens_at_the_bad_tick_with_the_object_ringed),
        cmocka_unit_test(without_the_game_the_stored_states_are_listed),
        cmocka_unit_test(another_rules_version_is_named_and_not_drawn),
        cmocka_unit_test(a_log_that_ends_in_a_crash_says_so),
        cmocka_unit_test(a_cut_log_plays_its_prefix_with_a_warning),
        cmocka_unit_test(a_desync_log_cut_anywhere_is_shown_or_refused_as_damaged),
        cmocka_unit_test(a_tick_that_the_log_lacks_is_refused_with_its_range),
        cmocka_unit_test(a_screenshot_needs_no_display),
    };
    return cmocka_run_group_tests(tests, record_match, forget_match);
}
