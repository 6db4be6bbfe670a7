// A match's report as one web page, which has no scripts and loads nothing else.
#ifndef TOOLS_INSTEP_REPORT_PAGE_H
#define TOOLS_INSTEP_REPORT_PAGE_H

#include "tools/instep/report/story.h"

void page_write(FILE *out, const story *s);

#endif
