// Reading an experiment's figures in a test.
#ifndef TESTS_LAB_MEASURED_H
#define TESTS_LAB_MEASURED_H

#include "tests/unit.h"
#include "tools/lab/experiments/experiment.h"

// Runs the experiment, unless it was the last one asked for. Lasts until another is.
const findings *measured(const experiment *e);

// The cell of its tables with this row label and column heading, which must exist.
double cell(const experiment *e, const char *label, const char *heading);
// The same, in the column for a frame rate.
double cell_at(const experiment *e, const char *label, uint32_t fps);

#endif
