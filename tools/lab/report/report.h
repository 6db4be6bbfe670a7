// Findings as text for the terminal, as CSV, and as a web page.
#ifndef TOOLS_LAB_REPORT_REPORT_H
#define TOOLS_LAB_REPORT_REPORT_H

#include <stdio.h>

#include "client/draw/canvas.h"
#include "tools/lab/experiments/experiment.h"

typedef struct result {
    const experiment *experiment;
    findings *findings;
    canvas *picture; // or NULL
} result;

void report_text(FILE *out, const result *r);

// One row for each cell of each table and each point of each plot.
void report_csv(FILE *out, const result *r);

// One page, which loads nothing else.
instep_status report_html(FILE *out, const result *results, uint32_t count, instep_error *error);

// Runs the experiments, prints their tables to `out`, and writes index.html and a NAME.csv each in
// `folder`, which is created if need be. Fails with INSTEP_ERROR_FILE or an experiment's error,
// in `error`, which is required. A file that cannot be written stays as it was.
instep_status report_write(const char *folder, const experiment *const *chosen, uint32_t count,
                           FILE *out, instep_error *error);

#endif
