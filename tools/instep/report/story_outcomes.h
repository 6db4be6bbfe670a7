// How each player fared, and the verdict: in launch's words where the programs left summaries, and
// otherwise as far as the main log can tell.
#ifndef TOOLS_INSTEP_REPORT_STORY_OUTCOMES_H
#define TOOLS_INSTEP_REPORT_STORY_OUTCOMES_H

#include "tools/instep/report/story.h"

// Fills in each player's `outcome`, and the story's `worst` and `verdict`.
void story_find_outcomes(story *s);

#endif
