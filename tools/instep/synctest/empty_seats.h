// Plays a match that starts with nobody in it, and whose players later all go away and then leave.
// A real server goes on stepping through all of that.
#ifndef TOOLS_INSTEP_SYNCTEST_EMPTY_SEATS_H
#define TOOLS_INSTEP_SYNCTEST_EMPTY_SEATS_H

#include "tools/instep/synctest/harness.h"

// Leaves its result in h->finding.
void play_with_empty_seats(harness *h);

#endif
