#include "tools/chart/scale.h"

#include <math.h>

enum {
    MAX_PARTS = 10
};

static double along(const scale *s, double value) {
    return s->log ? log10(fmax(value, 1e-300)) : value;
}

double scale_pixel(const scale *s, double value) {
    const double share = (along(s, value) - s->low) / (s->high - s->low);
    return s->from_px + (s->to_px - s->from_px) * fmin(fmax(share, 0), 1);
}

// The least of 1, 2 and 5 times a power of ten that splits `range` into at most `parts`.
static double round_step(double range, double parts) {
    const double least = range / parts, power = pow(10, floor(log10(least)));
    const double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

// Widens a scale about its middle, but brings in no negative values where there were none.
static void widen(scale *s, double least_range) {
    const double missing = least_range - (s->high - s->low);
    if (missing <= 0) {
        return;
    }
    const double below = !s->log && s->low >= 0 ? fmin(missing / 2, s->low) : missing / 2;
    s->low -= below;
    s->high += missing - below;
}

scale scale_fit(const plot *p, bool vertical, double from_px, double to_px) {
    const axis *a = vertical ? &p->y : &p->x;
    scale s = {a->log, INFINITY, -INFINITY, from_px, to_px};
    if (a->min != a->max) {
        s.low = along(&s, a->min);
        s.high = along(&s, a->max);
        return s;
    }
    for (uint32_t i = 0; i < p->series_count; i++) {
        for (uint32_t k = 0; k < p->series[i].count; k++) {
            const vector at = p->series[i].points[k];
            s.low = fmin(s.low, along(&s, vertical ? at.y : at.x));
            s.high = fmax(s.high, along(&s, vertical ? at.y : at.x));
        }
    }
    const bool starts_near_zero = !s.log && s.low > 0 && s.low < s.high / 6;
    if (!isfinite(s.low) || starts_near_zero) {
        s.low = 0;
    }
    s.high = fmax(s.high, s.low);
    widen(&s, a->least_range);
    if (s.high == s.low) {
        s.high = s.low + 1;
    }
    if (vertical) {
        const double unit = s.log ? 1 : round_step(s.high - s.low, 10);
        s.low = floor(s.low / unit + 0.01) * unit;
        s.high = ceil(s.high / unit - 0.01) * unit;
    }
    return s;
}

uint32_t scale_marks(const scale *s, double spacing_px, double marks[MAX_MARKS]) {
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
