// Hides the jump that an object makes when a wrong prediction is corrected: it is drawn on from
// where it was heading, and slides to where it really is. The state is never touched.
#ifndef CLIENT_DRAW_SMOOTHER_H
#define CLIENT_DRAW_SMOOTHER_H

#include "client/draw/geometry.h"

typedef struct pose {
    point pos;
    float heading; // radians
} pose;

// Each object has its own. A zeroed one has not seen its object yet.
typedef struct smoother {
    bool known;
    pose last, per_tick; // the true pose in the last render frame, and its rate of change
    pose offset;         // the drawn pose minus the true one
} smoother;

// What has happened since the last render frame.
typedef struct frame_delta {
    float blend;
    float ticks, seconds;
    bool corrected;
} frame_delta;

// The pose to draw, given the object in the view's two states. A correction by more than `limit` is
// shown at once.
pose smoother_follow(smoother *s, pose previous, pose current, frame_delta passed, float limit);

#endif
