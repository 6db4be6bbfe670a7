// Findings for the terminal and for spreadsheets.
#include "cli/report.h"
#include "tools/lab/report/report.h"

enum {
    TEXT_COLUMNS = 96
};

static void print_paragraph(FILE *out, const char *text) {
    report_paragraph(out, 2, TEXT_COLUMNS, text);
    fputc('\n', out);
}

void report_text(FILE *out, const result *r) {
    fprintf(out, "%s: %s\n", r->experiment->name, r->experiment->title);
    print_paragraph(out, r->experiment->method);
    for (uint32_t i = 0; i < r->findings->table_count; i++) {
        const data_table *t = &r->findings->tables[i];
        char line[LINE_BYTES];
        table_line_text(t, NULL, line);
        fprintf(out, "  %s\n  %s\n", t->title, line);
        for (uint32_t k = 0; k < t->row_count; k++) {
            table_line_text(t, &t->rows[k], line);
            fprintf(out, "  %s\n", line);
        }
        fputc('\n', out);
    }
    print_paragraph(out, r->findings->conclusion);
}

static void csv_text(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', out);
        }
        fputc(*text, out);
    }
    fputs("\",", out);
}

static void csv_table(FILE *out, const data_table *t) {
    for (uint32_t i = 0; i < t->row_count; i++) {
        for (uint32_t k = 0; k < t->column_count; k++) {
            csv_text(out, t->title);
            csv_text(out, t->rows[i].label);
            fputs(",,", out);
            csv_text(out, t->columns[k].heading);
            fprintf(out, "%.9g\n", t->rows[i].values[k]);
        }
    }
}

static void csv_plot(FILE *out, const plot *p) {
    for (const series *s = p->series; s < p->series + p->series_count; s++) {
        for (uint32_t i = 0; i < s->count; i++) {
            csv_text(out, p->title);
            csv_text(out, s->name);
            csv_text(out, p->x.label);
            fprintf(out, "%.9g,", s->points[i].x);
            csv_text(out, p->y.label);
            fprintf(out, "%.9g\n", s->points[i].y);
        }
    }
}

void report_csv(FILE *out, const result *r) {
    fputs("figure,series,x_name,x,y_name,y\n", out);
    for (uint32_t i = 0; i < r->findings->table_count; i++) {
        csv_table(out, &r->findings->tables[i]);
    }
    for (uint32_t i = 0; i < r->findings->plot_count; i++) {
        csv_plot(out, &r->findings->plots[i]);
    }
}
