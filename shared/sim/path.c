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

typedef enum segment_target {
    TARGET_ELEMENT,
    TARGET_WHOLE, // an array or list without an index
    TARGET_COUNT
} segment_target;

typedef struct path_segment {
    const schema_node *field;
    segment_target target;
    uint32_t index;
} path_segment;

// A path that has been checked against the schema, though not against any state's list counts.
typedef struct parsed_path {
    const char *path, *rest;
    path_segment segments[INSTEP_MAX_SCHEMA_DEPTH + 1];
    uint32_t count;
    field_path accepted; // the part that has been parsed, for messages
} parsed_path;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

// Reads digits, and the spaces around them. A number too large to hold reads as the largest.
static bool parse_number(const char **text, uint64_t *number) {
    const char *start = skip_spaces(*text);
    if (*start < '0' || *start > '9') {
        return false;
    }
    char *end = NULL;
    *number = strtoull(start, &end, 10);
    *text = skip_spaces(end);
    return true;
}

static bool parse_character(const char **text, char character) {
    if (**text != character) {
        return false;
    }
    *text = skip_spaces(*text + 1);
    return true;
}

static instep_status refuse_listing_fields(const parsed_path *parsed, const schema *s,
                                           const schema_node *parent, instep_error *error) {
    field_path names = {0};
    for (uint32_t i = 0; i < parent->field_count; i++) {
        path_add(&names, i > 0 ? ", " : "");
        path_add(&names, parent->fields[i].name);
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT, "\"%.100s\" names no field: %s%s has %s",
                     parsed->path, parsed->accepted.size > 0 ? "" : "the ",
                     parsed->accepted.size > 0 ? parsed->accepted.text : s->what, names.text);
}

static bool parse_field(parsed_path *parsed, const schema_node *parent, path_segment *segment) {
    static const char suffix[] = "_count";
    const size_t suffix_size = sizeof suffix - 1;
    const size_t size = strspn(parsed->rest, FIELD_NAME_CHARACTERS);
    *segment = (path_segment){.field = field_named(parent, parsed->rest, size)};
    if (!segment->field && size > suffix_size &&
        memcmp(parsed->rest + size - suffix_size, suffix, suffix_size) == 0) {
        const schema_node *list = field_named(parent, parsed->rest, size - suffix_size);
        if (list && list->shape == INSTEP_SHAPE_LIST) {
            *segment = (path_segment){.field = list, .target = TARGET_COUNT};
        }
    }
    if (!segment->field) {
        return false;
    }
    parsed->rest = skip_spaces(parsed->rest + size);
    path_add_name(&parsed->accepted, segment->field->name);
    path_add(&parsed->accepted, segment->target == TARGET_COUNT ? suffix : "");
    return true;
}

static instep_status parse_index(parsed_path *parsed, path_segment *segment, instep_error *error) {
    const schema_node *field = segment->field;
    if (field->shape == INSTEP_SHAPE_ONE || segment->target == TARGET_COUNT) {
        return INSTEP_OK;
    }
    if (*parsed->rest == '\0') {
        segment->target = TARGET_WHOLE;
        return INSTEP_OK;
    }
    uint64_t index = 0;
    if (!parse_character(&parsed->rest, '[') || !parse_number(&parsed->rest, &index) ||
        !parse_character(&parsed->rest, ']') || index >= field->length) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" names no field: %s takes an index from [0] to [%" PRIu32 "]",
                         parsed->path, parsed->accepted.text, field->length - 1);
    }
    segment->index = (uint32_t)index;
    path_add_index(&parsed->accepted, segment->index);
    return INSTEP_OK;
}

static instep_status parse_path(parsed_path *parsed, const schema *s, const char *path,
                                instep_error *error) {
    *parsed = (parsed_path){.path = path, .rest = skip_spaces(path)};
    for (const schema_node *parent = s->nodes;;) {
        path_segment *segment = &parsed->segments[parsed->count++];
        if (!parse_field(parsed, parent, segment)) {
            return refuse_listing_fields(parsed, s, parent, error);
        }
        const instep_status status = parse_index(parsed, segment, error);
        if (status != INSTEP_OK || *parsed->rest == '\0') {
            return status;
        }
        parent = segment->field;
        if (parent->kind != INSTEP_KIND_STRUCT || segment->target == TARGET_COUNT) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "\"%.100s\" names no field: %s is a single value", path,
                             parsed->accepted.text);
        }
        if (!parse_character(&parsed->rest, '.')) {
            return refuse_listing_fields(parsed, s, parent, error);
        }
    }
}

static instep_status check_live(const parsed_path *parsed, const path_segment *segment,
                                uint32_t count, instep_error *error) {
    if (segment->target == TARGET_ELEMENT && segment->index >= count) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" is not there: the list %s holds %" PRIu32 " at this tick",
                         parsed->path, segment->field->name, count);
    }
    return INSTEP_OK;
}

static instep_status locate_in_struct(const parsed_path *parsed, const uint8_t *object,
                                      field_place *place, instep_error *error) {
    *place = (field_place){0};
    for (const path_segment *segment = parsed->segments; segment < parsed->segments + parsed->count;
         segment++) {
        const schema_node *field = segment->field;
        const size_t parent = place->offset;
        if (object && field->shape == INSTEP_SHAPE_LIST &&
            check_live(parsed, segment, list_count(field, object + parent), error) != INSTEP_OK) {
            return INSTEP_ERROR_ARGUMENT;
        }
        const size_t offset = parent + field->offset + segment->index * field->stride;
        if (segment->target == TARGET_COUNT) {
            *place = (field_place){parent + field->count_offset, COUNT_BYTES, INSTEP_KIND_U32};
        } else if (segment->target == TARGET_WHOLE) {
            *place = (field_place){offset, field->length * field->stride, INSTEP_KIND_STRUCT};
        } else {
            *place = (field_place){offset, field->stride, field->kind};
        }
    }
    return INSTEP_OK;
}

instep_status schema_locate(const schema *s, const char *path, const void *object,
                            field_place *place, instep_error *error) {
    parsed_path parsed;
    const instep_status status = parse_path(&parsed, s, path, error);
    return status != INSTEP_OK ? status : locate_in_struct(&parsed, object, place, error);
}

instep_status schema_locate_scalar(const schema *s, const char *path, const void *object,
                                   field_place *place, instep_error *error) {
    parsed_path parsed;
    const instep_status status = parse_path(&parsed, s, path, error);
    if (status != INSTEP_OK) {
        return status;
    }
    const path_segment *last = &parsed.segments[parsed.count - 1];
    if (last->target == TARGET_WHOLE) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "\"%.100s\" names no single value: add an index, as in %s[0]", path,
                         parsed.accepted.text);
    }
    if (last->target == TARGET_ELEMENT && last->field->kind == INSTEP_KIND_STRUCT) {
        return refuse_listing_fields(&parsed, s, last->field, error);
    }
    return locate_in_struct(&parsed, object, place, error);
}

instep_status path_read_byte(const char *path, size_t *offset, instep_error *error) {
    static const char word[] = "byte";
    const char *rest = skip_spaces(path);
    uint64_t number = 0;
    if (strncmp(rest, word, sizeof word - 1) == 0) {
        rest += sizeof word - 1;
        if (parse_number(&rest, &number) && *rest == '\0' && number < INSTEP_MAX_STATE_BYTES) {
            *offset = (size_t)number;
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT,
                     "\"%.100s\" names no field: this game does not describe its state, so name a "
                     "saved byte, as in byte12",
                     path);
}
