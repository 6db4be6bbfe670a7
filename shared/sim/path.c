#include "sim/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "sim/layout.h"

static size_t path_add(field_path *path, const char *text) {
    const size_t before = path->size;
    const size_t room = PATH_BYTES - 1 - before;
    const size_t size = strlen(text) < room ? strlen(text) : room;
    memcpy(path->text + before, text, size);
    path_cut(path, before + size);
    return before;
}

size_t path_add_name(field_path *path, const char *name) {
    const size_t before = path_add(path, path->size > 0 ? "." : "");
    path_add(path, name);
    return before;
}

size_t path_add_index(field_path *path, uint32_t index) {
    char text[16];
    snprintf(text, sizeof text, "[%" PRIu32 "]", index);
    return path_add(path, text);
}

typedef enum step_target {
    TARGET_ELEMENT,
    TARGET_WHOLE, // an array or list without an index
    TARGET_COUNT
} step_target;

typedef struct path_step {
    const schema_node *field;
    step_target target;
    uint32_t index;
} path_step;

// A path, read against the schema alone.
typedef struct route {
    const char *path, *rest;
    path_step steps[INSTEP_MAX_SCHEMA_DEPTH + 1];
    uint32_t count;
    field_path read; // what made sense so far
} route;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

// Reads digits, and the spaces around them. A number too large to hold reads as the largest.
static bool take_number(const char **text, uint64_t *number) {
    const char *start = skip_spaces(*text);
    if (*start < '0' || *start > '9') {
        return false;
    }
    char *end = NULL;
    *number = strtoull(start, &end, 10);
    *text = skip_spaces(end);
    return true;
}

static bool take(const char **text, char character) {
    if (**text != character) {
        return false;
    }
    *text = skip_spaces(*text + 1);
    return true;
}

static instep_status offer_fields(const route *r, const schema *s, const schema_node *parent,
                                  instep_error *error) {
    field_path names = {0};
    for (uint32_t i = 0; i < parent->field_count; i++) {
        path_add(&names, i > 0 ? ", " : "");
        path_add(&names, parent->fields[i].name);
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT, "\"%.100s\" names no field: %s%s has %s",
                     r->path, r->read.size > 0 ? "" : "the ",
                     r->read.size > 0 ? r->read.text : s->what, names.text);
}

static bool take_field(route *r, const schema_node *parent, path_step *step) {
    static const char suffix[] = "_count";
    const size_t tail = sizeof suffix - 1;
    const size_t size = strspn(r->rest, FIELD_NAME_CHARACTERS);
    *step = (path_step){.field = field_named(parent, r->rest, size)};
    if (!step->field && size > tail && memcmp(r->rest + size - tail, suffix, tail) == 0) {
        const schema_node *list = field_named(parent, r->rest, size - tail);
        if (list && list->shape == INSTEP_SHAPE_LIST) {
            *step = (path_step){.field = list, .target = TARGET_COUNT};
        }
    }
    if (!step->field) {
        return false;
    }
    r->rest = skip_spaces(r->rest + size);
    path_add_name(&r->read, step->field->name);
    path_add(&r->read, step->target == TARGET_COUNT ? suffix : "");
    return true;
}

static instep_status take_index(route *r, path_step *step, instep_error *error) {
    const schema_node *field = step->field;
    if (field->shape == INSTEP_SHAPE_ONE || step->target == TARGET_COUNT) {
        return INSTEP_OK;
    }
    if (*r->rest == '\0') {
        step->target = TARGET_WHOLE;
        return INSTEP_OK;
    }
    uint64_t index = 0;
    if (!take(&r->rest, '[') || !take_number(&r->rest, &index) || !take(&r->rest, ']') ||
        index >= field->length) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" names no field: %s takes an index from [0] to [%" PRIu32 "]",
                         r->path, r->read.text, field->length - 1);
    }
    step->index = (uint32_t)index;
    path_add_index(&r->read, step->index);
    return INSTEP_OK;
}

static instep_status route_read(route *r, const schema *s, const char *path, instep_error *error) {
    *r = (route){.path = path, .rest = skip_spaces(path)};
    for (const schema_node *parent = s->nodes;;) {
        path_step *step = &r->steps[r->count++];
        if (!take_field(r, parent, step)) {
            return offer_fields(r, s, parent, error);
        }
        const instep_status status = take_index(r, step, error);
        if (status != INSTEP_OK || *r->rest == '\0') {
            return status;
        }
        parent = step->field;
        if (parent->kind != INSTEP_KIND_STRUCT || step->target == TARGET_COUNT) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "\"%.100s\" names no field: %s is a single value", path, r->read.text);
        }
        if (!take(&r->rest, '.')) {
            return offer_fields(r, s, parent, error);
        }
    }
}

static instep_status check_live(const route *r, const path_step *step, uint32_t count,
                                instep_error *error) {
    if (step->target == TARGET_ELEMENT && step->index >= count) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" is not there: the list %s holds %" PRIu32 " at this tick",
                         r->path, step->field->name, count);
    }
    return INSTEP_OK;
}

static instep_status follow_in_struct(const route *r, const uint8_t *object, field_place *place,
                                      instep_error *error) {
    *place = (field_place){0};
    for (const path_step *step = r->steps; step < r->steps + r->count; step++) {
        const schema_node *field = step->field;
        const size_t parent = place->offset;
        if (object && field->shape == INSTEP_SHAPE_LIST &&
            check_live(r, step, list_count(field, object + parent), error) != INSTEP_OK) {
            return INSTEP_ERROR_ARGUMENT;
        }
        const size_t offset = parent + field->offset + step->index * field->stride;
        if (step->target == TARGET_COUNT) {
            *place = (field_place){parent + field->count_offset, COUNT_BYTES, INSTEP_KIND_U32};
        } else if (step->target == TARGET_WHOLE) {
            *place = (field_place){offset, field->length * field->stride, INSTEP_KIND_STRUCT};
        } else {
            *place = (field_place){offset, field->stride, field->kind};
        }
    }
    return INSTEP_OK;
}

instep_status schema_locate(const schema *s, const char *path, const void *object,
                            field_place *place, instep_error *error) {
    route r;
    const instep_status status = route_read(&r, s, path, error);
    return status != INSTEP_OK ? status : follow_in_struct(&r, object, place, error);
}

instep_status schema_locate_scalar(const schema *s, const char *path, const void *object,
                                   field_place *place, instep_error *error) {
    route r;
    const instep_status status = route_read(&r, s, path, error);
    if (status != INSTEP_OK) {
        return status;
    }
    const path_step *last = &r.steps[r.count - 1];
    if (last->target == TARGET_WHOLE) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" names no single value: add an index, as in %s[0]", path,
                         r.read.text);
    }
    if (last->target == TARGET_ELEMENT && last->field->kind == INSTEP_KIND_STRUCT) {
        return offer_fields(&r, s, last->field, error);
    }
    return follow_in_struct(&r, object, place, error);
}

instep_status path_read_byte(const char *path, size_t *offset, instep_error *error) {
    static const char word[] = "byte";
    const char *rest = skip_spaces(path);
    uint64_t number = 0;
    if (strncmp(rest, word, sizeof word - 1) == 0) {
        rest += sizeof word - 1;
        if (take_number(&rest, &number) && *rest == '\0' && number < INSTEP_MAX_STATE_BYTES) {
            *offset = (size_t)number;
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT,
                     "\"%.100s\" names no field: this game does not describe its state, so name a "
                     "saved byte, as in \"byte 12\"",
                     path);
}
