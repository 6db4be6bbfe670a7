// A scrolling plot: the newest sample is at the right edge.
#ifndef CLIENT_DRAW_GRAPH_H
#define CLIENT_DRAW_GRAPH_H

#include "client/draw/canvas.h"

enum {
    GRAPH_SAMPLES = 150
};

// A zeroed graph is empty.
typedef struct graph {
    float samples[GRAPH_SAMPLES];
    uint64_t count; // ever added
} graph;

void graph_add(graph *g, float value);
// The largest sample that is still shown.
float graph_peak(const graph *g);
// The least number of the form 1, 2 or 5 times a power of ten that is no less than `value`.
float round_number_above(float value);
// A round number for the top of the plot: at least `least`, and no less than the peak.
float graph_ceiling(const graph *g, float least);

// From 0 at the bottom of `area` to `top`: as a line with a tint below it, or as bars for counts.
// Neither draws a background, so several may share an area.
void draw_graph(canvas *c, box area, const graph *g, float top, colour ink);
void draw_graph_bars(canvas *c, box area, const graph *g, float top, colour ink);

#endif
