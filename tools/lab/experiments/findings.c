#include "tools/lab/experiments/findings.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

plot *findings_plot(findings *f, const char *title, axis x, axis y) {
    assert(f->plot_count < MAX_PLOTS);
    plot *p = &f->plots[f->plot_count++];
    p->title = title;
    p->x = x;
    p->y = y;
    return p;
}

data_table *findings_table(findings *f, const char *title) {
    assert(f->table_count < MAX_TABLES);
    data_table *t = &f->tables[f->table_count++];
    t->title = title;
    return t;
}

void table_column(data_table *t, int decimals, const char *format, ...) {
    assert(t->column_count < MAX_COLUMNS);
    column *c = &t->columns[t->column_count++];
    c->decimals = decimals;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->heading, sizeof c->heading, format, arguments);
    va_end(arguments);
}

row *table_row(data_table *t, colour ink, const char *format, ...) {
    assert(t->row_count < MAX_ROWS);
    row *r = &t->rows[t->row_count++];
    r->ink = ink;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->label, sizeof r->label, format, arguments);
    va_end(arguments);
    return r;
}

void findings_conclude(findings *f, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f->conclusion, sizeof f->conclusion, format, arguments);
    va_end(arguments);
}

void line_append(char line[LINE_BYTES], const char *format, ...) {
    const size_t used = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, LINE_BYTES - used, format, arguments);
    va_end(arguments);
}

void table_cell_text(const data_table *t, const row *r, uint32_t index, char text[LABEL_BYTES]) {
    const int decimals = t->columns[index].decimals;
    if (decimals == ANY_SIZE) {
        snprintf(text, LABEL_BYTES, "%.3g", r->values[index]);
        char *exponent = strchr(text, 'e');
        if (exponent) { // "e5" for "e+05", to keep the table narrow
            snprintf(exponent, LABEL_BYTES - (size_t)(exponent - text), "e%ld",
                     strtol(exponent + 1, NULL, 10));
        }
    } else {
        snprintf(text, LABEL_BYTES, "%.*f", decimals, r->values[index]);
    }
}

static int wider(int width, const char *text) {
    const int length = (int)strlen(text);
    return length > width ? length : width;
}

static int column_width(const data_table *t, uint32_t index) {
    int width = wider(0, t->columns[index].heading);
    for (uint32_t i = 0; i < t->row_count; i++) {
        char cell[LABEL_BYTES];
        table_cell_text(t, &t->rows[i], index, cell);
        width = wider(width, cell);
    }
    return width;
}

void table_line_text(const data_table *t, const row *r, char text[LINE_BYTES]) {
    int label_width = 0;
    for (uint32_t i = 0; i < t->row_count; i++) {
        label_width = wider(label_width, t->rows[i].label);
    }
    snprintf(text, LINE_BYTES, "%-*s", label_width, r ? r->label : "");
    for (uint32_t i = 0; i < t->column_count; i++) {
        char cell[LABEL_BYTES];
        if (r) {
            table_cell_text(t, r, i, cell);
        }
        line_append(text, "  %*s", column_width(t, i), r ? cell : t->columns[i].heading);
    }
    if (r && r->remark) {
        line_append(text, "  %s", r->remark);
    }
}
