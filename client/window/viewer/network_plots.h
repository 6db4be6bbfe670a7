// One player's network figures, plotted against the ticks of a log.
#ifndef CLIENT_WINDOW_VIEWER_NETWORK_PLOTS_H
#define CLIENT_WINDOW_VIEWER_NETWORK_PLOTS_H

#include "client/draw/canvas.h"
#include "client/window/viewer/playback.h"

enum {
    NETWORK_PLOTS_HEIGHT = 164
};

// Where the log's first to last ticks lie across the canvas.
typedef struct time_axis {
    const log_playback *log;
    float left, width;
} time_axis;

float time_axis_x(const time_axis *axis, uint64_t tick);
// The part of `row` that one of a seat's samples covers. It is wide enough to see even if no tick
// passed, as in a pause.
box time_axis_span(const time_axis *axis, box row, const network_sample *samples, size_t index);

// The top of each scale goes left of the axis, and the figures of the present tick right of it.
void draw_network_plots(canvas *c, box area, const time_axis *axis, uint32_t seat);

#endif
