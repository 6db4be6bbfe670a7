// Plays the match once, undisturbed, and writes down every frame and state. A faulty game may never
// repeat them, so all evidence is kept the first time.
#ifndef TOOLS_INSTEP_SYNCTEST_REFERENCE_RUN_H
#define TOOLS_INSTEP_SYNCTEST_REFERENCE_RUN_H

#include "tools/instep/synctest/harness.h"

// Leaves its result in h->finding. If the job has the check for it, the match runs on for up to
// five ticks, and its first stretch is then played again as the process's second match.
void reference_run_record(harness *h);

// Plays the same match up to `last_tick`, but keeps only its first stretch, and only in memory.
// Returns false once there is a finding.
bool reference_run_repeat(harness *h, uint64_t last_tick, buffer *first_stretch);

#endif
