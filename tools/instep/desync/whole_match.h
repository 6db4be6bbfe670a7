// A match's frames from its start to a desync, which only the match's own log holds.
#ifndef TOOLS_INSTEP_DESYNC_WHOLE_MATCH_H
#define TOOLS_INSTEP_DESYNC_WHOLE_MATCH_H

#include "inspect/evidence.h"

// Starts from zero.
typedef struct whole_match {
    evidence frames; // its record has the desync's tick and the frames, or no frames at all
    bool has_client_check;
    uint32_t client_check; // of the bad tick, if the log was that client's
} whole_match;

// Takes what a match's log can add. Free `frames` afterwards.
void whole_match_read(whole_match *m, log_file *file, const desync_record *desync);

#endif
