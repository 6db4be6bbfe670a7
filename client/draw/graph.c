#include "client/draw/graph.h"

static uint32_t shown(const graph *g) {
    return g->count < GRAPH_SAMPLES ? (uint32_t)g->count : GRAPH_SAMPLES;
}

static float sample(const graph *g, uint32_t age) {
    return g->samples[(g->count - 1 - age) % GRAPH_SAMPLES];
}

void graph_add(graph *g, float value) {
    g->samples[g->count++ % GRAPH_SAMPLES] = value;
}

float graph_peak(const graph *g) {
    float peak = 0;
    for (uint32_t age = 0; age < shown(g); age++) {
        peak = greater(peak, sample(g, age));
    }
    return peak;
}

float round_number_above(float value) {
    const float needed = greater(value, 1e-6F);
    const float decade = powf(10, floorf(log10f(needed)));
    const float digit = needed / decade;
    return decade * (digit <= 1 ? 1.0F : digit <= 2 ? 2.0F : digit <= 5 ? 5.0F : 10.0F);
}

float graph_ceiling(const graph *g, float least) {
    return round_number_above(greater(graph_peak(g), least));
}

static point place(box area, const graph *g, uint32_t age, float top) {
    return (point){area.x + area.w * (1 - (float)age / (GRAPH_SAMPLES - 1)),
                   area.y + area.h - 1 - (area.h - 2) * clamped(sample(g, age) / top, 0, 1)};
}

void draw_graph(canvas *c, box area, const graph *g, float top, colour ink) {
    const box clip = canvas_clip(c, area);
    for (uint32_t age = 1; age < shown(g); age++) {
        const point older = place(area, g, age, top);
        const point newer = place(area, g, age - 1, top);
        const float left = roundf(older.x);
        draw_box(c, (box){left, (older.y + newer.y) / 2, roundf(newer.x) - left, area.h},
                 colour_faded(ink, 0.16F));
        draw_line(c, older, newer, 1.2F, ink);
    }
    canvas_unclip(c, clip);
}

void draw_graph_bars(canvas *c, box area, const graph *g, float top, colour ink) {
    const box clip = canvas_clip(c, area);
    const float width = greater(area.w / GRAPH_SAMPLES, 1.5F);
    for (uint32_t age = 0; age < shown(g); age++) {
        if (sample(g, age) > 0) {
            const point at = place(area, g, age, top);
            draw_box(c, (box){at.x - width, at.y - 1, width, area.h}, ink);
        }
    }
    canvas_unclip(c, clip);
}
