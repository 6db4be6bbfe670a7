// Pieces of markup that several parts of the report use.
#ifndef TOOLS_INSTEP_REPORT_MARKUP_H
#define TOOLS_INSTEP_REPORT_MARKUP_H

#include "cli/shell.h"

// Text in which backticks enclose code, as in the programs' messages.
void put_prose(FILE *out, const char *text);

// A command of `instep`, which is named without the folder that it has on this machine.
void put_command(FILE *out, const command_line *line);

#endif
