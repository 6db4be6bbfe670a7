// The viewer's plots of the network, on logs whose figures are made up.
#include "tests/window/support.h"

#include "base/units.h"
#include "client/window/viewer/viewer.h"
#include "tests/log/recording.h"

enum {
    SECONDS = 100,
    OUTAGE_S = 60, // the last seat is cut off for the second that ends here
    CHANGE_S = 30  // and its link turns mobile here
};

static const instep_game *const no_games[] = {NULL};

static viewer v;
static canvas *picture;
static recording *written;

static void play_a_second(instep_link_stats *link, uint32_t seat, bool mobile, bool cut_off) {
    link->rtt_us = mobile ? 163 * MS : (20 + seat % 7) * MS;
    link->jitter_us = link->rtt_us / 10;
    link->loss_up = link->loss_down = cut_off ? 1 : 0;
    link->input_delay_us = link->rtt_us + 30 * MS;
    link->buffered_ticks = 2;
    link->played_us += SECOND;
    link->stalls += cut_off ? 9 : 0;
    link->bytes_up += cut_off ? 0 : 3800;
    link->bytes_down += 9100;
}

// With no players there are no figures, as in a log of release 1.0.
static void view_log(uint32_t players) {
    static instep_link_stats links[256];
    memset(links, 0, sizeof links);
    written = recording_create(1, 0);
    recording_open(written);
    network_log writer = {0};
    for (uint64_t second = 1; second <= SECONDS; second++) {
        // The log is the last seat's own, so its tick stands still during the outage.
        const uint64_t played = second == OUTAGE_S ? second - 1 : second;
        const network_moment now = {played * RECORDING_TICK_RATE, second * SECOND};
        recording_play(written, now.tick);
        for (uint32_t seat = 0; seat < players; seat++) {
            const bool last = seat + 1 == players;
            play_a_second(&links[seat], seat, last && second > CHANGE_S,
                          last && second == OUTAGE_S);
        }
        if (players > 0) {
            network_log_sample(&writer, written->log, now, 0, links, players);
        }
        if (players > 0 && second == CHANGE_S) {
            injected_link mobile = {.link = instep_link_default()};
            instep_link_profile(&mobile.link, "mobile", NULL);
            network_log_link(&writer, written->log, now, players - 1, &mobile, 0);
        }
    }
    network_log_free(&writer);
    recording_close(written);
    const window_base window = window_base_make(&(window_options){0});
    const window_log log = {
        .path = "some.instep", .games = no_games, .has_start = true, .start_tick = 500};
    assert_int_equal(viewer_start(&v, &window, memory_source(recording_bytes(written)), &log, NULL),
                     INSTEP_OK);
    picture = black_canvas(960, 600);
    viewer_draw(&v, picture);
}

static void close_log(void) {
    viewer_finish(&v);
    canvas_destroy(picture);
    recording_destroy(written);
}

static void give(SDL_Event event) {
    viewer_input(&v, &event);
    viewer_advance(&v, 1);
    viewer_draw(&v, picture);
}

static void click(float share_of_track, float y) {
    give((SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                .button = SDL_BUTTON_LEFT,
                                .x = (int)(v.track.x + v.track.w * share_of_track),
                                .y = (int)y}});
    give((SDL_Event){.type = SDL_MOUSEBUTTONUP});
}

TEST(the_troubled_player_is_plotted_first_and_an_outage_lies_under_its_tick) {
    for (uint32_t players = 2; players <= 256; players += 254) {
        view_log(players);
        assert_true(shows_text(picture, 11, "163 ms"));
        assert_true(shows_text(picture, 11, "9.1 kB/s"));
        assert_true(shows_text(picture, 11, "simulated link: mobile"));
        assert_int_equal(shows_text(picture, 11, "1 of 256, worst first"), players == 256);
        const box strips = v.network.strips;
        const box second = {v.track.x + v.track.w * (OUTAGE_S - 1) / SECONDS, strips.y,
                            v.track.w / SECONDS, strips.h};
        assert_true(count_pixels(picture, second, COLOUR_BAD) > 30);
        assert_int_equal(count_pixels(picture, box_inset(second, -1), COLOUR_BAD),
                         count_pixels(picture, strips, COLOUR_BAD));
        close_log();
    }
}

TEST(keys_and_clicks_choose_a_player_and_a_tick) {
    view_log(256);
    click(0.595F, v.network.plots.y + 10);
    assert_true(shows_text(picture, 11, "100%"));
    assert_false(shows_text(picture, 11, "2 ticks")); // the server cannot know its buffer then
    click(0.1F, v.network.plots.y + 10);
    assert_true(shows_text(picture, 11, "2 ticks"));
    assert_true(shows_text(picture, 11, "seat 255's simulated link: none"));
    click(0.5F, v.network.strips.y + 35);
    assert_true(shows_text(picture, 11, "seat 1's"));
    for (int i = 0; i < 300; i++) {
        const SDL_Event next = KEY_DOWN(J, j);
        viewer_input(&v, &next);
    }
    give(KEY_DOWN(K, k));
    assert_true(shows_text(picture, 11, "seat 253's"));
    give(KEY_DOWN(I, i));
    assert_false(shows_text(picture, 11, "round trip"));
    close_log();
}

TEST(a_log_without_figures_has_no_panel) {
    view_log(0);
    give(KEY_DOWN(J, j));
    assert_float_equal(network_panel_height(&v.network), 0, 0);
    assert_false(shows_text(picture, 12, "network"));
    close_log();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_troubled_player_is_plotted_first_and_an_outage_lies_under_its_tick),
        cmocka_unit_test(keys_and_clicks_choose_a_player_and_a_tick),
        cmocka_unit_test(a_log_without_figures_has_no_panel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
