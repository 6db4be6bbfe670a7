// How two encoded states differ, field by field. The two sides are called server and client,
// whatever they really are.
#ifndef INSPECT_DIFF_H
#define INSPECT_DIFF_H

#include "inspect/value.h"
#include "sim/path.h"

enum {
    DIFF_TEXT_BYTES = 112
};

// The elements of a list are paired by its key, or by index if it has none.
typedef enum diff_kind {
    DIFF_VALUE,       // one scalar, or one byte of an undescribed state
    DIFF_ONLY_SERVER, // a list element that the client lacks: "id 7" and "missing"
    DIFF_ONLY_CLIENT, // the reverse; `path` has the client's index
    DIFF_ORDER,       // the same keys in another order, at the first such place: "id 7" and "id 9"
    DIFF_SIZE         // undescribed states of different sizes; `path` is "size"
} diff_kind;

typedef struct diff_entry {
    diff_kind kind;
    char path[PATH_BYTES];        // with the server's indices: "ships[2].pos.x", or "byte 12"
    char client_path[PATH_BYTES]; // the same thing in the client's state; "" if it is not there
    char server[DIFF_TEXT_BYTES], client[DIFF_TEXT_BYTES]; // ready to print
    field_value server_value, client_value;                // of DIFF_VALUE
} diff_entry;

typedef struct state_diff {
    diff_entry *entries; // in the order of the encoding
    uint32_t count;
    uint64_t total; // of differences, listed or not; 0 only if the states are equal
    bool by_byte;   // the states have no description
} state_diff;

// Lists the first `most` differences. `s` may come from a log, or be NULL for an undescribed state.
// Untrusted bytes are refused as schema_check would. On failure `diff` is left empty.
instep_status diff_states(const schema *s, span server, span client, uint32_t most,
                          state_diff *diff, instep_error *error);
void diff_free(state_diff *diff);

// Writes how much differs, as in "1 field differs" or "The size and 3 bytes differ".
void diff_summarise(const state_diff *diff, char text[DIFF_TEXT_BYTES]);

#endif
