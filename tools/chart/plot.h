// The data of a line plot, apart from how and where it is drawn.
#ifndef TOOLS_CHART_PLOT_H
#define TOOLS_CHART_PLOT_H

#include <stdbool.h>

#include "client/draw/palette.h"

enum {
    MAX_SERIES = 8,
    MAX_POINTS = 1024,
    LABEL_BYTES = 48
};

// Series are drawn in this order, so that lines which coincide can all be seen.
typedef enum stroke {
    STROKE_WIDE,
    STROKE_PLAIN,
    STROKE_THIN,
    STROKE_DASHED
} stroke;

typedef struct vector {
    double x, y;
} vector;

typedef struct series {
    char name[LABEL_BYTES];
    colour ink;
    stroke stroke;
    uint32_t count;
    vector points[MAX_POINTS];
} series;

typedef struct axis {
    const char *label; // with its unit
    bool log;
    // The range to show. Values outside it are drawn at the edge. If the two are equal, the axis
    // is fitted to the data.
    double min, max;
    // A fitted axis spans at least this much (in powers of ten, if logarithmic), so that it does
    // not magnify noise.
    double least_range;
} axis;

typedef struct plot {
    const char *title;
    axis x, y;
    uint32_t series_count;
    series series[MAX_SERIES];
} plot;

// Going past MAX_SERIES or MAX_POINTS is a bug.
series *plot_series(plot *p, const char *name, colour ink, stroke style);
void series_add(series *s, double x, double y);

#endif
