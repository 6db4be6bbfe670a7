// Shows the whole field when it fits, and follows a ship when it does not.
#include "client/draw/arena/parts.h"
#include "client/draw/keys.h"

#define MARGIN 1.04F       // of the field's size, to show the walls
#define SIGHT 860.0F       // units across the shorter side, when following
#define LEAST_FOLLOW 0.45F // pixels a unit
#define LEAST_OVERVIEW 0.12F
#define EASE_S 0.18F

// Keeps the view from straying far past the walls, or centres the field if all of it fits.
static float within_walls(float position, float half_field, float half_view) {
    const float room = greater(half_field - half_view, 0) * 1.25F;
    return clamped(position, -room, room);
}

void camera_aim(camera *cam, const scene *s, const point *ship, float seconds) {
    const arena_state *state = s->view->current;
    const float half = greater(float_of_fix(state->half_size), 1) * MARGIN;
    const float side = greater(lesser(s->area.w, s->area.h), 1);
    const float whole = side / (2 * half);
    const float near = greater(whole, greater(side / SIGHT, LEAST_FOLLOW));
    const bool close = (ship || cam->close_up) && !(s->overview && whole > LEAST_OVERVIEW);
    const float usual = close ? near : whole;
    cam->zoom = clamped(cam->zoom, whole / usual, greater(4 / usual, 1));
    const float scale = s->bare ? whole : usual * cam->zoom;
    const point sight = ship ? *ship : cam->interest;
    const point goal = {within_walls(sight.x, half, s->area.w / 2 / scale),
                        within_walls(sight.y, half, s->area.h / 2 / scale)};
    const float share = cam->scale == 0 || s->bare ? 1 : 1 - expf(-seconds / EASE_S);
    cam->area = s->area;
    cam->large_ships = s->overview;
    cam->interest = goal;
    cam->centre = point_mixed(cam->centre, goal, share);
    cam->scale = mixed(cam->scale, scale, share);
}

// Each ship in turn, then the whole field.
static void follow_next(camera *cam, const arena_state *state) {
    const uint32_t place =
        cam->followed == INSTEP_NO_SEAT ? 0 : arena_ship_place(state, cam->followed + 1);
    cam->followed = place < state->ships_count ? state->ships[place].seat : INSTEP_NO_SEAT;
    cam->close_up = false;
    cam->zoom = 1;
}

void camera_input(camera *cam, const SDL_Event *event, const scene *s) {
    const SDL_Keycode key = key_pressed(event);
    if (event->type == SDL_MOUSEWHEEL) {
        cam->zoom *= powf(1.2F, event->wheel.preciseY);
    } else if (key == SDLK_PLUS) {
        cam->zoom *= 1.4F;
    } else if (key == SDLK_MINUS) {
        cam->zoom /= 1.4F;
    } else if (key == SDLK_c && s->seat == INSTEP_NO_SEAT) {
        follow_next(cam, s->view->current);
    } else if (event->type == SDL_MOUSEMOTION && event->motion.state && cam->scale > 0) {
        const point drag = {(float)event->motion.xrel, (float)event->motion.yrel};
        cam->interest = point_minus(cam->interest, point_times(drag, 1 / cam->scale));
    }
}
