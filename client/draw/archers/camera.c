// Panning and zooming.
#include "client/draw/archers/parts.h"
#include "client/draw/keys.h"

#define MAX_SCALE 7.0F
#define PAN_SPEED 900.0F // pixels a second
#define EASE_S 0.07F
#define DRIFT_S 0.9F // the easing time while the camera moves by itself

battle_camera battle_camera_whole_field(box area, const archers_state *state) {
    const float side = greater(lesser(area.w, area.h), 1);
    return (battle_camera){.area = area,
                           .scale = side / greater(2 * float_of_fix(state->half_size), 1)};
}

// The further in the zoom, the nearer to the field's edge the centre may go.
static point within_field(point centre, const archers_state *state, float share_in_sight) {
    const float room = float_of_fix(state->half_size) * (1 - share_in_sight * share_in_sight);
    return (point){clamped(centre.x, -room, room), clamped(centre.y, -room, room)};
}

static box living_bounds(const archers_state *state) {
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

static bool sees_all_of(const battle_camera *cam, box on_field) {
    const point far_corner = {on_field.x + on_field.w, on_field.y + on_field.h};
    return box_holds(cam->area, field_to_canvas(cam, (point){on_field.x, on_field.y})) &&
           box_holds(cam->area, field_to_canvas(cam, far_corner));
}

void battle_camera_follow(battle_camera *cam, const scene *s, float seconds) {
    const box battle = living_bounds(s->view->current);
    if (!cam->manual) {
        const box framed = box_inset(battle, -80);
        cam->wanted_centre = box_centre(framed);
        cam->wanted_scale = 0.9F * lesser(s->area.w / framed.w, s->area.h / framed.h);
    }
    const float whole = battle_camera_whole_field(s->area, s->view->current).scale;
    const bool zoomed = !s->bare && cam->wanted_scale > whole;
    cam->wanted_scale = zoomed ? lesser(cam->wanted_scale, greater(MAX_SCALE, whole)) : 0;
    const float scale = zoomed ? cam->wanted_scale : whole;
    const point way = {(float)(cam->keys_down[1] - cam->keys_down[0]),
                       (float)(cam->keys_down[3] - cam->keys_down[2])};
    const point panned =
        point_plus(cam->wanted_centre, point_times(way, PAN_SPEED * seconds / scale));
    cam->wanted_centre = within_field(panned, s->view->current, whole / scale);

    // Easing the width in sight, not the scale, keeps the point under the mouse still.
    const float ease_s = cam->manual ? EASE_S : DRIFT_S;
    const float share = cam->scale == 0 || s->bare ? 1 : 1 - expf(-seconds / ease_s);
    cam->area = s->area;
    cam->centre = point_mixed(cam->centre, cam->wanted_centre, share);
    cam->scale = 1 / mixed(1 / greater(cam->scale, 1e-3F), 1 / scale, share);
    cam->hides_units = !sees_all_of(cam, battle);
}

// The camera stops following the battle, and stays where it is now.
static void switch_to_manual(battle_camera *cam) {
    if (!cam->manual) {
        cam->manual = true;
        cam->wanted_centre = cam->centre;
        cam->wanted_scale = cam->scale;
    }
}

static void zoom(battle_camera *cam, float factor, point pixel) {
    switch_to_manual(cam);
    const float before = cam->wanted_scale > 0 ? cam->wanted_scale : greater(cam->scale, 1e-3F);
    const float after = clamped(before * factor, 1e-3F, MAX_SCALE);
    const point offset = point_minus(pixel, box_centre(cam->area));
    cam->wanted_centre =
        point_plus(cam->wanted_centre, point_times(offset, 1 / before - 1 / after));
    cam->wanted_scale = after;
}

static void note_pan_key(battle_camera *cam, const SDL_KeyboardEvent *key) {
    static const SDL_Scancode pan_keys[4][2] = {{SDL_SCANCODE_A, SDL_SCANCODE_LEFT},
                                                {SDL_SCANCODE_D, SDL_SCANCODE_RIGHT},
                                                {SDL_SCANCODE_W, SDL_SCANCODE_UP},
                                                {SDL_SCANCODE_S, SDL_SCANCODE_DOWN}};
    for (size_t i = 0; i < 4; i++) {
        if (key->keysym.scancode == pan_keys[i][0] || key->keysym.scancode == pan_keys[i][1]) {
            switch_to_manual(cam);
            cam->keys_down[i] = key->type == SDL_KEYDOWN;
        }
    }
}

void battle_camera_input(battle_camera *cam, const SDL_Event *event, uint32_t drag_buttons) {
    const SDL_Keycode key = key_pressed(event);
    if (event->type == SDL_MOUSEMOTION) {
        cam->mouse = (point){(float)event->motion.x, (float)event->motion.y};
    }
    if (event->type == SDL_MOUSEWHEEL) {
        zoom(cam, powf(1.25F, event->wheel.preciseY),
             box_holds(cam->area, cam->mouse) ? cam->mouse : box_centre(cam->area));
    } else if (key == SDLK_PLUS) {
        zoom(cam, 1.5F, box_centre(cam->area));
    } else if (key == SDLK_MINUS) {
        zoom(cam, 1 / 1.5F, box_centre(cam->area));
    } else if (key == SDLK_c) {
        cam->manual = false;
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        switch_to_manual(cam);
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        note_pan_key(cam, &event->key);
    } else if (event->type == SDL_MOUSEMOTION && (event->motion.state & drag_buttons)) {
        const point drag = {(float)event->motion.xrel, (float)event->motion.yrel};
        cam->wanted_centre =
            canvas_to_field(cam, point_minus(field_to_canvas(cam, cam->wanted_centre), drag));
    }
}
