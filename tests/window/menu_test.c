// The join screen, in front of a program that only takes notes.
#include "tests/window/support.h"

#include <stdlib.h>

#include "base/text.h"
#include "client/window/menu/menu.h"
#include "client/window/seat_names.h"
#include "games/games.h"

static menu m;
static canvas *picture;

static struct {
    uint32_t joins, hosts;
    join_request join;
    host_request host;
    const char *refusal;
    instep_listing listings[40];
    uint32_t listing_count, first_listing, gone;
    saved_match saved[2];
} seen;

static instep_status answer(instep_error *error) {
    return seen.refusal ? error_set(error, INSTEP_ERROR_NETWORK, "%s", seen.refusal) : INSTEP_OK;
}

static instep_status join(void *user, const join_request *request, window_match *match,
                          instep_error *error) {
    (void)user;
    (void)match;
    seen.joins++;
    seen.join = *request;
    return answer(error);
}

static instep_status host(void *user, const host_request *request, window_match *match,
                          instep_error *error) {
    (void)user;
    (void)match;
    seen.hosts++;
    seen.host = *request;
    return answer(error);
}

static const saved_match *list_saved(void *user, uint32_t *count) {
    (void)user;
    *count = SDL_arraysize(seen.saved);
    return seen.saved;
}

static instep_status search(void *user, uint64_t now_us, instep_error *error) {
    (void)user;
    (void)now_us;
    (void)error;
    seen.first_listing = seen.gone;
    return INSTEP_OK;
}

static const instep_listing *listing(void *user, uint32_t index) {
    (void)user;
    index += seen.first_listing;
    return index < seen.listing_count ? &seen.listings[index] : NULL;
}

static void frame(void) {
    menu_update(&m, 0);
    menu_draw(&m, picture);
}

static void give(SDL_Event event) {
    menu_input(&m, &event);
    frame();
}

static void paste(const char *text) {
    assert_int_equal(SDL_SetClipboardText(text), 0);
    give(with_modifier(KEY_DOWN(V, v), KMOD_LCTRL));
}

static void click(uint32_t id) {
    give(click_event(box_centre(place_of_control(&m.form, id))));
}

static void tab_to(uint32_t id) {
    for (int presses = 0; m.form.focus != id; presses++) {
        assert_true(presses < 60);
        give(KEY_DOWN(TAB, TAB));
    }
}

static bool shows(int size, const char *text) {
    return shows_text(picture, size, text);
}

static void open_with(const menu_program *program, int width, int height) {
    assert_int_equal(SDL_Init(SDL_INIT_VIDEO), 0);
    memset(&seen, 0, sizeof seen);
    picture = black_canvas(width, height);
    const window_base window = window_base_make(&(window_options){0});
    menu_start(&m, &window, program);
    frame();
}

static void open_menu(const char *name, int width, int height) {
    static const instep_game *games[3];
    games[0] = builtin_game_named("arena");
    games[1] = builtin_game_named("archers");
    open_with(&(menu_program){.name = name,
                              .games = games,
                              .join = join,
                              .host = host,
                              .list_saved = list_saved,
                              .search = search,
                              .listing = listing},
              width, height);
}

static void close_menu(void) {
    menu_finish(&m);
    canvas_destroy(picture);
    SDL_Quit();
}

static void list_match(const char *name, bool needs_password) {
    instep_listing *added = &seen.listings[seen.listing_count++];
    *added = (instep_listing){.id = seen.listing_count,
                              .compatible = true,
                              .game = "arena",
                              .needs_password = needs_password,
                              .players = 1,
                              .seats = 8};
    SDL_strlcpy(added->name, name, sizeof added->name);
    SDL_snprintf(added->address, sizeof added->address, "192.0.2.%u:7420", seen.listing_count);
    frame();
}

TEST(a_name_is_typed_in_utf8_and_ends_at_its_limit) {
    open_menu(NULL, 800, 600);
    give(text_event("Zoë Ж%s"));
    give(KEY_DOWN(LEFT, LEFT));
    give(KEY_DOWN(LEFT, LEFT));
    give(KEY_DOWN(BACKSPACE, BACKSPACE));
    give(KEY_DOWN(H, h));
    assert_string_equal(m.name.text, "Zoë %s");
    assert_true(shows(14, "Zoë"));
    assert_false(m.window.help);
    paste("ЖЖЖЖЖЖЖЖЖЖЖЖЖ");
    assert_true(shows(12, "holds 32 bytes"));
    paste("\x1b[2J");
    assert_true(shows(12, "control characters"));
    assert_string_equal(m.name.text, "Zoë %s");
    close_menu();
}

TEST(any_editing_leaves_a_field_plain_and_within_its_limit) {
    const SDL_Event events[] = {text_event("a"),
                                text_event("ë"),
                                text_event("→"),
                                text_event("𝄞"),
                                text_event("\xc3"),
                                text_event("\x07"),
                                KEY_DOWN(LEFT, LEFT),
                                KEY_DOWN(RIGHT, RIGHT),
                                KEY_DOWN(HOME, HOME),
                                KEY_DOWN(END, END),
                                KEY_DOWN(BACKSPACE, BACKSPACE),
                                KEY_DOWN(DELETE, DELETE)};
    const SDL_Event select_all = with_modifier(KEY_DOWN(A, a), KMOD_LCTRL);
    static text_field field = {.limit = 20};
    instep_rng rng = instep_rng_seed(1);
    size_t longest = 0;
    for (int i = 0; i < 20000; i++) {
        const int32_t pick = instep_rng_range(&rng, 0, SDL_arraysize(events) - 1);
        text_field_input(&field, i % 100 == 0 ? &select_all : &events[pick], NULL);
        const size_t size = strlen(field.text);
        longest = SDL_max(longest, size);
        assert_true(field.cursor <= size);
        assert_true(text_is_plain((span){(const uint8_t *)field.text, size}));
        assert_true(text_is_plain((span){(const uint8_t *)field.text, field.cursor}));
    }
    assert_int_equal(longest, field.limit);
}

TEST(a_pasted_join_line_gives_its_address_and_fingerprint) {
    static const char *const lines[][2] = {
        {" 192.0.2.1:7420#00ff \n", "192.0.2.1:7420#00ff"},
        {"to join: instep-client 192.0.2.1:7420#00ff\r\n", "192.0.2.1:7420#00ff"},
        {"INSTEP_PASSWORD=... /opt/bin/instep-client '[::1]:7420#00ff' --game a.so",
         "[::1]:7420#00ff"},
        {"\"C:\\My games\\instep-client.exe\" \"example:1#00ff\"", "example:1#00ff"},
        {"'[::1]:7420'", "[::1]:7420"}};
    for (size_t i = 0; i < SDL_arraysize(lines); i++) {
        open_menu("ann", 640, 480);
        tab_to(MENU_ADDRESS);
        paste(lines[i][0]);
        give(KEY_DOWN(RETURN, RETURN));
        assert_true(m.opened);
        assert_string_equal(seen.join.address, lines[i][1]);
        assert_string_equal(seen.join.name, "ann");
        close_menu();
    }
}

TEST(nothing_is_joined_without_a_name_and_an_address) {
    open_menu(NULL, 800, 600);
    click(MENU_JOIN);
    assert_true(shows(12, "Type your name"));
    give(text_event("ann"));
    click(MENU_WATCH);
    assert_true(shows(12, "Type the server's address"));
    assert_int_equal(seen.joins, 0);
    give(text_event("example"));
    click(MENU_WATCH);
    assert_true(seen.join.spectate);
    close_menu();
}

TEST(a_listed_match_asks_for_its_password_which_stays_hidden) {
    open_menu("ann", 800, 600);
    give(KEY_DOWN(RETURN, RETURN));
    list_match("bob", true);
    assert_true(shows(12, "arena, 1 of 8 players, in the lobby"));
    assert_true(shows(12, "password"));
    give(KEY_DOWN(RETURN, RETURN));
    assert_int_equal(seen.joins, 0);
    give(text_event("sesame"));
    assert_false(shows(14, "sesam"));
    give(KEY_DOWN(RETURN, RETURN));
    assert_string_equal(seen.join.address, "192.0.2.1:7420");
    assert_string_equal(seen.join.password, "sesame");

    const instep_client_info refused = {.phase = INSTEP_PHASE_FAILED,
                                        .error = {INSTEP_ERROR_PASSWORD, "the password is wrong"}};
    menu_return(&m, &refused, false);
    give(text_event("open"));
    assert_true(shows(12, "The password is wrong"));
    assert_string_equal(m.password.text, "open");
    close_menu();
}

TEST(the_keys_reach_the_end_of_a_long_list_and_stay_on_their_match) {
    open_menu("ann", 320, 240);
    while (seen.listing_count < SDL_arraysize(seen.listings)) {
        list_match(seen.listing_count == 38 ? "wanted" : "other", false);
    }
    tab_to(MENU_FIRST_LISTING + 38);
    seen.gone = 2;
    frame();
    assert_int_equal(m.form.focus, MENU_FIRST_LISTING + 36);
    give(KEY_DOWN(UP, UP));
    give(KEY_DOWN(DOWN, DOWN));
    frame();
    assert_true(shows(14, "wanted"));
    click(m.form.focus);
    assert_string_equal(seen.join.address, "192.0.2.39:7420");
    close_menu();
}

static uint32_t arena_target(void) {
    const instep_game *arena = builtin_game_named("arena");
    uint32_t index = 0;
    while (strcmp(arena->settings[index].name, "target") != 0) {
        assert_true(++index < arena->setting_count);
    }
    return index;
}

TEST(a_hosted_arena_can_be_won_and_a_failure_to_host_is_shown) {
    open_menu("ann", 800, 600);
    click(MENU_TABS);
    seen.refusal = "the port is taken";
    click(MENU_HOST);
    assert_false(m.opened);
    assert_true(shows(12, "The port is taken"));
    seen.refusal = NULL;
    click(MENU_HOST);
    assert_true(m.opened);
    assert_true(seen.host.settings[arena_target()] > 0);
    assert_int_equal(seen.host.players, 2);
    assert_false(seen.host.on_lan);
    assert_null(seen.host.log);
    close_menu();
}

TEST(a_match_is_set_up_by_keys_alone_and_a_bad_number_goes_no_further) {
    open_menu("ann", 480, 360);
    tab_to(MENU_TABS);
    give(KEY_DOWN(RIGHT, RIGHT));
    tab_to(MENU_GAME);
    give(KEY_DOWN(RIGHT, RIGHT));
    tab_to(MENU_PLAYERS);
    give(KEY_DOWN(LEFT, LEFT));
    give(KEY_DOWN(LEFT, LEFT));
    tab_to(MENU_FIRST_SETTING);
    give(text_event("99999999"));
    give(KEY_DOWN(TAB, TAB));
    assert_int_equal(m.form.focus, MENU_FIRST_SETTING);
    assert_int_not_equal(m.form.complaint.status, INSTEP_OK);
    give(text_event("500"));
    tab_to(MENU_REACH);
    give(KEY_DOWN(RIGHT, RIGHT));
    tab_to(MENU_HOST);
    give(KEY_DOWN(RETURN, RETURN));
    assert_string_equal(seen.host.game->name, "archers");
    assert_int_equal(seen.host.players, 1);
    assert_int_equal(seen.host.settings[0], 500);
    assert_true(seen.host.on_lan);
    close_menu();
}

TEST(a_saved_match_is_listed_with_its_players_and_resumed) {
    open_menu("ann", 800, 600);
    seen.saved[1] = (saved_match){"old.instep", "arena", "ann, bob", "2026-03-01 18:04", 75};
    tab_to(MENU_TABS);
    give(KEY_DOWN(LEFT, LEFT));
    assert_true(shows(14, "ann, bob"));
    assert_true(shows(12, "arena, 1:15 played"));
    click(MENU_FIRST_SAVED + 1);
    assert_string_equal(seen.host.log, "old.instep");
    close_menu();
}

TEST(a_program_that_can_neither_host_nor_search_gets_only_the_address) {
    open_with(&(menu_program){.name = "ann", .address = "example", .join = join}, 800, 600);
    assert_false(shows(14, "Host"));
    assert_false(shows(12, "LAN"));
    give(KEY_DOWN(RETURN, RETURN));
    assert_string_equal(seen.join.address, "example");
    close_menu();
}

TEST(a_player_with_a_ticket_need_not_type_a_name) {
    open_with(&(menu_program){.address = "example", .has_ticket = true, .join = join}, 800, 600);
    give(KEY_DOWN(RETURN, RETURN));
    assert_int_equal(seen.joins, 1);
    assert_string_equal(seen.join.name, "");
    close_menu();
}

TEST(no_two_seats_are_ever_shown_under_one_name) {
    static const char *const pool[] = {
        "ann",      "bob",    "ann #1",       "ann #2 #0", "ЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖ",
        "𝄞𝄞𝄞𝄞𝄞𝄞𝄞𝄞", "ann #2", "ЖЖЖЖЖЖЖЖЖ… #0"};
    static seat_names names;
    instep_rng rng = instep_rng_seed(1);
    instep_seat seats[5] = {{.status = INSTEP_SEAT_PLAYING, .name = "ann"},
                            {.status = INSTEP_SEAT_PLAYING, .name = "bob"},
                            {.status = INSTEP_SEAT_AWAY, .name = "ann"}};
    const instep_seat *shown = seat_names_of(&names, seats, 5);
    assert_string_equal(shown[0].name, "ann #0");
    assert_string_equal(shown[1].name, "bob");
    assert_string_equal(shown[2].name, "ann #2");
    for (int round = 0; round < 2000; round++) {
        for (size_t i = 0; i < 5; i++) {
            seats[i].status = INSTEP_SEAT_PLAYING;
            SDL_strlcpy(seats[i].name, pool[instep_rng_range(&rng, 0, SDL_arraysize(pool) - 1)],
                        sizeof seats[i].name);
        }
        shown = seat_names_of(&names, seats, 5);
        for (size_t i = 0; i < 5; i++) {
            assert_true(
                text_is_plain((span){(const uint8_t *)shown[i].name, strlen(shown[i].name)}));
            for (size_t k = 0; k < i; k++) {
                assert_string_not_equal(shown[i].name, shown[k].name);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_typed_in_utf8_and_ends_at_its_limit),
        cmocka_unit_test(any_editing_leaves_a_field_plain_and_within_its_limit),
        cmocka_unit_test(a_pasted_join_line_gives_its_address_and_fingerprint),
        cmocka_unit_test(nothing_is_joined_without_a_name_and_an_address),
        cmocka_unit_test(a_listed_match_asks_for_its_password_which_stays_hidden),
        cmocka_unit_test(the_keys_reach_the_end_of_a_long_list_and_stay_on_their_match),
        cmocka_unit_test(a_hosted_arena_can_be_won_and_a_failure_to_host_is_shown),
        cmocka_unit_test(a_match_is_set_up_by_keys_alone_and_a_bad_number_goes_no_further),
        cmocka_unit_test(a_saved_match_is_listed_with_its_players_and_resumed),
        cmocka_unit_test(a_program_that_can_neither_host_nor_search_gets_only_the_address),
        cmocka_unit_test(a_player_with_a_ticket_need_not_type_a_name),
        cmocka_unit_test(no_two_seats_are_ever_shown_under_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
