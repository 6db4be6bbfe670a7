#include "client/window/viewer/network_panel.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/link_options.h"
#include "client/window/viewer/network_plots.h"
#include "client/window/widgets.h"

enum {
    MAX_STRIPS = 4,
    STRIP_HEIGHT = 15,
    CAPTION_HEIGHT = 18,
    TEXT_SIZE = 11
};

typedef enum health {
    HEALTH_FINE,
    HEALTH_LOSSY,
    HEALTH_STALLED,
    HEALTH_KINDS
} health;

static const struct {
    const char *name;
    colour ink;
} healths[HEALTH_KINDS] = {[HEALTH_FINE] = {"fine", 0xff25634aU},
                           [HEALTH_LOSSY] = {"loss or late input", 0xffb98a32U},
                           [HEALTH_STALLED] = {"stalled or cut off", COLOUR_BAD}};

static health health_of(const network_sample *sample) {
    const float *figures = sample->figures;
    const float loss_percent = greater(figures[NETWORK_LOSS_UP], figures[NETWORK_LOSS_DOWN]);
    if (figures[NETWORK_STALLS] > 0 || loss_percent >= 50) {
        return HEALTH_STALLED;
    }
    return figures[NETWORK_LATE_INPUTS] > 0 || loss_percent >= 2 ? HEALTH_LOSSY : HEALTH_FINE;
}

static int by_trouble(const void *a, const void *b) {
    const listed_player *first = a;
    const listed_player *second = b;
    if (first->trouble != second->trouble) {
        return first->trouble > second->trouble ? -1 : 1;
    }
    return first->seat < second->seat ? -1 : 1;
}

void network_panel_start(network_panel *panel, const log_playback *log, bool shown) {
    *panel = (network_panel){.shown = shown};
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        size_t count;
        const network_sample *samples = network_samples(&log->network, seat, &count);
        listed_player player = {.seat = seat};
        for (size_t i = 0; i < count; i++) {
            const health state = health_of(&samples[i]);
            player.trouble += state == HEALTH_STALLED ? 10 : state;
        }
        if (count > 0) {
            panel->players[panel->count++] = player;
        }
    }
    if (panel->count > MAX_STRIPS) {
        qsort(panel->players, panel->count, sizeof panel->players[0], by_trouble);
    }
    for (uint32_t i = 0; i < panel->count; i++) {
        if (panel->players[i].trouble > panel->players[panel->chosen].trouble) {
            panel->chosen = i;
        }
    }
}

static uint32_t strip_count(const network_panel *panel) {
    return SDL_min(panel->count, MAX_STRIPS);
}

// Input ---------------------------------------------------------------------------------------

const key_help *network_panel_keys(const network_panel *panel) {
    static const key_help keys[] = {{"I", "network"}, {"J K", "player"}, {NULL, NULL}};
    return panel->count > 0 ? keys : keys + 2;
}

// Scrolls the list as far as is needed to show that player.
static void choose(network_panel *panel, int64_t place) {
    panel->chosen = (uint32_t)SDL_clamp(place, 0, (int64_t)panel->count - 1);
    if (panel->chosen < panel->first_listed) {
        panel->first_listed = panel->chosen;
    } else if (panel->chosen >= panel->first_listed + MAX_STRIPS) {
        panel->first_listed = panel->chosen + 1 - MAX_STRIPS;
    }
    panel->shown = true;
}

bool network_panel_input(network_panel *panel, const SDL_Event *event, point mouse) {
    const SDL_Keycode key = key_of(event);
    if (panel->count == 0) {
        return false;
    }
    if (key_pressed(event) == SDLK_i) {
        panel->shown = !panel->shown;
    } else if (key == SDLK_j || key == SDLK_k) {
        choose(panel, (int64_t)panel->chosen + (key == SDLK_j ? 1 : -1));
    } else if (event->type == SDL_MOUSEWHEEL &&
               (box_holds(panel->strips, mouse) || box_holds(panel->plots, mouse))) {
        choose(panel, (int64_t)panel->chosen - event->wheel.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && box_holds(panel->strips, mouse)) {
        choose(panel, panel->first_listed + (int64_t)((mouse.y - panel->strips.y) / STRIP_HEIGHT));
    } else {
        return false;
    }
    return true;
}

// Drawing -------------------------------------------------------------------------------------

// Whoever sits there at the present tick, or else the first who will.
static const char *name_of(const log_playback *log, uint32_t seat) {
    const char *name = NULL;
    for (size_t i = 0; i < log->timeline.count; i++) {
        const log_mark *mark = &log->timeline.marks[i];
        if (mark->seat == seat && mark->name[0] && (!name || mark->tick <= log->tick)) {
            name = mark->name;
        }
    }
    return name ? name : "";
}

// Worse seconds are drawn last, so that they show where a long match puts many in one column.
static void draw_health(canvas *c, box strip, const time_axis *axis, uint32_t seat) {
    size_t count;
    const network_sample *samples = network_samples(&axis->log->network, seat, &count);
    draw_box(c, strip, COLOUR_SPACE);
    for (health state = 0; state < HEALTH_KINDS; state++) {
        for (size_t i = 0; i < count; i++) {
            if (health_of(&samples[i]) == state) {
                draw_box(c, time_axis_span(axis, strip, samples, i), healths[state].ink);
            }
        }
    }
}

static void draw_strips(canvas *c, const time_axis *axis, const network_panel *panel) {
    box rest = panel->strips;
    for (uint32_t i = panel->first_listed; i < panel->first_listed + strip_count(panel); i++) {
        const uint32_t seat = panel->players[i].seat;
        box row = box_cut_top(&rest, STRIP_HEIGHT);
        if (i == panel->chosen) {
            draw_round_box(c, row, 3, COLOUR_EDGE);
        }
        draw_label(c, box_cut_left(&row, axis->left - row.x - 5),
                   (pen){TEXT_SIZE, COLOUR_DIM, ALIGN_RIGHT}, "%u", seat);
        draw_health(c, (box){axis->left, row.y + 3, axis->width, row.h - 6}, axis, seat);
        box_cut_left(&row, axis->width + 15);
        draw_label(c, row, (pen){TEXT_SIZE, colour_of_seat(seat), ALIGN_LEFT}, "%s",
                   name_of(axis->log, seat));
    }
}

static void draw_legend(canvas *c, box row, const time_axis *axis, const network_panel *panel) {
    const pen style = {TEXT_SIZE, COLOUR_DIM, ALIGN_LEFT};
    draw_label(c, box_cut_left(&row, axis->left - row.x - 5),
               (pen){TEXT_SIZE, COLOUR_DIM, ALIGN_RIGHT}, "seat");
    box_cut_left(&row, 5);
    box keys = box_cut_left(&row, axis->width + 10);
    for (health state = 0; state < HEALTH_KINDS && keys.w > 40; state++) {
        draw_box(c, (box){keys.x, keys.y + 5, 8, 8}, healths[state].ink);
        box_cut_left(&keys, 13);
        draw_label(c, keys, style, "%s", healths[state].name);
        box_cut_left(&keys, text_width(TEXT_SIZE, healths[state].name) + 14);
    }
    if (panel->count > MAX_STRIPS) {
        draw_label(c, row, style, "%u of %u, worst first", panel->chosen + 1, panel->count);
    }
}

// Marks each change of the seat's simulated link, and describes the link of the present tick.
static void draw_link(canvas *c, box row, box plots, const time_axis *axis, uint32_t seat) {
    size_t count;
    const link_change *changes = network_link_changes(&axis->log->network, &count);
    const injected_link *present = NULL;
    for (size_t i = 0; i < count; i++) {
        const link_change *change = &changes[i];
        if (change->seat != seat) {
            continue;
        }
        const float x = time_axis_x(axis, change->at.tick);
        draw_box(c, (box){x, plots.y, 1, plots.h}, colour_faded(COLOUR_ACCENT, 0.6F));
        draw_polygon(c,
                     (point[]){{x - 4, plots.y - 3}, {x + 5, plots.y - 3}, {x + 0.5F, plots.y + 4}},
                     3, COLOUR_ACCENT);
        if (change->at.tick <= axis->log->tick) {
            present = &change->injected;
        }
    }
    box_cut_left(&row, axis->left - row.x);
    draw_label(c, row, (pen){TEXT_SIZE, COLOUR_ACCENT, ALIGN_LEFT}, "seat %u's simulated link: %s",
               seat,
               present ? link_describe_logged(&present->link, present->trace_name).text : "none");
}

float network_panel_height(const network_panel *panel) {
    if (!panel->shown || panel->count == 0) {
        return 0;
    }
    return (float)(2 * CAPTION_HEIGHT + strip_count(panel) * STRIP_HEIGHT + NETWORK_PLOTS_HEIGHT +
                   6);
}

void draw_network_panel(canvas *c, box area, box track, network_panel *panel,
                        const log_playback *log) {
    panel->strips = panel->plots = (box){0};
    if (area.h <= 0) {
        return;
    }
    const time_axis axis = {log, track.x, greater(track.w, 1)};
    const uint32_t seat = panel->players[panel->chosen].seat;
    draw_box(c, area, COLOUR_BAR);
    area = (box){area.x + 6, area.y, area.w - 12, area.h - 4};
    draw_legend(c, box_cut_top(&area, CAPTION_HEIGHT), &axis, panel);
    panel->strips = box_cut_top(&area, (float)strip_count(panel) * STRIP_HEIGHT);
    draw_strips(c, &axis, panel);
    const box caption = box_cut_top(&area, CAPTION_HEIGHT);
    panel->plots = box_cut_bottom(&area, NETWORK_PLOTS_HEIGHT);
    draw_network_plots(c, panel->plots, &axis, seat);
    draw_link(c, caption, panel->plots, &axis, seat);
    const float now_x = time_axis_x(&axis, log->tick);
    draw_box(c, (box){now_x, panel->strips.y, 1, panel->strips.h}, COLOUR_TEXT);
    draw_box(c, (box){now_x, panel->plots.y, 1, panel->plots.h}, COLOUR_TEXT);
}
