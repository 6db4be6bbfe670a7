// Plots as SVG inside a web page. The page's style sheet must give `polyline` no fill, and `text`
// a central baseline and a fixed-width font.
#ifndef TOOLS_CHART_SVG_H
#define TOOLS_CHART_SVG_H

#include <stdio.h>

#include "tools/chart/plotter.h"

// Draws into an <svg> element that the caller has opened.
plotter svg_plotter(FILE *out);

// Writes a whole <svg> element, 540 by 340.
void svg_plot(FILE *out, const plot *p);

#endif
