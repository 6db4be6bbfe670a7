// What a finding most likely means, and what to do about it.
#ifndef TOOLS_INSTEP_SYNCTEST_CAUSES_H
#define TOOLS_INSTEP_SYNCTEST_CAUSES_H

#include "inspect/diff.h"
#include "tools/instep/synctest/search.h"

// The words of the verdict's check, fitted to the game and the evidence. The cause and the remedy
// are "" if nothing can be said. `diff` is between the finding's two states.
check_words likely_cause(const verdict *v, const rules *r, const state_diff *diff);

#endif
