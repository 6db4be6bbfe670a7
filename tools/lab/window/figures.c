#include "tools/lab/window/figures.h"

#include "tools/chart/chart.h"

enum {
    TABLE_SIZE = 14,
    LEAST_SIZE = 9,
    CONCLUSION_SIZE = 15
};
#define ROW_HEIGHT 19.0F
#define DASH 6.0F
#define DASH_PERIOD 10.0F

static int size_to_fit(int size, const char *text, float width) {
    while (size > LEAST_SIZE && text_width(size, text) > width) {
        size--;
    }
    return size;
}

void draw_fitted(canvas *c, box area, int size, colour ink, const char *text) {
    draw_label(c, area, (pen){size_to_fit(size, text, area.w), ink, ALIGN_CENTRE}, "%s", text);
}

static point point_of(vector v) {
    return (point){(float)v.x, (float)v.y};
}

// `phase` is how far into a dash and its gap the line starts; returns the same for its end.
static float draw_dashes(canvas *c, point from, point to, float phase, float width, colour ink) {
    const float length = point_length(point_minus(to, from));
    for (int i = 0; length > 0 && (float)i * DASH_PERIOD - phase < length; i++) {
        const float start = (float)i * DASH_PERIOD - phase;
        if (start + DASH > 0) {
            draw_line(c, point_mixed(from, to, greater(start, 0) / length),
                      point_mixed(from, to, lesser(start + DASH, length) / length), width, ink);
        }
    }
    return fmodf(phase + length, DASH_PERIOD);
}

static void plot_line(void *user, const vector *points, uint32_t count, double width, bool dashed,
                      colour ink) {
    float phase = 0;
    for (uint32_t i = 1; i < count; i++) {
        const point from = point_of(points[i - 1]), to = point_of(points[i]);
        if (dashed) {
            phase = draw_dashes(user, from, to, phase, (float)width, ink);
        } else {
            draw_line(user, from, to, (float)width, ink);
        }
    }
}

static void plot_text(void *user, vector at, anchor side, int size, colour ink, const char *text) {
    static const text_align aligns[] = {ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT};
    draw_text(user, (point){(float)at.x, (float)at.y - text_line_height(size) / 2},
              (pen){size, ink, aligns[side]}, text);
}

void draw_plots(canvas *c, box area, const findings *f, bool stacked) {
    const float share = ((stacked ? area.h : area.w) + GAP) / (float)f->plot_count;
    for (uint32_t i = 0; i < f->plot_count; i++) {
        box part = stacked ? box_cut_top(&area, share) : box_cut_left(&area, share);
        *(stacked ? &part.h : &part.w) -= GAP;
        draw_panel(c, part);
        const box clip = canvas_clip(c, part);
        chart_draw(&(plotter){c, plot_line, plot_text}, &f->plots[i],
                   (region){part.x, part.y, part.w, part.h});
        canvas_unclip(c, clip);
    }
}

float tables_height(const findings *f) {
    float height = GAP;
    for (uint32_t i = 0; i < f->table_count; i++) {
        height += (float)(f->tables[i].row_count + 2) * ROW_HEIGHT + GAP;
    }
    return height;
}

static void draw_table(canvas *c, box *area, const data_table *t) {
    char line[LINE_BYTES];
    table_line_text(t, NULL, line);
    const int size = size_to_fit(TABLE_SIZE, line, area->w);
    draw_label(c, box_cut_top(area, ROW_HEIGHT), (pen){TABLE_SIZE, COLOUR_TEXT, ALIGN_LEFT}, "%s",
               t->title);
    draw_label(c, box_cut_top(area, ROW_HEIGHT), (pen){size, COLOUR_DIM, ALIGN_LEFT}, "%s", line);
    for (const row *r = t->rows; r < t->rows + t->row_count; r++) {
        table_line_text(t, r, line);
        draw_label(c, box_cut_top(area, ROW_HEIGHT), (pen){size, r->ink, ALIGN_LEFT}, "%s", line);
    }
}

void draw_tables(canvas *c, box area, const findings *f) {
    draw_panel(c, area);
    area = box_inset(area, GAP);
    box_cut_left(&area, 4);
    for (uint32_t i = 0; i < f->table_count; i++) {
        draw_table(c, &area, &f->tables[i]);
        box_cut_top(&area, GAP);
    }
}

void draw_conclusion(canvas *c, box *area, const char *text) {
    const pen style = {CONCLUSION_SIZE, COLOUR_TEXT, ALIGN_LEFT};
    const box words = {area->x + 2 * GAP, 0, area->w - 3 * GAP, 0};
    const box strip = box_cut_bottom(area, draw_paragraph(NULL, words, style, text) + 2 * GAP);
    draw_panel(c, strip);
    draw_box(c, (box){strip.x, strip.y, 4, strip.h}, COLOUR_GOOD);
    draw_paragraph(c, (box){words.x, strip.y + GAP, words.w, strip.h}, style, text);
    box_cut_bottom(area, GAP);
}
