// What lies behind the fight: distant stars, the walls, and the star with its well.
#include <string.h>

#include "client/draw/arena/parts.h"
#include "client/draw/pixels.h"

#define STARLIGHT 0xffff9a3cU
#define WALL 0xff4f7dffU

// A layer of stars that repeats every `tile` pixels and moves at a share of the camera's speed.
static void draw_stars(canvas *c, const camera *cam, uint32_t layer, float clock_s) {
    const float tile = 520 + 130 * (float)layer;
    const point shift = point_times(cam->centre, cam->scale * (0.08F + 0.14F * (float)layer));
    const box area = cam->area;
    for (uint32_t i = 0; i < 60 - 24 * layer; i++) {
        const uint32_t seed = layer * 100 + i;
        const float x = hash_fraction(seed, 0) * tile - shift.x;
        const float y = hash_fraction(seed, 1) * tile - shift.y;
        const point first = {x - floorf(x / tile) * tile, y - floorf(y / tile) * tile};
        const float twinkle = 0.85F + 0.15F * sinf(clock_s * (1 + 2 * hash_fraction(seed, 2)) + x);
        const colour ink =
            colour_faded(colour_mixed(0xff9db8ffU, 0xffffe9d0U, hash_fraction(seed, 3)),
                         (0.25F + 0.2F * (float)layer + 0.3F * hash_fraction(seed, 4)) * twinkle);
        for (int row = 0; first.y + (float)row * tile < area.h; row++) {
            for (int column = 0; first.x + (float)column * tile < area.w; column++) {
                const point at = {area.x + first.x + (float)column * tile,
                                  area.y + first.y + (float)row * tile};
                draw_disc(c, at, 0.6F + 0.3F * (float)layer, ink);
            }
        }
    }
}

// These wide glows are too gentle for anyone to see that only one row in four is worked out.
static void draw_clouds(canvas *c, const camera *cam, point star, float star_radius) {
    const box area = cam->area;
    const point shift = point_times(cam->centre, -0.03F * cam->scale);
    const point blue = point_plus((point){area.x + area.w * 0.1F, area.y + area.h * 0.9F}, shift);
    const point violet =
        point_plus((point){area.x + area.w * 0.92F, area.y + area.h * 0.08F}, shift);
    const float size = greater(area.w, area.h);
    for (int y = c->top; y < c->bottom; y += 4) {
        const box row = {area.x, (float)y / c->scale, area.w, 1 / c->scale};
        const box clip = canvas_clip(c, row);
        draw_box(c, area, COLOUR_SPACE);
        draw_glow(c, blue, size * 0.7F, 0x283050ffU);
        draw_glow(c, violet, size * 0.62F, 0x24a038e0U);
        draw_glow(c, star, star_radius * 8, 0x30ff5a28U);
        canvas_unclip(c, clip);
        for (int below = y + 1; below < y + 4 && below < c->bottom; below++) {
            memcpy(pixel_row(c, below) + c->left, pixel_row(c, y) + c->left,
                   (size_t)(c->right - c->left) * sizeof *c->pixels);
        }
    }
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
    const point centre = camera_place(cam, (point){0, 0});
    const float radius = float_of_fix(state->star_radius) * cam->scale;
    draw_clouds(c, cam, centre, radius);
    for (uint32_t layer = 0; layer < 3; layer++) {
        draw_stars(c, cam, layer, clock_s);
    }
    draw_walls(c, cam, float_of_fix(state->half_size));
    draw_well(c, centre, radius, clock_s);
    draw_glow(c, centre, radius * (2.9F + 0.08F * sinf(clock_s * 2.3F)), STARLIGHT);
    draw_disc(c, centre, radius, 0xffffd27aU);
    draw_glow(c, centre, radius * 1.9F, 0xc0fff0d8U);
}
