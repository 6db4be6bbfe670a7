// Checks of list counts, bools and sizes. They come before any bytes are copied, so that the codec
// itself cannot fail half way.
#ifndef SIM_BOUNDS_H
#define SIM_BOUNDS_H

#include "sim/layout.h"

// The part of schema_measure that walks the lists, for a schema that has any.
instep_status schema_measure_lists(const schema *s, const void *object, size_t *size,
                                   instep_error *error);

// The size of an object's encoding. Fails if a list is past its capacity, or the size past
// INSTEP_MAX_STATE_BYTES.
static inline instep_status schema_measure(const schema *s, const void *object, size_t *size,
                                           instep_error *error) {
    *size = s->nodes->min_size;
    return s->nodes->has_lists ? schema_measure_lists(s, object, size, error) : INSTEP_OK;
}

#endif
