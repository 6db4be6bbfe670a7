#include "tools/instep/synctest/poison.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "cli/report.h"
#include "sim/layout.h"

// Where one node of the schema has padding.
typedef struct node_padding {
    size_t alignment;
    size_t padding, count_padding; // bytes after the field, and after its count
    bool has_padding;              // within an element
} node_padding;

struct poisoner {
    const schema_node *nodes;
    node_padding *facts;
};

typedef struct fills {
    uint8_t padding, dead_slots;
} fills;

static node_padding *padding_of(const poisoner *p, const schema_node *node) {
    return &p->facts[node - p->nodes];
}

static size_t field_end(const schema_node *field) {
    return field->offset + field->length * field->stride;
}

// The gap from `end` to the next member, if alignment explains it.
static size_t padding_at(const poisoner *p, const schema_node *parent, size_t end) {
    size_t next = parent->stride;
    size_t alignment = padding_of(p, parent)->alignment;
    for (uint32_t i = 0; i < parent->field_count; i++) {
        const schema_node *field = &parent->fields[i];
        if (field->offset >= end && field->offset < next) {
            next = field->offset;
            alignment = padding_of(p, field)->alignment;
        }
        if (field->shape == INSTEP_SHAPE_LIST && field->count_offset >= end &&
            field->count_offset < next) {
            next = field->count_offset;
            alignment = COUNT_BYTES;
        }
    }
    return next - end < alignment ? next - end : 0;
}

static void find_padding(const poisoner *p, const schema_node *node) {
    node_padding *facts = padding_of(p, node);
    facts->alignment = kind_width(node->kind);
    for (uint32_t i = 0; i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        find_padding(p, field);
        const size_t least = field->shape == INSTEP_SHAPE_LIST ? COUNT_BYTES : 1;
        facts->alignment =
            (size_t)max_u64(facts->alignment, max_u64(least, padding_of(p, field)->alignment));
    }
    for (uint32_t i = 0; i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        node_padding *inner = padding_of(p, field);
        inner->padding = padding_at(p, node, field_end(field));
        if (field->shape == INSTEP_SHAPE_LIST) {
            inner->count_padding = padding_at(p, node, field->count_offset + COUNT_BYTES);
        }
        facts->has_padding |= inner->has_padding || inner->padding + inner->count_padding > 0;
    }
}

poisoner *poisoner_create(const schema *s) {
    poisoner *p = or_out_of_memory(malloc(sizeof *p));
    *p = (poisoner){s->nodes, or_out_of_memory(calloc(s->node_count, sizeof *p->facts))};
    find_padding(p, s->nodes);
    return p;
}

void poisoner_destroy(poisoner *p) {
    if (p) {
        free(p->facts);
        free(p);
    }
}

static void fill_elements(const poisoner *p, const schema_node *node, uint8_t *first, size_t count,
                          bool dead, fills f);

static void fill_field(const poisoner *p, const schema_node *field, uint8_t *parent, bool dead,
                       fills f) {
    const node_padding *facts = padding_of(p, field);
    uint32_t live = dead ? 0 : field->length;
    if (field->shape == INSTEP_SHAPE_LIST) {
        if (dead) {
            memset(parent + field->count_offset, f.dead_slots, COUNT_BYTES);
        } else {
            live = list_count(field, parent) < live ? list_count(field, parent) : live;
        }
        memset(parent + field->count_offset + COUNT_BYTES, f.padding, facts->count_padding);
    }
    uint8_t *first = parent + field->offset;
    fill_elements(p, field, first, live, false, f);
    fill_elements(p, field, first + live * field->stride, field->length - live, true, f);
    memset(parent + field_end(field), f.padding, facts->padding);
}

static void fill_elements(const poisoner *p, const schema_node *node, uint8_t *first, size_t count,
                          bool dead, fills f) {
    if (dead && !node->has_lists && node->min_size == node->stride) {
        memset(first, f.dead_slots, count * node->stride);
    } else if (dead || node->has_lists || padding_of(p, node)->has_padding) {
        for (size_t i = 0; i < count; i++) {
            for (uint32_t field = 0; field < node->field_count; field++) {
                fill_field(p, &node->fields[field], first + i * node->stride, dead, f);
            }
        }
    }
}

void poison_state(const poisoner *p, void *state, uint8_t padding, uint8_t dead_slots) {
    fill_elements(p, p->nodes, state, 1, false, (fills){padding, dead_slots});
}
