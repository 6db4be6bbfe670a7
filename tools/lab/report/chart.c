#include "tools/lab/report/chart.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TITLE_SIZE = 14,
    LABEL_SIZE = 12,
    LINE_HEIGHT = 16,
    MARGIN = 12,
    NUMBERS_WIDTH = 44,
    SWATCH_WIDTH = 20,
    MAX_PARTS = 10,
    MAX_MARKS = 16
};

// An axis laid out on the page. For a logarithmic one, `low` and `high` are exponents.
typedef struct scale {
    bool log;
    double low, high;
    double from_px, to_px;
} scale;

static double along(const scale *s, double value) {
    return s->log ? log10(fmax(value, 1e-300)) : value;
}

static double to_pixel(const scale *s, double value) {
    const double share = (along(s, value) - s->low) / (s->high - s->low);
    return s->from_px + (s->to_px - s->from_px) * fmin(fmax(share, 0), 1);
}

// The least of 1, 2 and 5 times a power of ten that splits `range` into at most `parts`.
static double round_step(double range, double parts) {
    const double least = range / parts, power = pow(10, floor(log10(least)));
    const double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static scale fit_scale(const plot *p, bool upright, double from_px, double to_px) {
    const axis *a = upright ? &p->y : &p->x;
    scale s = {a->log, INFINITY, -INFINITY, from_px, to_px};
    if (a->min != a->max) {
        s.low = along(&s, a->min);
        s.high = along(&s, a->max);
        return s;
    }
    for (uint32_t i = 0; i < p->series_count; i++) {
        for (uint32_t k = 0; k < p->series[i].count; k++) {
            const vector at = p->series[i].points[k];
            s.low = fmin(s.low, along(&s, upright ? at.y : at.x));
            s.high = fmax(s.high, along(&s, upright ? at.y : at.x));
        }
    }
    s.low = !isfinite(s.low) || (!s.log && s.low > 0 && s.low < s.high / 6) ? 0 : s.low;
    s.high = s.high > s.low ? s.high : s.low + 1;
    if (upright) {
        const double unit = s.log ? 1 : round_step(s.high - s.low, 10);
        s.low = floor(s.low / unit + 0.01) * unit;
        s.high = ceil(s.high / unit - 0.01) * unit;
    }
    return s;
}

// The round values to mark on a scale, about `spacing_px` apart or more.
static uint32_t find_marks(const scale *s, double spacing_px, double marks[MAX_MARKS]) {
    const double range = s->high - s->low;
    const double parts = fmin(fmax(fabs(s->to_px - s->from_px) / spacing_px, 2), MAX_PARTS);
    uint32_t count = 0;
    if (s->log && range * 3 <= parts) {
        static const double digits[] = {1, 2, 5};
        for (int i = 0; i < MAX_MARKS; i++) {
            const int decade = i / 3;
            const double value = digits[i % 3] * pow(10, floor(s->low) + decade);
            if (log10(value) > s->low - 1e-9 && log10(value) < s->high + 1e-9) {
                marks[count++] = value;
            }
        }
        return count;
    }
    const double step = s->log ? ceil(range / parts) : round_step(range, parts);
    const double first = ceil(s->low / step - 1e-9);
    for (; count < MAX_MARKS && (first + count) * step < s->high + step * 1e-9; count++) {
        const double value = (first + count) * step;
        marks[count] = s->log ? pow(10, value) : value;
    }
    return count;
}

static void draw_grid(const plotter *out, const scale *x, const scale *y) {
    double marks[MAX_MARKS];
    char text[LABEL_BYTES];
    for (uint32_t i = 0, count = find_marks(x, 50, marks); i < count; i++) {
        const double at = to_pixel(x, marks[i]);
        out->line(out->user, (vector[]){{at, y->from_px}, {at, y->to_px}}, 2, 1, false,
                  COLOUR_EDGE);
        snprintf(text, sizeof text, "%g", marks[i]);
        out->text(out->user, (vector){at, y->from_px + 12}, ANCHOR_MIDDLE, LABEL_SIZE, COLOUR_DIM,
                  text);
    }
    for (uint32_t i = 0, count = find_marks(y, 20, marks); i < count; i++) {
        const double at = to_pixel(y, marks[i]);
        out->line(out->user, (vector[]){{x->from_px, at}, {x->to_px, at}}, 2, 1, false,
                  COLOUR_EDGE);
        snprintf(text, sizeof text, "%g", marks[i]);
        out->text(out->user, (vector){x->from_px - 6, at}, ANCHOR_RIGHT, LABEL_SIZE, COLOUR_DIM,
                  text);
    }
}

static void draw_stroke(const plotter *out, const series *s, const vector *points, uint32_t count) {
    const bool wide = s->stroke == STROKE_WIDE;
    out->line(out->user, points, count, wide ? 7 : 2, s->stroke == STROKE_DASHED,
              wide ? colour_mixed(s->ink, COLOUR_SPACE, 0.4F) : s->ink);
}

static void draw_series(const plotter *out, const series *s, const scale *x, const scale *y) {
    vector points[MAX_POINTS];
    for (uint32_t i = 0; i < s->count; i++) {
        points[i] = (vector){to_pixel(x, s->points[i].x), to_pixel(y, s->points[i].y)};
    }
    draw_stroke(out, s, points, s->count);
}

// Lays the legend out in columns along the foot of `area`, and returns its height. A cramped
// plot goes without.
static double draw_legend(const plotter *out, const plot *p, region area) {
    size_t longest = 0;
    for (uint32_t i = 0; i < p->series_count; i++) {
        const size_t length = strlen(p->series[i].name);
        longest = length > longest ? length : longest;
    }
    const double width = SWATCH_WIDTH + 16 + (double)longest * LETTER_WIDTH * LABEL_SIZE;
    const uint32_t columns = (uint32_t)fmax(1, (area.width - MARGIN) / width);
    const uint32_t rows = (p->series_count + columns - 1) / columns;
    if (rows * LINE_HEIGHT > area.height / 3) {
        return 0;
    }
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

void chart_draw(const plotter *out, const plot *p, region area) {
    const double left = area.x + MARGIN, right = area.x + area.width - 2 * MARGIN;
    const double foot = area.y + area.height - draw_legend(out, p, area) - LINE_HEIGHT - 2;
    const scale x = fit_scale(p, false, left + NUMBERS_WIDTH, right);
    const scale y = fit_scale(p, true, foot - 26, area.y + 50);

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
