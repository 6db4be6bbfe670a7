#include "client/window/viewer/network_plots.h"

#include <SDL.h>

#include "base/arithmetic.h"
#include "client/draw/graph.h"
#include "client/draw/text.h"

enum {
    TEXT_SIZE = 11,
    LINE_HEIGHT = 13,
    MAX_SERIES = 2
};

typedef struct series {
    const char *name; // NULL for none
    network_figure figure;
} series;

typedef struct network_plot {
    const char *unit;
    float height;
    float least_top; // so that noise on a good link does not fill the plot
    series series[MAX_SERIES];
} network_plot;

static const network_plot plots[] = {
    {" ms", 31, 50, {{"round trip", NETWORK_RTT}, {"jitter", NETWORK_JITTER}}},
    {"%", 31, 10, {{"loss up", NETWORK_LOSS_UP}, {"loss down", NETWORK_LOSS_DOWN}}},
    {" ms", 20, 100, {{"input delay", NETWORK_INPUT_DELAY}}},
    {" ticks", 20, 5, {{"buffer", NETWORK_BUFFERED}}},
    {"/s", 31, 5, {{"stalls", NETWORK_STALLS}, {"late inputs", NETWORK_LATE_INPUTS}}},
    {" kB/s", 31, 10, {{"up", NETWORK_BYTES_UP}, {"down", NETWORK_BYTES_DOWN}}},
};

#define PLOT_BACKGROUND 0xff19213aU

static const colour inks[MAX_SERIES] = {COLOUR_GOOD, 0xffd9a8ffU};

float time_axis_x(const time_axis *axis, uint64_t tick) {
    const log_playback *log = axis->log;
    const double length = fmax((double)(log->last_tick - log->first_tick), 1);
    const double share = ((double)tick - (double)log->first_tick) / length;
    return axis->left + axis->width * clamped((float)share, 0, 1);
}

// A sample follows on from the one before, unless the seat was empty in between.
static uint64_t first_tick_of(const log_playback *log, const network_sample *samples,
                              size_t index) {
    const uint64_t second = log->file->header.setup.tick_rate;
    const uint64_t end = samples[index].at.tick;
    if (index > 0 && end - samples[index - 1].at.tick <= 2 * second) {
        return samples[index - 1].at.tick;
    }
    return sub_or_zero(end, second);
}

box time_axis_span(const time_axis *axis, box row, const network_sample *samples, size_t index) {
    const float right = roundf(time_axis_x(axis, samples[index].at.tick));
    const float left =
        lesser(roundf(time_axis_x(axis, first_tick_of(axis->log, samples, index))), right - 2);
    return (box){left, row.y, right - left, row.h};
}

// Amounts become rates. A sample nearly always covers one second. NAN if the figure is not known.
static float value_of(const log_playback *log, const network_sample *sample,
                      network_figure figure) {
    if (!network_sample_knows(sample, figure, log->file->header.author)) {
        return NAN;
    }
    const float value = sample->figures[figure];
    const float seconds = greater(sample->figures[NETWORK_PLAYED] / 1000, 1);
    if (figure == NETWORK_BYTES_UP || figure == NETWORK_BYTES_DOWN) {
        return value / 1000 / seconds;
    }
    return figure == NETWORK_STALLS || figure == NETWORK_LATE_INPUTS ? value / seconds : value;
}

// A stepped line, on which a peak of one second shows however long the match. The first series
// of a plot is also filled, so that it can be seen where the second lies on top of it.
static void draw_series(canvas *c, box area, const time_axis *axis, uint32_t seat,
                        network_figure figure, float top, size_t order) {
    const colour ink = inks[order];
    size_t count;
    const network_sample *samples = network_samples(&axis->log->network, seat, &count);
    point last = {-1, 0};
    for (size_t i = 0; i < count; i++) {
        const float value = value_of(axis->log, &samples[i], figure);
        if (isnan(value)) {
            continue;
        }
        const box step = time_axis_span(axis, area, samples, i);
        const float y = roundf(area.y + (area.h - 1) * (1 - value / top));
        if (order == 0) {
            draw_box(c, (box){step.x, y, step.w, area.y + area.h - y},
                     colour_mixed(PLOT_BACKGROUND, ink, 0.3F));
        }
        draw_box(c, (box){step.x, y, step.w, 1}, ink);
        if (last.x >= step.x) {
            draw_box(c, (box){step.x, lesser(y, last.y), 1, fabsf(y - last.y) + 1}, ink);
        }
        last = (point){step.x + step.w, y};
    }
}

// NULL if the seat has no figures for the present tick.
static const network_sample *present_sample(const log_playback *log, uint32_t seat) {
    size_t count;
    const network_sample *samples = network_samples(&log->network, seat, &count);
    for (size_t i = 0; i < count; i++) {
        if (samples[i].at.tick >= log->tick) {
            return first_tick_of(log, samples, i) <= log->tick ? &samples[i] : NULL;
        }
    }
    return NULL;
}

static float top_of(const network_plot *plot, const log_playback *log, uint32_t seat) {
    size_t count;
    const network_sample *samples = network_samples(&log->network, seat, &count);
    float peak = plot->least_top;
    for (size_t k = 0; k < MAX_SERIES && plot->series[k].name; k++) {
        for (size_t i = 0; i < count; i++) {
            peak = fmaxf(peak, value_of(log, &samples[i], plot->series[k].figure));
        }
    }
    return round_number_above(peak);
}

static void draw_figure(canvas *c, box line, const network_plot *plot, size_t k, float value) {
    char text[32] = "-";
    if (!isnan(value)) {
        const network_figure figure = plot->series[k].figure;
        const bool bytes = figure == NETWORK_BYTES_UP || figure == NETWORK_BYTES_DOWN;
        SDL_snprintf(text, sizeof text, "%.*f%s", bytes, (double)value, plot->unit);
    }
    draw_label(c, box_cut_right(&line, text_width(TEXT_SIZE, text) + 4),
               (pen){TEXT_SIZE, COLOUR_TEXT, ALIGN_RIGHT}, "%s", text);
    draw_label(c, line, (pen){TEXT_SIZE, inks[k], ALIGN_LEFT}, "%s", plot->series[k].name);
}

void draw_network_plots(canvas *c, box area, const time_axis *axis, uint32_t seat) {
    const network_sample *present = present_sample(axis->log, seat);
    for (const network_plot *plot = plots; plot < plots + SDL_arraysize(plots); plot++) {
        box row = box_cut_top(&area, plot->height);
        box_cut_bottom(&row, 4);
        const float top = top_of(plot, axis->log, seat);
        const box frame = {axis->left, row.y, axis->width, row.h};
        draw_box(c, frame, PLOT_BACKGROUND);
        draw_label(c, (box){row.x, row.y, axis->left - row.x - 5, 11},
                   (pen){10, COLOUR_DIM, ALIGN_RIGHT}, "%.0f", (double)top);
        box_cut_left(&row, axis->left + axis->width + 10 - row.x);
        for (size_t k = 0; k < MAX_SERIES && plot->series[k].name; k++) {
            draw_series(c, frame, axis, seat, plot->series[k].figure, top, k);
            draw_figure(c, box_cut_top(&row, LINE_HEIGHT), plot, k,
                        present ? value_of(axis->log, present, plot->series[k].figure) : NAN);
        }
    }
}
