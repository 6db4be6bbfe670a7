// What is made from a referee's knowledge, whatever its kind: the match's log, states packed for
// clients, and desync logs.
#ifndef SERVER_CORE_REFEREE_ARCHIVE_H
#define SERVER_CORE_REFEREE_ARCHIVE_H

#include "log/recorder.h"
#include "server/core/referee/referee.h"

typedef struct archive {
    referee *referee;
    recorder recorder;

    buffer packed; // the state packed last, kept for others who need the same tick
    uint64_t packed_tick;

    uint32_t desync_logs;
    size_t desync_log_bytes;
} archive;

// Opens the match's log with the state of tick 0. The referee must outlive the archive.
void archive_open(archive *a, referee *judge, recorder log);
// Closes the log. It may be called again.
void archive_close(archive *a);

// Logs the referee's newest state, if the log is due another. This compresses, so it is slow.
void archive_add_keyframe_if_due(archive *a);
// Gives the roster and state of `tick`, compressed, unless the answer is STATE_PENDING. The bytes
// last until the next call, and are missing if memory ran out.
state_answer archive_pack_state(archive *a, uint64_t tick, span *packed);

#endif
