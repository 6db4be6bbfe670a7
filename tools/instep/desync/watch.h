// Re-running a desync's tick under gdb, with a watchpoint on one field or variable.
//
// gdb starts this same program again with the same arguments and two environment variables. That
// copy loads the agreed state, writes the gdb commands that watch its address, stops so
// that gdb reads them, and steps. Both print lines that start with '@', for us to read. No symbol
// of our own is needed, so a stripped `instep` can still watch a module that was built with -g.
#ifndef TOOLS_INSTEP_DESYNC_WATCH_H
#define TOOLS_INSTEP_DESYNC_WATCH_H

#include "inspect/value.h"
#include "tools/instep/desync/inquiry.h"

enum {
    WATCH_MAX_WRITES = 50,
    WATCH_MAX_PLACES = 12
};

typedef struct source_place {
    char function[128];
    char file[512]; // "" without debug information
    uint32_t line;
} source_place;

typedef struct watched_write {
    field_value value;                     // that it left
    source_place places[WATCH_MAX_PLACES]; // the write, then its callers up to `step`
    uint32_t place_count;
} watched_write;

typedef struct watch_result {
    field_value before, after;
    uint64_t hash;     // of the state that the run gave
    bool is_new_block; // the tick allocated the watched memory, so `before` means nothing

    // A saved field is watched at its origin, the memory that `save` makes it from.
    bool is_saved_field;
    bool is_copied; // the field has the origin's very value
    field_value saved;
    char origin[192]; // its name, or ""

    watched_write writes[WATCH_MAX_WRITES];
    uint32_t write_count; // watching stops once the list is full
} watch_result;

// `argv` is the subcommand's. The target is a scalar field, a list's count, or what --watch names.
instep_status watch_run(const char *target, int argc, char **argv, watch_result *out,
                        instep_error *error);

// Whether this is the copy under gdb.
bool watch_is_subject(void);
// Runs that copy's side of the work.
_Noreturn void watch_be_subject(const inquiry *q, bool may_be_variable);

#define WATCH_TARGET_VARIABLE "INSTEP_BLAME_TARGET"
#define WATCH_SCRIPT_VARIABLE "INSTEP_BLAME_SCRIPT"

#endif
