// Orchard: two baskets catch falling apples. Lengths are in pixels and times in seconds.
#ifndef ORCHARD_H
#define ORCHARD_H

#include <instep/random.h>

enum {
    ORCHARD_WIDTH = 600,
    ORCHARD_HEIGHT = 400,
    BASKET_REACH = 40
};

typedef struct apple {
    struct apple *next;
    float x, y;
    float speed;
    float sway; // from -1 to 1
    int golden; // worth five
} apple;

typedef struct orchard {
    apple *apples;
    float baskets[2];
    unsigned scores[2];
    float wind_phase; // the wind turns halfway through each 8 s
    instep_rng rng;
    float next_drop;
} orchard;

void orchard_start(orchard *game, unsigned seed);
void orchard_free_apples(orchard *game);

// Each basket moves left for a negative number and right for a positive one.
void orchard_update(orchard *game, const int moves[2], float dt);

#endif
