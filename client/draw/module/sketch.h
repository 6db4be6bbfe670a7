// What one call of a game's `draw` asked for. It is kept as a list of shapes, so that two states
// can be compared shape by shape without knowing the game.
#ifndef CLIENT_DRAW_MODULE_SKETCH_H
#define CLIENT_DRAW_MODULE_SKETCH_H

#include <instep/window.h>

#include "client/draw/canvas.h"

typedef enum shape_kind {
    SHAPE_RECT,
    SHAPE_CIRCLE,
    SHAPE_LINE,
    SHAPE_TEXT,
    SHAPE_PIXELS
} shape_kind;

// In the game's units, and known to be of a sane size.
typedef struct shape {
    shape_kind kind;
    point from, to;         // the ends of a line; otherwise the corners of the box round it
    float size;             // a line's width, or a text's size
    uint32_t columns, rows; // of pixels
    colour ink;
    uint64_t digest; // of the text or pixels...
    size_t offset;   // ...which start here in the sketch's `contents`
} shape;

// Starts from zero.
typedef struct sketch {
    buffer shapes, contents;
} sketch;

// Where the game's canvas lies in ours.
typedef struct placement {
    box area;
    float zoom; // layout units for one of the game's
} placement;

// Replaces the sketch with what `draw` makes of `given`, whose `calls` are filled in here.
void sketch_record(sketch *s, void (*draw)(const void *state, const instep_canvas *c),
                   instep_canvas given);
void sketch_free(sketch *s);

void draw_sketch(canvas *c, const placement *place, const sketch *s);
// Outlines the shapes of `other` that `shown` lacks. With `rings` it also rings the first few
// differences, which may be too small to see. It reorders both sketches.
void draw_sketch_differences(canvas *c, const placement *place, sketch *shown, sketch *other,
                             colour ink, bool rings);

static inline size_t sketch_count(const sketch *s) {
    return s->shapes.size / sizeof(shape);
}

static inline const shape *sketch_shapes(const sketch *s) {
    return (const void *)s->shapes.data;
}

static inline const void *sketch_contents(const sketch *s, const shape *of) {
    return s->contents.data + of->offset;
}

static inline point placed_point(const placement *place, point p) {
    return (point){place->area.x + p.x * place->zoom, place->area.y + p.y * place->zoom};
}

static inline box placed_box(const placement *place, const shape *of) {
    const point from = placed_point(place, of->from);
    const point to = placed_point(place, of->to);
    return (box){lesser(from.x, to.x), lesser(from.y, to.y), fabsf(to.x - from.x),
                 fabsf(to.y - from.y)};
}

#endif
