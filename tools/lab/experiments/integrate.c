#include "tools/lab/experiments/integrate.h"

static vector moved(vector from, vector rate, double dt_s) {
    return (vector){from.x + rate.x * dt_s, from.y + rate.y * dt_s};
}

// Half the kick, the move, then the other half. Velocity Verlet looks the force up again where the
// body lands; half-step gravity does not, which comes to the same only if the force is constant.
static body kick_move_kick(body b, force_field force, double dt_s, bool look_again) {
    const vector first = force(b.pos);
    const vector midway = moved(b.vel, first, dt_s / 2);
    const vector pos = moved(b.pos, midway, dt_s);
    return (body){pos, moved(midway, look_again ? force(pos) : first, dt_s / 2)};
}

static body runge_kutta_4(body b, force_field force, double dt_s) {
    static const double reach[] = {0, 0.5, 0.5, 1}, weight[] = {1, 2, 2, 1};
    body next = b;
    vector vel = {0, 0}, acceleration = {0, 0};
    for (uint32_t i = 0; i < COUNT_OF(reach); i++) {
        const vector probe = moved(b.pos, vel, reach[i] * dt_s);
        vel = moved(b.vel, acceleration, reach[i] * dt_s);
        acceleration = force(probe);
        next.pos = moved(next.pos, vel, weight[i] * dt_s / 6);
        next.vel = moved(next.vel, acceleration, weight[i] * dt_s / 6);
    }
    return next;
}

body integrate(integrator method, body b, force_field force, double dt_s) {
    const vector kicked = moved(b.vel, force(b.pos), dt_s);
    switch (method) {
    case EXPLICIT_EULER:
        return (body){moved(b.pos, b.vel, dt_s), kicked};
    case SEMI_IMPLICIT_EULER:
        return (body){moved(b.pos, kicked, dt_s), kicked};
    case HALF_STEP_GRAVITY:
        return kick_move_kick(b, force, dt_s, false);
    case VELOCITY_VERLET:
        return kick_move_kick(b, force, dt_s, true);
    default:
        return runge_kutta_4(b, force, dt_s);
    }
}
