// Panning and zooming.
#include "client/draw/archers/parts.h"
#include "client/draw/keys.h"

#define MAX_SCALE 7.0F
#define PAN_SPEED 900.0F // pixels a second
#define EASE_S 0.07F
#define DRIFT_S 0.9F // the same, when it moves by itself

lens lens_on_field(box area, const archers_state *state) {
    const float side = greater(lesser(area.w, area.h), 1);
    return (lens){.area = area, .scale = side / greater(2 * float_of_fix(state->half_size), 1)};
}

// The further in the zoom, the nearer to the field's edge the centre may go.
static point within_field(point centre, const archers_state *state, float share_in_sight) {
    const float room = float_of_fix(state->half_size) * (1 - share_in_sight * share_in_sight);
    return (point){clamped(centre.x, -room, room), clamped(centre.y, -room, room)};
}

static box around_the_living(const archers_state *state) {
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (const archers_unit *u = state->units; u < state->units + state->units_count; u++) {
        if (u->health > 0) {
            const point pos = point_of_vec2(u->pos);
            low = (point){lesser(low.x, pos.x), lesser(low.y, pos.y)};
            high = (point){greater(high.x, pos.x), greater(high.y, pos.y)};
        }
    }
    return low.x <= high.x ? (box){low.x, low.y, high.x - low.x, high.y - low.y} : (box){0};
}

static bool sees_all_of(const lens *l, box on_field) {
    const point far_corner = {on_field.x + on_field.w, on_field.y + on_field.h};
    return box_holds(l->area, lens_pixel(l, (point){on_field.x, on_field.y})) &&
           box_holds(l->area, lens_pixel(l, far_corner));
}

void lens_follow(lens *l, const scene *s, float seconds) {
    const box battle = around_the_living(s->view->current);
    if (!l->manual) {
        const box framed = box_inset(battle, -80);
        l->wanted_centre = box_centre(framed);
        l->wanted_scale = 0.9F * lesser(s->area.w / framed.w, s->area.h / framed.h);
    }
    const float whole = lens_on_field(s->area, s->view->current).scale;
    const bool zoomed = !s->bare && l->wanted_scale > whole;
    l->wanted_scale = zoomed ? lesser(l->wanted_scale, greater(MAX_SCALE, whole)) : 0;
    const float scale = zoomed ? l->wanted_scale : whole;
    const point way = {(float)(l->keys_down[1] - l->keys_down[0]),
                       (float)(l->keys_down[3] - l->keys_down[2])};
    const point panned =
        point_plus(l->wanted_centre, point_times(way, PAN_SPEED * seconds / scale));
    l->wanted_centre = within_field(panned, s->view->current, whole / scale);

    // Easing the width in sight, not the scale, keeps the point under the mouse still.
    const float ease_s = l->manual ? EASE_S : DRIFT_S;
    const float share = l->scale == 0 || s->bare ? 1 : 1 - expf(-seconds / ease_s);
    l->area = s->area;
    l->centre = point_mixed(l->centre, l->wanted_centre, share);
    l->scale = 1 / mixed(1 / greater(l->scale, 1e-3F), 1 / scale, share);
    l->misses_some = !sees_all_of(l, battle);
}

// Stops it where it is.
static void take_over(lens *l) {
    if (!l->manual) {
        l->manual = true;
        l->wanted_centre = l->centre;
        l->wanted_scale = l->scale;
    }
}

static void zoom(lens *l, float factor, point pixel) {
    take_over(l);
    const float before = l->wanted_scale > 0 ? l->wanted_scale : greater(l->scale, 1e-3F);
    const float after = clamped(before * factor, 1e-3F, MAX_SCALE);
    const point offset = point_minus(pixel, box_centre(l->area));
    l->wanted_centre = point_plus(l->wanted_centre, point_times(offset, 1 / before - 1 / after));
    l->wanted_scale = after;
}

static void note_pan_key(lens *l, const SDL_KeyboardEvent *key) {
    static const SDL_Scancode pan_keys[4][2] = {{SDL_SCANCODE_A, SDL_SCANCODE_LEFT},
                                                {SDL_SCANCODE_D, SDL_SCANCODE_RIGHT},
                                                {SDL_SCANCODE_W, SDL_SCANCODE_UP},
                                                {SDL_SCANCODE_S, SDL_SCANCODE_DOWN}};
    for (size_t i = 0; i < 4; i++) {
        if (key->keysym.scancode == pan_keys[i][0] || key->keysym.scancode == pan_keys[i][1]) {
            take_over(l);
            l->keys_down[i] = key->type == SDL_KEYDOWN;
        }
    }
}

void lens_input(lens *l, const SDL_Event *event, uint32_t drag_buttons) {
    const SDL_Keycode key = key_pressed(event);
    if (event->type == SDL_MOUSEMOTION) {
        l->mouse = (point){(float)event->motion.x, (float)event->motion.y};
    }
    if (event->type == SDL_MOUSEWHEEL) {
        zoom(l, powf(1.25F, event->wheel.preciseY),
             box_holds(l->area, l->mouse) ? l->mouse : box_centre(l->area));
    } else if (key == SDLK_PLUS) {
        zoom(l, 1.5F, box_centre(l->area));
    } else if (key == SDLK_MINUS) {
        zoom(l, 1 / 1.5F, box_centre(l->area));
    } else if (key == SDLK_c) {
        l->manual = false;
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        take_over(l);
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        note_pan_key(l, &event->key);
    } else if (event->type == SDL_MOUSEMOTION && (event->motion.state & drag_buttons)) {
        const point drag = {(float)event->motion.xrel, (float)event->motion.yrel};
        l->wanted_centre = lens_point(l, point_minus(lens_pixel(l, l->wanted_centre), drag));
    }
}
