#include "inspect/fields.h"

#include <stdio.h>

#include "base/error.h"
#include "sim/layout.h"

typedef struct walker {
    reader in;
    field_path path;
    field_visitor *visitor;
    void *user;
} walker;

static bool call_visitor(const walker *w, field_visit visit, visit_kind kind) {
    visit.kind = kind;
    visit.path = w->path.text;
    return w->visitor(w->user, &visit);
}

static bool walk_element(walker *w, const schema_node *node, field_visit visit);

static bool walk_array(walker *w, const schema_node *field, field_visit visit) {
    visit.count = get_element_count(field, &w->in);
    bool goes_on = call_visitor(w, visit, VISIT_ARRAY);
    for (uint32_t i = 0; goes_on && i < visit.count; i++) {
        const size_t before = path_add_index(&w->path, i);
        goes_on = walk_element(w, field, (field_visit){.index = i, .depth = visit.depth + 1});
        path_cut(&w->path, before);
    }
    return goes_on && call_visitor(w, visit, VISIT_ARRAY_END);
}

static bool walk_element(walker *w, const schema_node *node, field_visit visit) {
    if (node->kind != INSTEP_KIND_STRUCT) {
        visit.value = value_get(&w->in, node->kind);
        return call_visitor(w, visit, VISIT_VALUE);
    }
    visit.count = node->field_count;
    bool goes_on = call_visitor(w, visit, VISIT_STRUCT);
    for (uint32_t i = 0; goes_on && i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        const field_visit inner = {.name = field->name, .index = i, .depth = visit.depth + 1};
        const size_t before = path_add_name(&w->path, field->name);
        goes_on = field->shape == INSTEP_SHAPE_ONE ? walk_element(w, field, inner)
                                                   : walk_array(w, field, inner);
        path_cut(&w->path, before);
    }
    return goes_on && call_visitor(w, visit, VISIT_STRUCT_END);
}

instep_status fields_walk(const schema *s, span encoded, field_visitor *visitor, void *user,
                          instep_error *error) {
    const instep_status status = schema_check(s, encoded, error);
    if (status == INSTEP_OK) {
        walker w = {.in = reader_of(encoded), .visitor = visitor, .user = user};
        walk_element(&w, s->nodes, (field_visit){0});
    }
    return status;
}

typedef struct line {
    char *text;
    size_t size, capacity;
} line;

static bool add_to_line(void *user, const field_visit *visit) {
    static const char *const marks[] = {"", "{", "}", "[", "]"};
    static const char cut[] = "...";
    line *l = user;
    if (visit->depth == 0) {
        return true;
    }
    const bool ends = visit->kind == VISIT_STRUCT_END || visit->kind == VISIT_ARRAY_END;
    const bool named = visit->name && !ends;
    char value[VALUE_TEXT_BYTES] = "";
    if (visit->kind == VISIT_VALUE) {
        value_format(visit->value, value);
    }
    l->size += (size_t)snprintf(l->text + l->size, l->capacity - l->size, "%s%s%s%s%s",
                                visit->index > 0 && !ends ? ", " : "", named ? visit->name : "",
                                named ? " " : "", marks[visit->kind], value);
    if (l->size >= l->capacity) {
        memcpy(l->text + l->capacity - sizeof cut, cut, sizeof cut);
    }
    return l->size < l->capacity;
}

void fields_line(const schema *s, span encoded, char *text, size_t capacity) {
    line l = {text, 0, capacity};
    if (fields_walk(s, encoded, add_to_line, &l, NULL) != INSTEP_OK) {
        snprintf(text, capacity, "(damaged)");
    }
}
