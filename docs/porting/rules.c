// Orchard as Instep sees it.
#include <stdlib.h>
#include <string.h>

#include <instep/game.h>
#include <instep/window.h>

#include "orchard.h"

enum {
    MOST_APPLES = 32
};

#define SAVED_APPLE(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_f32, x)                                                                           \
    FIELD(instep_f32, y)                                                                           \
    FIELD(instep_f32, speed)                                                                       \
    FIELD(instep_f32, sway)                                                                        \
    FIELD(instep_i32, golden)
INSTEP_STRUCT(saved_apple, SAVED_APPLE)

#define SAVED_ORCHARD(FIELD, ARRAY, LIST)                                                          \
    FIELD(instep_rng, rng)                                                                         \
    ARRAY(instep_f32, baskets, 2)                                                                  \
    ARRAY(instep_u32, scores, 2)                                                                   \
    FIELD(instep_f32, next_drop)                                                                   \
    FIELD(instep_f32, wind_phase)                                                                  \
    LIST(saved_apple, apples, MOST_APPLES)
INSTEP_STRUCT(saved_orchard, SAVED_ORCHARD)

static void *create(const instep_setup *setup) {
    orchard *game = malloc(sizeof *game);
    if (game) {
        orchard_start(game, (unsigned)setup->seed);
    }
    return game;
}

static void destroy(void *state) {
    orchard_free_apples(state);
    free(state);
}

static void step(void *state, const instep_tick *tick) {
    const int8_t *held = tick->held;
    const int moves[2] = {held[0], tick->setup->seat_count > 1 ? held[1] : 0};
    orchard_update(state, moves, 1.0f / (float)tick->setup->tick_rate);
}

static size_t save(const void *state, void *bytes, size_t capacity) {
    const orchard *game = state;
    saved_orchard saved = {0};
    saved.rng = game->rng;
    for (int i = 0; i < 2; i++) {
        saved.baskets[i] = game->baskets[i];
        saved.scores[i] = game->scores[i];
    }
    saved.next_drop = game->next_drop;
    saved.wind_phase = game->wind_phase;
    // Count them all, so that too many are an error and no silent loss.
    for (const apple *a = game->apples; a; a = a->next, saved.apples_count++) {
        if (saved.apples_count < MOST_APPLES) {
            saved.apples[saved.apples_count] =
                (saved_apple){a->x, a->y, a->speed, a->sway, a->golden};
        }
    }
    if (capacity >= sizeof saved) {
        memcpy(bytes, &saved, sizeof saved);
    }
    return sizeof saved;
}

// The bytes may come from a damaged file or another player. A NaN fails these comparisons too.
static bool is_in_the_air(const saved_apple *a) {
    return a->y >= 0 && a->y < ORCHARD_HEIGHT && a->speed >= 0;
}

// It keeps the order of the list, which is part of the state.
static bool load_apples(orchard *game, const saved_orchard *saved) {
    orchard_free_apples(game);
    for (uint32_t i = saved->apples_count; i > 0; i--) {
        const saved_apple *a = &saved->apples[i - 1];
        apple *loaded = is_in_the_air(a) ? malloc(sizeof *loaded) : NULL;
        if (!loaded) {
            return false;
        }
        *loaded = (apple){game->apples, a->x, a->y, a->speed, a->sway, a->golden};
        game->apples = loaded;
    }
    return true;
}

static bool load(void *state, const void *bytes, size_t size) {
    orchard *game = state;
    (void)size; // that of the described struct
    saved_orchard saved;
    memcpy(&saved, bytes, sizeof saved);
    game->rng = saved.rng;
    for (int i = 0; i < 2; i++) {
        game->baskets[i] = saved.baskets[i];
        game->scores[i] = saved.scores[i];
    }
    game->next_drop = saved.next_drop;
    game->wind_phase = saved.wind_phase;
    return load_apples(game, &saved);
}

static void draw(const void *state, const instep_canvas *c) {
    const orchard *game = state;
    instep_draw_rect(c, 0, 0, c->width, c->height, 0x14321e);
    for (const apple *a = game->apples; a; a = a->next) {
        instep_draw_circle(c, a->x, a->y - 6, 6, a->golden ? 0xf0c828 : 0xf03228);
    }
    for (int i = 0; i < 2; i++) {
        const uint32_t colour = i ? 0x5aaaf0 : 0xdcaa6e;
        const float left = game->baskets[i] - BASKET_REACH;
        instep_draw_rect(c, left, ORCHARD_HEIGHT - 12, 2 * BASKET_REACH, 12, colour);
        instep_draw_rect(c, 0, (float)(8 + 16 * i), (float)game->scores[i], 12, colour);
    }
}

static bool controls(const void *state, const instep_controls *c) {
    (void)state;
    int8_t *move = c->held;
    *move = (int8_t)(instep_key_held(c, INSTEP_KEY_RIGHT) - instep_key_held(c, INSTEP_KEY_LEFT));
    return false;
}

const instep_game orchard_rules = {
    .api = INSTEP_GAME_API,
    .name = "orchard",
    .rules_version = 1,
    .max_players = 2,
    .state = INSTEP_TYPE(saved_orchard),
    .held = INSTEP_TYPE(instep_i8),
    .create = create,
    .destroy = destroy,
    .step = step,
    .save = save,
    .load = load,
    .draw = draw,
    .controls = controls,
    .canvas_width = ORCHARD_WIDTH,
    .canvas_height = ORCHARD_HEIGHT,
};

INSTEP_MODULE(orchard_rules)
