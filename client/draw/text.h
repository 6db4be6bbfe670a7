// UTF-8 text in a monospaced font. A size is the font's height in layout units: 12 is small print.
#ifndef CLIENT_DRAW_TEXT_H
#define CLIENT_DRAW_TEXT_H

#include "base/error.h"
#include "client/draw/canvas.h"

typedef enum text_align {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT
} text_align;

typedef struct pen {
    int size;
    colour ink;
    text_align align;
} pen;

// The width of one character, and the distance from one line to the next.
float text_advance(int size);
float text_line_height(int size);
float text_width(int size, const char *text);

// One line, with its top at `at.y`; `at.x` is its left end, middle or right end. Returns its width.
float draw_text(canvas *c, point at, pen style, const char *text);
PRINTF_LIKE(4, 5)
float draw_textf(canvas *c, point at, pen style, const char *format, ...);

// One line of any size, whose width is in exact proportion to that size, for a picture that is
// scaled as a whole. `at` is its top left.
float scalable_text_width(float size, const char *text);
void draw_scalable_text(canvas *c, point at, float size, colour ink, const char *text);

// One line, aligned in `area` and centred in its height. What does not fit ends in an ellipsis.
PRINTF_LIKE(4, 5)
void draw_label(canvas *c, box area, pen style, const char *format, ...);

// Wraps at spaces and newlines to the width of `area`, and returns the height used. With a NULL
// canvas it only measures.
float draw_paragraph(canvas *c, box area, pen style, const char *text);

// A key and what it does. A word of `key` that is one capital letter or sign names that key of a US
// keyboard, and is shown as the user's own keyboard has it; see keys.h.
typedef struct key_help {
    const char *key; // NULL ends a list
    const char *action;
} key_help;

// Lays a list out as key caps, in as many rows as `area` is wide enough for, and returns the height
// used. With a NULL canvas it only measures.
float draw_keys(canvas *c, box area, int size, const key_help *keys);

#endif
