// Walking a log's keyframes and frames in order.
#ifndef LOG_CURSOR_H
#define LOG_CURSOR_H

#include "log/reader.h"

typedef struct log_cursor {
    log_file *file;
    size_t next_entry;
    const log_entry *entry; // that the last item came from
    uint64_t tick;          // of the last item
    logged_frame frame;     // that item, unless it was a keyframe; lasts until the next
    uint32_t frames_left;   // in `entry`
    buffer body;
    reader in;
} log_cursor;

// A cursor starts as (log_cursor){.file = file}, before the first item.
void log_cursor_free(log_cursor *cursor);

// Moves to the first frame or the keyframe of the next entry.
instep_status log_cursor_enter(log_cursor *cursor, instep_error *error);
// Moves to the next frame of this entry.
instep_status log_cursor_take_frame(log_cursor *cursor, instep_error *error);

// Moves to the next item, or fails with INSTEP_ERROR_END.
static inline instep_status log_cursor_next(log_cursor *cursor, instep_error *error) {
    return cursor->frames_left > 0 ? log_cursor_take_frame(cursor, error)
                                   : log_cursor_enter(cursor, error);
}

static inline bool log_cursor_at_keyframe(const log_cursor *cursor) {
    return cursor->entry->frame_count == 0;
}

// Arranges that the next item is the first whose tick is later than `tick`.
instep_status log_cursor_skip_through(log_cursor *cursor, uint64_t tick, instep_error *error);

// Gives the check that the log holds for `tick`, or returns false if it lacks that frame.
bool log_check_of(log_file *file, uint64_t tick, uint32_t *check);

#endif
