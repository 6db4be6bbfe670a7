// What shapes and text share: finding the pixels to touch, and mixing ink into one. Everything
// here is in pixels, not layout units.
#ifndef CLIENT_DRAW_PIXELS_H
#define CLIENT_DRAW_PIXELS_H

#include "client/draw/canvas.h"

// The pixels from `first` up to, but not including, `end`.
typedef struct extent {
    int first, end;
} extent;

// Clamping comes before the conversion, so that any float is safe.
static inline extent columns_touched(const canvas *c, float low, float high) {
    return (extent){(int)clamped(low, (float)c->left, (float)c->right),
                    (int)clamped(high + 1, (float)c->left, (float)c->right)};
}

static inline extent rows_touched(const canvas *c, float low, float high) {
    return (extent){(int)clamped(low, (float)c->top, (float)c->bottom),
                    (int)clamped(high + 1, (float)c->top, (float)c->bottom)};
}

static inline uint32_t *pixel_row(const canvas *c, int y) {
    return c->pixels + (size_t)y * (size_t)c->width;
}

// 0 to 256.
static inline uint32_t weight_of(colour ink) {
    return (ink >> 24) + (ink >> 31);
}

// Red and blue are mixed in one multiplication.
static inline uint32_t pixel_mixed(uint32_t under, colour ink, uint32_t weight) {
    const uint32_t red_blue = (ink & 0xff00ffU) * weight + (under & 0xff00ffU) * (256 - weight);
    const uint32_t green = (ink & 0xff00U) * weight + (under & 0xff00U) * (256 - weight);
    return ((red_blue & 0xff00ff00U) | (green & 0xff0000U)) >> 8;
}

#endif
