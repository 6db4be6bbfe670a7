// The inside of a schema: its tree of fields, and the runs that the tree compiles to. A run is a
// stretch of neighbouring fields that one operation, usually a memcpy, can encode or decode.
#ifndef SIM_LAYOUT_H
#define SIM_LAYOUT_H

#include "sim/schema.h"

enum {
    FIELD_MAX_NAME_BYTES = 63,
    COUNT_BYTES = 4, // a list's count
    // Encoded sizes stop growing here, far past any limit, so that sums of them cannot wrap.
    ENCODED_SIZE_CAP = 1 << 30
};

#define FIELD_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct schema_node schema_node;

typedef enum run_kind {
    RUN_BYTES,   // the same in the struct and in the encoding
    RUN_SWAPPED, // numbers of `width` bytes on a big-endian machine
    RUN_BOOLS,   // bools that an earlier run has copied, and that must now be made 0 or 1
    RUN_ARRAY,   // the elements of `node`
    RUN_LIST     // the count and live elements of `node`
} run_kind;

typedef struct byte_run {
    run_kind kind;
    size_t offset;         // in the struct
    size_t encoded_offset; // in the encoding, if every list before it were empty
    size_t size, width;
    size_t count_offset;
    const schema_node *node;
} byte_run;

// A field. A struct that is used twice has its fields in the tree twice.
struct schema_node {
    char name[FIELD_MAX_NAME_BYTES + 1];
    instep_kind kind; // of each element
    instep_shape shape;
    uint32_t length;
    schema_node *fields;
    uint32_t field_count;
    const schema_node *key;    // one of `fields`, or NULL
    size_t min_size, max_size; // of one element, encoded
    bool has_lists, has_bools; // within an element

    // The rest is zero in a schema that came from schema_load.
    size_t offset, count_offset; // in the parent struct
    size_t stride;               // the C size of one element
    const byte_run *runs;        // for one element of an array or list, and for the root
    uint32_t run_count;
};

struct schema {
    char what[16];      // what messages call the struct, such as "state"
    schema_node *nodes; // the first is the root, which is always a struct
    uint32_t node_count;
    byte_run *runs;
};

static inline bool machine_is_little_endian(void) {
    const uint16_t one = 1;
    uint8_t first;
    memcpy(&first, &one, 1);
    return first == 1;
}

// The count of `list` in the struct at `parent`.
static inline uint32_t list_count(const schema_node *list, const uint8_t *parent) {
    uint32_t count;
    memcpy(&count, parent + list->count_offset, sizeof count);
    return count;
}

static inline bool kind_is_signed(instep_kind kind) {
    return kind == INSTEP_KIND_I8 || kind == INSTEP_KIND_I16 || kind == INSTEP_KIND_I32 ||
           kind == INSTEP_KIND_I64 || kind == INSTEP_KIND_FIX;
}

// The bytes of a scalar; 0 for a struct or an unknown kind.
size_t kind_width(instep_kind kind);
// The smallest encoded size of a field, which for a list is that of its count alone.
size_t field_min_size(const schema_node *field);
// The field of `parent` that is named by the first `size` bytes of `name`, or NULL.
const schema_node *field_named(const schema_node *parent, const char *name, size_t size);
// Whether `name` could be a C identifier, and is not too long.
bool field_name_is_valid(const char *name);

// An empty schema with room for `node_count` nodes, or NULL.
schema *schema_allocate(const char *what, uint32_t node_count);
// Works out a node's encoded sizes. Call it after those of its fields are known.
void node_measure(schema_node *node);
// Compiles the runs of a finished tree. False if out of memory.
bool schema_plan_runs(schema *s);

// Passes over `count` elements of `node` in bytes that schema_check has accepted.
void skip_elements(const schema_node *node, uint32_t count, reader *in);
// How many elements `field` has, reading its count if it is a list.
static inline uint32_t get_element_count(const schema_node *field, reader *in) {
    return field->shape == INSTEP_SHAPE_LIST ? (uint32_t)get_uint(in, COUNT_BYTES) : field->length;
}

#endif
