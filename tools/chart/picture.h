// A picture inside a web page, so that the page needs no other file.
#ifndef TOOLS_CHART_PICTURE_H
#define TOOLS_CHART_PICTURE_H

#include <stdio.h>

#include "client/draw/canvas.h"

// Writes an <img> element that holds the canvas as a PNG. `alt` says what it shows.
instep_status html_picture(FILE *out, const canvas *c, const char *alt, instep_error *error);

#endif
