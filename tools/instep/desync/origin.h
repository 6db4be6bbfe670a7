// Finding the memory that a game's `save` makes one field from.
//
// Copies of the process each flip a bit in some of the likely bytes and call `save`, until one byte
// is left that changes the field. That works wherever the game keeps its state.
#ifndef TOOLS_INSTEP_DESYNC_ORIGIN_H
#define TOOLS_INSTEP_DESYNC_ORIGIN_H

#include "inspect/value.h"
#include "platform/os/own_memory.h"
#include "sim/path.h"
#include "sim/world.h"

// All of this process's data at one moment.
typedef struct memory_copy {
    memory_map map;
    uint8_t *bytes[MEMORY_MAX_REGIONS]; // NULL for a region that was not copied
} memory_copy;

// NULL if out of memory. It lasts until the process ends.
const memory_copy *memory_copy_take(void);

typedef struct origin {
    uint8_t *address;
    bool is_copied;    // the field is just these bytes; if not, it is worked out from this one byte
    field_value saved; // the field's own value
} origin;

// `field` is a place in what `save` writes. `before` is from before the last step, since what that
// changed is tried first.
instep_status origin_find(const world *w, const rules *r, field_place field,
                          const memory_copy *before, origin *out, instep_error *error);

// The value that lies at `address`, in this machine's byte order.
field_value value_in_memory(const uint8_t *address, size_t size, instep_kind kind);

#endif
