// A picture of a desync: the server's world beside the client's, drawn without a display.
#ifndef TOOLS_INSTEP_REPORT_WORLDS_H
#define TOOLS_INSTEP_REPORT_WORLDS_H

#include "tools/instep/desync/inquiry.h"

// Writes an <img> element. Fails, having written nothing, if the game has no painter or a state is
// missing.
instep_status put_both_worlds(FILE *out, const inquiry *q, const verdict *v, instep_error *error);

#endif
