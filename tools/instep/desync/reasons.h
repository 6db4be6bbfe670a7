// A verdict's reasons, in words.
#ifndef TOOLS_INSTEP_DESYNC_REASONS_H
#define TOOLS_INSTEP_DESYNC_REASONS_H

#include "tools/instep/desync/inquiry.h"

typedef struct paragraph {
    char text[2048];
} paragraph;

paragraph reasons_for(const inquiry *q, const verdict *v);

// Why the bad tick cannot be made again, or NULL if it can.
const char *why_no_rerun(const inquiry *q);

#endif
