// The end of a launch: a row for each player, the verdict, and what to run next.
#ifndef TOOLS_INSTEP_LAUNCH_CLOSING_TABLE_H
#define TOOLS_INSTEP_LAUNCH_CLOSING_TABLE_H

#include "base/bytes.h"
#include "tools/instep/launch/results.h"

// Prints all three, and appends the table and the verdict to `copy`. Returns whether anyone
// desynced.
bool closing_table_print(const launch_plan *p, const launch_results *r, const char *folder,
                         buffer *copy);

// For a match that never started there is no table, only a verdict that says why.
void closing_table_print_no_start(const launch_results *r, buffer *copy);

#endif
