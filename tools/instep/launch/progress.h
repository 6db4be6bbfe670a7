// What `instep launch` shows while the match runs. On a terminal the last line is rewritten in
// place; elsewhere a line is added now and then.
#ifndef TOOLS_INSTEP_LAUNCH_PROGRESS_H
#define TOOLS_INSTEP_LAUNCH_PROGRESS_H

#include "cli/json.h"
#include "tools/instep/launch/plan.h"

// Start from zero, but for `asked`.
typedef struct progress {
    const plan *asked;
    bool line_open;
    uint32_t admitted;
} progress;

// Shows one of the server's JSON lines, if it is news.
void progress_hear_server(progress *shown, const cJSON *line);

// The same for a client's, which mostly repeats what the server says.
void progress_hear_client(progress *shown, uint32_t seat, const cJSON *line);

// Call it before printing anything else.
void progress_clear(progress *shown);

#endif
