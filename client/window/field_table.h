// A state as a table of its fields, for a game that we cannot draw.
#ifndef CLIENT_WINDOW_FIELD_TABLE_H
#define CLIENT_WINDOW_FIELD_TABLE_H

#include <SDL.h>

#include "client/draw/text.h"
#include "inspect/diff.h"

typedef struct field_table_content {
    const char *title;
    const schema *schema; // NULL lists bytes
    span encoded;
    const state_diff *marked; // fields to pick out; may be NULL
} field_table_content;

// The scroll position. A zeroed table is at the top.
typedef struct field_table {
    int64_t first; // the row at the top left
    int64_t page;  // rows in view, as last drawn
} field_table;

extern const key_help field_table_keys[];

void field_table_input(field_table *t, const SDL_Event *event);
// Scrolls to a field, if it is there.
void field_table_look_at(field_table *t, const field_table_content *content, const char *path);
void draw_field_table(canvas *c, box area, field_table *t, const field_table_content *content);

#endif
