// The report's account of each desync, from the same inquiry as `instep desync` makes.
#ifndef TOOLS_INSTEP_REPORT_DESYNCS_H
#define TOOLS_INSTEP_REPORT_DESYNCS_H

#include "tools/instep/report/story.h"

// Writes nothing if there was none.
void put_desyncs(FILE *out, const story *s);

#endif
