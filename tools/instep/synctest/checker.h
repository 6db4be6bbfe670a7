// Plays one recorded stretch again, and compares every state.
#ifndef TOOLS_INSTEP_SYNCTEST_CHECKER_H
#define TOOLS_INSTEP_SYNCTEST_CHECKER_H

#include "tools/instep/synctest/harness.h"

// Both leave their result in h->finding.

// Plays it in a new world, under the job's checks.
void check_stretch(harness *h, span recorded);

// Goes on from the world's own tick in the stretch, with no check, up to `last_tick`.
void check_rest_of_stretch(harness *h, span recorded, uint64_t last_tick);

#endif
