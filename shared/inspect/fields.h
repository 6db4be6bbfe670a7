// Reading an encoding field by field. Any schema will do, one from a log included, and the bytes
// may be untrusted: they are checked first, and refused as schema_check would.
#ifndef INSPECT_FIELDS_H
#define INSPECT_FIELDS_H

#include "inspect/value.h"
#include "sim/path.h"

typedef enum visit_kind {
    VISIT_VALUE,
    VISIT_STRUCT,     // its fields follow, then VISIT_STRUCT_END
    VISIT_STRUCT_END, //
    VISIT_ARRAY,      // an array or list: its elements follow, then VISIT_ARRAY_END
    VISIT_ARRAY_END   //
} visit_kind;

// Its strings last for the call.
typedef struct field_visit {
    visit_kind kind;
    const char *path;  // "ships[2].pos.x"; "" for the root struct, which comes first
    const char *name;  // "x"; NULL for an element of an array, and for the root
    uint32_t index;    // the place among its struct's fields or its array's elements
    uint32_t depth;    // the structs and arrays that are open around it
    uint32_t count;    // the fields or elements of a struct or array
    field_value value; // of VISIT_VALUE
} field_visit;

// Returns whether to go on.
typedef bool field_visitor(void *user, const field_visit *visit);

instep_status fields_walk(const schema *s, span encoded, field_visitor *visitor, void *user,
                          instep_error *error);

// One line for a person, such as "turn -1, target {x 4.5, y 2}, units [7, 9]", ending in "..." if
// it does not fit. Bytes that do not fit the schema give "(damaged)". `capacity` is at least 16.
void fields_line(const schema *s, span encoded, char *text, size_t capacity);

#endif
