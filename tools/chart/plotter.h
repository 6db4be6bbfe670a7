// Somewhere to draw, in pixels from the top left: an SVG picture or the window.
#ifndef TOOLS_CHART_PLOTTER_H
#define TOOLS_CHART_PLOTTER_H

#include "tools/chart/plot.h"

// The width of a letter of a fixed-width font, as a share of its size.
#define LETTER_WIDTH 0.602

typedef struct region {
    double x, y, width, height;
} region;

typedef enum anchor {
    ANCHOR_LEFT,
    ANCHOR_MIDDLE,
    ANCHOR_RIGHT
} anchor;

typedef struct plotter {
    void *user;
    void (*line)(void *user, const vector *points, uint32_t count, double width, bool dashed,
                 colour ink);
    // `at.y` is the middle of the line of text.
    void (*text)(void *user, vector at, anchor side, int size, colour ink, const char *text);
} plotter;

#endif
