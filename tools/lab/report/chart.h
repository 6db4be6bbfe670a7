// Draws a plot with its title, axes and legend.
#ifndef TOOLS_LAB_REPORT_CHART_H
#define TOOLS_LAB_REPORT_CHART_H

#include "tools/lab/report/plotter.h"

void chart_draw(const plotter *out, const plot *p, region area);

#endif
