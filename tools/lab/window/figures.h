// Plots, tables and conclusions on a canvas.
#ifndef TOOLS_LAB_WINDOW_FIGURES_H
#define TOOLS_LAB_WINDOW_FIGURES_H

#include "client/draw/text.h"
#include "tools/lab/experiments/findings.h"

#define GAP 8.0F // between panels

// One centred line, in smaller letters than `size` if that makes it fit.
void draw_fitted(canvas *c, box area, int size, colour ink, const char *text);

// All the plots, sharing `area` one above another or side by side.
void draw_plots(canvas *c, box area, const findings *f, bool stacked);

float tables_height(const findings *f);
void draw_tables(canvas *c, box area, const findings *f);

// Cuts a strip for the text off the foot of `area`.
void draw_conclusion(canvas *c, box *area, const char *text);

#endif
