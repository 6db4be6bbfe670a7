// The processes of one launch, from the server's start until the last has ended.
#ifndef TOOLS_INSTEP_LAUNCH_PROCESSES_H
#define TOOLS_INSTEP_LAUNCH_PROCESSES_H

#include "tools/instep/launch/results.h"

// Plays the match, with each process writing under `folder`, and fills in `results`. No process is
// left when it returns. Returns EXIT_FINE unless one failed or could not start, which it has then
// reported.
int processes_run(const launch_plan *p, const char *folder, launch_results *results);

#endif
