// The LINK options: --net PROFILE, and those that override it whatever their order.
#ifndef CLI_LINK_OPTIONS_H
#define CLI_LINK_OPTIONS_H

#include <instep/link.h>

#include "cli/options.h"

// Declares them under a heading of their own. Their values stay in the parser.
void link_options_add(options *parser);

// After parsing: changes `link` as the options ask. Returns whether any asked for impairment, which
// --net-seed alone does not.
bool link_options_apply(const options *parser, instep_link *link);

typedef struct link_words {
    char text[256];
} link_words;

// "150 ms round trip, ±30 ms jitter, 5% loss", after the profile's name if it is one.
link_words link_describe(const instep_link *link);

// The same for a link from a log, which has only its trace's name ("" for none).
link_words link_describe_logged(const instep_link *link, const char *trace_name);

// For a table: "mobile", "perfect", "trace" or "150ms/5%"; a '+' follows if there is more to it.
link_words link_label(const instep_link *link);

#endif
