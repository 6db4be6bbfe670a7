// The bar along the top: who we are, which loop runs, and how it fares.
#include <inttypes.h>

#include "client/window/play/play.h"
#include "client/window/widgets.h"

static const struct {
    const char *title, *method;
} loops[] = {
    [INSTEP_LOOP_FIXED] = {"Fixed step", "as many fixed steps a render frame as time calls for"},
    [INSTEP_LOOP_DO_NOTHING] = {"Do nothing", "at most one fixed step a render frame"},
    [INSTEP_LOOP_DELTA] = {"Delta time", "one step a render frame, as long as the time passed"},
};

// Writes at the left end of `row`, and takes that much off it.
static void draw_word(canvas *c, box *row, int size, colour ink, const char *text) {
    const float width = lesser(text_width(size, text), row->w);
    if (*text && width >= text_advance(size)) {
        draw_label(c, box_cut_left(row, width), (pen){size, ink, ALIGN_LEFT}, "%s", text);
        box_cut_left(row, 14);
    }
}

static void draw_verdict(canvas *c, box *row, int size, const play_window *p) {
    if (!instep_client_view(p->match.client) || p->status->phase == INSTEP_PHASE_FAILED) {
        return;
    }
    const verdict v = p->status->reconnecting ? (verdict){"no word from the server", COLOUR_WARN}
                                              : meter_verdict(&p->meter, p->status);
    draw_label(c, box_cut_right(row, lesser(text_width(size, v.text), row->w - 16)),
               (pen){size, v.ink, ALIGN_RIGHT}, "%s", v.text);
    draw_disc(c, box_centre(box_cut_right(row, 18)), 3.5F, v.ink);
    box_cut_right(row, 8);
}

static void draw_identity(canvas *c, box *row, const play_window *p) {
    const instep_client_info *status = p->status;
    draw_word(c, row, 13, COLOUR_TEXT, p->window.options.label);
    if (!status->game) {
        draw_word(c, row, 13, COLOUR_DIM, "Instep");
        return;
    }
    if (status->seat >= status->setup.seat_count) {
        draw_word(c, row, 13, COLOUR_ACCENT, "spectating");
    } else if (SDL_strcmp(p->window.options.label, status->seats[status->seat].name) != 0) {
        draw_word(c, row, 13, colour_of_seat(status->seat), status->seats[status->seat].name);
    }
    draw_word(c, row, 12, COLOUR_DIM,
              p->match.bot && !*p->window.options.label ? "played by a bot" : "");
}

// Large enough to compare across three small windows at a glance.
static void draw_lesson(canvas *c, box *area, const play_window *p) {
    const bool narrow = area->w < 560;
    box bar = draw_top_bar(c, area, 78);
    box_cut_top(&bar, 4);
    box row = box_cut_top(&bar, 28);
    draw_word(c, &row, 20, COLOUR_TEXT, loops[p->status->loop].title);
    draw_word(c, &row, 12, COLOUR_DIM, play_is_steered(p) ? "you play" : "");
    draw_label(c, row, (pen){narrow ? 16 : 20, COLOUR_ACCENT, ALIGN_RIGHT}, "%u fps",
               p->window.options.fps);
    draw_label(c, box_cut_top(&bar, 17), (pen){narrow ? 11 : 12, COLOUR_DIM, ALIGN_LEFT}, "%s",
               loops[p->status->loop].method);
    draw_verdict(c, &bar, narrow ? 13 : 16, p);
    draw_label(c, bar, (pen){narrow ? 12 : 16, COLOUR_TEXT, ALIGN_LEFT}, "tick %" PRIu64,
               p->status->tick);
}

void draw_heading(canvas *c, box *area, const play_window *p) {
    if (p->window.options.lesson) {
        draw_lesson(c, area, p);
        return;
    }
    box row = draw_top_bar(c, area, 30);
    draw_verdict(c, &row, 13, p);
    draw_identity(c, &row, p);
    char loop[64];
    SDL_snprintf(loop, sizeof loop, "%s loop, %.0f fps", instep_loop_name(p->status->loop),
                 p->meter.fps > 0 ? (double)p->meter.fps : p->window.options.fps);
    if (text_width(12, loop) <= row.w) {
        draw_word(c, &row, 12, COLOUR_DIM, loop);
    }
}
