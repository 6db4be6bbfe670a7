// Shows where two sketches differ. Both are sorted, and then walked side by side.
#include <stdlib.h>

#include "client/draw/module/sketch.h"

enum {
    MAX_RINGS = 20
};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_places(const shape *a, const shape *b) {
    const int orders[] = {ORDER(a->kind, b->kind),       ORDER(a->from.x, b->from.x),
                          ORDER(a->from.y, b->from.y),   ORDER(a->to.x, b->to.x),
                          ORDER(a->to.y, b->to.y),       ORDER(a->size, b->size),
                          ORDER(a->columns, b->columns), ORDER(a->rows, b->rows)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

static int compare_shapes(const void *first, const void *second) {
    const shape *a = first, *b = second;
    const int order = compare_places(a, b);
    if (order != 0) {
        return order;
    }
    return a->ink != b->ink ? ORDER(a->ink, b->ink) : ORDER(a->digest, b->digest);
}

static void sort(sketch *s) {
    if (sketch_count(s) > 1) {
        qsort(s->shapes.data, sketch_count(s), sizeof(shape), compare_shapes);
    }
}

typedef struct marker {
    canvas *canvas;
    const placement *place;
    colour ink;
    uint32_t rings_left;
} marker;

// What is large can be seen without a ring.
static void ring(marker *m, box area, colour ink) {
    const float radius = point_length((point){area.w, area.h}) / 2 + 10;
    if (m->rings_left > 0 && radius < lesser(m->place->area.w, m->place->area.h) / 3) {
        m->rings_left--;
        draw_ring(m->canvas, box_centre(area), radius, 1.8F, ink);
    }
}

static void outline(marker *m, const shape *item) {
    const box area = placed_box(m->place, item);
    if (item->kind == SHAPE_CIRCLE) {
        draw_ring(m->canvas, box_centre(area), area.w / 2, 1.8F, m->ink);
    } else if (item->kind == SHAPE_LINE) {
        draw_line(m->canvas, placed_point(m->place, item->from), placed_point(m->place, item->to),
                  1.8F, m->ink);
    } else {
        draw_frame(m->canvas, area, m->ink);
        draw_frame(m->canvas, box_inset(area, -1), m->ink);
    }
    ring(m, area, m->ink);
}

// Tints the pixels that differ between two blocks of one place and size.
static void tint_pixels(marker *m, const shape *block, const uint32_t *shown,
                        const uint32_t *other) {
    const box area = placed_box(m->place, block);
    const point cell = {area.w / (float)block->columns, area.h / (float)block->rows};
    point low = {INFINITY, INFINITY};
    point high = {-INFINITY, -INFINITY};
    for (uint32_t y = 0; y < block->rows; y++) {
        for (uint32_t x = 0; x < block->columns; x++) {
            if (*shown++ != *other++) {
                const point at = {area.x + (float)x * cell.x, area.y + (float)y * cell.y};
                draw_box(m->canvas, (box){at.x, at.y, cell.x, cell.y}, colour_faded(m->ink, 0.6F));
                low = (point){lesser(low.x, at.x), lesser(low.y, at.y)};
                high = (point){greater(high.x, at.x + cell.x), greater(high.y, at.y + cell.y)};
            }
        }
    }
    ring(m, (box){low.x, low.y, high.x - low.x, high.y - low.y}, m->ink);
}

void draw_sketch_differences(canvas *c, const placement *place, sketch *shown, sketch *other,
                             colour ink, bool rings) {
    marker m = {c, place, ink, rings ? MAX_RINGS : 0};
    sort(shown);
    sort(other);
    for (size_t i = 0, j = 0; i < sketch_count(shown) || j < sketch_count(other);) {
        const shape *ours = i < sketch_count(shown) ? &sketch_shapes(shown)[i] : NULL;
        const shape *theirs = j < sketch_count(other) ? &sketch_shapes(other)[j] : NULL;
        int order = !ours - !theirs;
        if (ours && theirs) {
            order = compare_shapes(ours, theirs);
            if (order != 0 && ours->kind == SHAPE_PIXELS && compare_places(ours, theirs) == 0) {
                tint_pixels(&m, ours, sketch_contents(shown, ours), sketch_contents(other, theirs));
                order = 0;
            }
        }
        if (ours && order < 0) {
            ring(&m, box_inset(placed_box(place, ours), -3), COLOUR_WARN);
        } else if (theirs && order > 0) {
            outline(&m, theirs);
        }
        i += order <= 0;
        j += order >= 0;
    }
}
