#include "log/timeline.h"

#include <stdlib.h>

#include "log/cursor.h"
#include "sim/error.h"
#include "sim/text.h"

typedef struct walk {
    const log_file *file;
    buffer *marks;
    size_t notes_done;
    bool in_sync;  // the author was
    bool started;  // a keyframe has been seen
    uint64_t tick; // of the last item
    char names[INSTEP_MAX_SEATS][INSTEP_MAX_NAME_BYTES + 1];
} walk;

static void add_mark(walk *w, instep_event_kind kind, uint64_t tick, uint32_t seat) {
    log_mark mark = {.kind = kind, .tick = tick, .seat = seat};
    if (seat < w->file->header.setup.seat_count) {
        memcpy(mark.name, w->names[seat], sizeof mark.name);
    }
    put_bytes(w->marks, &mark, sizeof mark);
}

static int by_tick_and_seat(const void *left, const void *right) {
    const log_desync_note *a = left, *b = right;
    if (a->tick != b->tick) {
        return a->tick < b->tick ? -1 : 1;
    }
    return (a->seat > b->seat) - (a->seat < b->seat);
}

// Adds the noted desyncs up to `tick`, and returns whether there was one.
static bool add_notes(walk *w, uint64_t tick) {
    const log_desync_note *notes = (const void *)w->file->notes.data;
    const size_t count = w->file->notes.size / sizeof *notes, before = w->notes_done;
    for (; w->notes_done < count && notes[w->notes_done].tick <= tick; w->notes_done++) {
        add_mark(w, INSTEP_EVENT_DESYNC, notes[w->notes_done].tick, notes[w->notes_done].seat);
    }
    return w->notes_done > before;
}

static bool add_seat_change(walk *w, const frame_record *record, uint64_t tick) {
    static const instep_event_kind kinds[] = {[INSTEP_SEAT_JOINED] = INSTEP_EVENT_JOINED,
                                              [INSTEP_SEAT_WENT_AWAY] = INSTEP_EVENT_AWAY,
                                              [INSTEP_SEAT_CAME_BACK] = INSTEP_EVENT_BACK,
                                              [INSTEP_SEAT_LEFT] = INSTEP_EVENT_LEFT};
    if (record->seat >= w->file->header.setup.seat_count) {
        return false;
    }
    if (record->change == INSTEP_SEAT_JOINED) {
        if (record->bytes.size > INSTEP_MAX_NAME_BYTES || !text_is_plain(record->bytes)) {
            return false;
        }
        reader name = reader_of(record->bytes);
        get_into(&name, w->names[record->seat], record->bytes.size);
        w->names[record->seat][record->bytes.size] = '\0';
    }
    add_mark(w, kinds[record->change], tick, record->seat);
    return true;
}

static instep_status walk_frame(walk *w, const log_cursor *at, instep_error *error) {
    add_notes(w, at->tick - 1);
    reader body = reader_of(at->frame.sealed.body);
    for (frame_record record; frame_next(&body, w->file->held_size, &record);) {
        if (record.kind == RECORD_SEAT && !add_seat_change(w, &record, at->tick)) {
            reader_fail(&body);
        }
    }
    if (body.failed) {
        return log_damaged(at->entry->offset, at->tick - 1, "a frame makes no sense", error);
    }
    const bool noted = add_notes(w, at->tick);
    const bool differs = at->frame.own_check != at->frame.sealed.check;
    if (differs && w->in_sync && !noted) {
        add_mark(w, INSTEP_EVENT_DESYNC, at->tick, w->file->header.seat);
    }
    w->in_sync = w->in_sync && !differs;
    return INSTEP_OK;
}

static void walk_keyframe(walk *w, uint64_t tick) {
    add_notes(w, tick);
    if (w->file->header.author == LOG_BY_CLIENT && w->started && (!w->in_sync || tick > w->tick)) {
        add_mark(w, INSTEP_EVENT_RESYNCED, tick, w->file->header.seat);
    }
    w->started = w->in_sync = true;
}

static instep_status walk_all(walk *w, log_cursor *cursor, instep_error *error) {
    instep_error why;
    instep_status status = INSTEP_OK;
    while (status == INSTEP_OK && (status = log_cursor_next(cursor, &why)) == INSTEP_OK) {
        if (log_cursor_at_keyframe(cursor)) {
            walk_keyframe(w, cursor->tick);
        } else {
            status = walk_frame(w, cursor, &why);
        }
        w->tick = cursor->tick;
    }
    add_notes(w, UINT64_MAX);
    return status == INSTEP_ERROR_END ? INSTEP_OK : error_set(error, status, "%s", why.message);
}

instep_status log_timeline_read(log_file *file, log_timeline *timeline, instep_error *error) {
    *timeline = (log_timeline){0};
    walk *w = calloc(1, sizeof *w);
    if (!w) {
        return error_no_memory(error);
    }
    w->file = file;
    w->marks = &timeline->storage;
    w->in_sync = true;
    if (file->is_desync && file->desync.seat != INSTEP_NO_SEAT) {
        memcpy(w->names[file->desync.seat], file->desync.name, sizeof file->desync.name);
    }
    if (file->notes.size > 0) {
        qsort(file->notes.data, file->notes.size / sizeof(log_desync_note), sizeof(log_desync_note),
              by_tick_and_seat);
    }
    log_cursor cursor = {.file = file};
    const instep_status status = walk_all(w, &cursor, error);
    log_cursor_free(&cursor);
    free(w);
    timeline->marks = (const void *)timeline->storage.data;
    timeline->count = timeline->storage.size / sizeof(log_mark);
    for (size_t i = 0; i < timeline->count; i++) {
        timeline->desyncs += timeline->marks[i].kind == INSTEP_EVENT_DESYNC;
    }
    return timeline->storage.failed ? error_no_memory(error) : status;
}

void log_timeline_free(log_timeline *timeline) {
    buffer_free(&timeline->storage);
    *timeline = (log_timeline){0};
}
