// What is made from a referee's knowledge, whatever its kind: the match's log, states packed for
// clients, and desync logs.
#ifndef SERVER_CORE_REFEREE_ARCHIVE_H
#define SERVER_CORE_REFEREE_ARCHIVE_H

#include "log/recorder.h"
#include "server/core/referee/referee.h"

typedef struct archive {
    referee *referee;
    recorder recorder;

    uint32_t desync_logs;
    size_t desync_log_bytes;
} archive;

// Opens the match's log with the state of tick 0. The referee must outlive the archive.
void archive_open(archive *a, referee *judge, recorder log);
// Ends the log without waiting for the disk. Call it until it returns true: all is then written.
bool archive_finish(archive *a);
// Ends the log unless that has been done, and waits for the disk.
void archive_close(archive *a);

// Logs the referee's newest state, if the log is due another. This compresses, so it is slow.
void archive_add_keyframe_if_due(archive *a);
// Appends the roster and state of `tick`, compressed, unless the answer is STATE_PENDING.
state_answer archive_pack_state(archive *a, uint64_t tick, buffer *out);

#endif
