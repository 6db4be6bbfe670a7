// What lies behind the fight: distant stars, the walls, and the star with its well.
#include "client/draw/arena/parts.h"

#define STARLIGHT 0xffff9a3cU
#define WALL 0xff4f7dffU

// A layer of stars that repeats every `tile` pixels and moves at a share of the camera's speed.
static void draw_stars(canvas *c, const camera *cam, uint32_t layer, float clock_s) {
    const float tile = 520 + 130 * (float)layer;
    const point shift = point_times(cam->centre, cam->scale * (0.08F + 0.14F * (float)layer));
    const box area = cam->area;
    for (uint32_t i = 0; i < 60 - 24 * layer; i++) {
        const uint32_t seed = layer * 100 + i;
        const float x = scatter(seed, 0) * tile - shift.x;
        const float y = scatter(seed, 1) * tile - shift.y;
        const point first = {x - floorf(x / tile) * tile, y - floorf(y / tile) * tile};
        const float twinkle = 0.85F + 0.15F * sinf(clock_s * (1 + 2 * scatter(seed, 2)) + x);
        const colour ink =
            colour_faded(colour_mixed(0xff9db8ffU, 0xffffe9d0U, scatter(seed, 3)),
                         (0.25F + 0.2F * (float)layer + 0.3F * scatter(seed, 4)) * twinkle);
        for (int row = 0; first.y + (float)row * tile < area.h; row++) {
            for (int column = 0; first.x + (float)column * tile < area.w; column++) {
                const point at = {area.x + first.x + (float)column * tile,
                                  area.y + first.y + (float)row * tile};
                draw_disc(c, at, 0.6F + 0.3F * (float)layer, ink);
            }
        }
    }
}

static void draw_clouds(canvas *c, const camera *cam) {
    const box area = cam->area;
    const point shift = point_times(cam->centre, -0.03F * cam->scale);
    const float size = lesser(greater(area.w, area.h), 1400);
    draw_glow(c, point_plus((point){area.x + area.w * 0.1F, area.y + area.h * 0.9F}, shift),
              size * 0.55F, 0x263050ffU);
    draw_glow(c, point_plus((point){area.x + area.w * 0.92F, area.y + area.h * 0.08F}, shift),
              size * 0.5F, 0x22a038e0U);
}

static void draw_walls(canvas *c, const camera *cam, float half) {
    const point corner = camera_place(cam, (point){-half, -half});
    const float side = 2 * half * cam->scale;
    const box field = {corner.x, corner.y, side, side};
    for (int i = 0; i < 6; i++) {
        draw_frame(c, box_inset(field, (float)-i), colour_faded(WALL, 0.75F / (float)(1 + i * i)));
    }
}

// Rings that sink towards the star, faster as they near it.
static void draw_well(canvas *c, point centre, float radius, float clock_s) {
    enum {
        RINGS = 5
    };
    for (int i = 0; i < RINGS; i++) {
        const float fallen = fmodf(clock_s * 0.07F + (float)i / RINGS, 1);
        draw_ring(c, centre, radius * mixed(7.5F, 1, fallen * fallen), 1,
                  colour_faded(STARLIGHT, 0.26F * fallen));
    }
}

void draw_sky(canvas *c, const camera *cam, const arena_state *state, float clock_s) {
    draw_box(c, cam->area, COLOUR_SPACE);
    draw_clouds(c, cam);
    for (uint32_t layer = 0; layer < 3; layer++) {
        draw_stars(c, cam, layer, clock_s);
    }
    draw_walls(c, cam, float_of_fix(state->half_size));

    const point centre = camera_place(cam, (point){0, 0});
    const float radius = float_of_fix(state->star_radius) * cam->scale;
    draw_well(c, centre, radius, clock_s);
    draw_glow(c, centre, radius * 7, 0x30ff5a28U);
    draw_glow(c, centre, radius * (2.9F + 0.08F * sinf(clock_s * 2.3F)), STARLIGHT);
    draw_disc(c, centre, radius, 0xffffd27aU);
    draw_glow(c, centre, radius * 1.9F, 0xc0fff0d8U);
}
