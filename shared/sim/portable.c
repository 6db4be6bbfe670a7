// A schema's portable form: a varint count of all its fields, then the root struct. A struct is a
// varint count and that many fields. A field is its name as text, a byte each for kind and shape,
// its length as a varint and, if it is a struct, that struct and a varint for its key: 0 for none,
// or else one more than the key's place among the fields.
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "sim/layout.h"

static void put_struct(buffer *out, const schema_node *node) {
    put_varint(out, node->field_count);
    for (uint32_t i = 0; i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        put_text(out, field->name);
        put_uint(out, field->kind, 1);
        put_uint(out, field->shape, 1);
        put_varint(out, field->length);
        if (field->kind == INSTEP_KIND_STRUCT) {
            put_struct(out, field);
            put_varint(out, field->key ? (uint64_t)(field->key - field->fields) + 1 : 0);
        }
    }
}

void schema_save(const schema *s, buffer *out) {
    put_varint(out, s->node_count - 1);
    put_struct(out, s->nodes);
}

void schema_put(buffer *out, const schema *s) {
    buffer saved = {0};
    if (s) {
        schema_save(s, &saved);
    }
    put_span(out, buffer_span(&saved));
    out->failed |= saved.failed;
    buffer_free(&saved);
}

enum {
    FIELD_MIN_BYTES = 5
};

typedef struct loader {
    reader in;
    schema *schema;
    const char **names; // room to sort those of one struct
    uint32_t fields_left;
    bool too_deep;
} loader;

static bool get_struct(loader *l, schema_node *node, uint32_t depth);

static bool get_key(loader *l, schema_node *field) {
    const uint32_t key_number = get_bounded(&l->in, field->field_count);
    if (key_number == 0) {
        return true;
    }
    field->key = &field->fields[key_number - 1];
    return field->shape == INSTEP_SHAPE_LIST && field->key->shape == INSTEP_SHAPE_ONE &&
           field->key->kind != INSTEP_KIND_STRUCT;
}

static bool get_field(loader *l, schema_node *parent, uint32_t depth) {
    schema_node *field = &parent->fields[parent->field_count];
    get_text(&l->in, field->name, sizeof field->name);
    const uint64_t kind = get_uint(&l->in, 1);
    const uint64_t shape = get_uint(&l->in, 1);
    field->length = get_bounded(&l->in, shape == INSTEP_SHAPE_ONE ? 1 : UINT32_MAX);
    if (kind > INSTEP_KIND_F64 || shape > INSTEP_SHAPE_LIST || field->length == 0 ||
        !field_name_is_valid(field->name)) {
        return false;
    }
    parent->field_count++;
    field->kind = (instep_kind)kind;
    field->shape = (instep_shape)shape;
    if (field->kind == INSTEP_KIND_STRUCT) {
        return get_struct(l, field, depth) && get_key(l, field);
    }
    node_measure(field);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// By sorting, since a server reads strangers' schemas between ticks, and cannot try every pair.
static bool names_differ(const loader *l, const schema_node *node) {
    for (uint32_t i = 0; i < node->field_count; i++) {
        l->names[i] = node->fields[i].name;
    }
    qsort((void *)l->names, node->field_count, sizeof *l->names, compare_names);
    for (uint32_t i = 1; i < node->field_count; i++) {
        if (strcmp(l->names[i - 1], l->names[i]) == 0) {
            return false;
        }
    }
    return true;
}

static bool get_struct(loader *l, schema_node *node, uint32_t depth) {
    l->too_deep = depth == INSTEP_MAX_SCHEMA_DEPTH;
    const uint32_t count = get_bounded(&l->in, l->fields_left);
    if (l->too_deep || count == 0) {
        return false;
    }
    node->fields = &l->schema->nodes[l->schema->node_count];
    l->schema->node_count += count;
    l->fields_left -= count;
    for (uint32_t i = 0; i < count; i++) {
        if (!get_field(l, node, depth + 1)) {
            return false;
        }
    }
    node_measure(node);
    return names_differ(l, node);
}

schema *schema_load(span saved, instep_error *error) {
    loader l = {.in = reader_of(saved)};
    const uint64_t field_count = get_varint(&l.in);
    if (field_count > INSTEP_MAX_SCHEMA_FIELDS) {
        error_set(error, INSTEP_ERROR_LIMIT, "a stored schema is past the limit of %u fields",
                  INSTEP_MAX_SCHEMA_FIELDS);
        return NULL;
    }
    // The count is believed only as far as the bytes could bear it out.
    const uint64_t most_fields = l.in.left / FIELD_MIN_BYTES;
    l.fields_left = field_count <= most_fields ? (uint32_t)field_count : 0;
    l.schema = schema_allocate("stored data", l.fields_left + 1);
    l.names = (const char **)memory_allocate(l.fields_left + 1, sizeof *l.names);
    const bool has_memory = l.schema && l.names;
    const bool is_sound = has_memory && get_struct(&l, l.schema->nodes, 0) && l.fields_left == 0 &&
                          reader_done(&l.in) && l.schema->nodes->min_size <= INSTEP_MAX_STATE_BYTES;
    memory_free((void *)l.names);
    if (is_sound) {
        return l.schema;
    }
    if (!has_memory) {
        error_no_memory(error);
    } else if (l.too_deep) {
        error_set(error, INSTEP_ERROR_LIMIT, "a stored schema nests structs past the limit of %u",
                  INSTEP_MAX_SCHEMA_DEPTH);
    } else {
        error_set(error, INSTEP_ERROR_DAMAGED, "a stored schema is damaged");
    }
    schema_destroy(l.schema);
    return NULL;
}
