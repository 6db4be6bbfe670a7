// The rows that benchmarks report, as a table for a person or as JSON.
#ifndef TOOLS_INSTEP_BENCH_SHEET_H
#define TOOLS_INSTEP_BENCH_SHEET_H

#include <instep/link.h>

#include "cli/json.h"
#include "cli/report.h"

// A number that may be absent.
typedef struct figure {
    bool known;
    double value;
} figure;

static inline figure figure_of(double value) {
    return (figure){true, value};
}

typedef struct row {
    const char *subject; // what it was measured on, such as a profile
    const char *measure;
    const char *unit;
    int decimals;
    figure ours;   // absent if it could not be measured
    figure floor;  // the least that the link allows
    figure peer;   // GekkoNet's, measured elsewhere
    figure target; // met if ours is no more than this
} row;

typedef struct sheet {
    cJSON *json; // NULL to print each row as it comes
    cJSON *rows, *notes;
    uint32_t met, missed, unmeasured;
    const instep_trace *trace; // the recorded link that the user gave, or NULL
} sheet;

sheet sheet_open(bool json);
void sheet_section(sheet *s, const char *name, const char *title);
void sheet_add(sheet *s, row r);
PRINTF_LIKE(2, 3) void sheet_note(sheet *s, const char *format, ...);
void sheet_close(sheet *s, FILE *out);

#endif
