// Findings as one web page with SVG plots.
#include "tools/lab/report/chart.h"
#include "tools/lab/report/report.h"

enum {
    PLOT_WIDTH = 540,
    PLOT_HEIGHT = 340
};

static unsigned rgb(colour ink) {
    return ink & 0xffffffU;
}

static void put_text(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    for (; *text; text++) {
        if (*text == '&' || *text == '<' || *text == '>' || *text == '"') {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
    fputs(after, out);
}

static void svg_line(void *user, const vector *points, uint32_t count, double width, bool dashed,
                     colour ink) {
    FILE *out = user;
    fprintf(out, "<polyline stroke=\"#%06x\" stroke-width=\"%g\"%s points=\"", rgb(ink), width,
            dashed ? " stroke-dasharray=\"6 4\"" : "");
    for (uint32_t i = 0; i < count; i++) {
        fprintf(out, "%s%.1f,%.1f", i ? " " : "", points[i].x, points[i].y);
    }
    fputs("\"/>\n", out);
}

static void svg_text(void *user, vector at, anchor side, int size, colour ink, const char *text) {
    static const char *const anchors[] = {"start", "middle", "end"};
    FILE *out = user;
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-size=\"%d\" fill=\"#%06x\"",
            at.x, at.y, anchors[side], size, rgb(ink));
    put_text(out, ">", text, "</text>\n");
}

static void put_plot(FILE *out, const plot *p) {
    fprintf(out, "<svg role=\"img\" viewBox=\"0 0 %d %d\">", PLOT_WIDTH, PLOT_HEIGHT);
    put_text(out, "<title>", p->title, "</title>\n");
    chart_draw(&(plotter){out, svg_line, svg_text}, p, (region){0, 0, PLOT_WIDTH, PLOT_HEIGHT});
    fputs("</svg>\n", out);
}

static void put_row(FILE *out, const table *t, const row *r) {
    fprintf(out, "<tr><th scope=\"row\" style=\"color:#%06x\"", rgb(r->ink));
    put_text(out, ">", r->label, "</th>");
    for (uint32_t i = 0; i < t->column_count; i++) {
        char cell[LABEL_BYTES];
        table_cell_text(t, r, i, cell);
        put_text(out, "<td>", cell, "</td>");
    }
    if (r->remark) {
        put_text(out, "<td class=\"remark\">", r->remark, "</td>");
    }
    fputs("</tr>\n", out);
}

static void put_table(FILE *out, const table *t) {
    put_text(out, "<div class=\"table\"><table><caption>", t->title, "</caption>\n<tr><td></td>");
    for (uint32_t i = 0; i < t->column_count; i++) {
        put_text(out, "<th scope=\"col\">", t->columns[i].heading, "</th>");
    }
    fputs("</tr>\n", out);
    for (uint32_t i = 0; i < t->row_count; i++) {
        put_row(out, t, &t->rows[i]);
    }
    fputs("</table></div>\n", out);
}

static void put_section(FILE *out, const experiment *e, const findings *f) {
    put_text(out, "<section id=\"", e->name, "\">");
    put_text(out, "<h2>", e->title, "</h2>\n");
    put_text(out, "<p>", e->method, "</p>\n");
    put_text(out, "<p class=\"conclusion\">", f->conclusion, "</p>\n<div class=\"plots\">\n");
    for (uint32_t i = 0; i < f->plot_count; i++) {
        put_plot(out, &f->plots[i]);
    }
    fputs("</div>\n", out);
    for (uint32_t i = 0; i < f->table_count; i++) {
        put_table(out, &f->tables[i]);
    }
    put_text(out, "<p class=\"more\">See it live: <code>instep-lab ", e->name, "</code>. ");
    put_text(out, "Data: <a href=\"", e->name, ".csv\">");
    put_text(out, "", e->name, ".csv</a></p></section>\n");
}

static void put_head(FILE *out) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
            "<title>Instep: the time-step lab</title>\n<style>\n"
            ":root{--page:#%06x;--panel:#%06x;--grid:#%06x;--dim:#%06x;--text:#%06x;"
            "--good:#%06x;--link:#%06x}\n",
            rgb(COLOUR_SPACE), rgb(COLOUR_PANEL), rgb(COLOUR_EDGE), rgb(COLOUR_DIM),
            rgb(COLOUR_TEXT), rgb(COLOUR_GOOD), rgb(COLOUR_ACCENT));
    fputs("body{background:var(--page);color:var(--text);font:16px/1.5 system-ui,sans-serif;"
          "max-width:1100px;margin:auto;padding:16px}\n"
          "a{color:var(--link)}section{margin-top:56px}ol{columns:2 24em}\n"
          ".conclusion{border-left:4px solid var(--good);background:var(--panel);padding:12px}\n"
          ".plots{display:flex;flex-wrap:wrap;gap:16px}.more,caption{color:var(--dim)}\n"
          "svg{background:var(--panel);width:540px;max-width:100%;"
          "font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace}\n"
          "polyline{fill:none;stroke-linejoin:round}text{dominant-baseline:central}\n"
          ".table{overflow-x:auto;margin-top:16px}table{border-collapse:collapse}\n"
          "th,td{padding:3px 12px;text-align:right;border-bottom:1px solid var(--grid);"
          "font-variant-numeric:tabular-nums}\n"
          "caption,th[scope=row],.remark{text-align:left;white-space:nowrap}\n"
          "</style></head><body>\n",
          out);
}

void report_html(FILE *out, const result *results, uint32_t count) {
    put_head(out);
    fputs("<h1>The time-step lab</h1>\n"
          "<p>A game loop can <b>do nothing</b> about a slow machine (at most one step a render "
          "frame), scale one step by <b>delta time</b>, or make as many <b>fixed steps</b> as real "
          "time calls for. Only fixed steps on agreed inputs keep a match together. Every figure "
          "here was measured by running Instep's own loops, server and clients in virtual "
          "time.</p>\n<ol>\n",
          out);
    for (uint32_t i = 0; i < count; i++) {
        put_text(out, "<li><a href=\"#", results[i].experiment->name, "\">");
        put_text(out, "", results[i].experiment->title, "</a></li>\n");
    }
    fputs("</ol>\n", out);
    for (uint32_t i = 0; i < count; i++) {
        put_section(out, results[i].experiment, results[i].findings);
    }
    fputs("</body></html>\n", out);
}
