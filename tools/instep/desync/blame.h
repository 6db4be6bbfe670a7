// --blame and --watch: the source lines that wrote a desync's first differing field, or a variable.
#ifndef TOOLS_INSTEP_DESYNC_BLAME_H
#define TOOLS_INSTEP_DESYNC_BLAME_H

#include "cli/json.h"
#include "tools/instep/desync/verdict.h"
#include "tools/instep/desync/watch.h"

typedef struct blame {
    char field[PATH_BYTES + DIFF_TEXT_BYTES]; // or the variable that was watched
    bool by_hash;                             // the sides' values of it are not known
    side gave;                                // whose value of it this run gave
    bool reproduced;                          // that is the bad one
    watch_result watched;
} blame;

// `argv` holds the subcommand's arguments, with which it is started again under gdb.
instep_status blame_find(const inquiry *q, const verdict *v, int argc, char **argv, blame *out,
                         instep_error *error);
// The same for what --watch names, which `argv` must include.
instep_status blame_watch(const inquiry *q, const verdict *v, const char *expression, int argc,
                          char **argv, blame *out, instep_error *error);

typedef struct source_line {
    char text[256];
} source_line;

// The code at a place, without its indentation; "" if the file is not on this machine.
source_line blame_source_line(const source_place *place);

void blame_print(const blame *b, const inquiry *q, const verdict *v);
cJSON *blame_json(const blame *b);

#endif
