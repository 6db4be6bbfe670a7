// The heading of a lesson's window, which must be read from the back of a room.
#include <inttypes.h>

#include "client/window/play/play.h"
#include "client/window/widgets.h"

enum {
    HEIGHT = 262,  // above the game, in a tall window
    WIDTH = 370,   // beside the game, in a wide one
    CLOSE_UP = 130 // the side of the close-up, in a tall window
};

static const struct {
    const char *title, *method;
} loops[] = {
    [INSTEP_LOOP_DO_NOTHING] = {"Do nothing", "At most one fixed step a render frame"},
    [INSTEP_LOOP_DELTA] = {"Delta time", "One step a render frame, as long as the time passed"},
    [INSTEP_LOOP_FIXED] = {"Fixed step", "As many fixed steps a render frame as time calls for"},
};

static void draw_loop(canvas *c, box *panel, const play_window *p) {
    const box row = box_cut_top(panel, 46);
    draw_label(c, row, (pen){36, COLOUR_TEXT, ALIGN_LEFT}, "%s", loops[p->status->loop].title);
    draw_label(c, row, (pen){24, COLOUR_ACCENT, ALIGN_RIGHT}, "%u fps", p->window.options.fps);
    draw_paragraph(c, box_cut_top(panel, 50), (pen){16, COLOUR_DIM, ALIGN_LEFT},
                   loops[p->status->loop].method);
}

static void draw_outcome(canvas *c, box area, const play_window *p) {
    const verdict v = meter_verdict(&p->meter, p->status);
    const int size = text_width(30, v.headline) > 2 * area.w - 40 ? 24 : 30;
    draw_label(c, box_cut_bottom(&area, 22), (pen){16, COLOUR_DIM, ALIGN_LEFT},
               "tick %" PRIu64 "%s", p->status->tick, play_is_steered(p) ? ", you play" : "");
    box_cut_top(&area, draw_paragraph(c, area, (pen){size, v.ink, ALIGN_LEFT}, v.headline));
    draw_paragraph(c, area, (pen){17, v.ink, ALIGN_LEFT}, v.detail);
    if (!p->status->in_sync && p->desync_is_lesson) {
        box_cut_top(&area, 24);
        draw_paragraph(c, area, (pen){17, COLOUR_TEXT, ALIGN_LEFT}, "That is the lesson.");
    }
}

static const char *legend_of(const play_window *p) {
    if (game_view_paints(&p->game_view) && !play_can_compare(p)) {
        return "Outlines need a state in one struct";
    }
    if (!p->server.client) {
        return "";
    }
    if (instep_client_get_info(p->server.client)->phase == INSTEP_PHASE_FAILED) {
        return "No outlines: cannot watch the server";
    }
    return p->status->relayed ? "Outlines show the agreed world"
                              : "Outlines show the server's world";
}

box draw_lesson_heading(canvas *c, box *area, play_window *p) {
    const bool wide = c->width > c->height;
    box panel = wide ? box_cut_left(area, WIDTH) : box_cut_top(area, HEIGHT);
    draw_box(c, panel, COLOUR_BAR);
    panel = (box){panel.x + 12, panel.y + 4, panel.w - 24, panel.h - 6};
    draw_loop(c, &panel, p);
    if (!instep_client_view(p->match.client) || p->status->phase == INSTEP_PHASE_FAILED) {
        return (box){0};
    }
    const box last_line = box_cut_bottom(&panel, 28);
    if (!draw_toasts_in_row(c, last_line, &p->seat_news, p->now_us)) {
        draw_label(c, last_line, (pen){16, COLOUR_TEXT, ALIGN_LEFT}, "%s", legend_of(p));
    }
    const box close_up =
        wide ? box_cut_bottom(&panel, panel.h - 124) : box_cut_right(&panel, CLOSE_UP);
    box_cut_bottom(&panel, wide ? 6 : 0);
    draw_outcome(c, panel, p);
    return close_up;
}
