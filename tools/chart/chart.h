// Draws a plot with its title, axes and legend.
#ifndef TOOLS_CHART_CHART_H
#define TOOLS_CHART_CHART_H

#include "tools/chart/plotter.h"

void chart_draw(const plotter *out, const plot *p, region area);

// The two parts of that, for plots that share a legend. The legend goes along the foot of `area`,
// and its height is returned.
double chart_draw_legend(const plotter *out, const plot *p, region area);
void chart_draw_without_legend(const plotter *out, const plot *p, region area);

#endif
