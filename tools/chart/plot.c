#include "tools/chart/plot.h"

#include <assert.h>
#include <stdio.h>

series *plot_series(plot *p, const char *name, colour ink, stroke style) {
    assert(p->series_count < MAX_SERIES);
    series *s = &p->series[p->series_count++];
    snprintf(s->name, sizeof s->name, "%s", name);
    s->ink = ink;
    s->stroke = style;
    return s;
}

void series_add(series *s, double x, double y) {
    assert(s->count < MAX_POINTS);
    s->points[s->count++] = (vector){x, y};
}
