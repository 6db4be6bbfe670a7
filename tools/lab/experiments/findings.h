// What an experiment yields: plots, tables and a conclusion. The window, the terminal, the CSV
// files and the HTML page all show this one record.
#ifndef TOOLS_LAB_EXPERIMENTS_FINDINGS_H
#define TOOLS_LAB_EXPERIMENTS_FINDINGS_H

#include <instep/base.h>

#include "base/error.h"
#include "tools/chart/plot.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

enum {
    MAX_PLOTS = 2,
    MAX_TABLES = 2,
    MAX_COLUMNS = 8,
    MAX_ROWS = 8,
    LINE_BYTES = 256
};

// Two more colours than the shared palette has. Each loop keeps one colour: see loop_colour.
#define COLOUR_PINK 0xfff47fd0U
#define COLOUR_VIOLET 0xffb9a6ffU

// For `decimals`: three significant digits, however large or small the value.
#define ANY_SIZE (-1)

typedef struct column {
    char heading[LABEL_BYTES]; // ASCII, with its unit
    int decimals;
} column;

typedef struct row {
    char label[LABEL_BYTES]; // ASCII
    colour ink;
    double values[MAX_COLUMNS];
    const char *remark; // or NULL
} row;

typedef struct data_table {
    const char *title;
    uint32_t column_count, row_count;
    column columns[MAX_COLUMNS];
    row rows[MAX_ROWS];
} data_table;

typedef struct findings {
    uint32_t plot_count, table_count;
    plot plots[MAX_PLOTS];
    data_table tables[MAX_TABLES];
    char conclusion[2 * LINE_BYTES];
    instep_error error; // why the experiment could not be run
} findings;

// Strings given by pointer must be static. Going past a MAX_ above is a bug.
plot *findings_plot(findings *f, const char *title, axis x, axis y);

data_table *findings_table(findings *f, const char *title);
PRINTF_LIKE(3, 4) void table_column(data_table *t, int decimals, const char *format, ...);
PRINTF_LIKE(3, 4) row *table_row(data_table *t, colour ink, const char *format, ...);

PRINTF_LIKE(2, 3) void findings_conclude(findings *f, const char *format, ...);

// Adds to the end of a line of text.
PRINTF_LIKE(2, 3) void line_append(char line[LINE_BYTES], const char *format, ...);

void table_cell_text(const data_table *t, const row *r, uint32_t index, char text[LABEL_BYTES]);
// A row, or the headings if `r` is NULL, aligned for a fixed-width font.
void table_line_text(const data_table *t, const row *r, char text[LINE_BYTES]);

#endif
