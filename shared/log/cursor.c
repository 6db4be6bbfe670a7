#include "log/cursor.h"

#include <inttypes.h>

#include "base/error.h"

void log_cursor_free(log_cursor *cursor) {
    buffer_free(&cursor->body);
}

instep_status log_cursor_take_frame(log_cursor *cursor, instep_error *error) {
    cursor->frame = logged_frame_get(&cursor->in);
    if (cursor->in.failed) {
        return log_damaged(cursor->entry->offset, cursor->tick,
                           "a frame runs past the end of its chunk", error);
    }
    cursor->frames_left--;
    cursor->tick++;
    return INSTEP_OK;
}

// Takes a copy of the next entry's frames, since others may read the file meanwhile.
static instep_status fetch_entry(log_cursor *cursor, instep_error *error) {
    const log_entry *entry = log_entry_at(cursor->file, cursor->next_entry++);
    cursor->entry = entry;
    cursor->tick = entry->tick - entry->frame_count;
    cursor->frames_left = 0;
    if (entry->frame_count == 0) {
        return INSTEP_OK;
    }
    span body;
    const instep_status status = log_read_chunk(cursor->file, entry->offset, &body, error);
    if (status != INSTEP_OK) {
        return status;
    }
    buffer_clear(&cursor->body);
    put_bytes(&cursor->body, body.data, body.size);
    if (cursor->body.failed) {
        return error_no_memory(error);
    }
    cursor->in = reader_of(buffer_span(&cursor->body));
    get_bytes(&cursor->in, FRAMES_PREFIX_BYTES);
    cursor->frames_left = entry->frame_count;
    return INSTEP_OK;
}

instep_status log_cursor_enter(log_cursor *cursor, instep_error *error) {
    if (cursor->next_entry == log_entry_count(cursor->file)) {
        return error_set(error, INSTEP_ERROR_END, "the log ends on tick %" PRIu64,
                         cursor->file->last_tick);
    }
    const instep_status status = fetch_entry(cursor, error);
    return cursor->frames_left > 0 ? log_cursor_take_frame(cursor, error) : status;
}

instep_status log_cursor_skip_through(log_cursor *cursor, uint64_t tick, instep_error *error) {
    const size_t count = log_entry_count(cursor->file);
    size_t index = count;
    while (index > 0 && log_entry_at(cursor->file, index - 1)->tick > tick) {
        index--;
    }
    cursor->next_entry = index;
    cursor->frames_left = 0;
    if (index == count || log_entry_at(cursor->file, index)->frame_count == 0) {
        return INSTEP_OK;
    }
    instep_status status = fetch_entry(cursor, error);
    while (status == INSTEP_OK && cursor->tick < tick) {
        status = log_cursor_take_frame(cursor, error);
    }
    return status;
}

bool log_check_of(log_file *file, uint64_t tick, uint32_t *check) {
    log_cursor cursor = {.file = file};
    const bool found = tick > 0 && log_cursor_skip_through(&cursor, tick - 1, NULL) == INSTEP_OK &&
                       log_cursor_next(&cursor, NULL) == INSTEP_OK && cursor.tick == tick &&
                       !log_cursor_at_keyframe(&cursor);
    *check = cursor.frame.sealed.check;
    log_cursor_free(&cursor);
    return found;
}
