// launch.txt, a launch's record of itself: its command on the first line, and then, once the match
// is over, the closing table and the verdict.
#ifndef TOOLS_INSTEP_LAUNCH_RECORD_H
#define TOOLS_INSTEP_LAUNCH_RECORD_H

#include "base/bytes.h"
#include "tools/instep/launch/plan.h"

#define LAUNCH_RECORD_NAME "launch.txt"

// The command that repeats this launch, with "SECRET" for any password or token that a --player
// passes to a user's client. `argv` is the subcommand's. The caller frees it.
char *record_command(const launch_plan *p, int argc, char **argv);

// Replaces the file, or warns. `table` may be empty.
void record_save(const char *folder, const char *command, span table);

// Reads the file back as plain text. Each part is NULL if it is missing; the caller frees them.
void record_load(const char *folder, char **command, char **table);

#endif
