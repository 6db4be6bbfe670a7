// An experiment's live picture: its runners, each leaving a dot wherever it drew its body.
#ifndef TOOLS_LAB_WINDOW_STAGE_H
#define TOOLS_LAB_WINDOW_STAGE_H

#include "client/draw/canvas.h"
#include "tools/lab/experiments/experiment.h"

enum {
    TRAIL_DOTS = 640
};

typedef struct performer {
    runner runner;
    vector trail[TRAIL_DOTS]; // a ring
    uint32_t pictures;        // drawn so far
} performer;

typedef struct stage {
    const demo *demo;
    uint32_t fps;
    uint64_t shown_us; // real time since the start
    performer performers[MAX_RUNNERS];
} stage;

void stage_start(stage *s, const demo *d, uint32_t fps);
// Starts again by itself, a moment after the end.
void stage_advance(stage *s, uint64_t passed_us, bool interpolate);
void stage_hitch(stage *s);
// Whether any of its loops can interpolate.
bool stage_blends(const stage *s);
void stage_draw(const stage *s, canvas *c, box area);

uint32_t stage_slowdown(const demo *d);
// How long one showing takes, in real time.
uint64_t stage_length_us(const demo *d);

#endif
