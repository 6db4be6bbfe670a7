// The processes of one launch, from the server's start until the last has ended.
#ifndef TOOLS_INSTEP_LAUNCH_CREW_H
#define TOOLS_INSTEP_LAUNCH_CREW_H

#include "tools/instep/launch/results.h"

// Plays the match, with each process writing under `folder`, and fills in `heard`. No process is
// left when it returns. Returns EXIT_FINE unless one failed or could not start, which it has then
// reported.
int crew_run(const plan *p, const char *folder, results *heard);

#endif
