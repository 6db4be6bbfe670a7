// Short messages that fade.
#ifndef CLIENT_WINDOW_TOASTS_H
#define CLIENT_WINDOW_TOASTS_H

#include "client/draw/text.h"

enum {
    MAX_TOASTS = 4
};

typedef struct toast {
    char text[320];
    colour ink;
    uint64_t until_us; // 0 until it is first drawn
} toast;

// A zeroed list is empty.
typedef struct toasts {
    toast items[MAX_TOASTS]; // newest first
} toasts;

// Pushes the oldest out, or replaces the newest if both start with the same "Topic:".
PRINTF_LIKE(3, 4)
void toasts_add(toasts *t, colour ink, const char *format, ...);

// Stacks them upwards from the bottom right of `area`.
void draw_toasts(canvas *c, box area, toasts *t, uint64_t now_us);

// Or writes them side by side, newest first, as far as `row` has room. Returns whether there were
// any.
bool draw_toasts_in_row(canvas *c, box row, toasts *t, uint64_t now_us);

#endif
