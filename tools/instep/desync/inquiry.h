// One desync, and all the evidence on it that the given logs and their neighbours hold.
#ifndef TOOLS_INSTEP_DESYNC_INQUIRY_H
#define TOOLS_INSTEP_DESYNC_INQUIRY_H

#include "inspect/evidence.h"
#include "tools/instep/desync/verdict.h"
#include "tools/instep/desync/whole_match.h"
#include "tools/instep/replay/opened_log.h"

enum {
    INQUIRY_MAX_LOGS = 2
};

// Starts from zero.
typedef struct inquiry {
    opened_log logs[INQUIRY_MAX_LOGS]; // as given; the first supplies the game and the schemas
    uint32_t log_count;
    uint64_t shared_ticks; // on which two match logs agree

    bool found;           // a desync; the rest is known only if so
    desync_record record; // each state in it fits the schema
    file_path source;     // the desync log that it came from, or ""

    evidence pieces[INQUIRY_MAX_LOGS], replayed; // what `record` points into
    whole_match match; // read only if the game holds its own state, or the agreed one is missing
} inquiry;

// `other` and `game` may be NULL. Close it whether or not this succeeds.
instep_status inquiry_open(inquiry *q, const char *path, const char *other, const char *game,
                           instep_error *error);
void inquiry_close(inquiry *q);

// The code that the first log can be re-run with.
rerun_code inquiry_rerun_code(const inquiry *q);

// To follow "the": "client", "server", or under a relay "majority" or "other side".
const char *inquiry_side_name(const inquiry *q, side which);
// "`init`" or "`create`".
const char *inquiry_first_function(const inquiry *q);

#endif
