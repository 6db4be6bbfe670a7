#include "orchard.h"

#include <math.h>
#include <stdlib.h>

#include <instep/fixed.h>

void orchard_start(orchard *game, unsigned seed) {
    game->apples = NULL;
    game->baskets[0] = 200;
    game->baskets[1] = 400;
    game->scores[0] = game->scores[1] = 0;
    game->rng = instep_rng_seed(seed);
    game->wind_phase = 0;
    game->next_drop = 0;
}

void orchard_free_apples(orchard *game) {
    while (game->apples) {
        apple *first = game->apples;
        game->apples = first->next;
        free(first);
    }
}

static float random_between(orchard *game, int low, int high) {
    return (float)instep_rng_range(&game->rng, low, high);
}

static float inside(float x) {
    return x < 0 ? 0 : x > ORCHARD_WIDTH ? ORCHARD_WIDTH : x;
}

static void drop_apple(orchard *game, float x, float speed) {
    apple *dropped = malloc(sizeof *dropped);
    if (!dropped) {
        abort();
    }
    *dropped = (apple){.next = game->apples, .x = x, .speed = speed};
    game->apples = dropped;
}

static void fall(apple *falling, float wind, float dt) {
    const instep_fix angle = (instep_fix)(falling->y / 32 * INSTEP_FIX_ONE);
    falling->sway = (float)instep_fix_sin(angle) / INSTEP_FIX_ONE;
    falling->x = inside(falling->x + (wind + 50 * falling->sway) * dt);
    falling->speed += 30 * dt;
    falling->y += falling->speed * dt;
    if (falling->speed > 170) {
        falling->golden = 1;
    }
}

static void land(orchard *game, const apple *landed) {
    for (int i = 0; i < 2; i++) {
        if (fabsf(landed->x - game->baskets[i]) <= BASKET_REACH) {
            game->scores[i] += landed->golden ? 5 : 1;
        }
    }
}

void orchard_update(orchard *game, const int moves[2], float dt) {
    for (int i = 0; i < 2; i++) {
        const int direction = (moves[i] > 0) - (moves[i] < 0);
        game->baskets[i] = inside(game->baskets[i] + (float)direction * 300 * dt);
    }

    game->next_drop -= dt;
    if (game->next_drop <= 0) {
        game->next_drop = 0.5f;
        const float x = random_between(game, 50, 550);
        const float speed = random_between(game, 40, 120);
        drop_apple(game, x, speed);
    }

    game->wind_phase = fmodf(game->wind_phase + dt, 8);
    const float wind = game->wind_phase < 4 ? 20.0f : -20.0f;
    for (apple **link = &game->apples; *link;) {
        apple *each = *link;
        fall(each, wind, dt);
        if (each->y < ORCHARD_HEIGHT) {
            link = &each->next;
        } else {
            land(game, each);
            *link = each->next;
            free(each);
        }
    }
}
