// Draws a plot with its title, axes and legend.
#ifndef TOOLS_CHART_CHART_H
#define TOOLS_CHART_CHART_H

#include "tools/chart/plotter.h"

void chart_draw(const plotter *out, const plot *p, region area);

#endif
