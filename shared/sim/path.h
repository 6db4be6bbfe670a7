// Field paths, such as "ships[2].pos.x": building them, and finding the field that one names.
#ifndef SIM_PATH_H
#define SIM_PATH_H

#include "sim/schema.h"

enum {
    PATH_BYTES = 1280 // holds the longest path that a schema can have
};

// Starts from zero.
typedef struct field_path {
    size_t size;
    char text[PATH_BYTES];
} field_path;

// Both return the path's earlier size. Give that to path_cut to undo them.
size_t path_add_name(field_path *path, const char *name);
size_t path_add_index(field_path *path, uint32_t index);

static inline void path_cut(field_path *path, size_t size) {
    path->size = size;
    path->text[size] = '\0';
}

typedef struct field_place {
    size_t offset, size;
    instep_kind kind; // INSTEP_KIND_STRUCT for anything but a single scalar
} field_place;

// Where `path` is in the C struct; "ships_count" names the count of the list `ships`. Given the
// `object`, only live list elements are found; with NULL, any slot is. Fails with
// INSTEP_ERROR_ARGUMENT, saying which part of the path is wrong and what is there instead. Needs a
// compiled schema.
instep_status schema_locate(const schema *s, const char *path, const void *object,
                            field_place *place, instep_error *error);
// The same, but refuses a path that stops short of a single scalar.
instep_status schema_locate_scalar(const schema *s, const char *path, const void *object,
                                   field_place *place, instep_error *error);

// Reads "byte N" or "byteN", the path into a state that has no description.
instep_status path_read_byte(const char *path, size_t *offset, instep_error *error);

#endif
