#include "tools/instep/desync/whole_match.h"

#include "log/cursor.h"

void whole_match_read(whole_match *m, log_file *file, const desync_record *desync) {
    evidence read = {.record.tick = desync->tick};
    log_cursor cursor = {.file = file};
    while (log_cursor_next(&cursor, NULL) == INSTEP_OK && cursor.tick <= desync->tick) {
        if (log_cursor_at_keyframe(&cursor)) {
            continue;
        }
        if (cursor.tick == (uint64_t)read.record.frame_count + 1) {
            evidence_add_frame(&read, cursor.tick, cursor.frame.sealed);
        }
        if (cursor.tick == desync->tick && file->header.author == LOG_BY_CLIENT &&
            file->header.seat == desync->seat) {
            m->has_client_check = true;
            m->client_check = cursor.frame.own_check;
        }
    }
    log_cursor_free(&cursor);

    // A log that was cut short may still reach the desync log's own frames.
    for (uint64_t tick = (uint64_t)read.record.frame_count + 1;
         tick <= desync->tick && evidence_frame(desync, tick); tick++) {
        evidence_add_frame(&read, tick, *evidence_frame(desync, tick));
    }
    if (read.record.frame_count == desync->tick && m->frames.record.frame_count == 0) {
        m->frames = read;
    } else {
        evidence_free(&read);
    }
}
