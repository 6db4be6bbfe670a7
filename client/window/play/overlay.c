// The network overlay: figures, and the last 15 seconds as graphs.
#include <inttypes.h>
#include <stdio.h>

#include "base/units.h"
#include "cli/link_options.h"
#include "client/window/play/play.h"
#include "client/window/widgets.h"

enum {
    GRAPHS = 5
};

static void draw_rule(canvas *c, box *area, float gap) {
    const box strip = box_cut_top(area, 2 * gap + 1);
    draw_box(c, (box){strip.x, strip.y + gap, strip.w, 1}, COLOUR_EDGE);
}

static void draw_rate(canvas *c, box *area, const char *name, colour ink, float bytes_per_s) {
    const bool mega = bytes_per_s >= 1e6F;
    draw_named_value(c, area, name, ink, "%.1f %s/s", (double)bytes_per_s / (mega ? 1e6 : 1e3),
                     mega ? "MB" : "kB");
}

static void draw_figures(canvas *c, box *area, const play_window *p, float gap) {
    const instep_client_info *s = p->status;
    draw_named_value(c, area, "tick", COLOUR_TEXT, "%" PRIu64, s->tick);
    draw_named_value(c, area, "hash", s->in_sync ? COLOUR_GOOD : COLOUR_BAD, "%08" PRIx64 " %s",
                     s->hash >> 32, s->in_sync ? "agrees" : "differs");
    draw_rule(c, area, gap);
    draw_named_value(c, area, "simulated link", COLOUR_ACCENT, "%s",
                     link_label(&p->match.link).text);
    draw_named_value(c, area, "loss up, down", COLOUR_TEXT, "%.0f%%, %.0f%%",
                     (double)s->loss_up * 100, (double)s->loss_down * 100);
    if (s->seat != INSTEP_NO_SEAT) {
        draw_named_value(c, area, "input delay", COLOUR_TEXT, "%u ms",
                         (s->input_delay_us + MS / 2) / MS);
        draw_named_value(c, area, play_is_predicting(p) ? "felt, predicted" : "felt delay",
                         play_is_predicting(p) ? COLOUR_GOOD : COLOUR_TEXT, "%u ms",
                         (s->felt_delay_us + MS / 2) / MS);
    }
    draw_rule(c, area, gap);
    draw_rate(c, area, "up", COLOUR_TEXT, p->meter.bytes_up_per_s);
    draw_rate(c, area, "down", COLOUR_TEXT, p->meter.bytes_down_per_s);
    if (p->rules->can_save) {
        draw_rate(c, area, "if state were sent", COLOUR_DIM,
                  (float)p->encoded.size * (float)s->setup.tick_rate);
    }
    draw_rule(c, area, gap);
}

static const char ticks[] = " ticks";

typedef struct overlay_graph {
    const char *name, *unit;
    uint64_t value;
    const graph *history;
    float least_top;
    colour ink;
    void (*draw)(canvas *c, box area, const graph *g, float top, colour ink);
} overlay_graph;

static void draw_overlay_graph(canvas *c, box area, const overlay_graph *t) {
    draw_named_value(c, &area, t->name, t->ink, "%" PRIu64 "%s", t->value,
                     t->value == 1 && t->unit == ticks ? " tick" : t->unit);
    box_cut_bottom(&area, area.h > 30 ? 7 : 2);
    if (area.h < 6) {
        return;
    }
    const float top = graph_ceiling(t->history, t->least_top);
    draw_box(c, area, COLOUR_SPACE);
    t->draw(c, area, t->history, top, t->ink);
    if (area.h > 24) {
        draw_textf(c, (point){area.x + 3, area.y}, (pen){10, COLOUR_DIM, ALIGN_LEFT}, "%.0f",
                   (double)top);
    }
}

void draw_overlay(canvas *c, box *area, const play_window *p) {
    const instep_client_info *s = p->status;
    const client_meter *m = &p->meter;
    const box clip = canvas_clip(c, *area);
    box column = draw_side_bar(c, area, area->w < 1000 ? 228 : 264);
    draw_figures(c, &column, p, column.h < 460 ? 1 : 6);
    const overlay_graph graphs[GRAPHS] = {
        {"round trip", " ms", (s->rtt_us + MS / 2) / MS, &m->rtt_ms, 50, COLOUR_ACCENT, draw_graph},
        {"buffer", ticks, s->buffered_ticks, &m->buffered_ticks, 5, COLOUR_GOOD, draw_graph},
        {"stalls", "", s->stalls, &m->stalls, 5, COLOUR_BAD, draw_graph_bars},
        {"late inputs", "", s->late_inputs, &m->late_inputs, 5, COLOUR_WARN, draw_graph_bars},
        {"rollback depth", ticks, (uint64_t)graph_peak(&m->rollback_ticks), &m->rollback_ticks, 5,
         0xffb18cffU, draw_graph},
    };
    const float height = floorf(clamped((column.h + 6) / GRAPHS, text_line_height(12), 110));
    for (size_t i = 0; i < GRAPHS; i++) {
        draw_overlay_graph(c, box_cut_top(&column, height), &graphs[i]);
    }
    canvas_unclip(c, clip);
}
