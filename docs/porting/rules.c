// Orchard as Instep sees it: how to make, step, save and load one.
#include <stdlib.h>

#include <instep/game.h>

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
    ARRAY(instep_f32, baskets, 2)                                                                  \
    ARRAY(instep_u32, scores, 2)                                                                   \
    FIELD(instep_f32, wind_phase)                                                                  \
    FIELD(instep_rng, rng)                                                                         \
    FIELD(instep_f32, next_drop)                                                                   \
    LIST(saved_apple, apples, MOST_APPLES)
INSTEP_STRUCT(saved_orchard, SAVED_ORCHARD)

static void *create(const instep_setup *setup) {
    return orchard_new((unsigned)setup->seed);
}

static void destroy(void *state) {
    orchard_free(state);
}

static void step(void *state, const instep_tick *tick) {
    const int8_t *held = tick->held;
    const int moves[2] = {held[0], tick->setup->seat_count > 1 ? held[1] : 0};
    orchard_update(state, moves, 1.0f / (float)tick->setup->tick_rate);
}

static size_t save(const void *state, void *bytes, size_t capacity) {
    const orchard *game = state;
    saved_orchard *saved = bytes;
    if (capacity < sizeof *saved) {
        return sizeof *saved;
    }
    for (int i = 0; i < 2; i++) {
        saved->baskets[i] = game->baskets[i];
        saved->scores[i] = game->scores[i];
    }
    saved->wind_phase = game->wind_phase;
    saved->rng = game->rng;
    saved->next_drop = game->next_drop;
    // Count them all, so that Instep reports it if there are too many.
    saved->apples_count = 0;
    for (const apple *a = game->apples; a; a = a->next, saved->apples_count++) {
        if (saved->apples_count < MOST_APPLES) {
            saved->apples[saved->apples_count] =
                (saved_apple){a->x, a->y, a->speed, a->sway, a->golden};
        }
    }
    return sizeof *saved;
}

// The bytes may come from a damaged file. A NaN fails these comparisons too.
static bool is_in_the_air(const saved_apple *a) {
    return a->y >= 0 && a->y < ORCHARD_HEIGHT && a->speed >= 0;
}

// It keeps the order of the list, which is part of the state.
static bool load_apples(orchard *game, const saved_orchard *saved) {
    while (game->apples) {
        apple *first = game->apples;
        game->apples = first->next;
        free(first);
    }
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
    (void)size; // that of the described struct
    orchard *game = state;
    const saved_orchard *saved = bytes;
    for (int i = 0; i < 2; i++) {
        game->baskets[i] = saved->baskets[i];
        game->scores[i] = saved->scores[i];
    }
    game->wind_phase = saved->wind_phase;
    game->rng = saved->rng;
    game->next_drop = saved->next_drop;
    return load_apples(game, saved);
}

const instep_game orchard_rules = {
    .api = INSTEP_GAME_API,
    .name = "orchard",
    .rules_version = 1,
    .max_players = 2,
    .state = INSTEP_TYPE(saved_orchard),
    .held = INSTEP_TYPE(instep_i8),
    .step = step,
    .create = create,
    .destroy = destroy,
    .save = save,
    .load = load,
};

INSTEP_MODULE(orchard_rules)
