// Plays one recorded stretch again, under the job's checks, and compares every state.
#ifndef TOOLS_INSTEP_SYNCTEST_CHECKER_H
#define TOOLS_INSTEP_SYNCTEST_CHECKER_H

#include "tools/instep/synctest/harness.h"

// Leaves its result in h->finding.
void check_stretch(harness *h);

#endif
