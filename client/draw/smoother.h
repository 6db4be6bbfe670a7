// Hides the jump that an object makes when a wrong prediction is corrected: it is drawn on from
// where it was heading, and slides to where it really is. The state is never touched.
#ifndef CLIENT_DRAW_SMOOTHER_H
#define CLIENT_DRAW_SMOOTHER_H

#include "client/draw/geometry.h"

typedef struct pose {
    point pos;
    float heading; // radians
} pose;

// One for each object. All zero has no past.
typedef struct smoother {
    bool known;
    pose last, per_tick; // the truth in the last render frame, and how it was changing
    pose offset;         // what is drawn, less the truth
} smoother;

// What has happened since the last render frame.
typedef struct passage {
    float blend;
    float ticks, seconds;
    bool corrected;
} passage;

// The pose to draw, given the object in the view's two states. A correction by more than `limit` is
// shown at once.
pose smoother_follow(smoother *s, pose previous, pose current, passage passed, float limit);

#endif
