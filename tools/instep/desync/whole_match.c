#include "tools/instep/desync/whole_match.h"

#include "log/cursor.h"
#include "platform/os/files.h"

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

typedef struct search {
    uint64_t match_id;
    file_path folder;
    file_path *found;
    bool done;
} search;

static void try_name(void *user, const char *name) {
    search *s = user;
    instep_source source;
    if (s->done || strncmp(name, "match", strlen("match")) != 0 ||
        path_join(s->found, s->folder.text, name, NULL) != INSTEP_OK ||
        instep_source_file(s->found->text, &source, NULL) != INSTEP_OK) {
        return;
    }
    instep_error ignored;
    log_file *file = log_file_open(source, &ignored);
    s->done = file && !file->is_desync && file->header.match_id == s->match_id;
    log_file_close(file);
}

bool match_log_find_beside(const opened_log *log, file_path *found) {
    search s = {log->file->header.match_id, opened_log_folder(log), .found = found};
    folder_list(s.folder.text, try_name, &s, NULL);
    return s.done;
}
