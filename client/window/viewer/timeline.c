// The strip with the play button, the marks and the time.
#include <inttypes.h>
#include <stdio.h>

#include "client/window/viewer/network_plots.h"
#include "client/window/viewer/viewer.h"
#include "client/window/widgets.h"

static float position_of(const viewer *v, uint64_t tick) {
    return time_axis_x(&(time_axis){&v->playback, v->track.x, v->track.w}, tick);
}

// The mark within a few pixels of `x`; a desync wins over the others.
static const log_mark *mark_near(const viewer *v, float x) {
    const log_timeline *timeline = &v->playback.timeline;
    const log_mark *best = NULL;
    float best_gap = 4;
    for (size_t i = 0; i < timeline->count; i++) {
        const log_mark *mark = &timeline->marks[i];
        const float gap = fabsf(position_of(v, mark->tick) - x);
        if (gap < 4 && mark->kind == INSTEP_EVENT_DESYNC) {
            return mark;
        }
        if (gap < best_gap) {
            best = mark;
            best_gap = gap;
        }
    }
    return best;
}

uint64_t timeline_tick_at(const viewer *v, float x) {
    const log_playback *log = &v->playback;
    const log_mark *mark = mark_near(v, x);
    if (mark && mark->kind == INSTEP_EVENT_DESYNC) {
        return mark->tick;
    }
    const double share = clamped((x - v->track.x) / v->track.w, 0, 1);
    return log->first_tick + (uint64_t)llround(share * (double)(log->last_tick - log->first_tick));
}

static void draw_button(canvas *c, box area, bool playing) {
    const point at = box_centre(area);
    draw_disc(c, at, 13, COLOUR_EDGE);
    if (playing) {
        draw_box(c, (box){at.x - 5, at.y - 5, 3, 11}, COLOUR_TEXT);
        draw_box(c, (box){at.x + 2, at.y - 5, 3, 11}, COLOUR_TEXT);
    } else {
        draw_polygon(c, (point[]){{at.x - 4, at.y - 6}, {at.x + 7, at.y}, {at.x - 4, at.y + 6}}, 3,
                     COLOUR_TEXT);
    }
}

// Arrivals are dots above the track and departures rings; a desync cuts across it.
static void draw_mark(canvas *c, const viewer *v, const log_mark *mark) {
    const point at = {position_of(v, mark->tick), v->track.y - 9};
    if (mark->kind == INSTEP_EVENT_DESYNC) {
        draw_line(c, at, (point){at.x, at.y + 18}, 2, COLOUR_BAD);
        draw_polygon(c, (point[]){{at.x - 6, at.y - 6}, {at.x + 6, at.y - 6}, {at.x, at.y + 3}}, 3,
                     COLOUR_BAD);
    } else if (mark->kind == INSTEP_EVENT_RESYNCED) {
        draw_line(c, (point){at.x, at.y + 5}, (point){at.x, at.y + 18}, 1.5F, COLOUR_GOOD);
    } else if (mark->kind == INSTEP_EVENT_JOINED || mark->kind == INSTEP_EVENT_BACK) {
        draw_disc(c, at, 3.5F, colour_of_seat(mark->seat));
    } else {
        draw_ring(c, at, 3, 1.3F, colour_of_seat(mark->seat));
    }
}

static void draw_hint(canvas *c, const viewer *v, box bar) {
    const log_mark *mark = mark_near(v, v->mouse.x);
    char text[128];
    if (mark && mark->tied) {
        snprintf(text, sizeof text, "tick %" PRIu64 ": the players differ", mark->tick);
    } else if (mark) {
        snprintf(text, sizeof text, "tick %" PRIu64 ": %s %s", mark->tick, mark->name,
                 instep_event_name(mark->kind));
    } else {
        snprintf(text, sizeof text, "tick %" PRIu64, timeline_tick_at(v, v->mouse.x));
    }
    const float width = text_width(12, text) + 16;
    const box hint = {clamped(v->mouse.x - width / 2, bar.x, bar.x + bar.w - width), bar.y - 28,
                      width, 23};
    draw_panel(c, hint);
    draw_label(c, hint, (pen){12, COLOUR_TEXT, ALIGN_CENTRE}, "%s", text);
}

static void draw_clock(canvas *c, box area, const viewer *v) {
    const log_playback *log = &v->playback;
    const uint64_t now_s = log->tick / log->file->header.setup.tick_rate;
    const uint64_t end_s = log->last_tick / log->file->header.setup.tick_rate;
    area = box_inset(area, 4);
    draw_label(c, box_cut_top(&area, area.h / 2), (pen){13, COLOUR_TEXT, ALIGN_RIGHT},
               "tick %" PRIu64, log->tick);
    draw_label(c, area, (pen){11, COLOUR_DIM, ALIGN_RIGHT},
               "%g×  %" PRIu64 ":%02" PRIu64 " of %" PRIu64 ":%02" PRIu64, ldexp(1, v->speed_power),
               now_s / 60, now_s % 60, end_s / 60, end_s % 60);
}

void draw_timeline(canvas *c, box *area, viewer *v) {
    const log_playback *log = &v->playback;
    const box bar = draw_bottom_bar(c, area, TIMELINE_HEIGHT);
    box rest = bar;
    v->play_button = box_cut_left(&rest, 30);
    draw_button(c, v->play_button, v->playing);
    draw_clock(c, box_cut_right(&rest, area->w < 600 ? 130 : 176), v);
    v->track = (box){rest.x + 18, roundf(box_centre(rest).y), rest.w - 28, 6};
    const float head = position_of(v, log->tick);
    draw_progress(c, v->track, (head - v->track.x) / v->track.w, COLOUR_ACCENT);
    for (size_t i = 0; i < log->timeline.count; i++) {
        draw_mark(c, v, &log->timeline.marks[i]);
    }
    draw_disc(c, (point){head, box_centre(v->track).y}, 6, COLOUR_TEXT);
    if (!v->dragging && box_holds(box_inset(v->track, -12), v->mouse)) {
        draw_hint(c, v, bar);
    }
}
