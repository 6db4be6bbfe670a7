// Each shape finds the runs of pixels that it may touch, row by row, and inks each pixel by how far
// its centre lies inside the edge.
#include <string.h>

#include "client/draw/pixels.h"

static inline void cover(uint32_t *pixel, colour ink, float depth) {
    if (depth > 0) {
        *pixel = pixel_mixed(*pixel, ink, (uint32_t)(lesser(depth, 1) * (float)weight_of(ink)));
    }
}

static inline float middle(int pixel) {
    return (float)pixel + 0.5F;
}

// Half the chord of a circle, `offset` from its centre.
static inline float half_chord(float radius, float offset) {
    return radius > 0 ? sqrtf(greater(radius * radius - offset * offset, 0)) : 0;
}

static void fill_run(uint32_t *row, extent run, colour ink) {
    const uint32_t weight = weight_of(ink);
    int x = run.first;
    // Compilers turn a loop of a fixed length into vector code even at -O2.
    for (; x + 8 <= run.end; x += 8) {
        for (int i = 0; i < 8; i++) {
            row[x + i] = pixel_mixed(row[x + i], ink, weight);
        }
    }
    for (; x < run.end; x++) {
        row[x] = pixel_mixed(row[x], ink, weight);
    }
}

static void fill_pixel_box(canvas *c, box area, colour ink) {
    const extent columns = columns_touched(c, area.x + 0.5F, area.x + area.w - 0.5F);
    const extent rows = rows_touched(c, area.y + 0.5F, area.y + area.h - 0.5F);
    const int width = columns.end - columns.first;
    for (int y = rows.first; y < rows.end && width > 0; y++) {
        if (y > rows.first && width > 16 && weight_of(ink) == 256) {
            memcpy(pixel_row(c, y) + columns.first, pixel_row(c, rows.first) + columns.first,
                   (size_t)width * sizeof *c->pixels);
        } else {
            fill_run(pixel_row(c, y), columns, ink);
        }
    }
}

void draw_box(canvas *c, box area, colour ink) {
    fill_pixel_box(c, box_times(area, c->scale), ink);
}

// Which of `count` equal cells, laid from `start` over `length`, holds the middle of a pixel.
static size_t cell_under(int pixel, float start, float length, uint32_t count) {
    return (size_t)clamped((middle(pixel) - start) * (float)count / length, 0, (float)(count - 1));
}

void draw_pixels(canvas *c, box area, const uint32_t *pixels, uint32_t columns, uint32_t rows) {
    area = box_times(area, c->scale);
    const extent across = columns_touched(c, area.x + 0.5F, area.x + area.w - 0.5F);
    const extent down = rows_touched(c, area.y + 0.5F, area.y + area.h - 0.5F);
    const uint32_t *last = NULL;
    for (int y = down.first; y < down.end && across.first < across.end; y++) {
        const uint32_t *from = pixels + cell_under(y, area.y, area.h, rows) * columns;
        uint32_t *row = pixel_row(c, y);
        if (from == last) {
            memcpy(row + across.first, pixel_row(c, y - 1) + across.first,
                   (size_t)(across.end - across.first) * sizeof *row);
            continue;
        }
        for (int x = across.first; x < across.end; x++) {
            row[x] = from[cell_under(x, area.x, area.w, columns)];
        }
        last = from;
    }
}

// The top or bottom rows of a rounded box, whose corners are centred on those of `core`.
static void draw_round_end(canvas *c, box strip, box core, float radius, colour ink) {
    const extent columns = columns_touched(c, strip.x, strip.x + strip.w - 1);
    const extent rows = rows_touched(c, strip.y, strip.y + strip.h - 1);
    for (int y = rows.first; y < rows.end; y++) {
        const float dy = middle(y) - clamped(middle(y), core.y, core.y + core.h);
        for (int x = columns.first; x < columns.end; x++) {
            const float dx = middle(x) - clamped(middle(x), core.x, core.x + core.w);
            cover(pixel_row(c, y) + x, ink, radius + 0.5F - point_length((point){dx, dy}));
        }
    }
}

void draw_round_box(canvas *c, box area, float radius, colour ink) {
    area = box_times(area, c->scale);
    area = (box){roundf(area.x), roundf(area.y), roundf(area.w), roundf(area.h)};
    radius = floorf(clamped(radius * c->scale, 0, lesser(area.w, area.h) / 2));
    const box core = box_inset(area, radius);
    draw_round_end(c, box_cut_top(&area, radius), core, radius, ink);
    draw_round_end(c, box_cut_bottom(&area, radius), core, radius, ink);
    fill_pixel_box(c, area, ink);
}

void draw_panel(canvas *c, box area) {
    draw_round_box(c, area, 7, colour_faded(COLOUR_EDGE, 0.75F));
    draw_round_box(c, box_inset(area, 1), 6, COLOUR_PANEL);
}

void draw_frame(canvas *c, box area, colour ink) {
    const float width = greater(roundf(c->scale), 1); // whole pixels, so that all sides look alike
    area = box_times(area, c->scale);
    fill_pixel_box(c, box_cut_top(&area, width), ink);
    fill_pixel_box(c, box_cut_bottom(&area, width), ink);
    fill_pixel_box(c, box_cut_left(&area, width), ink);
    fill_pixel_box(c, box_cut_right(&area, width), ink);
}

void draw_line(canvas *c, point from, point to, float width, colour ink) {
    from = point_times(from, c->scale);
    to = point_times(to, c->scale);
    width *= c->scale;
    const float reach = greater(width, 1) / 2 + 0.5F;
    const point along = point_minus(to, from);
    const float inverse = 1 / greater(along.x * along.x + along.y * along.y, 1e-6F);
    const extent rows =
        rows_touched(c, lesser(from.y, to.y) - reach, greater(from.y, to.y) + reach);
    const bool level = fabsf(along.y) < 1e-3F;
    ink = colour_faded(ink, width);
    for (int y = rows.first; y < rows.end; y++) {
        const float dy = middle(y) - from.y;
        const float x0 = level ? 0 : along.x * clamped((dy - reach) / along.y, 0, 1);
        const float x1 = level ? along.x : along.x * clamped((dy + reach) / along.y, 0, 1);
        const extent run =
            columns_touched(c, from.x + lesser(x0, x1) - reach, from.x + greater(x0, x1) + reach);
        for (int x = run.first; x < run.end; x++) {
            const point p = {middle(x) - from.x, dy};
            const float share = clamped((p.x * along.x + p.y * along.y) * inverse, 0, 1);
            cover(pixel_row(c, y) + x, ink,
                  reach - point_length(point_minus(p, point_times(along, share))));
        }
    }
}

// Fills what lies between two radii, in pixels. An `inner` of -1 leaves no hole.
static void draw_band(canvas *c, point centre, float inner, float outer, colour ink) {
    const extent rows = rows_touched(c, centre.y - outer, centre.y + outer);
    for (int y = rows.first; y < rows.end; y++) {
        const float dy = middle(y) - centre.y;
        const float half = half_chord(outer + 0.5F, dy);
        const float hole = half_chord(inner - 0.5F, dy);
        const extent run = columns_touched(c, centre.x - half, centre.x + half);
        const extent gap = columns_touched(c, centre.x - hole + 1, centre.x + hole - 2);
        for (int x = run.first; x < run.end; x++) {
            if (x >= gap.first && x < gap.end) {
                x = gap.end - 1;
                continue;
            }
            const float distance = point_length((point){middle(x) - centre.x, dy});
            cover(pixel_row(c, y) + x, ink, lesser(outer - distance, distance - inner) + 0.5F);
        }
    }
}

void draw_disc(canvas *c, point centre, float radius, colour ink) {
    draw_band(c, point_times(centre, c->scale), -1, radius * c->scale, ink);
}

void draw_ring(canvas *c, point centre, float radius, float width, colour ink) {
    radius *= c->scale;
    width *= c->scale;
    const float half = greater(width, 1) / 2;
    draw_band(c, point_times(centre, c->scale), radius - half, radius + half,
              colour_faded(ink, width));
}

enum {
    STRIP_WIDTH = 128, // a polygon is filled this many columns at a time
    ROW_SAMPLES = 8
};

// Notes, for each pixel of a run in row `y`, by how much an edge changes the coverage there.
static void cross_edge(float *changes, extent run, int y, point from, point to) {
    const float top = lesser(from.y, to.y);
    const float bottom = greater(from.y, to.y);
    if (bottom <= (float)y || top >= (float)y + 1) {
        return;
    }
    const float change = (to.y > from.y ? 1.0F : -1.0F) / ROW_SAMPLES;
    for (int i = 0; i < ROW_SAMPLES; i++) {
        const float level = (float)y + middle(i) / ROW_SAMPLES;
        if (level >= top && level < bottom) {
            const float x = mixed(from.x, to.x, (level - from.y) / (to.y - from.y));
            const float offset = clamped(x - (float)run.first, 0, STRIP_WIDTH);
            const int pixel = (int)offset;
            changes[pixel] += change * (1 - (offset - (float)pixel));
            changes[pixel + 1] += change * (offset - (float)pixel);
        }
    }
}

static void fill_polygon_run(canvas *c, extent run, int y, const point *corners, size_t count,
                             colour ink) {
    float changes[STRIP_WIDTH + 2] = {0};
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        cross_edge(changes, run, y, point_times(corners[last], c->scale),
                   point_times(corners[i], c->scale));
    }
    uint32_t *row = pixel_row(c, y);
    float coverage = 0;
    for (int x = run.first; x < run.end; x++) {
        coverage += changes[x - run.first];
        cover(row + x, ink, fabsf(coverage) * 1.002F - 0.001F); // rounding leaves no residue
    }
}

void draw_polygon(canvas *c, const point *corners, size_t count, colour ink) {
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        low = (point){lesser(low.x, corners[i].x), lesser(low.y, corners[i].y)};
        high = (point){greater(high.x, corners[i].x), greater(high.y, corners[i].y)};
    }
    const extent columns = columns_touched(c, low.x * c->scale, high.x * c->scale);
    const extent rows = rows_touched(c, low.y * c->scale, high.y * c->scale);
    for (int x = columns.first; x < columns.end; x += STRIP_WIDTH) {
        const extent run = {x, columns.end - x < STRIP_WIDTH ? columns.end : x + STRIP_WIDTH};
        for (int y = rows.first; y < rows.end; y++) {
            fill_polygon_run(c, run, y, corners, count, ink);
        }
    }
}

void draw_outline(canvas *c, const point *corners, size_t count, float width, colour ink) {
    for (size_t i = 0; i < count; i++) {
        draw_line(c, corners[i], corners[(i + 1) % count], width, ink);
    }
}

static inline uint32_t pixel_lit(uint32_t under, colour ink, uint32_t weight) {
    uint32_t red_blue = (under & 0xff00ffU) + ((ink & 0xff00ffU) * weight >> 8 & 0xff00ffU);
    uint32_t green = (under & 0xff00U) + ((ink & 0xff00U) * weight >> 8 & 0xff00U);
    // A channel that carried is set to its maximum.
    red_blue |= (red_blue & 0x1000100U) - (red_blue >> 8 & 0x10001U);
    green |= (green & 0x10000U) - (green >> 8 & 0x100U);
    return (red_blue & 0xff00ffU) | (green & 0xff00U);
}

static inline uint32_t glow_weight(float distance_squared, float inverse, float peak) {
    const float rest = 1 - distance_squared * inverse;
    const float light = (rest + fabsf(rest)) / 2;
    return (uint32_t)(int32_t)(light * light * light * light * peak);
}

void draw_glow(canvas *c, point centre, float radius, colour ink) {
    centre = point_times(centre, c->scale);
    radius = clamped(radius * c->scale, 0.5F, 1e6F);
    const float inverse = 1 / (radius * radius);
    const float peak = (float)weight_of(ink);
    const extent rows = rows_touched(c, centre.y - radius, centre.y + radius);
    for (int y = rows.first; y < rows.end; y++) {
        const float dy = middle(y) - centre.y;
        const float half = half_chord(radius * 0.88F, dy); // the rest rounds to nothing
        const extent run = columns_touched(c, centre.x - half, centre.x + half);
        uint32_t *row = pixel_row(c, y);
        int x = run.first;
        for (; x + 8 <= run.end; x += 8) {
            for (int i = 0; i < 8; i++) {
                const float dx = middle(x + i) - centre.x;
                row[x + i] =
                    pixel_lit(row[x + i], ink, glow_weight(dx * dx + dy * dy, inverse, peak));
            }
        }
        for (; x < run.end; x++) {
            const float dx = middle(x) - centre.x;
            row[x] = pixel_lit(row[x], ink, glow_weight(dx * dx + dy * dy, inverse, peak));
        }
    }
}
