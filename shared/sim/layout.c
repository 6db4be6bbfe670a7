#include "sim/layout.h"

#include <stdio.h>

#include "base/memory.h"

size_t kind_width(instep_kind kind) {
    static const uint8_t widths[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 4, 8};
    return (size_t)kind < sizeof widths ? widths[kind] : 0;
}

static size_t capped(uint64_t size) {
    return size < ENCODED_SIZE_CAP ? (size_t)size : ENCODED_SIZE_CAP;
}

size_t field_min_size(const schema_node *field) {
    return field->shape == INSTEP_SHAPE_LIST ? COUNT_BYTES
                                             : capped((uint64_t)field->length * field->min_size);
}

static size_t field_max_size(const schema_node *field) {
    const uint64_t count_size = field->shape == INSTEP_SHAPE_LIST ? COUNT_BYTES : 0;
    return capped(count_size + (uint64_t)field->length * field->max_size);
}

const schema_node *field_named(const schema_node *parent, const char *name, size_t size) {
    for (uint32_t i = 0; i < parent->field_count; i++) {
        const schema_node *field = &parent->fields[i];
        if (strncmp(field->name, name, size) == 0 && field->name[size] == '\0') {
            return field;
        }
    }
    return NULL;
}

bool field_name_is_valid(const char *name) {
    const size_t size = strspn(name, FIELD_NAME_CHARACTERS);
    return size > 0 && size <= FIELD_MAX_NAME_BYTES && name[size] == '\0' &&
           (name[0] < '0' || name[0] > '9');
}

void node_measure(schema_node *node) {
    node->min_size = node->max_size = kind_width(node->kind);
    node->has_bools = node->kind == INSTEP_KIND_BOOL;
    for (uint32_t i = 0; i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        node->min_size = capped((uint64_t)node->min_size + field_min_size(field));
        node->max_size = capped((uint64_t)node->max_size + field_max_size(field));
        node->has_lists = node->has_lists || field->has_lists || field->shape == INSTEP_SHAPE_LIST;
        node->has_bools = node->has_bools || field->has_bools;
    }
}

void skip_elements(const schema_node *node, uint32_t count, reader *in) {
    if (!node->has_lists) {
        get_bytes(in, (uint64_t)count * node->min_size);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t f = 0; f < node->field_count; f++) {
            skip_elements(&node->fields[f], get_element_count(&node->fields[f], in), in);
        }
    }
}

schema *schema_allocate(const char *what, uint32_t node_count) {
    schema *s = memory_allocate(1, sizeof *s);
    schema_node *nodes = memory_allocate(node_count, sizeof *nodes);
    if (!s || !nodes) {
        memory_free(s);
        memory_free(nodes);
        return NULL;
    }
    snprintf(s->what, sizeof s->what, "%s", what);
    nodes[0].length = 1;
    s->nodes = nodes;
    s->node_count = 1;
    return s;
}

void schema_destroy(schema *s) {
    if (s) {
        memory_free(s->nodes);
        memory_free(s->runs);
        memory_free(s);
    }
}

size_t schema_struct_size(const schema *s) {
    return s->nodes->stride;
}

size_t schema_max_encoded_size(const schema *s) {
    return s->nodes->max_size;
}
