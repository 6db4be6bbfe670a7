// Points and boxes, with y downwards.
#ifndef CLIENT_DRAW_GEOMETRY_H
#define CLIENT_DRAW_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

#define FULL_TURN 6.2831853F

typedef struct point {
    float x, y;
} point;

typedef struct box {
    float x, y, w, h;
} box;

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

// Gives `low` for a value that is not a number.
static inline float clamped(float value, float low, float high) {
    return lesser(greater(value, low), high);
}

static inline float mixed(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline point point_plus(point a, point b) {
    return (point){a.x + b.x, a.y + b.y};
}

static inline point point_minus(point a, point b) {
    return (point){a.x - b.x, a.y - b.y};
}

static inline point point_times(point a, float factor) {
    return (point){a.x * factor, a.y * factor};
}

static inline point point_mixed(point from, point to, float share) {
    return (point){mixed(from.x, to.x, share), mixed(from.y, to.y, share)};
}

static inline float point_length(point a) {
    return sqrtf(a.x * a.x + a.y * a.y);
}

static inline point point_polar(float radians, float length) {
    return (point){cosf(radians) * length, sinf(radians) * length};
}

static inline point box_centre(box b) {
    return (point){b.x + b.w / 2, b.y + b.h / 2};
}

static inline box box_times(box b, float factor) {
    return (box){b.x * factor, b.y * factor, b.w * factor, b.h * factor};
}

// Smaller by `margin` on each side, or larger if that is negative.
static inline box box_inset(box b, float margin) {
    return (box){b.x + margin, b.y + margin, b.w - 2 * margin, b.h - 2 * margin};
}

static inline bool box_holds(box b, point p) {
    return p.x >= b.x && p.y >= b.y && p.x < b.x + b.w && p.y < b.y + b.h;
}

// These four cut a strip off one side of `b` and return it.
static inline box box_cut_top(box *b, float height) {
    b->y += height;
    b->h -= height;
    return (box){b->x, b->y - height, b->w, height};
}

static inline box box_cut_bottom(box *b, float height) {
    b->h -= height;
    return (box){b->x, b->y + b->h, b->w, height};
}

static inline box box_cut_left(box *b, float width) {
    b->x += width;
    b->w -= width;
    return (box){b->x - width, b->y, width, b->h};
}

static inline box box_cut_right(box *b, float width) {
    b->w -= width;
    return (box){b->x + b->w, b->y, width, b->h};
}

#endif
