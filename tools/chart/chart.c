#include "tools/chart/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tools/chart/scale.h"

enum {
    TITLE_SIZE = 14,
    LABEL_SIZE = 12,
    LINE_HEIGHT = 16,
    MARGIN = 12,
    NUMBERS_WIDTH = 44,
    SWATCH_WIDTH = 20
};

static void draw_grid(const plotter *out, const scale *x, const scale *y) {
    double marks[MAX_MARKS];
    char text[LABEL_BYTES];
    for (uint32_t i = 0, count = scale_marks(x, 50, marks); i < count; i++) {
        const double at = scale_pixel(x, marks[i]);
        out->line(out->user, (vector[]){{at, y->from_px}, {at, y->to_px}}, 2, 1, false,
                  COLOUR_EDGE);
        snprintf(text, sizeof text, "%g", marks[i]);
        out->text(out->user, (vector){at, y->from_px + 12}, ANCHOR_MIDDLE, LABEL_SIZE, COLOUR_DIM,
                  text);
    }
    for (uint32_t i = 0, count = scale_marks(y, 20, marks); i < count; i++) {
        const double at = scale_pixel(y, marks[i]);
        out->line(out->user, (vector[]){{x->from_px, at}, {x->to_px, at}}, 2, 1, false,
                  COLOUR_EDGE);
        snprintf(text, sizeof text, "%g", marks[i]);
        out->text(out->user, (vector){x->from_px - 6, at}, ANCHOR_RIGHT, LABEL_SIZE, COLOUR_DIM,
                  text);
    }
}

static void draw_stroke(const plotter *out, const series *s, const vector *points, uint32_t count) {
    static const double widths[] = {
        [STROKE_WIDE] = 8, [STROKE_PLAIN] = 3, [STROKE_THIN] = 1.6, [STROKE_DASHED] = 2.5};
    const bool wide = s->stroke == STROKE_WIDE;
    out->line(out->user, points, count, widths[s->stroke], s->stroke == STROKE_DASHED,
              wide ? colour_mixed(s->ink, COLOUR_SPACE, 0.4F) : s->ink);
}

static void draw_series(const plotter *out, const series *s, const scale *x, const scale *y) {
    vector points[MAX_POINTS];
    for (uint32_t i = 0; i < s->count; i++) {
        points[i] = (vector){scale_pixel(x, s->points[i].x), scale_pixel(y, s->points[i].y)};
    }
    draw_stroke(out, s, points, s->count);
}

double chart_draw_legend(const plotter *out, const plot *p, region area) {
    size_t longest = 0;
    for (uint32_t i = 0; i < p->series_count; i++) {
        const size_t length = strlen(p->series[i].name);
        longest = length > longest ? length : longest;
    }
    const double width = SWATCH_WIDTH + 16 + (double)longest * LETTER_WIDTH * LABEL_SIZE;
    const uint32_t columns = (uint32_t)fmax(1, (area.width - MARGIN) / width);
    const uint32_t rows = (p->series_count + columns - 1) / columns;

    const double top = area.y + area.height - rows * LINE_HEIGHT;
    for (uint32_t i = 0; i < p->series_count; i++) {
        const uint32_t across = i / rows, down = i % rows;
        const vector at = {area.x + MARGIN + across * width, top + down * LINE_HEIGHT};
        draw_stroke(out, &p->series[i], (vector[]){at, {at.x + SWATCH_WIDTH, at.y}}, 2);
        out->text(out->user, (vector){at.x + SWATCH_WIDTH + 6, at.y}, ANCHOR_LEFT, LABEL_SIZE,
                  COLOUR_TEXT, p->series[i].name);
    }
    return rows * LINE_HEIGHT;
}

void chart_draw_without_legend(const plotter *out, const plot *p, region area) {
    const double left = area.x + MARGIN, right = area.x + area.width - 2 * MARGIN;
    const double foot = area.y + area.height - LINE_HEIGHT + 2;
    const scale x = scale_fit(p, false, left + NUMBERS_WIDTH, right);
    const scale y = scale_fit(p, true, foot - 26, area.y + 48);

    out->text(out->user, (vector){left, area.y + 15}, ANCHOR_LEFT, TITLE_SIZE, COLOUR_TEXT,
              p->title);
    out->text(out->user, (vector){left, area.y + 33}, ANCHOR_LEFT, LABEL_SIZE, COLOUR_DIM,
              p->y.label);
    out->text(out->user, (vector){right, foot}, ANCHOR_RIGHT, LABEL_SIZE, COLOUR_DIM, p->x.label);
    draw_grid(out, &x, &y);
    for (stroke style = STROKE_WIDE; style <= STROKE_DASHED; style++) {
        for (uint32_t i = 0; i < p->series_count; i++) {
            if (p->series[i].stroke == style) {
                draw_series(out, &p->series[i], &x, &y);
            }
        }
    }
}

void chart_draw(const plotter *out, const plot *p, region area) {
    area.height -= chart_draw_legend(out, p, area) + 2;
    chart_draw_without_legend(out, p, area);
}
