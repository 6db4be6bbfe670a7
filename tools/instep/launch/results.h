// What the launched processes have said about the match.
#ifndef TOOLS_INSTEP_LAUNCH_RESULTS_H
#define TOOLS_INSTEP_LAUNCH_RESULTS_H

#include "cli/json.h"
#include "platform/folder.h"
#include "platform/os/child.h"
#include "tools/instep/launch/plan.h"

// Of the server, or of one seat.
typedef struct result {
    cJSON *summary;   // as in summary.json, or NULL if there is no report
    char *desync_log; // the first that it wrote, or NULL
    child_exit exit;  // of a seat's client
    // Of a seat, as the server saw it.
    bool joined, desynced;
    uint64_t desync_tick;
    char *server_desync_log;
} result;

// Start from zero.
typedef struct results {
    bool started;        // the match has
    file_path match_log; // the server's, or ""
    result server;
    result seats[INSTEP_MAX_SEATS];
} results;

// Takes in one JSON line of the server's, or of the client that plays `seat`.
void results_hear_server(results *r, const cJSON *line);
void results_hear_client(results *r, uint32_t seat, const cJSON *line);

// Finds the server's log. For a user's own client, which prints no report, it reads summary.json,
// or failing that the end of match.instep.
void results_read_folders(results *r, const plan *p, const char *folder);

void results_free(results *r);

#endif
