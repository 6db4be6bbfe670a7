#include "tools/chart/svg.h"

#include "tools/chart/chart.h"
#include "tools/chart/html.h"

enum {
    PLOT_WIDTH = 540,
    PLOT_HEIGHT = 340
};

static void svg_line(void *user, const vector *points, uint32_t count, double width, bool dashed,
                     colour ink) {
    FILE *out = user;
    fprintf(out, "<polyline stroke=\"#%06x\" stroke-width=\"%g\"%s points=\"", html_rgb(ink), width,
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
            at.x, at.y, anchors[side], size, html_rgb(ink));
    html_text(out, ">", text, "</text>\n");
}

plotter svg_plotter(FILE *out) {
    return (plotter){out, svg_line, svg_text};
}

void svg_plot(FILE *out, const plot *p) {
    fprintf(out, "<svg role=\"img\" viewBox=\"0 0 %d %d\">", PLOT_WIDTH, PLOT_HEIGHT);
    html_text(out, "<title>", p->title, "</title>\n");
    const plotter picture = svg_plotter(out);
    chart_draw(&picture, p, (region){0, 0, PLOT_WIDTH, PLOT_HEIGHT});
    fputs("</svg>\n", out);
}
