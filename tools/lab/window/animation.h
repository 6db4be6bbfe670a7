// An experiment's live picture: its loops, each leaving a dot wherever it drew its body.
#ifndef TOOLS_LAB_WINDOW_ANIMATION_H
#define TOOLS_LAB_WINDOW_ANIMATION_H

#include "client/draw/canvas.h"
#include "tools/lab/experiments/experiment.h"

enum {
    TRAIL_DOTS = 3000 // enough for the longest scenario at the highest frame rate
};

typedef struct animated_body {
    game_loop loop;
    vector trail[TRAIL_DOTS]; // a ring buffer
    uint32_t pictures;        // drawn so far
} animated_body;

typedef struct animation {
    const scenario *scenario;
    uint32_t fps;
    uint64_t shown_us; // real time since the start
    animated_body bodies[MAX_LOOPS];
    char caption[LINE_BYTES]; // what this showing will have shown by its end
} animation;

void animation_start(animation *s, const scenario *d, uint32_t fps);
// Starts again by itself, a moment after the end.
void animation_advance(animation *s, uint64_t passed_us, bool interpolate);
void animation_hitch(animation *s);
// Whether the viewer can turn interpolation on and off.
bool animation_blends(const animation *s);
void animation_draw(const animation *s, canvas *c, box area);

uint32_t animation_slowdown(const scenario *d);
// How long one showing takes, in real time.
uint64_t animation_length_us(const scenario *d);

#endif
