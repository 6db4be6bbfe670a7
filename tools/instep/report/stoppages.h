// The times for which the server did not run. To its clients those look like outages, but they are
// no fault of any link.
#ifndef TOOLS_INSTEP_REPORT_STOPPAGES_H
#define TOOLS_INSTEP_REPORT_STOPPAGES_H

#include "tools/instep/report/story.h"

// Lists them in the story, and drops the players' samples from then and from after the server's
// end. The story's time range must be known.
void stoppages_find(story *s);

#endif
