// An axis laid out on the page: where a value falls, and which round values to mark.
#ifndef TOOLS_CHART_SCALE_H
#define TOOLS_CHART_SCALE_H

#include "tools/chart/plot.h"

enum {
    MAX_MARKS = 16
};

// On a logarithmic scale, `low` and `high` are exponents.
typedef struct scale {
    bool log;
    double low, high;
    double from_px, to_px;
} scale;

// The scale of a plot's vertical or horizontal axis. A fitted vertical one ends on round values.
scale scale_fit(const plot *p, bool vertical, double from_px, double to_px);

// A value outside the scale is put at its nearer end.
double scale_pixel(const scale *s, double value);

// Finds the round values to mark, about `spacing_px` apart or more, and returns how many there are.
uint32_t scale_marks(const scale *s, double spacing_px, double marks[MAX_MARKS]);

#endif
