// Writing text and colours into a web page.
#ifndef TOOLS_CHART_HTML_H
#define TOOLS_CHART_HTML_H

#include <stdio.h>

#include "client/draw/palette.h"

// Writes `text`, escaped for an element or a quoted attribute, between two pieces of markup.
void html_text(FILE *out, const char *before, const char *text, const char *after);

// A colour without its alpha, to be printed with "#%06x".
static inline unsigned html_rgb(colour ink) {
    return ink & 0xffffffU;
}

#endif
