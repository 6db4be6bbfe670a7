// Both windows on a module in each shape that the game API allows, in virtual time.
#include "tests/window/support.h"

#include <instep/window.h>

#include "client/window/play/play.h"
#include "client/window/viewer/viewer.h"
#include "tests/match/tally.h"
#include "tools/rig/rig.h"

enum {
    PLAIN = TALLY_SAVE | TALLY_DESCRIBED,
    GLOBALS = PLAIN | TALLY_GLOBAL,
    NO_SAVE = TALLY_HASH | TALLY_GLOBAL,
    RELAYED = 256, // not the game's, but the server's
    BAD_TICK = 200,
    GREEN = 0x00ff00
};

static uint64_t drawn_tick;

// The square's place shows the lowest bit of the sum, which is what a fault changes.
static void draw(const void *state, const instep_canvas *c) {
    const tally *t = state;
    drawn_tick = t->tick;
    instep_draw_rect(c, t->sum % 2 ? 400 : 200, 100, 40, 40, GREEN);
}

static bool read_controls(const void *state, const instep_controls *c) {
    (void)state;
    ((ledger_held *)c->held)->value = instep_key_held(c, '2');
    return instep_key_pressed(c, INSTEP_KEY_ENTER);
}

static tally_copy *make_game(uint32_t index, unsigned traits) {
    tally_copy *copy = tally_make(index, traits);
    copy->game.draw = draw;
    copy->game.controls = read_controls;
    return copy;
}

static rig *match;
static rig_client *us;
static play_window play;
static viewer v;
static canvas *picture;

static void steer(rig_client *c) {
    play_steer(&play, c->rig->now_us);
}

static void absorb(rig_client *c) {
    (void)c;
    play_after_update(&play);
}

static void ignore_event(void *user, const instep_event *event) {
    (void)user;
    (void)event;
}

static void open_match(unsigned traits, uint64_t last_tick) {
    rig_config config = rig_config_default(&make_game(0, traits)->game, 1, 1);
    if (traits & RELAYED) {
        config.server.game = NULL;
        config.server.relay = true;
    }
    config.keep_logs = true;
    config.server.last_tick = last_tick;
    match = rig_create(&config, NULL);
    assert_non_null(match);
    picture = black_canvas(960, 540);
}

static rig_client *add_player(const tally_copy *copy) {
    instep_client_config config = instep_client_config_default();
    config.game = &copy->game;
    const instep_link link = rig_link("lan");
    rig_client *client = rig_add(match, config, &link, NULL);
    assert_non_null(client);
    return client;
}

static void open_window(const tally_copy *copy) {
    us = add_player(copy);
    us->before_update = steer;
    us->after_update = absorb;
    const window_base window = window_base_make(&(window_options){.fps = 60});
    play_start(&play, &window,
               &(window_match){.client = us->client,
                               .transport = us->transport,
                               .link = rig_link("lan"),
                               .address = "example:7420",
                               .event = ignore_event},
               match->now_us);
}

static int close_all(void **fixture) {
    (void)fixture;
    play_finish(&play);
    viewer_finish(&v);
    rig_destroy(match);
    canvas_destroy(picture);
    play = (play_window){0};
    v = (viewer){0};
    match = NULL;
    picture = NULL;
    return 0;
}

static void give(SDL_Event event) {
    play_input(&play, &event, match->now_us);
    rig_run(match, SECOND / 2);
}

static bool play_shows(int size, const char *text) {
    play_draw(&play, picture);
    return shows_text(picture, size, text);
}

static uint32_t count_all(colour ink) {
    return count_pixels(picture, canvas_box(picture), ink);
}

static const tally *our_state(void) {
    return instep_client_view(us->client)->confirmed;
}

static tally_copy *view(const memory_store *logs, const char *prefix, unsigned traits) {
    tally_copy *copy = make_game(5, traits);
    const memory_log *log = memory_store_find(logs, prefix);
    assert_non_null(log);
    const window_base window = window_base_make(&(window_options){0});
    const window_log how = {.path = "some.instep",
                            .games = (const instep_game *const[]){&copy->game, NULL}};
    assert_int_equal(viewer_start(&v, &window, memory_source(buffer_span(&log->bytes)), &how, NULL),
                     INSTEP_OK);
    viewer_advance(&v, 1);
    viewer_draw(&v, picture);
    return copy;
}

// Playing -------------------------------------------------------------------------------------

TEST(every_shape_is_drawn_and_steered) {
    static const unsigned shapes[] = {PLAIN, TALLY_SAVE, GLOBALS, NO_SAVE, TALLY_HASH};
    for (size_t i = 0; i < SDL_arraysize(shapes); i++) {
        close_all(NULL);
        open_match(shapes[i], 0);
        open_window(make_game(1, shapes[i]));
        rig_run(match, 2 * SECOND);
        give(KEY_DOWN(2, 2));
        give(KEY_DOWN(RETURN, RETURN));
        assert_int_equal(our_state()->held[0], 1);
        assert_int_equal(our_state()->commands[0], 1);
        assert_true(play_shows(13, "in time and in sync"));
        assert_true(count_all(GREEN) > 1000);
        assert_int_equal(drawn_tick, play.status->tick);
    }
}

TEST(a_key_that_the_game_has_taken_is_the_windows_only_while_the_keys_are_listed) {
    open_match(PLAIN, 0);
    open_window(make_game(1, PLAIN));
    rig_run(match, 2 * SECOND);
    const uint32_t delay_us = play.match.link.up.delay_us;
    give(KEY_DOWN(2, 2));
    give(KEY_UP(2, 2));
    assert_int_equal(play.match.link.up.delay_us, delay_us);
    assert_false(play_shows(12, "lag"));
    assert_true(play_shows(12, "2 Enter"));
    give(KEY_DOWN(F1, F1));
    give(KEY_DOWN(2, 2));
    assert_true(play.match.link.up.delay_us > delay_us);
    assert_int_equal(our_state()->held[0], 0);
}

TEST(a_missing_function_is_named_and_the_other_still_works) {
    open_match(PLAIN, 0);
    tally_copy *copy = make_game(1, PLAIN);
    copy->game.draw = NULL;
    open_window(copy);
    rig_run(match, 2 * SECOND);
    give(KEY_DOWN(2, 2));
    assert_int_equal(our_state()->held[0], 1);
    assert_true(play_shows(13, "Give the game `draw` for a picture here;"));
    assert_true(play_shows(12, "commands[0]"));

    close_all(NULL);
    open_match(PLAIN, 0);
    copy = make_game(1, PLAIN);
    copy->game.controls = NULL;
    open_window(copy);
    rig_run(match, 2 * SECOND);
    assert_true(play_shows(13, "Give the game `controls` to play"));
    assert_true(count_all(GREEN) > 1000);
}

TEST(keys_that_a_game_cannot_have_are_not_offered) {
    static const unsigned shapes[] = {PLAIN, GLOBALS, NO_SAVE, TALLY_HASH};
    for (size_t i = 0; i < SDL_arraysize(shapes); i++) {
        const bool saves = shapes[i] & TALLY_SAVE;
        close_all(NULL);
        open_match(shapes[i], 0);
        open_window(make_game(1, shapes[i]));
        rig_run(match, SECOND);
        assert_int_equal(play_shows(12, "predict"), saves);
        assert_int_equal(play_shows(12, "ghost"), shapes[i] == PLAIN);
        give(KEY_DOWN(F1, F1));
        assert_int_equal(play_shows(13, "next game loop"), saves);
        assert_int_equal(play_shows(13, "confirmed outlines"), shapes[i] == PLAIN);
    }
}

TEST(keys_that_a_game_cannot_have_say_why) {
    open_match(GLOBALS, 0);
    open_window(make_game(1, GLOBALS));
    rig_run(match, 2 * SECOND);
    give(KEY_DOWN(R, r));
    give(KEY_DOWN(G, g));
    assert_true(play.status->predict);
    assert_false(play.ghost);
    assert_true(play_shows(12, "is a `single_world` game"));

    close_all(NULL);
    open_match(NO_SAVE, 0);
    open_window(make_game(1, NO_SAVE));
    rig_run(match, 2 * SECOND);
    give(KEY_DOWN(R, r));
    give(KEY_DOWN(L, l));
    assert_false(play.status->predict);
    assert_int_equal(play.status->loop, INSTEP_LOOP_FIXED);
    assert_true(play_shows(12, "Prediction: rolling back needs"));
    assert_true(play_shows(12, "Loop: coming back"));
}

TEST(a_game_that_cannot_save_is_seen_catching_up_and_its_desync_is_final) {
    open_match(NO_SAVE, 0);
    add_player(make_game(2, NO_SAVE));
    rig_run(match, 10 * SECOND);
    tally_copy *copy = make_game(1, NO_SAVE);
    open_window(copy);
    us->step_cost_us = 5 * MS;
    while (play.status->progress < 0.3F && match->now_us < 30 * SECOND) {
        rig_run(match, 10 * MS);
    }
    assert_true(play_shows(20, "Catching up"));
    assert_int_equal(count_all(GREEN), 0);
    rig_run(match, 10 * SECOND);
    assert_true(play_shows(13, "in time and in sync"));

    copy->fault_tick = play.status->tick + 10;
    rig_run(match, 20 * SECOND);
    assert_true(play_shows(20, "Out of sync"));
    assert_true(play_shows(13, "it is final"));
    view(&match->server_logs, "desync", NO_SAVE);
    assert_true(shows_text(picture, 13, "match.instep with --at"));
    assert_int_equal(v.playback.warning.status, INSTEP_OK);
}

// Viewing -------------------------------------------------------------------------------------

static void record(unsigned traits, uint64_t fault_tick) {
    open_match(traits, 600);
    tally_copy *copy = make_game(1, traits);
    copy->fault_tick = fault_tick;
    add_player(copy);
    assert_true(rig_run_to_end(match, 60 * SECOND));
}

static uint64_t press(SDL_Event event) {
    viewer_input(&v, &event);
    do {
        viewer_advance(&v, v.now_us);
    } while (v.seeking);
    viewer_draw(&v, picture);
    return drawn_tick;
}

static bool outlines_a_square(void) {
    return count_pixels(picture, v.game_area, COLOUR_BAD) > 200 && count_all(GREEN) > 1000;
}

TEST(a_desync_of_a_game_in_globals_shows_both_states_in_one_world) {
    record(GLOBALS, BAD_TICK);
    const tally_copy *copy = view(&match->server_logs, "desync", GLOBALS);
    assert_true(outlines_a_square());
    assert_int_equal(press(KEY_DOWN(LEFT, LEFT)), BAD_TICK - 1);
    assert_false(outlines_a_square());
    press(KEY_DOWN(SPACE, SPACE));
    viewer_advance(&v, v.now_us + SECOND);
    viewer_draw(&v, picture);
    assert_int_equal(v.playback.tick, BAD_TICK);
    assert_true(outlines_a_square());
    assert_int_equal(press(KEY_DOWN(RIGHT, RIGHT)), v.playback.tick);
    assert_int_equal(v.playback.warning.status, INSTEP_OK);
    assert_int_equal(copy->most_worlds, 1);
}

TEST(a_game_that_cannot_save_is_sought_a_little_at_a_time) {
    record(NO_SAVE, 0);
    view(&match->server_logs, "match", NO_SAVE);
    assert_false(playback_seek_until(&v.playback, 500, 0));
    assert_in_range(v.playback.tick, 2, 10);
    assert_int_equal(press(KEY_DOWN(END, END)), 600);
    assert_int_equal(press(KEY_DOWN(LEFT, LEFT)), 599);
    press(KEY_DOWN(TAB, TAB));
    assert_true(shows_text(picture, 13, "The game has no `save`"));
    assert_int_equal(v.playback.warning.status, INSTEP_OK);
}

// The window's player goes wrong among `others` who agree.
static void desync_under_a_relay(uint32_t others) {
    open_match(GLOBALS | RELAYED, 600);
    tally_copy *copy = make_game(1, GLOBALS);
    copy->fault_tick = BAD_TICK;
    for (uint32_t i = 0; i < others; i++) {
        add_player(make_game(2 + i, GLOBALS));
    }
    open_window(copy);
    assert_true(rig_run_to_end(match, 60 * SECOND));
    assert_true(play_shows(13, others > 1 ? "now repaired" : "no majority"));
    assert_false(play_shows(13, "the server's"));
    view(&match->server_logs, "desync", GLOBALS);
    assert_true(outlines_a_square());
    assert_false(shows_text(picture, 12, "server"));
}

TEST(under_a_relay_the_other_world_is_the_majoritys) {
    desync_under_a_relay(2);
    assert_true(shows_text(picture, 12, "The majority's world"));
}

TEST(a_tie_blames_nobody) {
    desync_under_a_relay(1);
    assert_true(shows_text(picture, 12, "The players differ"));
    assert_true(shows_text(picture, 12, "other side"));
}

#define CASE(name) cmocka_unit_test_teardown(name, close_all)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(every_shape_is_drawn_and_steered),
        CASE(a_key_that_the_game_has_taken_is_the_windows_only_while_the_keys_are_listed),
        CASE(a_missing_function_is_named_and_the_other_still_works),
        CASE(keys_that_a_game_cannot_have_are_not_offered),
        CASE(keys_that_a_game_cannot_have_say_why),
        CASE(a_game_that_cannot_save_is_seen_catching_up_and_its_desync_is_final),
        CASE(under_a_relay_the_other_world_is_the_majoritys),
        CASE(a_tie_blames_nobody),
        CASE(a_desync_of_a_game_in_globals_shows_both_states_in_one_world),
        CASE(a_game_that_cannot_save_is_sought_a_little_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
