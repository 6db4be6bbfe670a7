// A module's painter by itself: the drawing calls, the comparison of two states, and the keys.
#include "tests/window/support.h"

#include <float.h>
#include <instep/window.h>

#include "base/units.h"
#include "client/draw/module/module.h"
#include "client/draw/pixels.h"

enum {
    RED = 0xff0000,
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
    TICK_US = 20 * MS
};

static void (*on_draw)(const uint32_t *state, const instep_canvas *c);
static bool (*on_controls)(const instep_controls *c);

static void step(void *state, const instep_tick *tick) {
    (void)state;
    (void)tick;
}

static void draw(const void *state, const instep_canvas *c) {
    on_draw(state, c);
}

static bool read_controls(const void *state, const instep_controls *c) {
    (void)state;
    return on_controls(c);
}

// The game's 100 by 50 is shown at 4 times its size, from (0, 50) to (400, 250).
static struct {
    rules *rules;
    void *picture;
    const painter *painter;
    canvas *canvas;
    uint32_t state;
    instep_seat seats[3];
    instep_view view;
    scene scene;
    uint32_t held, commands[16], command_count;
} f;

static void open_game(uint32_t width, uint32_t height) {
    const instep_game game = {.api = INSTEP_GAME_API,
                              .name = "sample",
                              .state = INSTEP_TYPE(instep_u32),
                              .held = INSTEP_TYPE(instep_u32),
                              .command = INSTEP_TYPE(instep_u32),
                              .step = step,
                              .draw = draw,
                              .controls = read_controls,
                              .canvas_width = width,
                              .canvas_height = height};
    memset(&f, 0, sizeof f);
    f.rules = rules_create(&game, NULL);
    f.picture = module_picture_create(
        f.rules, &(instep_setup){.tick_rate = SECOND / TICK_US, .seat_count = 3}, INSTEP_NO_SEAT);
    f.painter = module_painter(f.picture);
    f.canvas = black_canvas(400, 300);
    f.view = (instep_view){
        .previous = &f.state, .current = &f.state, .blend = 1, .seats = f.seats, .seat_count = 3};
    f.scene = (scene){.view = &f.view, .seat = 1, .area = canvas_box(f.canvas), .now_us = SECOND};
}

static int set_up(void **fixture) {
    (void)fixture;
    open_game(100, 50);
    return 0;
}

static int tear_down(void **fixture) {
    (void)fixture;
    f.painter->destroy(f.picture);
    rules_destroy(f.rules);
    canvas_destroy(f.canvas);
    return 0;
}

static void paint(void (*how)(const uint32_t *state, const instep_canvas *c)) {
    on_draw = how;
    f.painter->draw(f.picture, f.canvas, &f.scene);
}

static uint32_t count_all(colour ink) {
    return count_pixels(f.canvas, canvas_box(f.canvas), ink);
}

// Drawing -------------------------------------------------------------------------------------

static void draw_each_shape(const uint32_t *state, const instep_canvas *c) {
    (void)state;
    instep_draw_rect(c, -10, -10, 20, 20, RED);
    instep_draw_circle(c, 30, 25, 5, 0x80000000U | GREEN);
    instep_draw_line(c, 50, -500, 50, 500, 2, BLUE);
    instep_draw_pixels(c, 80, 0, 20, 10, (const uint32_t[]){0xffff00, 0xff00ffffU}, 2, 1);
    instep_draw_text(c, 100, 40, 5, INSTEP_ALIGN_RIGHT, "Zoë", 0xffffff);
}

TEST(shapes_are_scaled_to_fit_and_stay_on_the_games_canvas) {
    paint(draw_each_shape);
    assert_int_equal(count_all(RED), 40 * 40);
    assert_int_equal(count_pixels(f.canvas, (box){0, 50, 40, 40}, RED), 40 * 40);
    assert_in_range(count_pixels(f.canvas, (box){100, 130, 40, 40}, GREEN), 1180, 1260);
    assert_int_equal(count_all(BLUE), 8 * 200);
    assert_int_equal(count_pixels(f.canvas, (box){320, 50, 40, 40}, 0xffff00), 40 * 40);
    assert_int_equal(count_pixels(f.canvas, (box){360, 50, 40, 40}, 0x00ffff), 40 * 40);
    assert_true(shows_text(f.canvas, 20, "Zo"));
    assert_int_equal(count_pixels(f.canvas, (box){364, 210, 36, 24}, 0xffffff),
                     count_all(0xffffff));
}

static void draw_a_huge_block(const uint32_t *state, const instep_canvas *c) {
    (void)state;
    instep_draw_text(c, -20, -20, 300, INSTEP_ALIGN_LEFT, "█", RED);
}

TEST(text_grows_past_the_fonts_largest_size) {
    paint(draw_a_huge_block);
    assert_int_equal(count_all(RED), 400 * 200);
}

static const uint32_t one_pixel = RED;

static void draw_nonsense(const uint32_t *state, const instep_canvas *c) {
    (void)state;
    static const float bad[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -2e6F, 0, -5};
    for (size_t i = 0; i < SDL_arraysize(bad); i++) {
        const float size = bad[i];
        instep_draw_rect(c, 10, 10, size, 10, RED);
        instep_draw_rect(c, 10, 10, 10, size, RED);
        instep_draw_circle(c, 10, 10, size, RED);
        instep_draw_line(c, 0, 0, 50, 50, size, RED);
        instep_draw_text(c, 10, 10, size, INSTEP_ALIGN_LEFT, "█", RED);
        instep_draw_pixels(c, 10, 10, size, size, &one_pixel, 1, 1);
        if (!(fabsf(size) < 10)) {
            instep_draw_rect(c, size, 10, 10, 10, RED);
            instep_draw_circle(c, 10, size, 10, RED);
            instep_draw_line(c, 10, 10, size, 10, 5, RED);
        }
    }
    instep_draw_text(c, 10, 10, 10, INSTEP_ALIGN_LEFT, NULL, RED);
    instep_draw_pixels(c, 0, 0, 50, 50, NULL, 1, 1);
    instep_draw_pixels(c, 0, 0, 50, 50, &one_pixel, 0, 1);
    instep_draw_pixels(c, 0, 0, 50, 50, &one_pixel, 4097, 1);
    instep_draw_pixels(c, 0, 0, 50, 50, &one_pixel, UINT32_MAX, UINT32_MAX);
}

TEST(nonsense_draws_nothing) {
    paint(draw_nonsense);
    assert_int_equal(count_pixels(f.canvas, (box){0, 50, 400, 200}, 0), 400 * 200);
}

static float any_float(instep_rng *rng) {
    static const float edges[] = {0, 1e-40F, 1e-6F, 0.4F, 7, 60, -60, 1e6F, -1e6F, 1e30F, NAN};
    return edges[instep_rng_range(rng, 0, (int32_t)SDL_arraysize(edges) - 1)];
}

static void draw_at_random(const uint32_t *state, const instep_canvas *c) {
    instep_rng rng = instep_rng_seed(*state);
    char unended[1024];
    for (size_t i = 0; i < sizeof unended; i++) {
        unended[i] = (char)instep_rng_range(&rng, 1, 255);
    }
    for (int i = 0; i < 20; i++) {
        float v[5];
        for (size_t k = 0; k < SDL_arraysize(v); k++) {
            v[k] = any_float(&rng);
        }
        instep_draw_rect(c, v[0], v[1], v[2], v[3], RED);
        instep_draw_circle(c, v[0], v[1], v[2], GREEN);
        instep_draw_line(c, v[0], v[1], v[2], v[3], v[4], BLUE);
        instep_draw_pixels(c, v[0], v[1], v[2], v[3], &one_pixel, 1, 1);
        instep_draw_text(c, v[0], v[1], v[2], (instep_align)(i % 4),
                         i % 2 ? unended : "\xc0\x80\xed\xa0\x80\xff\xbf\xbf\xbf\n\xe2", RED);
    }
}

TEST(extreme_values_never_leave_the_scene_at_any_canvas_size) {
    static const uint32_t sizes[][2] = {{1, 1}, {0, 0}, {UINT32_MAX, 1}, {100, 50}};
    for (uint32_t seed = 0; seed < 8; seed++) {
        tear_down(NULL);
        open_game(sizes[seed % 4][0], sizes[seed % 4][1]);
        f.state = seed;
        f.scene.area = (box){100, 100, 100, 80};
        f.scene.no_panels = true;
        const box clip = canvas_clip(f.canvas, f.scene.area);
        paint(draw_at_random);
        f.painter->ghost(f.picture, f.canvas, &(uint32_t){seed + 100}, COLOUR_BAD);
        canvas_unclip(f.canvas, clip);
        draw_box(f.canvas, f.scene.area, 0xff000000U);
        assert_int_equal(count_all(0), 400 * 300);
    }
}

// The state's bits move the circle a hair, light a pixel, and take the square away.
static void draw_by_bits(const uint32_t *state, const instep_canvas *c) {
    const uint32_t pixels[] = {0, 0, 0, *state & 2 ? GREEN : 0};
    instep_draw_circle(c, 12 + (float)(*state & 1) / 65536, 25, 4, BLUE);
    instep_draw_pixels(c, 40, 20, 10, 10, pixels, 2, 2);
    if (!(*state & 4)) {
        instep_draw_rect(c, 80, 22, 6, 6, BLUE);
    }
}

TEST(a_ghost_marks_just_the_shapes_and_pixels_that_differ) {
    const box thirds[] = {{0, 60, 110, 180}, {130, 60, 130, 180}, {280, 60, 110, 180}};
    f.scene.no_panels = true;
    for (uint32_t other = 0; other < 8; other++) {
        paint(draw_by_bits);
        f.painter->ghost(f.picture, f.canvas, &other, COLOUR_BAD);
        for (size_t bit = 0; bit < 3; bit++) {
            const uint32_t marks = count_pixels(f.canvas, thirds[bit], COLOUR_BAD) +
                                   count_pixels(f.canvas, thirds[bit], COLOUR_WARN);
            assert_int_equal(marks > 0, other >> bit & 1);
        }
        assert_int_equal(count_pixels(f.canvas, (box){180, 150, 20, 20}, 0), other & 2 ? 0 : 400);
    }
}

static instep_canvas given;

static void keep_canvas(const uint32_t *state, const instep_canvas *c) {
    assert_ptr_equal(state, c->view->current);
    given = *c;
}

// Keys ----------------------------------------------------------------------------------------

static void hold(void *user, const void *held) {
    (void)user;
    f.held = *(const uint32_t *)held;
}

static void send_command(void *user, const void *command) {
    (void)user;
    f.commands[f.command_count++] = *(const uint32_t *)command;
}

static const controls out = {NULL, hold, send_command};

static void give(SDL_Event event) {
    f.painter->input(f.picture, &event, &f.scene, &out);
}

static void tap(SDL_Scancode position) {
    give(key_event(position, SDLK_UNKNOWN, true));
    give(key_event(position, SDLK_UNKNOWN, false));
}

// One render frame, of 4 ms. Returns the held input.
static uint32_t steer(void) {
    f.painter->steer(f.picture, &f.scene, &out);
    f.scene.now_us += 4 * MS;
    return f.held;
}

TEST(a_spectator_always_has_a_real_seat_to_look_from) {
    paint(keep_canvas);
    assert_int_equal(given.seat, 1);
    assert_false(given.spectating);
    f.scene.seat = INSTEP_NO_SEAT;
    paint(keep_canvas);
    assert_int_equal(given.seat, 0);
    assert_true(given.spectating);
    f.seats[1] = (instep_seat){INSTEP_SEAT_PLAYING, "ann", {0}};
    f.seats[2] = (instep_seat){INSTEP_SEAT_AWAY, "bob", {0}};
    for (uint32_t presses = 0; presses < 4; presses++) {
        paint(keep_canvas);
        assert_int_equal(given.seat, 1 + presses % 2);
        tap(SDL_SCANCODE_C);
    }
    assert_true(shows_text(f.canvas, 13, "following bob"));
}

static bool read_keys(const instep_controls *c) {
    uint32_t *held = c->held, *command = c->command;
    assert_int_equal(*held | *command, 0);
    *held = instep_key_held(c, 'w') + 2U * instep_key_held(c, INSTEP_KEY_SHIFT);
    assert_false(instep_key_held(c, -1) || instep_key_held(c, 0) || instep_key_pressed(c, 9999));
    if (instep_key_pressed(c, '1')) {
        *command = 1;
    } else if (instep_key_pressed(c, ' ')) {
        *command = 2;
    }
    return *command != 0;
}

TEST(a_tap_between_frames_is_held_for_over_a_tick) {
    on_controls = read_keys;
    give(key_event(SDL_SCANCODE_W, SDLK_z, true)); // as on a French keyboard
    give(key_event(SDL_SCANCODE_W, SDLK_z, false));
    tap(SDL_SCANCODE_F5);
    uint32_t frames = 0;
    while (steer() == 1) {
        frames++;
    }
    assert_in_range(frames * 4 * MS, TICK_US + 4 * MS, 2 * TICK_US);
}

TEST(shift_is_held_until_both_are_up_even_if_that_happens_with_no_view) {
    on_controls = read_keys;
    give(KEY_DOWN(LSHIFT, LSHIFT));
    give(KEY_DOWN(RSHIFT, RSHIFT));
    give(KEY_UP(LSHIFT, LSHIFT));
    f.scene.now_us += SECOND;
    assert_int_equal(steer(), 2);
    f.scene.view = NULL;
    give(KEY_UP(RSHIFT, RSHIFT));
    tap(SDL_SCANCODE_SPACE);
    f.scene.view = &f.view;
    assert_int_equal(steer(), 0);
    assert_int_equal(f.command_count, 0);
}

TEST(each_press_in_one_frame_gives_one_command_and_a_repeat_gives_none) {
    on_controls = read_keys;
    steer();
    tap(SDL_SCANCODE_1);
    tap(SDL_SCANCODE_1);
    SDL_Event press = KEY_DOWN(SPACE, SPACE);
    for (int frame = 0; frame < 10; frame++) {
        give(press);
        press.key.repeat = 1;
        steer();
    }
    assert_int_equal(f.command_count, 3);
    assert_memory_equal(f.commands, ((uint32_t[]){1, 1, 2}), 3 * sizeof(uint32_t));
    assert_string_equal(f.painter->keys[0].key, "W Shift 1 Space");
    assert_true(f.painter->takes_key(f.picture, SDL_SCANCODE_1));
    assert_false(f.painter->takes_key(f.picture, SDL_SCANCODE_2));
    assert_false(f.painter->takes_key(f.picture, SDL_SCANCODE_ESCAPE));
}

static bool read_pointer(const instep_controls *c) {
    *(uint32_t *)c->held = *(uint32_t *)c->command =
        1000 * (uint32_t)c->pointer_x + (uint32_t)c->pointer_y;
    return instep_key_pressed(c, INSTEP_KEY_MOUSE_RIGHT);
}

static void click(int x, int y) {
    SDL_Event event = {
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .x = x, .y = y}};
    give(event);
    event.type = SDL_MOUSEBUTTONUP;
    give(event);
}

TEST(the_pointer_is_in_the_games_units_and_a_click_keeps_its_place) {
    on_controls = read_pointer;
    steer();
    click(42, 132);
    give((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 5000, .y = 5000}});
    steer();
    assert_int_equal(steer(), 99049);
    click(200, 10); // above the game's canvas
    assert_int_equal(steer(), 50000);
    assert_int_equal(f.command_count, 1);
    assert_int_equal(f.commands[0], 10020);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(shapes_are_scaled_to_fit_and_stay_on_the_games_canvas),
        CASE(text_grows_past_the_fonts_largest_size),
        CASE(nonsense_draws_nothing),
        CASE(extreme_values_never_leave_the_scene_at_any_canvas_size),
        CASE(a_ghost_marks_just_the_shapes_and_pixels_that_differ),
        CASE(a_spectator_always_has_a_real_seat_to_look_from),
        CASE(a_tap_between_frames_is_held_for_over_a_tick),
        CASE(shift_is_held_until_both_are_up_even_if_that_happens_with_no_view),
        CASE(each_press_in_one_frame_gives_one_command_and_a_repeat_gives_none),
        CASE(the_pointer_is_in_the_games_units_and_a_click_keeps_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
