// The grass under the battle.
#include "client/draw/archers/parts.h"
#include "client/draw/pixels.h"

#define TUFT_SPACING 26.0F

// From 0 to 1, and always the same for one seed and place.
static float chance_at(uint64_t seed, int x, int y) {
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
    return mixed(mixed(chance_at(seed, left, top), chance_at(seed, left + 1, top), across),
                 mixed(chance_at(seed, left, top + 1), chance_at(seed, left + 1, top + 1), across),
                 smooth_step(y % size, size));
}

void turf_grow(turf *t, uint64_t seed) {
    for (int y = 0; y < TURF_SIDE; y++) {
        for (int x = 0; x < TURF_SIDE; x++) {
            const float height = 0.55F * noise_at(seed, x, y, 83) +
                                 0.3F * noise_at(seed + 1, x, y, 29) +
                                 0.15F * noise_at(seed + 2, x, y, 9);
            t->texels[y][x] = pixel_mixed(0x10201bU, 0x2b3a24U, (uint32_t)(height * 256));
        }
    }
}

static size_t texel_at(int pixel, float start, float length) {
    return (size_t)clamped(((float)pixel - start) / length * TURF_SIDE, 0, TURF_SIDE - 1);
}

static void draw_turf(canvas *c, const turf *t, box field) {
    field = box_times(field, c->scale);
    const extent columns = columns_touched(c, field.x, field.x + field.w - 1);
    const extent rows = rows_touched(c, field.y, field.y + field.h - 1);
    const uint32_t stride = (uint32_t)(65536.0F * TURF_SIDE / greater(field.w, 1));
    const float first = greater((float)columns.first - field.x, 0) * (float)stride;
    for (int y = rows.first; y < rows.end; y++) {
        const uint32_t *texels = t->texels[texel_at(y, field.y, field.h)];
        uint32_t *row = pixel_row(c, y);
        uint32_t along = (uint32_t)lesser(first, 65536.0F * TURF_SIDE);
        for (int x = columns.first; x < columns.end; x++, along += stride) {
            row[x] = texels[(along >> 16) % TURF_SIDE];
        }
    }
}

// They give the eye something to hold on to when zoomed in.
static void draw_tufts(canvas *c, const lens *l, float half_size) {
    const colour ink = colour_faded(0xff4c6a3cU, lesser((l->scale - 1) * 0.5F, 0.6F));
    const point from = lens_point(l, (point){l->area.x, l->area.y});
    const point to = lens_point(l, (point){l->area.x + l->area.w, l->area.y + l->area.h});
    const float edge = floorf(half_size / TUFT_SPACING) - 1;
    const extent columns = {(int)clamped(from.x / TUFT_SPACING - 1, -edge, edge),
                            (int)clamped(to.x / TUFT_SPACING + 1, -edge, edge) + 1};
    const extent rows = {(int)clamped(from.y / TUFT_SPACING - 1, -edge, edge),
                         (int)clamped(to.y / TUFT_SPACING + 1, -edge, edge) + 1};
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = columns.first; x < columns.end; x++) {
            const point cell = {(float)x + chance_at(1, x, y), (float)y + chance_at(77777, x, y)};
            const point root = lens_pixel(l, point_times(cell, TUFT_SPACING));
            draw_line(c, root, point_plus(root, point_polar(-2.0F, 1.6F * l->scale)), 1, ink);
            draw_line(c, root, point_plus(root, point_polar(-1.2F, 2.1F * l->scale)), 1, ink);
        }
    }
}

void draw_ground(canvas *c, const lens *l, const turf *t, const archers_state *state) {
    const float half_size = float_of_fix(state->half_size);
    const point corner = lens_pixel(l, (point){-half_size, -half_size});
    const box field = {corner.x, corner.y, 2 * half_size * l->scale, 2 * half_size * l->scale};
    draw_box(c, l->area, COLOUR_SPACE);
    draw_turf(c, t, field);
    draw_frame(c, field, 0xff3a4d36U);
    if (l->scale > 1.2F) {
        draw_tufts(c, l, half_size);
    }
}
