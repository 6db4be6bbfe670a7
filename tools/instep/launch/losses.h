// losses.json, in which a launch keeps what only it could see: which of its processes it lost, how
// and when. A launch that lost none writes no file.
#ifndef TOOLS_INSTEP_LAUNCH_LOSSES_H
#define TOOLS_INSTEP_LAUNCH_LOSSES_H

#include "tools/instep/launch/results.h"

// Warns if the file cannot be written.
void losses_save(const launch_results *r, const char *folder);

// Fills in each participant's `loss`, as far as the file is there and can be read.
void losses_load(launch_results *r, const char *folder);

#endif
