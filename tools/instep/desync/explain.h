// A desync and its verdict, for a person or as JSON.
#ifndef TOOLS_INSTEP_DESYNC_EXPLAIN_H
#define TOOLS_INSTEP_DESYNC_EXPLAIN_H

#include "cli/json.h"
#include "tools/instep/desync/inquiry.h"
#include "tools/instep/desync/verdict.h"

void explain_print(const inquiry *q, const verdict *v, const rerun_code *by);
// Why build ids that differ need not mean different builds; "" if there is nothing to explain.
short_text explain_build_ids(const inquiry *q);
cJSON *explain_json(const inquiry *q, const verdict *v);

// Commands to run next. `blamed` is whether --blame or --watch was given already.
void explain_print_next(const inquiry *q, const verdict *v, bool blamed);

// Prints text from the left margin, in lines that fit a terminal.
void print_paragraph(const char *text);

#endif
