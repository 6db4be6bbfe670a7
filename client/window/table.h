// A state as a table of its fields, for a game that we cannot draw.
#ifndef CLIENT_WINDOW_TABLE_H
#define CLIENT_WINDOW_TABLE_H

#include <SDL.h>

#include "client/draw/text.h"
#include "inspect/diff.h"

typedef struct table_content {
    const char *title;
    const schema *schema; // NULL lists bytes
    span encoded;
    const state_diff *marked; // fields to pick out; may be NULL
} table_content;

// All zero starts at the top.
typedef struct table {
    int64_t first; // the row at the top left
    int64_t page;  // rows in view, as last drawn
} table;

extern const key_help table_keys[];

void table_input(table *t, const SDL_Event *event);
// Scrolls to a field, if it is there.
void table_look_at(table *t, const table_content *content, const char *path);
void draw_table(canvas *c, box area, table *t, const table_content *content);

#endif
