// Five ways to move a body forward by `dt`.
#ifndef TOOLS_LAB_EXPERIMENTS_INTEGRATE_H
#define TOOLS_LAB_EXPERIMENTS_INTEGRATE_H

#include "tools/lab/experiments/game_loop.h"

typedef enum integrator {
    EXPLICIT_EULER,
    SEMI_IMPLICIT_EULER,
    HALF_STEP_GRAVITY,
    VELOCITY_VERLET,
    RUNGE_KUTTA_4,
    INTEGRATOR_COUNT
} integrator;

// The acceleration at a place.
typedef vector (*force_field)(vector pos);

body integrate(integrator method, body b, force_field force, double dt_s);

#endif
