// The folder that a server or client writes, and the lines that it prints as things happen.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <instep/match.h>

#include "cli/json.h"
#include "platform/folder.h"

#define MATCH_LOG_NAME "match.instep"
#define SUMMARY_NAME "summary.json"

typedef struct output_folder {
    file_path path;
    bool usable;         // false once a file could not be made, which has been warned of
    file_path match_log; // where match.instep went, or ""
} output_folder;

// Makes the folder `chosen`, or if that is NULL a new one under instep-logs/, named for the time
// and for `kind`. If it cannot, it warns and the folder is not usable.
void output_open(output_folder *folder, const char *chosen, const char *kind);

// For a server's or client's logs. The folder must outlive them.
instep_store output_store(output_folder *folder);

// Starts a file, with a number in its name if that is taken. On failure it warns, and the sink is
// one that output_append ignores.
void output_start(output_folder *folder, const char *name, instep_sink *file);

// On failure it warns and closes the file.
void output_append(instep_sink *file, const char *text);
void output_finish(instep_sink *file);

// Writes summary.json, after adding `log`, the path of the match's log or null.
void output_summary(output_folder *folder, cJSON *summary);

// A small JSON file's contents, or NULL with INSTEP_ERROR_FILE.
cJSON *output_read_json(const char *path, instep_error *error);

// The log that a user means by `path`: that file, or the match's log in the folder of a server, a
// client or a launch. Fails with INSTEP_ERROR_FILE.
instep_status output_find_log(const char *path, file_path *found, instep_error *error);

// What --json prints for an event, and the start of such an object for anything else.
cJSON *event_json(const instep_event *event);
cJSON *notice_json(const char *kind);
// Whether such an object, read back, is of this kind.
bool json_is_event(const cJSON *line, instep_event_kind kind);
bool json_is_notice(const cJSON *line, const char *kind);

// The same for a person: the time of day, the tick and the text, after `who` unless that is NULL.
// A warning goes to standard error, and a failure is left to the caller.
void event_print(const instep_event *event, const char *who);

#endif
