// Units and arrows: specks from afar, and figures with bows from close by.
#include "client/draw/archers/parts.h"
#include "client/draw/pixels.h"

#define COLOUR_WOOD 0xffe8d9b0U
#define COLOUR_SHADOW 0x58000000U

enum {
    SHADES = 6 // of an army's colour, from fallen to unhurt
};

// What every unit's drawing needs, worked out once.
typedef struct troop_batch {
    const battle_camera *camera;
    const archers_state *before, *state; // `before` is of the same round
    float blend;
    colour shades[ARCHERS_MAX_ARMIES][SHADES];
    box in_sight;
    bool figures; // or else dots
} troop_batch;

static void blend_pixel(uint32_t *pixel, colour ink, float weight) {
    *pixel = pixel_mixed(*pixel, ink, (uint32_t)lesser(weight, 256));
}

void draw_dot(canvas *c, point centre, float radius, colour ink) {
    if (radius * c->scale > 1) {
        draw_disc(c, centre, radius, ink);
        return;
    }
    centre = point_times(centre, c->scale);
    radius *= c->scale;
    // Its ink is shared among the four nearest pixels, so that it moves smoothly.
    const point at = {centre.x - 0.5F, centre.y - 0.5F};
    if (!(at.x >= (float)c->left && at.x < (float)(c->right - 1) && at.y >= (float)c->top &&
          at.y < (float)(c->bottom - 1))) {
        return;
    }
    const float right = at.x - (float)(int)at.x;
    const float down = at.y - (float)(int)at.y;
    const float weight = (float)weight_of(ink) * greater(3.14F * radius * radius, 2.2F);
    uint32_t *pixel = pixel_row(c, (int)at.y) + (int)at.x;
    blend_pixel(pixel, ink, weight * (1 - right) * (1 - down));
    blend_pixel(pixel + 1, ink, weight * right * (1 - down));
    blend_pixel(pixel + c->width, ink, weight * (1 - right) * down);
    blend_pixel(pixel + c->width + 1, ink, weight * right * down);
}

static troop_batch troop_batch_for(const battle_camera *cam, const instep_view *view) {
    troop_batch batch = {
        cam, view->previous, view->current, view->blend, {{0}}, box_inset(cam->area, -40), false};
    // A figure costs far more than a dot, so a large battle needs a closer look to show them.
    batch.figures = cam->scale >= (batch.state->units_count <= 3000 ? 1.2F : 2.4F);
    if (batch.before->round != batch.state->round ||
        batch.before->units_count != batch.state->units_count) {
        batch.before = batch.state;
    }
    for (uint32_t army = 0; army < ARCHERS_MAX_ARMIES; army++) {
        batch.shades[army][0] =
            colour_faded(colour_mixed(0xff101410U, colour_of_seat(army), 0.3F), 0.6F);
        for (uint32_t shade = 1; shade < SHADES; shade++) {
            const float strength = mixed(0.4F, 1, (float)shade / (SHADES - 1));
            batch.shades[army][shade] = colour_mixed(0xff202420U, colour_of_seat(army), strength);
        }
    }
    return batch;
}

static float health_share(const archers_unit *unit) {
    return lesser((float)unit->health / ARCHERS_FULL_HEALTH, 1);
}

static colour shade_of(const troop_batch *batch, const archers_unit *unit) {
    const uint32_t shade =
        (unit->health * (SHADES - 1u) + ARCHERS_FULL_HEALTH - 1) / ARCHERS_FULL_HEALTH;
    return batch->shades[unit->army % ARCHERS_MAX_ARMIES][SDL_min(shade, SHADES - 1)];
}

static void draw_fallen(canvas *c, const troop_batch *batch) {
    const float radius = UNIT_RADIUS * batch->camera->scale;
    for (uint32_t i = 0; i < batch->state->units_count; i++) {
        const archers_unit *unit = &batch->state->units[i];
        const point at = field_to_canvas(batch->camera, point_of_vec2(unit->pos));
        if (unit->health > 0 || !box_holds(batch->in_sight, at)) {
            continue;
        }
        if (!batch->figures) {
            draw_dot(c, at, 0.85F * radius, shade_of(batch, unit));
        } else {
            const point along = point_polar((float)i * 2.4F, 0.7F * radius);
            draw_line(c, point_minus(at, along), point_plus(at, along), radius,
                      shade_of(batch, unit));
        }
    }
}

static point direction_of(point way) {
    return point_times(way, 1 / greater(point_length(way), 1e-3F));
}

// Towards its goal on the march, as it last shot otherwise, and at first towards the centre.
static point face(const archers_unit *unit, point *facing) {
    const point pos = point_of_vec2(unit->pos);
    if (unit->order != ARCHERS_STAND && !(unit->flags & (ARCHERS_ENGAGED | ARCHERS_WAITING))) {
        *facing = point_minus((point){unit->goal_x, unit->goal_y}, pos);
    } else if (facing->x == 0 && facing->y == 0) {
        *facing = point_times(pos, -1);
    }
    return direction_of(*facing);
}

static void draw_figure(canvas *c, point at, float radius, point forward, colour ink) {
    const point ahead = point_times(forward, radius);
    const point aside = {-ahead.y, ahead.x};
    const point grip = point_plus(at, point_times(ahead, 1.3F));
    const point string = point_plus(at, point_times(ahead, 0.7F));
    const point shoulder = point_times(aside, 0.4F);
    draw_disc(c, point_plus(at, (point){0.25F * radius, 0.3F * radius}), radius, COLOUR_SHADOW);
    draw_line(c, point_plus(string, aside), grip, 0.18F * radius, COLOUR_WOOD);
    draw_line(c, point_minus(string, aside), grip, 0.18F * radius, COLOUR_WOOD);
    draw_line(c, point_minus(at, shoulder), point_plus(at, shoulder), 1.2F * radius, ink);
    draw_disc(c, point_plus(at, point_times(ahead, 0.1F)), 0.42F * radius,
              pixel_mixed(ink, COLOUR_WHITE, 130) | 0xff000000U);
}

static void draw_health(canvas *c, point at, float radius, float share) {
    box bar = {at.x - radius, at.y - 1.6F * radius, 2 * radius, greater(radius / 5, 2)};
    draw_box(c, bar, 0xc0000000U);
    bar.w *= share;
    draw_box(c, bar, share > 0.5F ? COLOUR_GOOD : share > 0.25F ? COLOUR_WARN : COLOUR_BAD);
}

static void draw_living(canvas *c, const troop_batch *batch, const bool *selected, point *facings) {
    const float radius = UNIT_RADIUS * batch->camera->scale;
    for (uint32_t i = 0; i < batch->state->units_count; i++) {
        const archers_unit *unit = &batch->state->units[i];
        const archers_unit *before = &batch->before->units[i];
        const point at =
            field_to_canvas(batch->camera, point_mixed(point_of_vec2(before->pos),
                                                       point_of_vec2(unit->pos), batch->blend));
        if (unit->health == 0 || !box_holds(batch->in_sight, at)) {
            continue;
        }
        const colour ink = before->health > unit->health ? COLOUR_WHITE : shade_of(batch, unit);
        if (!batch->figures) {
            draw_dot(c, at, radius,
                     selected[i] ? pixel_mixed(ink, COLOUR_WHITE, 170) | 0xff000000U : ink);
            continue;
        }
        if (selected[i]) {
            draw_ring(c, at, 1.4F * radius, 1, 0xa0ffffffU);
        }
        draw_figure(c, at, radius, face(unit, &facings[i]), ink);
        if (unit->health < ARCHERS_FULL_HEALTH) {
            draw_health(c, at, radius, health_share(unit));
        }
    }
}

// Height shows as a shift up the screen, away from the shadow.
static point arrow_at(point from, point to, float share) {
    const float height = point_length(point_minus(to, from)) * 0.8F * share * (1 - share);
    return point_minus(point_mixed(from, to, share), (point){0, height});
}

static void draw_arrows(canvas *c, const troop_batch *batch, point *facings) {
    const battle_camera *cam = batch->camera;
    const float now =
        mixed(float_of_fix(batch->before->clock), float_of_fix(batch->state->clock), batch->blend);
    for (uint32_t i = 0; i < batch->state->arrows_count; i++) {
        const archers_arrow *arrow = &batch->state->arrows[i];
        const point from = field_to_canvas(cam, (point){arrow->from_x, arrow->from_y});
        const point to = field_to_canvas(cam, (point){arrow->to_x, arrow->to_y});
        const float left_s = float_of_fix(arrow->lands) - now;
        const float share = clamped(1 - left_s / greater(float_of_fix(arrow->flight), 0.01F), 0, 1);
        const point tip = arrow_at(from, to, share);
        facings[arrow->archer % ARCHERS_MAX_UNITS] = point_minus(to, from);
        if (!box_holds(batch->in_sight, tip)) {
            continue;
        }
        if (cam->scale < 0.5F) {
            draw_dot(c, tip, 0.5F, colour_faded(COLOUR_WOOD, 0.1F + 0.7F * cam->scale));
            continue;
        }
        const point back = direction_of(point_minus(arrow_at(from, to, share - 0.02F), tip));
        const float width = clamped(0.3F * cam->scale, 0.6F, 1.6F);
        if (batch->figures) {
            const point under = point_mixed(from, to, share);
            const point flat = point_times(direction_of(point_minus(from, to)), 5 * cam->scale);
            draw_line(c, under, point_plus(under, flat), width, COLOUR_SHADOW);
        }
        draw_line(c, tip, point_plus(tip, point_times(back, 6 * cam->scale)), width, COLOUR_WOOD);
    }
}

void draw_troops(canvas *c, const battle_camera *cam, const scene *s, const bool *selected,
                 point *facings) {
    const troop_batch batch = troop_batch_for(cam, s->view);
    draw_fallen(c, &batch);
    draw_living(c, &batch, selected, facings);
    draw_arrows(c, &batch, facings);
}
