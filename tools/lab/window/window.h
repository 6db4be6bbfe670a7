// The lab on screen.
#ifndef TOOLS_LAB_WINDOW_WINDOW_H
#define TOOLS_LAB_WINDOW_WINDOW_H

#include "client/draw/canvas.h"
#include "tools/lab/experiments/experiment.h"

// Opens the window on `first`, and returns when it is closed. `error` is required.
instep_status lab_show(const experiment *first, instep_error *error);

// Runs a fixed stretch of virtual time and saves what the window would show. Needs no display.
instep_status lab_screenshot(const experiment *shown, const char *path, instep_error *error);

// The same for only the live part of the page. The caller destroys the result. NULL on failure.
canvas *lab_picture(const experiment *shown, instep_error *error);

#endif
