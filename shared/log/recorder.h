// A server's or a client's logs, kept so that no failure to write them stops the match: it becomes
// a warning event instead.
#ifndef LOG_RECORDER_H
#define LOG_RECORDER_H

#include "base/events.h"
#include "log/writer.h"

// Set the first four fields, and leave the rest zero.
typedef struct recorder {
    instep_store store;
    const rules *rules;
    event_queue *events;
    log_header header;

    log_writer *log; // for log_frame and the like; NULL if there is none
    bool opened;
    bool init_differed; // a desync on tick 0 comes before the first state that can open the log
    int64_t flushed_us;
} recorder;

// Records a state of the server's, opening the match's log if this is the first.
void recorder_keyframe(recorder *r, const snapshot *state);
void recorder_mark_desync(recorder *r, uint64_t tick, uint32_t seat);
// Writes what has gathered, if that was last done a second ago.
void recorder_update(recorder *r, uint64_t tick, int64_t now_us);
void recorder_close(recorder *r, uint64_t tick, uint64_t hash);

// Writes a desync log, and tells the program where it is.
void recorder_desync(recorder *r, const desync_record *record);

#endif
