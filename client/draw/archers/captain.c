// Choosing units with the mouse, and giving them orders.
#include <string.h>

#include "client/draw/archers/parts.h"
#include "client/draw/keys.h"

#define CLICK_PIXELS 7.0F // a smaller box is a click, and takes in this much round it
#define MARK_US 600000

// No units for one who watches.
static archers_army own_army(const scene *s) {
    const archers_state *state = s->view->current;
    return s->seat < ARCHERS_MAX_ARMIES ? state->armies[s->seat] : (archers_army){0};
}

void captain_follow(captain *cap, const archers_state *state) {
    if (cap->round != state->round) {
        memset(cap->chosen, 0, sizeof cap->chosen);
        cap->round = state->round;
    }
}

uint32_t captain_count(const captain *cap, const archers_state *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->units_count; i++) {
        count += cap->chosen[i] && state->units[i].health > 0 ? 1 : 0;
    }
    return count;
}

static box box_between(point a, point b) {
    return (box){lesser(a.x, b.x), lesser(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

static void choose(captain *cap, const scene *s, box on_field, bool adding) {
    const archers_state *state = s->view->current;
    const archers_army army = own_army(s);
    for (uint32_t i = army.first; i < army.first + army.size && i < state->units_count; i++) {
        const bool inside = box_holds(on_field, point_of_vec2(state->units[i].pos));
        cap->chosen[i] = state->units[i].health > 0 && (inside || (adding && cap->chosen[i]));
    }
    cap->choice_is_new = true;
}

static void end_drag(captain *cap, const lens *l, const scene *s) {
    const box dragged = box_between(cap->drag_from, cap->drag_to);
    const bool click = greater(dragged.w, dragged.h) * l->scale < CLICK_PIXELS;
    const float margin = click ? greater(CLICK_PIXELS / l->scale, UNIT_RADIUS) : 0;
    choose(cap, s, box_inset(dragged, -margin), (SDL_GetModState() & KMOD_SHIFT) != 0);
    cap->dragging = false;
}

static void choose_all(captain *cap, const scene *s) {
    choose(cap, s, box_inset((box){0}, -1e6F), false);
}

// Whether the match already knows the selection, so that an order need not spell it out again.
static bool choice_is_known(const captain *cap, const scene *s) {
    const archers_state *state = s->view->confirmed;
    const archers_army army = own_army(s);
    bool known = !cap->choice_is_new && state->round == cap->round;
    for (uint32_t i = army.first; known && i < army.first + army.size; i++) {
        const archers_unit *unit = &state->units[i];
        known = unit->health == 0 || cap->chosen[i] == ((unit->flags & ARCHERS_SELECTED) != 0);
    }
    return known;
}

static void give_order(captain *cap, const scene *s, const controls *out, archers_order order,
                       point at) {
    const archers_state *state = s->view->current;
    if (own_army(s).size == 0 || captain_count(cap, state) == 0) {
        return;
    }
    const float edge = float_of_fix(state->half_size);
    at = (point){clamped(at.x, -edge, edge), clamped(at.y, -edge, edge)};
    archers_command command = {.round = cap->round,
                               .order = (uint8_t)order,
                               .form = ARCHERS_SAME,
                               .x = (int16_t)lroundf(at.x),
                               .y = (int16_t)lroundf(at.y)};
    if (!choice_is_known(cap, s)) {
        archers_select(&command, state, s->seat, cap->chosen);
    }
    out->command(out->user, &command);
    cap->choice_is_new = false;
    cap->last.at = at;
    cap->last.order = order;
    cap->last.given_us = order == ARCHERS_STAND ? 0 : s->now_us;
}

static bool enemy_is_at(const scene *s, point at, float reach) {
    const archers_state *state = s->view->current;
    const box around = box_inset((box){at.x, at.y, 0, 0}, -reach);
    for (const archers_unit *u = state->units; u < state->units + state->units_count; u++) {
        if (u->health > 0 && u->army != s->seat && box_holds(around, point_of_vec2(u->pos))) {
            return true;
        }
    }
    return false;
}

static void press(captain *cap, const lens *l, const SDL_MouseButtonEvent *button, const scene *s,
                  const controls *out) {
    const point at = lens_point(l, (point){(float)button->x, (float)button->y});
    if (button->button == SDL_BUTTON_RIGHT) {
        const bool attack = (SDL_GetModState() & (KMOD_CTRL | KMOD_SHIFT)) != 0 ||
                            enemy_is_at(s, at, greater(2 * CLICK_PIXELS / l->scale, 12));
        give_order(cap, s, out, attack ? ARCHERS_ATTACK : ARCHERS_MOVE, at);
    } else if (button->button == SDL_BUTTON_LEFT) {
        cap->dragging = true;
        cap->drag_from = cap->drag_to = at;
    }
}

void captain_input(captain *cap, const lens *l, const SDL_Event *event, const scene *s,
                   const controls *out) {
    captain_follow(cap, s->view->current);
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        press(cap, l, &event->button, s, out);
    } else if (event->type == SDL_MOUSEMOTION && cap->dragging) {
        cap->drag_to = lens_point(l, (point){(float)event->motion.x, (float)event->motion.y});
    } else if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT &&
               cap->dragging) {
        cap->drag_to = lens_point(l, (point){(float)event->button.x, (float)event->button.y});
        end_drag(cap, l, s);
    } else if (key_pressed(event) == SDLK_e) {
        choose_all(cap, s);
    } else if (key_pressed(event) == SDLK_x) {
        give_order(cap, s, out, ARCHERS_STAND, (point){0, 0});
    }
}

void draw_gestures(canvas *c, const lens *l, const captain *cap, uint64_t now_us) {
    if (cap->dragging) {
        const box dragged = box_between(lens_pixel(l, cap->drag_from), lens_pixel(l, cap->drag_to));
        draw_box(c, dragged, colour_faded(COLOUR_WHITE, 0.08F));
        draw_frame(c, dragged, colour_faded(COLOUR_WHITE, 0.8F));
    }
    if (cap->last.given_us != 0 && now_us - cap->last.given_us < MARK_US) {
        const float left = 1 - (float)(now_us - cap->last.given_us) / MARK_US;
        const colour ink = cap->last.order == ARCHERS_ATTACK ? COLOUR_BAD : COLOUR_GOOD;
        const point at = lens_pixel(l, cap->last.at);
        draw_ring(c, at, 6 + 20 * left * left, 2, colour_faded(ink, 2 * left));
        draw_disc(c, at, 3, colour_faded(ink, 2 * left));
    }
}
