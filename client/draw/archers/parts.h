// What the files of archers' painter share.
#ifndef CLIENT_DRAW_ARCHERS_PARTS_H
#define CLIENT_DRAW_ARCHERS_PARTS_H

#include "client/draw/painter.h"
#include "games/archers/archers.h"

#define UNIT_RADIUS 2.6F

// lens.c: which part of the field is shown. All zero keeps the armies in sight.
typedef struct lens {
    box area;
    point centre; // on the field
    float scale;  // pixels a unit
    point wanted_centre;
    float wanted_scale;
    bool manual;       // the user has taken over, so it does not move by itself
    bool misses_some;  // of the living
    bool keys_down[4]; // left, right, up, down
    point mouse;       // where it was last seen, for the wheel to zoom towards
} lens;

void lens_follow(lens *l, const scene *s, float seconds);
// Any of `drag_buttons`, a mask of SDL's, drags the field about.
void lens_input(lens *l, const SDL_Event *event, uint32_t drag_buttons);
// The whole field in `area`.
lens lens_on_field(box area, const archers_state *state);

static inline point lens_pixel(const lens *l, point on_field) {
    return point_plus(box_centre(l->area), point_times(point_minus(on_field, l->centre), l->scale));
}

static inline point lens_point(const lens *l, point pixel) {
    const point offset = point_minus(pixel, box_centre(l->area));
    return point_plus(l->centre, point_times(offset, 1 / greater(l->scale, 1e-3F)));
}

// ground.c
enum {
    TURF_SIDE = 512
};

typedef struct turf {
    uint32_t texels[TURF_SIDE][TURF_SIDE]; // stretched over the field
} turf;

void turf_grow(turf *t, uint64_t seed);
void draw_ground(canvas *c, const lens *l, const turf *t, const archers_state *state);

// captain.c: the player's selection and orders.
typedef struct captain {
    bool chosen[ARCHERS_MAX_UNITS];
    bool choice_is_new; // since the last order
    uint16_t round;     // to which the selection belongs
    bool dragging;
    point drag_from, drag_to; // on the field
    struct {
        point at;
        archers_order order;
        uint64_t given_us; // 0 if there has been none
    } last;
} captain;

// Forgets the selection when a new round begins.
void captain_follow(captain *cap, const archers_state *state);
void captain_input(captain *cap, const lens *l, const SDL_Event *event, const scene *s,
                   const controls *out);
uint32_t captain_count(const captain *cap, const archers_state *state);
// The selection box, and a mark where the last order was given.
void draw_gestures(canvas *c, const lens *l, const captain *cap, uint64_t now_us);

// troops.c
// `facings` keeps the way that each unit last looked, between render frames.
void draw_troops(canvas *c, const lens *l, const scene *s, const bool *chosen, point *facings);
// A small disc; far faster than draw_disc where it is under two pixels wide.
void draw_dot(canvas *c, point centre, float radius, colour ink);

// hud.c
// Where the map is, or an empty box while the whole battle is in sight.
box map_area(const lens *l);
void draw_battle_hud(canvas *c, const lens *l, const scene *s, uint32_t selected);

#endif
