#include "tools/instep/report/time_plots.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "tools/chart/html.h"
#include "tools/chart/scale.h"
#include "tools/chart/svg.h"

enum {
    WIDTH = 1100,
    LEFT = 215, // of the time axis
    RIGHT = 1075,
    AXIS_HEIGHT = 26,
    LABELS_HEIGHT = 18,
    STRIP_GAP = 16,
    TEXT_SIZE = 12,
    MOST_TALL_LANES = 16,
    MOST_LINES = 3
};

#define COLOUR_THIRD 0xffd79bffU

// The time axis -------------------------------------------------------------------------------

short_text time_words(const story *s, double time_s) {
    short_text words;
    if (s->end_s < LONG_MATCH_S) {
        snprintf(words.text, sizeof words.text, "%.1f s", time_s);
    } else {
        snprintf(words.text, sizeof words.text, "%.0f:%02.0f", floor(time_s / 60),
                 floor(fmod(time_s, 60)));
    }
    return words;
}

static scale time_scale(const story *s) {
    return (scale){false, s->begin_s, fmax(s->end_s, s->begin_s + 1), LEFT, RIGHT};
}

// Grid lines from `top` to `bottom`, with the times above them.
static void put_time_axis(FILE *out, const story *s, double top, double bottom) {
    const bool minutes = s->end_s >= LONG_MATCH_S;
    scale time_axis = time_scale(s);
    if (minutes) {
        time_axis.low /= 60;
        time_axis.high /= 60;
    }
    double marks[MAX_MARKS];
    const uint32_t count = scale_marks(&time_axis, 80, marks);
    fputs("<path class=\"grid\" d=\"", out);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(out, "M%.0f %.0fV%.0f", scale_pixel(&time_axis, marks[i]), top, bottom);
    }
    fputs("\"/><g class=\"times\">", out);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(out, "<text x=\"%.0f\" y=\"12\">%g %s</text>", scale_pixel(&time_axis, marks[i]),
                fabs(marks[i]), minutes ? "min" : "s");
    }
    fputs("</g>\n", out);
}

// Incidents -----------------------------------------------------------------------------------

typedef struct band {
    double top, height;
    double grain_px; // incidents of a kind that are closer than this are drawn as one
} band;

static void put_kind(FILE *out, const scale *time_axis, incident_list list, incident_kind kind,
                     band b) {
    double from = NAN, to = NAN;
    for (size_t i = 0; i <= list.count; i++) {
        if (i < list.count && list.items[i].kind != kind) {
            continue;
        }
        const double left =
            i < list.count ? scale_pixel(time_axis, list.items[i].from_s) : INFINITY;
        if (isnan(from) && i < list.count) {
            fprintf(out, "<path class=\"%s\" stroke-width=\"%g\" d=\"", incident_label(kind),
                    b.height);
            from = to = left;
        } else if (left > to + b.grain_px) {
            fprintf(out, "M%.0f %gh%.0f", from, b.top + b.height / 2,
                    fmax(to - from, kind >= INCIDENT_DESYNC ? 6 : 3));
            from = to = left;
        }
        if (i < list.count) {
            to = fmax(to, scale_pixel(time_axis, list.items[i].to_s));
        }
    }
    if (!isnan(from)) {
        fputs("\"/>", out);
    }
}

static void put_bands(FILE *out, const story *s, incident_list list, incident_kind least, band b) {
    const scale time_axis = time_scale(s);
    for (incident_kind kind = least; kind < INCIDENT_KINDS; kind++) {
        put_kind(out, &time_axis, list, kind, b);
    }
}

// Names the most important incidents, as far as their labels do not collide.
static void put_labels(FILE *out, const story *s, incident_list list, double y) {
    const scale time_axis = time_scale(s);
    bool taken[WIDTH + 1] = {false};
    for (incident_kind kind = INCIDENT_KINDS - 1; kind > INCIDENT_SEATED; kind--) {
        const char *label = incident_label(kind);
        const size_t width = (size_t)((double)strlen(label) * LETTER_WIDTH * TEXT_SIZE) + 8;
        for (size_t i = 0, shown = 0; i < list.count && shown < 6; i++) {
            const size_t left = (size_t)fmin(scale_pixel(&time_axis, list.items[i].from_s),
                                             (double)(WIDTH - width));
            if (list.items[i].kind == kind && !memchr(&taken[left], true, width)) {
                memset(&taken[left], true, width);
                fprintf(out, "<text class=\"%s\" x=\"%zu\" y=\"%g\">%s</text>", label, left, y,
                        label);
                shown++;
            }
        }
    }
}

void put_lanes(FILE *out, const story *s, const incidents *found) {
    const bool tall = s->player_count <= MOST_TALL_LANES;
    const int pitch = tall ? 46 : 13, height = AXIS_HEIGHT + (int)s->player_count * pitch + 8;
    fprintf(out, "<svg role=\"img\" aria-label=\"Each player's match\" viewBox=\"0 0 %d %d\">",
            WIDTH, height);
    put_time_axis(out, s, AXIS_HEIGHT - 4, height);
    double bottom = AXIS_HEIGHT;
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        if (!s->players[seat].present) {
            continue;
        }
        bottom += pitch;
        const band lane =
            tall ? (band){bottom - 26, 22, 1} : (band){bottom - 11, 10, s->player_count / 48.0};
        fprintf(out, "<a href=\"#seat-%u\"><text x=\"10\" y=\"%g\"", seat,
                lane.top + lane.height / 2);
        char who[28]; // as many letters as fit
        snprintf(who, sizeof who, "%.27s", seat_words(seat, s->players[seat].name).text);
        text_make_plain(who);
        html_text(out, ">", who, "</text></a>");
        put_bands(out, s, incidents_of_seat(found, seat), INCIDENT_SEATED, lane);
        if (tall) {
            put_labels(out, s, incidents_of_seat(found, seat), lane.top - 9);
        }
        fputc('\n', out);
    }
    put_bands(out, s, incidents_of_seat(found, INSTEP_NO_SEAT), INCIDENT_PAUSE,
              (band){AXIS_HEIGHT, height - AXIS_HEIGHT, 1});
    fputs("</svg>\n", out);
}

// Figures -------------------------------------------------------------------------------------

typedef struct strip_line {
    const char *name; // NULL after the last
    network_figure figure;
    colour ink;
} strip_line;

typedef struct strip {
    const char *title;
    int height;
    double least_range, factor;
    strip_line lines[MOST_LINES + 1];
} strip;

static const strip strips[] = {
    {"Delay, ms",
     90,
     50,
     1,
     {{"input delay", NETWORK_INPUT_DELAY, COLOUR_TEXT},
      {"round trip", NETWORK_RTT, COLOUR_ACCENT},
      {"jitter", NETWORK_JITTER, COLOUR_THIRD}}},
    {"Loss, %",
     48,
     10,
     1,
     {{"down", NETWORK_LOSS_DOWN, COLOUR_ACCENT}, {"up", NETWORK_LOSS_UP, COLOUR_THIRD}}},
    {"Each second",
     48,
     10,
     1,
     {{"stalls", NETWORK_STALLS, COLOUR_WARN}, {"late inputs", NETWORK_LATE_INPUTS, COLOUR_THIRD}}},
    {"Buffer, ticks", 36, 5, 1, {{"frames waiting", NETWORK_BUFFERED, COLOUR_ACCENT}}},
    {"Traffic, kB/s",
     48,
     5,
     0.001,
     {{"down", NETWORK_BYTES_DOWN, COLOUR_ACCENT}, {"up", NETWORK_BYTES_UP, COLOUR_THIRD}}}};

enum {
    STRIP_COUNT = sizeof strips / sizeof strips[0]
};

// A sample's value, with amounts as rates; NAN if it has none.
static double value_of(const network_sample *sample, network_figure figure) {
    const double value = sample->figures[figure], played_s = sample->figures[NETWORK_PLAYED] / 1e3;
    if (figure > NETWORK_PLAYED) {
        return played_s >= 0.25 ? value / played_s : NAN;
    }
    return value == 0 && figure == NETWORK_INPUT_DELAY ? NAN : value;
}

// Puts a point in the middle of each `step_s` that has a sample.
static void fill_series(series *line, const story *s, const story_player *p, network_figure figure,
                        double factor, double step_s) {
    size_t count;
    const network_sample *samples = player_samples(p, &count);
    for (size_t i = 0; i < count; i++) {
        const bool known = network_sample_knows(&samples[i], figure, player_author(p));
        const double y = known ? value_of(&samples[i], figure) * factor : NAN;
        const double middle_s = fmax(seconds_of(samples[i].at.time_us) - 0.5, s->begin_s);
        const double x = step_s > 1 ? (floor(middle_s / step_s) + 0.5) * step_s : middle_s;
        vector *last = line->count > 0 ? &line->points[line->count - 1] : NULL;
        if (isnan(y) || middle_s > s->end_s) {
            continue;
        }
        if (last && x < last->x + step_s / 2) {
            last->y = fmax(last->y, y);
        } else if (line->count < MAX_POINTS) {
            series_add(line, x, y);
        }
    }
}

// Breaks the line where samples are missing, and leaves out points in the middle of a flat run.
static void draw_series(const plotter *picture, const series *line, const scale *x, const scale *y,
                        double step_s) {
    vector run[MAX_POINTS + 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        const vector at = line->points[i];
        const double level = round(scale_pixel(y, at.y));
        if (count == 0) {
            run[count++] = (vector){scale_pixel(x, at.x - step_s / 2), level};
        } else if (count > 1 && run[count - 1].y == level && run[count - 2].y == level) {
            count--;
        }
        run[count++] = (vector){scale_pixel(x, at.x), level};
        if (i + 1 == line->count || line->points[i + 1].x > at.x + 2.5 * step_s) {
            run[count++] = (vector){scale_pixel(x, at.x + step_s / 2), level};
            picture->line(picture->user, run, count, 1.5, false, line->ink);
            count = 0;
        }
    }
}

static void put_strip(FILE *out, const story *s, const story_player *p, const strip *shape, int top,
                      double step_s) {
    plot *data = or_out_of_memory(calloc(1, sizeof *data));
    data->y.least_range = shape->least_range;
    for (const strip_line *line = shape->lines; line->name; line++) {
        fill_series(plot_series(data, line->name, line->ink, STROKE_PLAIN), s, p, line->figure,
                    shape->factor, step_s);
    }
    const uint32_t line_count = data->series_count;
    series_add(plot_series(data, "", 0, STROKE_PLAIN), 0, 0); // so that the scale starts from zero
    const scale x = time_scale(s), y = scale_fit(data, true, top + shape->height, top);
    fprintf(
        out,
        "<path class=\"grid\" d=\"M%d %dH%dM%d %dH%d\"/><text x=\"10\" y=\"%d\">%s</text>"
        "<g class=\"values\"><text x=\"%d\" y=\"%d\">%g</text><text x=\"%d\" y=\"%d\">0</text></g>",
        LEFT, top, RIGHT, LEFT, top + shape->height, RIGHT, top + 6, shape->title, LEFT - 6,
        top + 3, y.high, LEFT - 6, top + shape->height - 3);
    const plotter picture = svg_plotter(out);
    for (uint32_t i = line_count; i-- > 0;) {
        char key[LABEL_BYTES + 8];
        snprintf(key, sizeof key, "— %s", data->series[i].name);
        picture.text(out, (vector){20, top + 22 + 15.0 * i}, ANCHOR_LEFT, TEXT_SIZE,
                     data->series[i].ink, key);
        draw_series(&picture, &data->series[i], &x, &y, step_s);
    }
    free(data);
}

void put_player_plots(FILE *out, const story *s, const incidents *found, uint32_t seat,
                      uint32_t points) {
    const int first_top = AXIS_HEIGHT + LABELS_HEIGHT;
    int height = first_top;
    for (size_t i = 0; i < STRIP_COUNT; i++) {
        height += strips[i].height + STRIP_GAP;
    }
    fprintf(out, "<svg role=\"img\" aria-label=\"Seat %u's link\" viewBox=\"0 0 %d %d\">", seat,
            WIDTH, height);
    const band behind = {first_top, height - first_top - STRIP_GAP, (double)FULL_DETAIL / points};
    put_time_axis(out, s, first_top, height - STRIP_GAP);
    fputs("<g class=\"behind\">", out);
    put_bands(out, s, incidents_of_seat(found, seat), INCIDENT_SEATED + 1, behind);
    put_bands(out, s, incidents_of_seat(found, INSTEP_NO_SEAT), INCIDENT_PAUSE, behind);
    fputs("</g>", out);
    put_labels(out, s, incidents_of_seat(found, seat), first_top - 9);
    const double step_s = fmax(ceil((s->end_s - s->begin_s) / points), 1);
    int top = first_top;
    for (size_t i = 0; i < STRIP_COUNT; i++) {
        put_strip(out, s, &s->players[seat], &strips[i], top, step_s);
        top += strips[i].height + STRIP_GAP;
    }
    fputs("</svg>\n", out);
}
