// A picture in memory, and smooth shapes to draw on it. It needs no display, and gives the same
// pixels everywhere: SDL2 has no anti-aliasing, and its software renderer is slow at tinted
// sprites.
//
// Positions, lengths and text sizes are in layout units. A unit is a pixel until canvas_fit says
// otherwise, so one layout serves a laptop and a projector alike.
#ifndef CLIENT_DRAW_CANVAS_H
#define CLIENT_DRAW_CANVAS_H

#include <instep/base.h>

#include "base/bytes.h"
#include "client/draw/geometry.h"
#include "client/draw/palette.h"

typedef struct canvas {
    uint32_t *pixels;             // 0x..RRGGBB, row after row
    int width, height;            // in pixels
    float scale;                  // pixels per layout unit
    int left, top, right, bottom; // the clip, in pixels; `right` and `bottom` are outside it
    struct font *font;
} canvas;

canvas *canvas_create(int width, int height, instep_error *error);
void canvas_destroy(canvas *c);
// Leaves the pixels undefined and removes the clip. False, with nothing changed, if out of memory.
bool canvas_resize(canvas *c, int width, int height);
// Sets the scale to the largest at which a layout of this size still fits. One side of the canvas
// may then be longer than asked; canvas_box tells.
void canvas_fit(canvas *c, float width, float height);
// Replaces what `png` holds with the bytes of a PNG file.
instep_status canvas_encode_png(const canvas *c, buffer *png, instep_error *error);
// If it fails, any file that was at `path` stays as it was.
instep_status canvas_save_png(const canvas *c, const char *path, instep_error *error);

box canvas_box(const canvas *c);
// Narrows the clip to `area`, and returns the old one for canvas_unclip.
box canvas_clip(canvas *c, box area);
void canvas_unclip(canvas *c, box old);

// Shapes may lie anywhere: what is outside the clip costs almost nothing.

// Snapped to whole pixels, and the fastest shape by far.
void draw_box(canvas *c, box area, colour ink);
void draw_round_box(canvas *c, box area, float radius, colour ink);
// A translucent card with an edge, to put text on.
void draw_panel(canvas *c, box area);
// The edge of a box, one unit wide.
void draw_frame(canvas *c, box area, colour ink);
void draw_line(canvas *c, point from, point to, float width, colour ink);
void draw_disc(canvas *c, point centre, float radius, colour ink);
void draw_ring(canvas *c, point centre, float radius, float width, colour ink);
// Any simple polygon.
void draw_polygon(canvas *c, const point *corners, size_t count, colour ink);
void draw_outline(canvas *c, const point *corners, size_t count, float width, colour ink);
// Stretches a block of colours, row after row, over `area`, without smoothing.
void draw_pixels(canvas *c, box area, const uint32_t *pixels, uint32_t columns, uint32_t rows);
// Adds light, which fades to nothing at `radius`.
void draw_glow(canvas *c, point centre, float radius, colour ink);

#endif
