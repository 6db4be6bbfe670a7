// Plays the match once, undisturbed, and writes down every frame and state. A faulty game may never
// repeat them, so all evidence is kept the first time.
#ifndef TOOLS_INSTEP_SYNCTEST_REFERENCE_RUN_H
#define TOOLS_INSTEP_SYNCTEST_REFERENCE_RUN_H

#include "tools/instep/synctest/harness.h"

// Leaves its result in h->finding.
void reference_run_record(harness *h);

#endif
