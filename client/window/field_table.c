#include "client/window/field_table.h"

#include <stdio.h>

#include "inspect/fields.h"

enum {
    SIZE = 12,
    CELL_CHARACTERS = 42,
    ROW_BYTES = 8
};

const key_help field_table_keys[] = {{"PgUp PgDn", "scroll"}, {NULL, NULL}};

void field_table_input(field_table *t, const SDL_Event *event) {
    if (event->type == SDL_MOUSEWHEEL) {
        t->first -= 3 * (int64_t)event->wheel.y;
    } else if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_PAGEDOWN) {
        t->first += t->page;
    } else if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_PAGEUP) {
        t->first -= t->page;
    }
    t->first = SDL_max(t->first, 0);
}

typedef struct field_search {
    const char *path;
    int64_t row;
    bool found;
} field_search;

static bool search_field(void *user, const field_visit *visit) {
    field_search *s = user;
    s->found |= strcmp(visit->path, s->path) == 0;
    s->row += !s->found && visit->kind == VISIT_VALUE;
    return !s->found;
}

void field_table_look_at(field_table *t, const field_table_content *content, const char *path) {
    field_search s = {.path = path};
    size_t offset = 0;
    if (content->schema) {
        fields_walk(content->schema, content->encoded, search_field, &s, NULL);
    } else if (path_read_byte(path, &offset, NULL) == INSTEP_OK) {
        s = (field_search){path, (int64_t)(offset / ROW_BYTES), true};
    }
    if (s.found) {
        t->first = s.row < 16 ? 0 : s.row - 8;
    }
}

// Rows run down one column and on to the next.
typedef struct table_layout {
    canvas *canvas;
    const field_table *table;
    const state_diff *marked;
    box cell; // the first
    int64_t rows_down, row;
} table_layout;

static bool is_marked(const table_layout *s, const char *path) {
    for (uint32_t i = 0; s->marked && i < s->marked->count; i++) {
        const diff_entry *entry = &s->marked->entries[i];
        const size_t length = strlen(entry->path);
        if (entry->kind != DIFF_ONLY_CLIENT && strncmp(entry->path, path, length) == 0 &&
            strchr(".[", path[length])) {
            return true;
        }
    }
    return false;
}

static void draw_row(const table_layout *s, const char *name, const char *value, bool marked) {
    const int64_t column = (s->row - s->table->first) / s->rows_down;
    const int64_t line = (s->row - s->table->first) % s->rows_down;
    box cell = {s->cell.x + (float)column * s->cell.w, s->cell.y + (float)line * s->cell.h,
                s->cell.w - 12, s->cell.h};
    if (marked || line % 2 == 0) {
        draw_box(s->canvas, cell, marked ? colour_faded(COLOUR_BAD, 0.35F) : 0xff0e1426U);
    }
    box_cut_left(&cell, 6);
    box_cut_right(&cell, 6);
    draw_label(s->canvas, box_cut_right(&cell, text_width(SIZE, value) + 8),
               (pen){SIZE, COLOUR_TEXT, ALIGN_RIGHT}, "%s", value);
    draw_label(s->canvas, cell, (pen){SIZE, marked ? COLOUR_TEXT : COLOUR_DIM, ALIGN_LEFT}, "%s",
               name);
}

static bool has_room(const table_layout *s) {
    return s->row < s->table->first + s->table->page;
}

// Goes one row past the page, to learn whether there are more.
static bool draw_field(void *user, const field_visit *visit) {
    table_layout *s = user;
    if (visit->kind != VISIT_VALUE) {
        return true;
    }
    const bool fits = has_room(s);
    if (fits && s->row >= s->table->first) {
        char value[VALUE_TEXT_BYTES];
        value_format(visit->value, value);
        draw_row(s, visit->path, value, is_marked(s, visit->path));
    }
    s->row++;
    return fits;
}

static void draw_bytes(table_layout *s, span bytes) {
    const int64_t rows = (int64_t)((bytes.size + ROW_BYTES - 1) / ROW_BYTES);
    for (s->row = s->table->first; s->row < rows && has_room(s); s->row++) {
        const size_t start = (size_t)s->row * ROW_BYTES;
        char name[32];
        char value[3 * ROW_BYTES + 1];
        bool marked = false;
        // Backwards, so that the name is left as the first byte's.
        for (size_t i = SDL_min(bytes.size - start, ROW_BYTES); i-- > 0;) {
            snprintf(name, sizeof name, "byte %zu", start + i);
            marked |= is_marked(s, name);
        }
        for (size_t i = 0; i < ROW_BYTES && start + i < bytes.size; i++) {
            snprintf(value + 3 * i, 4, " %02x", bytes.data[start + i]);
        }
        draw_row(s, name, value, marked);
    }
    s->row = rows;
}

void draw_field_table(canvas *c, box area, field_table *t, const field_table_content *content) {
    draw_box(c, area, COLOUR_SPACE);
    area = box_inset(area, 12);
    box head = box_cut_top(&area, 26);
    const float columns = greater(floorf(area.w / (text_advance(SIZE) * CELL_CHARACTERS)), 1);
    table_layout s = {c,
                      t,
                      content->marked,
                      {area.x, area.y, floorf((area.w + 12) / columns), text_line_height(SIZE) + 2},
                      0,
                      0};
    s.rows_down = (int64_t)greater(area.h / s.cell.h, 1);
    t->page = s.rows_down * (int64_t)columns;
    instep_error error;
    if (!content->schema) {
        draw_bytes(&s, content->encoded);
    } else if (fields_walk(content->schema, content->encoded, draw_field, &s, &error) !=
               INSTEP_OK) {
        draw_paragraph(c, area, (pen){SIZE, COLOUR_BAD, ALIGN_LEFT}, error.message);
    }
    box_cut_bottom(&head, 8);
    const bool more = s.row > t->first + t->page;
    if (more) {
        draw_label(c, box_cut_right(&head, 60), (pen){SIZE, COLOUR_DIM, ALIGN_RIGHT}, "more ↓");
    } else {
        t->first = SDL_max(s.row - t->page, 0);
    }
    draw_label(c, head, (pen){13, COLOUR_ACCENT, ALIGN_LEFT}, "%s", content->title);
}
