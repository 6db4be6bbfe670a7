// --content PATH.
#ifndef CLI_CONTENT_OPTIONS_H
#define CLI_CONTENT_OPTIONS_H

#include <instep/game.h>

#include "cli/options.h"
#include "cli/shell.h"

// Starts from zero. Both members suit a config as they are.
typedef struct content_options {
    instep_content files[INSTEP_MAX_CONTENT];
    size_t count;
} content_options;

// Declares the option, which refuses a file that cannot be opened.
void content_options_add(options *parser, content_options *content, const char *help);
// Appends the option once for each file.
void content_options_repeat(const content_options *content, command_line *line);

#endif
