#include "tools/instep/desync/divergence.h"

#include <inttypes.h>

#include "base/error.h"
#include "log/cursor.h"

static instep_status next_frame(log_cursor *cursor, instep_error *error) {
    instep_status status;
    do {
        status = log_cursor_next(cursor, error);
    } while (status == INSTEP_OK && log_cursor_at_keyframe(cursor));
    return status;
}

static instep_status compare_frames(const log_cursor *a, const log_cursor *b, divergence *out,
                                    instep_error *error) {
    const sealed_frame ours = a->frame.sealed, theirs = b->frame.sealed;
    if (ours.check != theirs.check || !span_equal(ours.body, theirs.body)) {
        return error_set(error, INSTEP_ERROR_DESYNC,
                         "the logs part on tick %" PRIu64 ", for which they hold different frames; "
                         "a server seals each frame once, so one of the logs was altered",
                         a->tick);
    }
    if (a->frame.own_check == b->frame.own_check) {
        out->shared_ticks++;
    } else {
        out->found = true;
        out->tick = a->tick;
        out->seat = (a->frame.own_check != ours.check ? a : b)->file->header.seat;
    }
    return INSTEP_OK;
}

// Tick 0 has no frame and so no check. Only a desync mark, in either log, shows that a client's
// initial state differed.
static void note_bad_start(const log_file *file, const log_header *writer, divergence *out) {
    const log_desync_note *notes = (const void *)file->notes.data;
    for (size_t i = 0; i < file->notes.size / sizeof *notes; i++) {
        if (notes[i].tick == 0 && writer->author == LOG_BY_CLIENT &&
            notes[i].seat == writer->seat) {
            *out = (divergence){.found = true, .seat = writer->seat};
        }
    }
}

instep_status divergence_find(log_file *first, log_file *second, divergence *out,
                              instep_error *error) {
    *out = (divergence){0};
    const log_file *const files[] = {first, second};
    for (size_t i = 0; i < 4; i++) {
        note_bad_start(files[i / 2], &files[i % 2]->header, out);
    }
    log_cursor a = {.file = first}, b = {.file = second};
    instep_status status = INSTEP_OK;
    while (status == INSTEP_OK && !out->found) {
        status = next_frame(a.tick <= b.tick ? &a : &b, error);
        if (status == INSTEP_OK && a.tick == b.tick) {
            status = compare_frames(&a, &b, out, error);
        }
    }
    log_cursor_free(&a);
    log_cursor_free(&b);
    return status == INSTEP_ERROR_END ? INSTEP_OK : status;
}
