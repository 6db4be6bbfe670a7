// The copy of this program that runs under gdb.
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "platform/os/files.h"
#include "sim/layout.h"
#include "sim/path.h"
#include "tools/instep/desync/rerun.h"
#include "tools/instep/desync/watch.h"

bool watch_is_subject(void) {
    return getenv(WATCH_FIELD_VARIABLE) && getenv(WATCH_SCRIPT_VARIABLE);
}

// A watchpoint stops after the write, perhaps on another line or outside an inlined function. So
// the backtrace is taken with the program counter moved back into the instruction that wrote.
//
// gdb passes over a write that leaves the watched value as it was. Adding a number that changes
// after every stop makes it report each one that the hardware catches.
static instep_status write_script(const void *address, size_t size, instep_error *error) {
    const char *type = size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long long";
    char field[64], script[1024];
    snprintf(field, sizeof field, "*(unsigned %s *)%#" PRIxPTR, type, (uintptr_t)address);
    const int length = snprintf(script, sizeof script,
                                "set language c\n"
                                "set $writes = 0\n"
                                "set $nudge = 0LL\n"
                                "watch %s + $nudge\n"
                                "set $nudge += $hardware << 40\n"
                                "commands\n"
                                "silent\n"
                                "printf \"@write %%llx\\n\", (unsigned long long)%s\n"
                                "set $pc = $pc - 1\n"
                                "backtrace %d\n"
                                "set $pc = $pc + 1\n"
                                "set $nudge += $hardware << 40\n"
                                "if ++$writes == %d\n"
                                "disable\n"
                                "end\n"
                                "continue\n"
                                "end\n"
                                "continue\n",
                                field, field, WATCH_MAX_PLACES, WATCH_MAX_WRITES);
    return file_write_private(getenv(WATCH_SCRIPT_VARIABLE), script, (size_t)length, error);
}

static void print_value(const char *label, const uint8_t *address, field_place place) {
    uint64_t bits = 0;
    for (size_t i = 0; i < place.size; i++) {
        bits = bits << 8 | address[machine_is_little_endian() ? place.size - 1 - i : i];
    }
    printf("\n@%s %" PRIx64 " %x\n", label, bits, (unsigned)place.kind);
    fflush(stdout);
}

static instep_status run_watched(world *w, const inquiry *q, field_place place,
                                 instep_error *error) {
    const opened_log *log = &q->logs[0];
    uint8_t *state = world_state(w);
    const bool watches_init = q->record.tick == 0 && log->rules->game.init;
    if (watches_init) {
        memset(state, 0, schema_struct_size(log->rules->state));
    }
    if (write_script(state + place.offset, place.size, error) != INSTEP_OK) {
        return error->status;
    }
    print_value("before", state + place.offset, place);
    raise(SIGINT); // gdb takes it
    if (watches_init) {
        log->rules->game.init(state, &log->file->header.setup);
    }
    buffer encoded = {0};
    if (rerun_finish(w, &q->record, error) == INSTEP_OK &&
        world_encode(w, &encoded, error) == INSTEP_OK) {
        printf("\n@hash %" PRIx64 "\n", hash_bytes(buffer_span(&encoded)));
        print_value("after", state + place.offset, place);
        _Exit(0); // freeing the state would count as a write
    }
    buffer_free(&encoded);
    return error->status;
}

instep_status watch_be_subject(const inquiry *q, instep_error *error) {
    const opened_log *log = &q->logs[0];
    if (!q->found || !log->rules || !log->rules->state || !rerun_is_possible(&q->record)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "there is no tick to re-run");
    }
    field_place place;
    if (schema_locate_scalar(log->rules->state, getenv(WATCH_FIELD_VARIABLE), NULL, &place,
                             error) != INSTEP_OK) {
        return error->status;
    }
    world *w = rerun_begin(&q->record, log->rules, &log->file->header.setup, error);
    const instep_status status = w ? run_watched(w, q, place, error) : error->status;
    world_destroy(w);
    return status;
}
