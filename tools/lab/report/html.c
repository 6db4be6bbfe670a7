// Findings as one web page with its pictures and SVG plots inside it.
#include "tools/chart/html.h"
#include "tools/chart/picture.h"
#include "tools/chart/svg.h"
#include "tools/lab/report/report.h"

static void put_row(FILE *out, const data_table *t, const row *r) {
    fprintf(out, "<tr><th scope=\"row\" style=\"color:#%06x\"", html_rgb(r->ink));
    html_text(out, ">", r->label, "</th>");
    for (uint32_t i = 0; i < t->column_count; i++) {
        char cell[LABEL_BYTES];
        table_cell_text(t, r, i, cell);
        html_text(out, "<td>", cell, "</td>");
    }
    if (r->remark) {
        html_text(out, "<td class=\"remark\">", r->remark, "</td>");
    }
    fputs("</tr>\n", out);
}

static void put_table(FILE *out, const data_table *t) {
    html_text(out, "<div class=\"table\"><table><caption>", t->title, "</caption>\n<tr><td></td>");
    for (uint32_t i = 0; i < t->column_count; i++) {
        html_text(out, "<th scope=\"col\">", t->columns[i].heading, "</th>");
    }
    fputs("</tr>\n", out);
    for (uint32_t i = 0; i < t->row_count; i++) {
        put_row(out, t, &t->rows[i]);
    }
    fputs("</table></div>\n", out);
}

static void put_listings(FILE *out, const bool shown[LISTING_COUNT]) {
    fputs("<div class=\"listings\">\n", out);
    for (listing_id i = 0; i < LISTING_COUNT; i++) {
        if (shown[i]) {
            fprintf(out, "<figure><figcaption style=\"color:#%06x\"", html_rgb(listings[i].ink));
            html_text(out, ">", listings[i].title, "</figcaption>");
            html_text(out, "<pre>", listings[i].code, "</pre></figure>\n");
        }
    }
    html_text(out, "</div><p class=\"more\">", listings_note, "</p>\n");
}

static instep_status put_section(FILE *out, const result *r, instep_error *error) {
    const experiment *e = r->experiment;
    const findings *f = r->findings;
    html_text(out, "<section id=\"", e->name, "\">");
    html_text(out, "<h2>", e->title, "</h2>\n");
    html_text(out, "<p>", e->method, "</p>\n");
    html_text(out, "<p class=\"conclusion\">", f->conclusion, "</p>\n");
    if (r->picture && html_picture(out, r->picture, e->title, error) != INSTEP_OK) {
        return INSTEP_ERROR_MEMORY;
    }
    if (e->scenario) {
        fputs("<details><summary>The loops' code</summary>", out);
        put_listings(out, e->runs);
        fputs("</details>\n", out);
    } else {
        put_listings(out, e->runs);
    }
    fputs("<div class=\"plots\">\n", out);
    for (uint32_t i = 0; i < f->plot_count; i++) {
        svg_plot(out, &f->plots[i]);
    }
    fputs("</div>\n", out);
    for (uint32_t i = 0; i < f->table_count; i++) {
        put_table(out, &f->tables[i]);
    }
    html_text(out, "<p class=\"more\">See it live: <code>instep-lab ", e->name, "</code>. ");
    html_text(out, "Data: <a href=\"", e->name, ".csv\">");
    html_text(out, "", e->name, ".csv</a></p></section>\n");
    return INSTEP_OK;
}

static void put_head(FILE *out) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
            "<title>Instep: the time-step lab</title>\n<style>\n"
            ":root{--page:#%06x;--panel:#%06x;--grid:#%06x;--dim:#%06x;--text:#%06x;"
            "--good:#%06x;--link:#%06x}\n",
            html_rgb(COLOUR_SPACE), html_rgb(COLOUR_PANEL), html_rgb(COLOUR_EDGE),
            html_rgb(COLOUR_DIM), html_rgb(COLOUR_TEXT), html_rgb(COLOUR_GOOD),
            html_rgb(COLOUR_ACCENT));
    fputs("body{background:var(--page);color:var(--text);font:16px/1.5 system-ui,sans-serif;"
          "max-width:1100px;margin:auto;padding:16px}\n"
          "a{color:var(--link)}section{margin-top:56px}ol{columns:2 24em}\n"
          ".conclusion{border-left:4px solid var(--good);background:var(--panel);padding:12px}\n"
          ".plots{display:flex;flex-wrap:wrap;gap:16px}.more,caption{color:var(--dim)}\n"
          "svg{background:var(--panel);width:540px;max-width:100%;"
          "font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace}\n"
          "polyline{fill:none;stroke-linejoin:round}text{dominant-baseline:central}\n"
          "img{display:block;width:100%;margin-bottom:16px}details{margin-bottom:16px}"
          "summary{cursor:pointer;color:var(--link)}\n"
          ".listings{display:flex;flex-wrap:wrap;gap:12px}"
          "figure{flex:1;margin:0;padding:10px;background:var(--panel);overflow-x:auto;min-width:"
          "min(20em,90%)}"
          "pre{margin:4px 0 0;font-size:13px}\n"
          ".table{overflow-x:auto;margin-top:16px}table{border-collapse:collapse}\n"
          "th,td{padding:3px 12px;text-align:right;border-bottom:1px solid var(--grid);"
          "font-variant-numeric:tabular-nums}\n"
          "caption,th[scope=row],.remark{text-align:left;white-space:nowrap}\n"
          "</style></head><body>\n",
          out);
}

instep_status report_html(FILE *out, const result *results, uint32_t count, instep_error *error) {
    put_head(out);
    fputs("<h1>The time-step lab</h1>\n"
          "<p>A game loop can <b>do nothing</b> about a slow machine (at most one step a render "
          "frame), scale one step by <b>delta time</b>, or make as many <b>fixed steps</b> as real "
          "time calls for. Only fixed steps on agreed inputs keep a match together. Every figure "
          "here was measured by running Instep's own loops, server and clients in virtual "
          "time. In the plots, a dashed line is a slow machine.</p>\n<ol>\n",
          out);
    for (uint32_t i = 0; i < count; i++) {
        html_text(out, "<li><a href=\"#", results[i].experiment->name, "\">");
        html_text(out, "", results[i].experiment->title, "</a></li>\n");
    }
    fputs("</ol>\n", out);
    instep_status status = INSTEP_OK;
    for (uint32_t i = 0; i < count && status == INSTEP_OK; i++) {
        status = put_section(out, &results[i], error);
    }
    fputs("</body></html>\n", out);
    return status;
}
