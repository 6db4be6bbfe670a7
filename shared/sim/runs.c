// Flattens a schema's tree into runs, joining neighbouring fields so that each run is one memcpy.
#include "base/memory.h"
#include "sim/layout.h"

typedef struct planner {
    byte_run *first, *end; // the runs of the element that is being planned
    byte_run *joinable;    // the last run of bytes, if the next field may join it
    size_t encoded_offset;
} planner;

static void add_scalars(planner *p, instep_kind kind, size_t offset, size_t size) {
    const size_t width = machine_is_little_endian() ? 1 : kind_width(kind);
    if (p->joinable && p->joinable->width == width &&
        p->joinable->offset + p->joinable->size == offset) {
        p->joinable->size += size;
    } else {
        p->joinable = p->end++;
        *p->joinable = (byte_run){.kind = width == 1 ? RUN_BYTES : RUN_SWAPPED,
                                  .offset = offset,
                                  .encoded_offset = p->encoded_offset,
                                  .size = size,
                                  .width = width};
    }
    if (kind == INSTEP_KIND_BOOL) {
        *p->end++ = (byte_run){
            .kind = RUN_BOOLS, .offset = offset, .encoded_offset = p->encoded_offset, .size = size};
    }
    p->encoded_offset += size;
}

static bool is_plain_bytes(const schema_node *node) {
    return node->run_count == 1 && node->runs->kind == RUN_BYTES &&
           node->runs->size == node->stride;
}

static void add_element(planner *p, const schema_node *node, size_t offset);

static void add_field(planner *p, const schema_node *field, size_t parent) {
    const size_t offset = parent + field->offset;
    const bool is_list = field->shape == INSTEP_SHAPE_LIST;
    if (field->shape == INSTEP_SHAPE_ONE) {
        add_element(p, field, offset);
    } else if (!is_list && field->kind != INSTEP_KIND_STRUCT) {
        add_scalars(p, field->kind, offset, field->length * field->stride);
    } else if (!is_list && is_plain_bytes(field)) {
        add_scalars(p, INSTEP_KIND_U8, offset, field->length * field->stride);
    } else {
        *p->end++ = (byte_run){.kind = is_list ? RUN_LIST : RUN_ARRAY,
                               .offset = offset,
                               .encoded_offset = p->encoded_offset,
                               .size = field_min_size(field),
                               .count_offset = parent + field->count_offset,
                               .node = field};
        p->encoded_offset += field_min_size(field);
        p->joinable = NULL;
    }
}

static void add_element(planner *p, const schema_node *node, size_t offset) {
    if (node->kind != INSTEP_KIND_STRUCT) {
        add_scalars(p, node->kind, offset, node->stride);
    }
    for (uint32_t i = 0; i < node->field_count; i++) {
        add_field(p, &node->fields[i], offset);
    }
}

bool schema_plan_runs(schema *s) {
    // A node gives at most two runs to its parent, and two of its own.
    s->runs = memory_allocate(4 * (size_t)s->node_count, sizeof *s->runs);
    if (!s->runs) {
        return false;
    }
    byte_run *next = s->runs;
    // A struct's runs are planned from those of its fields, which come later in the array.
    for (uint32_t i = s->node_count; i-- > 0;) {
        schema_node *node = &s->nodes[i];
        if (i == 0 || node->shape != INSTEP_SHAPE_ONE) {
            planner p = {.first = next, .end = next};
            add_element(&p, node, 0);
            node->runs = p.first;
            node->run_count = (uint32_t)(p.end - p.first);
            next = p.end;
        }
    }
    return true;
}
