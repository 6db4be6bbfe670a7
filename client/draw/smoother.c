#include "client/draw/smoother.h"

#define SETTLE_S 0.09F // an offset falls to about a third in this time

// The turn is the shorter way round.
static pose pose_minus(pose a, pose b) {
    return (pose){point_minus(a.pos, b.pos), remainderf(a.heading - b.heading, FULL_TURN)};
}

static pose pose_plus(pose a, pose b, float times) {
    return (pose){point_plus(a.pos, point_times(b.pos, times)), a.heading + b.heading * times};
}

pose smoother_follow(smoother *s, pose previous, pose current, frame_delta passed, float limit) {
    const pose none = {{0, 0}, 0};
    const pose per_tick = pose_minus(current, previous);
    const pose truth = pose_plus(previous, per_tick, passed.blend);
    pose offset = s->offset;
    if (s->known && passed.corrected) {
        const pose expected = pose_plus(s->last, s->per_tick, passed.ticks);
        offset = pose_plus(offset, pose_minus(expected, truth), 1);
    }
    const bool small = point_length(offset.pos) <= limit;
    offset = pose_plus(none, offset, small ? expf(-passed.seconds / SETTLE_S) : 0);
    *s = (smoother){.known = true, .last = truth, .per_tick = per_tick, .offset = offset};
    return pose_plus(truth, offset, 1);
}
