// The grass under the battle.
#include "client/draw/archers/parts.h"
#include "client/draw/pixels.h"

#define TUFT_SPACING 26.0F

// From 0 to 1, and always the same for one seed and place.
static float random_at(uint64_t seed, int x, int y) {
    instep_rng rng = instep_rng_seed(seed ^ (uint64_t)(uint32_t)x << 32 ^ (uint32_t)y);
    return (float)instep_rng_below(&rng, 4096) / 4096;
}

static float smooth_step(int offset, int length) {
    const float share = (float)offset / (float)length;
    return share * share * (3 - 2 * share);
}

// Rolling noise with hills `size` texels apart.
static float noise_at(uint64_t seed, int x, int y, int size) {
    const int left = x / size;
    const int top = y / size;
    const float across = smooth_step(x % size, size);
    return mixed(mixed(random_at(seed, left, top), random_at(seed, left + 1, top), across),
                 mixed(random_at(seed, left, top + 1), random_at(seed, left + 1, top + 1), across),
                 smooth_step(y % size, size));
}

void grass_generate(grass_texture *t, uint64_t seed) {
    for (int y = 0; y < GRASS_SIDE; y++) {
        for (int x = 0; x < GRASS_SIDE; x++) {
            const float height = 0.55F * noise_at(seed, x, y, 83) +
                                 0.3F * noise_at(seed + 1, x, y, 29) +
                                 0.15F * noise_at(seed + 2, x, y, 9);
            t->texels[y][x] = pixel_mixed(0x10201bU, 0x2b3a24U, (uint32_t)(height * 256));
        }
    }
}

static size_t texel_at(int pixel, float start, float length) {
    return (size_t)clamped(((float)pixel - start) / length * GRASS_SIDE, 0, GRASS_SIDE - 1);
}

static void draw_grass(canvas *c, const grass_texture *t, box field) {
    field = box_times(field, c->scale);
    const extent columns = columns_touched(c, field.x, field.x + field.w - 1);
    const extent rows = rows_touched(c, field.y, field.y + field.h - 1);
    const uint32_t stride = (uint32_t)(65536.0F * GRASS_SIDE / greater(field.w, 1));
    const float first = greater((float)columns.first - field.x, 0) * (float)stride;
    for (int y = rows.first; y < rows.end; y++) {
        const uint32_t *texels = t->texels[texel_at(y, field.y, field.h)];
        uint32_t *row = pixel_row(c, y);
        uint32_t along = (uint32_t)lesser(first, 65536.0F * GRASS_SIDE);
        for (int x = columns.first; x < columns.end; x++, along += stride) {
            row[x] = texels[(along >> 16) % GRASS_SIDE];
        }
    }
}

// Close up the texture is a blur, and without these tufts panning would be hard to see.
static void draw_tufts(canvas *c, const battle_camera *cam, float half_size) {
    const colour ink = colour_faded(0xff4c6a3cU, lesser((cam->scale - 1) * 0.5F, 0.6F));
    const point from = canvas_to_field(cam, (point){cam->area.x, cam->area.y});
    const point to =
        canvas_to_field(cam, (point){cam->area.x + cam->area.w, cam->area.y + cam->area.h});
    const float edge = floorf(half_size / TUFT_SPACING) - 1;
    const extent columns = {(int)clamped(from.x / TUFT_SPACING - 1, -edge, edge),
                            (int)clamped(to.x / TUFT_SPACING + 1, -edge, edge) + 1};
    const extent rows = {(int)clamped(from.y / TUFT_SPACING - 1, -edge, edge),
                         (int)clamped(to.y / TUFT_SPACING + 1, -edge, edge) + 1};
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = columns.first; x < columns.end; x++) {
            const point cell = {(float)x + random_at(1, x, y), (float)y + random_at(77777, x, y)};
            const point root = field_to_canvas(cam, point_times(cell, TUFT_SPACING));
            draw_line(c, root, point_plus(root, point_polar(-2.0F, 1.6F * cam->scale)), 1, ink);
            draw_line(c, root, point_plus(root, point_polar(-1.2F, 2.1F * cam->scale)), 1, ink);
        }
    }
}

void draw_ground(canvas *c, const battle_camera *cam, const grass_texture *t,
                 const archers_state *state) {
    const float half_size = float_of_fix(state->half_size);
    const point corner = field_to_canvas(cam, (point){-half_size, -half_size});
    const box field = {corner.x, corner.y, 2 * half_size * cam->scale, 2 * half_size * cam->scale};
    draw_box(c, cam->area, COLOUR_SPACE);
    draw_grass(c, t, field);
    draw_frame(c, field, 0xff3a4d36U);
    if (cam->scale > 1.2F) {
        draw_tufts(c, cam, half_size);
    }
}
