// The play window on a real client and server, in virtual time.
#include "tests/window/support.h"

#include <stdlib.h>

#include "client/window/play/play.h"
#include "client/window/play/tuning.h"
#include "games/arena/arena.h"
#include "tools/rig/rig.h"

// Seat 0 has the window.
typedef struct test_match {
    rig *rig;
    rig_client *us;
    play_window play;
    canvas *canvas;
    SDL_Event queue[16]; // for the next render frame
    size_t queued;
    uint32_t events, starts, shots, thrusts; // the last two as the server saw them
    bool thrusting;
} test_match;

static void feed_window(rig_client *c) {
    test_match *s = c->user;
    for (size_t i = 0; i < s->queued; i++) {
        play_input(&s->play, &s->queue[i], s->rig->now_us);
    }
    s->queued = 0;
    play_steer(&s->play, s->rig->now_us);
}

static void absorb(rig_client *c) {
    play_after_update(&((test_match *)c->user)->play);
}

static void count_event(void *user, const instep_event *event) {
    (void)event;
    ((test_match *)user)->events++;
}

static void count_inputs(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    (void)hash;
    test_match *s = user;
    const bool thrusting = ((const arena_held *)tick->held)[0].thrust;
    s->shots += tick->command_count;
    s->thrusts += thrusting && !s->thrusting;
    s->thrusting = thrusting;
}

static instep_client_config named(const char *name, uint32_t seat) {
    instep_client_config config = instep_client_config_default();
    config.name = name;
    config.seat = seat;
    return config;
}

static test_match *open_fixture(rig_config config, instep_client_config client) {
    test_match *s = calloc(1, sizeof *s);
    assert_non_null(s);
    config.server.observer = (instep_observer){s, count_inputs};
    s->rig = rig_create(&config, NULL);
    const instep_link link = rig_link("broadband");
    s->us = rig_add(s->rig, client, &link, NULL);
    assert_non_null(s->us);
    s->us->user = s;
    s->us->before_update = feed_window;
    s->us->after_update = absorb;
    s->canvas = black_canvas(800, 500);
    const window_base d = window_base_make(&(window_options){.fps = 60});
    play_start(&s->play, &d,
               &(window_match){.client = s->us->client,
                               .transport = s->us->transport,
                               .link = link,
                               .address = "example:7420",
                               .auto_predict = true,
                               .user = s,
                               .event = count_event},
               0);
    return s;
}

static test_match *play_alone(void) {
    test_match *s = open_fixture(rig_config_default(&arena_game, 1, 1), named("ann", 0));
    rig_run(s->rig, 3 * SECOND);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_PLAYING);
    return s;
}

static void close_fixture(test_match *s) {
    play_finish(&s->play);
    rig_destroy(s->rig);
    canvas_destroy(s->canvas);
    free(s);
}

static void give(test_match *s, SDL_Event event, uint64_t then_us) {
    s->queue[s->queued++] = event;
    rig_run(s->rig, then_us);
}

static bool shows(test_match *s, int size, const char *text) {
    play_draw(&s->play, s->canvas);
    return shows_text(s->canvas, size, text);
}

TEST(taps_of_5_ms_count_once_at_20_and_240_fps) {
    for (uint32_t fps = 20; fps <= 240; fps += 220) {
        test_match *s = play_alone();
        s->us->fps = fps;
        give(s, KEY_DOWN(0, 0), 12 * SECOND); // held input, unlike a command, may be lost
        for (uint32_t tap = 0; tap < 50; tap++) {
            give(s, KEY_DOWN(UP, UP), 0);
            give(s, KEY_DOWN(SPACE, SPACE), 5 * MS);
            give(s, KEY_UP(UP, UP), 0);
            give(s, KEY_UP(SPACE, SPACE), 250 * MS + tap * 1370);
        }
        rig_run(s->rig, SECOND);
        assert_int_equal(s->shots, 50);
        assert_int_equal(s->thrusts, 50);
        assert_false(s->thrusting);
        close_fixture(s);
    }
}

TEST(a_held_fire_key_repeats_at_the_guns_rate_not_the_keyboards) {
    test_match *s = play_alone();
    SDL_Event press = KEY_DOWN(SPACE, SPACE);
    for (int i = 0; i < 30; i++) {
        give(s, press, 30 * MS);
        press.key.repeat = 1;
    }
    give(s, KEY_UP(SPACE, SPACE), SECOND);
    assert_int_equal(s->shots, 1 + 900 / ARENA_FIRE_REPEAT_MS);
    close_fixture(s);
}

TEST(connecting_and_the_lobby_say_where_and_who) {
    test_match *s = open_fixture(rig_config_default(&arena_game, 3, 1), named("ann", 0));
    assert_true(shows(s, 20, "Connecting"));
    assert_true(shows(s, 13, "example:7420"));
    rig_add(s->rig, named("Zoë %s", 1), NULL, NULL);
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 13, "2 of 3 are here"));
    assert_true(shows(s, 13, "ann (you)"));
    assert_true(shows(s, 13, "Zoë %s"));
    assert_true(s->events > 0);
    close_fixture(s);
}

TEST(the_lobby_names_the_player_who_holds_up_the_start) {
    test_match *s = open_fixture(rig_config_default(&arena_game, 3, 1), named("ann", 0));
    rig_client *silent = rig_add(s->rig, named("bob", 1), NULL, NULL);
    rig_run(s->rig, 2 * SECOND);
    silent->frozen_until_us = s->rig->now_us + 6 * SECOND;
    rig_run(s->rig, 2 * SECOND);
    rig_add(s->rig, named("cy", 2), NULL, NULL);
    rig_run(s->rig, 2 * SECOND);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_LOBBY);
    assert_true(shows(s, 20, "Waiting for bob"));
    rig_run(s->rig, 5 * SECOND);
    assert_false(shows(s, 20, "Waiting"));
    close_fixture(s);
}

TEST(the_overlays_loss_follows_an_outage_and_its_end_within_two_seconds) {
    test_match *s = play_alone();
    for (int notch = 0; notch < 9; notch++) {
        give(s, KEY_DOWN(6, 6), 0);
    }
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 12, "100%, 100%"));
    give(s, KEY_DOWN(0, 0), 2 * SECOND);
    assert_true(shows(s, 12, " 0%, 0%"));
    close_fixture(s);
}

TEST(a_late_join_shows_its_progress) {
    test_match *s = open_fixture(rig_config_default(&arena_game, 1, 1), named("ann", 0));
    s->us->frozen_until_us = 5 * SECOND;
    rig_add(s->rig, named("bob", 1), NULL, NULL);
    while (s->play.status->phase != INSTEP_PHASE_LOADING && s->rig->now_us < 10 * SECOND) {
        rig_run(s->rig, MS);
    }
    assert_true(shows(s, 13, "Fetching the state of the match"));
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 13, "in time and in sync"));
    close_fixture(s);
}

TEST(p_resumes_and_pauses_and_the_window_says_who_paused) {
    test_match *s = play_alone();
    rig_client *other = rig_add(s->rig, named("bob", 1), NULL, NULL);
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 12, "joined"));
    assert_int_equal(instep_client_pause(other->client, true, NULL), INSTEP_OK);
    rig_run(s->rig, SECOND);
    assert_true(shows(s, 20, "Paused by bob"));
    give(s, KEY_DOWN(P, p), SECOND);
    assert_false(shows(s, 20, "Paused"));
    give(s, KEY_DOWN(P, p), SECOND);
    assert_true(shows(s, 20, "Paused by you"));
    close_fixture(s);
}

TEST(classic_lockstep_says_whom_it_waits_for) {
    rig_config config = rig_config_default(&arena_game, 2, 1);
    config.server.late = INSTEP_LATE_WAIT;
    test_match *s = open_fixture(config, named("ann", 0));
    rig_client *other = rig_add(s->rig, named("bob", 1), NULL, NULL);
    rig_run(s->rig, 3 * SECOND);
    assert_false(shows(s, 20, "Waiting"));
    other->frozen_until_us = s->rig->now_us + 2 * SECOND;
    rig_run(s->rig, 1500 * MS);
    assert_true(shows(s, 20, "Waiting for bob"));
    close_fixture(s);
}

TEST(a_dead_server_shows_as_reconnecting_and_then_as_lost) {
    test_match *s = play_alone();
    rig_kill_server(s->rig);
    rig_run(s->rig, 6 * SECOND);
    assert_true(shows(s, 20, "Reconnecting"));
    rig_run(s->rig, 60 * SECOND);
    assert_true(shows(s, 20, "Disconnected"));
    close_fixture(s);
}

TEST(a_desync_banner_names_the_file_to_send) {
    instep_client_config client = named("ann", 0);
    client.corrupt_field = "ships[0].pos.x";
    client.corrupt_tick = 100;
    test_match *s = open_fixture(rig_config_default(&arena_game, 1, 1), client);
    rig_run(s->rig, 6 * SECOND);
    assert_true(shows(s, 12, "Desync at tick 100, now repaired"));
    assert_true(shows(s, 12, "desync-100-seat0.instep"));
    close_fixture(s);
}

TEST(keys_change_the_real_link) {
    test_match *s = play_alone();
    give(s, KEY_DOWN(N, n), 0);
    give(s, KEY_DOWN(N, n), 10 * SECOND);
    assert_true(shows(s, 12, "mobile"));
    assert_in_range(s->play.status->rtt_us, 120 * MS, 220 * MS);
    assert_true(graph_peak(&s->play.meter.rtt_ms) > 120);
    assert_in_range((uint32_t)s->play.meter.bytes_up_per_s, 1000, 16000);
    give(s, KEY_DOWN(0, 0), 15 * SECOND);
    assert_in_range(s->play.status->rtt_us, 0, 40 * MS);
    close_fixture(s);
}

TEST(tuning_moves_by_notches_from_any_value_and_stops_at_the_ends) {
    instep_link link = rig_link("wifi");
    const SDL_Keycode less_lag = SDLK_1;
    const SDL_Keycode more_loss = SDLK_6;
    assert_true(tune_link(&link, less_lag, false));
    assert_int_equal(link.up.delay_us + link.down.delay_us, 50 * MS);
    for (int i = 0; i < 20; i++) {
        tune_link(&link, less_lag, false);
        tune_link(&link, more_loss, false);
    }
    assert_int_equal(link.down.delay_us, 0);
    assert_float_equal(link.down.loss, 1, 0);
    assert_true(tune_link(&link, SDLK_n, true));
    assert_int_equal(link.up.delay_us, rig_link("extreme").up.delay_us);
    assert_false(tune_link(&link, SDLK_q, false));
    assert_int_equal(tune_fps(75, false), 144);
    assert_int_equal(tune_fps(240, false), 5);
    assert_int_equal(tune_fps(5, true), 240);
}

TEST(arena_predicts_until_r_turns_it_off) {
    test_match *s = play_alone();
    assert_true(shows(s, 12, "felt, predicted"));
    give(s, KEY_DOWN(R, r), SECOND);
    assert_false(s->play.status->predict);
    assert_true(shows(s, 12, "Prediction: off"));
    close_fixture(s);
}

// A lesson's window at 20 fps, with its spectator. At this size a layout unit is a pixel.
static test_match *open_lesson(instep_loop loop, const char *profile) {
    instep_client_config client = named("ann", 0);
    client.loop = loop;
    test_match *s = open_fixture(rig_config_default(&arena_game, 1, 1), client);
    canvas_resize(s->canvas, 400, 660);
    s->play.window.options.lesson = true;
    s->play.overlay = false;
    s->play.match.auto_predict = false;
    s->us->fps = 20;
    const instep_link link = rig_link(profile);
    instep_transport_set_link(s->us->transport, &link, NULL);
    while (!s->play.rules) {
        rig_run(s->rig, 10 * MS);
    }
    assert_true(server_ghost_prepare(&s->play.server, s->play.rules, &arena_game, &client));
    rig_client *spectator = rig_add(s->rig, client, NULL, NULL);
    spectator->fps = 20;
    s->play.server.client = spectator->client;
    assert_true(rig_run_to_tick(s->rig, 150, 10 * SECOND));
    return s;
}

TEST(the_lesson_says_in_words_how_each_loop_fares) {
    test_match *s = open_lesson(INSTEP_LOOP_FIXED, "lan");
    assert_true(shows(s, 30, "in time and"));
    give(s, KEY_DOWN(L, l), 4 * SECOND);
    assert_true(shows(s, 36, "Do nothing"));
    assert_true(shows(s, 30, "s behind"));
    assert_true(shows(s, 17, "at 33% speed"));
    give(s, KEY_DOWN(L, l), 4 * SECOND);
    assert_true(shows(s, 30, "out of sync"));
    assert_true(shows(s, 17, "That is the lesson."));
    give(s, KEY_DOWN(L, l), 8 * SECOND);
    assert_true(shows(s, 30, "in time and"));
    close_fixture(s);
}

TEST(within_three_seconds_the_ghost_parts_from_a_faulty_loop_and_never_from_the_fixed_one) {
    for (int i = 0; i < 2; i++) {
        const char *profile = i == 0 ? "lan" : "mobile";
        test_match *s = open_lesson(INSTEP_LOOP_FIXED, profile);
        for (int frame = 0; frame < 20; frame++) {
            assert_true(shows(s, 15, "no gap"));
            rig_run(s->rig, 50 * MS);
        }
        close_fixture(s);

        s = open_lesson(INSTEP_LOOP_DO_NOTHING, profile);
        assert_true(shows(s, 15, "far apart"));
        close_fixture(s);

        s = open_lesson(INSTEP_LOOP_DELTA, profile);
        assert_true(shows(s, 15, "gap ×"));
        assert_true(count_pixels(s->canvas, s->play.game_area, COLOUR_BAD) > 20);
        close_fixture(s);
    }
}

TEST(a_lesson_keeps_its_key_bar_and_grows_its_text_at_any_size) {
    static const int sizes[][2] = {{449, 725}, {632, 1036}, {1366, 768}, {1920, 1080}};
    test_match *s = open_lesson(INSTEP_LOOP_FIXED, "lan");
    for (size_t i = 0; i < SDL_arraysize(sizes); i++) {
        canvas_resize(s->canvas, sizes[i][0], sizes[i][1]);
        play_draw(&s->play, s->canvas);
        box all = canvas_box(s->canvas);
        assert_true(s->canvas->scale * 30 > (float)sizes[i][1] / 25); // the verdict's height
        assert_true(lesser(s->play.game_area.w, s->play.game_area.h) > 340);
        assert_true(count_pixels(s->canvas, box_cut_bottom(&all, 26), COLOUR_EDGE) > 300);
    }
    close_fixture(s);
}

TEST(the_delta_loops_desync_is_called_the_lesson_and_not_a_bug) {
    test_match *s = play_alone();
    s->us->fps = 45;
    give(s, KEY_DOWN(L, l), 0);
    give(s, KEY_DOWN(L, l), 4 * SECOND);
    assert_true(shows(s, 12, "This is the lesson"));
    assert_true(shows(s, 12, "felt delay"));
    assert_false(shows(s, 12, "author"));
    give(s, KEY_DOWN(L, l), 4 * SECOND);
    assert_true(shows(s, 12, "felt, predicted"));
    assert_false(shows(s, 12, "author"));
    close_fixture(s);
}

static void count_start(void *user) {
    ((test_match *)user)->starts++;
}

TEST(enter_in_the_hosts_lobby_asks_for_the_start_and_the_lobby_says_so) {
    test_match *s = open_fixture(rig_config_default(&arena_game, 2, 1), named("ann", 0));
    rig_run(s->rig, 2 * SECOND);
    give(s, KEY_DOWN(RETURN, RETURN), SECOND);
    assert_false(shows(s, 13, "Enter"));
    s->play.match.start = count_start;
    assert_true(shows(s, 13, "Press Enter to start"));
    give(s, KEY_DOWN(KP_ENTER, KP_ENTER), SECOND);
    assert_int_equal(s->starts, 1);
    instep_server_start(s->rig->server);
    rig_run(s->rig, 2 * SECOND);
    give(s, KEY_DOWN(RETURN, RETURN), SECOND);
    assert_int_equal(s->starts, 1);
    close_fixture(s);
}

TEST(news_of_a_join_stays_off_the_game) {
    test_match *s = play_alone();
    rig_add(s->rig, named("bob", 1), NULL, NULL);
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 12, "joined"));
    draw_box(s->canvas, s->play.game_area, COLOUR_SPACE);
    assert_true(shows_text(s->canvas, 12, "joined"));
    close_fixture(s);
}

TEST(a_key_does_one_thing_on_any_layout) {
    test_match *s = play_alone();
    give(s, KEY_DOWN(0, 0), 12 * SECOND);
    give(s, key_event(SDL_SCANCODE_R, 0x43a, true), SECOND); // Russian
    assert_false(s->play.status->predict);
    give(s, KEY_DOWN(R, p), SECOND); // Dvorak has its P there
    assert_true(s->play.status->predict);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_PLAYING);
    give(s, KEY_DOWN(W, r), SECOND); // a letter of the window's, on a steering key
    assert_true(s->play.status->predict);
    assert_int_equal(s->thrusts, 1);
    give(s, KEY_DOWN(SEMICOLON, p), SECOND);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_PLAYING);
    close_fixture(s);
}

TEST(a_game_without_a_painter_is_a_live_table) {
    static instep_game module;
    module = arena_game;
    test_match *s = open_fixture(rig_config_default(&module, 1, 1), named("ann", 0));
    rig_run(s->rig, 2 * SECOND);
    assert_true(shows(s, 12, "ships[0].pos.x"));
    assert_false(s->play.status->predict);
    give(s, KEY_DOWN(PAGEDOWN, PAGEDOWN), SECOND);
    assert_false(shows(s, 12, "half_size"));
    close_fixture(s);
}

TEST(escape_closes_the_help_before_it_leaves) {
    test_match *s = play_alone();
    give(s, KEY_DOWN(H, h), SECOND);
    assert_true(shows(s, 13, "less or more jitter"));
    give(s, KEY_DOWN(ESCAPE, ESCAPE), SECOND);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_PLAYING);
    give(s, KEY_DOWN(ESCAPE, ESCAPE), 5 * SECOND);
    assert_int_equal(s->play.status->phase, INSTEP_PHASE_ENDED);
    close_fixture(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taps_of_5_ms_count_once_at_20_and_240_fps),
        cmocka_unit_test(a_held_fire_key_repeats_at_the_guns_rate_not_the_keyboards),
        cmocka_unit_test(connecting_and_the_lobby_say_where_and_who),
        cmocka_unit_test(the_lobby_names_the_player_who_holds_up_the_start),
        cmocka_unit_test(the_overlays_loss_follows_an_outage_and_its_end_within_two_seconds),
        cmocka_unit_test(a_late_join_shows_its_progress),
        cmocka_unit_test(p_resumes_and_pauses_and_the_window_says_who_paused),
        cmocka_unit_test(classic_lockstep_says_whom_it_waits_for),
        cmocka_unit_test(a_dead_server_shows_as_reconnecting_and_then_as_lost),
        cmocka_unit_test(a_desync_banner_names_the_file_to_send),
        cmocka_unit_test(keys_change_the_real_link),
        cmocka_unit_test(tuning_moves_by_notches_from_any_value_and_stops_at_the_ends),
        cmocka_unit_test(arena_predicts_until_r_turns_it_off),
        cmocka_unit_test(the_lesson_says_in_words_how_each_loop_fares),
        cmocka_unit_test(
            within_three_seconds_the_ghost_parts_from_a_faulty_loop_and_never_from_the_fixed_one),
        cmocka_unit_test(a_lesson_keeps_its_key_bar_and_grows_its_text_at_any_size),
        cmocka_unit_test(the_delta_loops_desync_is_called_the_lesson_and_not_a_bug),
        cmocka_unit_test(enter_in_the_hosts_lobby_asks_for_the_start_and_the_lobby_says_so),
        cmocka_unit_test(news_of_a_join_stays_off_the_game),
        cmocka_unit_test(a_key_does_one_thing_on_any_layout),
        cmocka_unit_test(a_game_without_a_painter_is_a_live_table),
        cmocka_unit_test(escape_closes_the_help_before_it_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
