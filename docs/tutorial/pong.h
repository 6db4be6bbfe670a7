// Pong's state and input. Each list of fields declares a struct and describes it to Instep.
#ifndef PONG_H
#define PONG_H

#include <instep/game.h>

// In pixels. Positions are centres, measured from the middle of the court.
enum {
    COURT_X = 300, // half its width
    COURT_Y = 200, // half its height
    PADDLE_X = 280,
    PADDLE_REACH = 36,
    BALL_RADIUS = 6
};

#define PONG_STATE(FIELD, ARRAY, LIST)                                                             \
    FIELD(instep_rng, rng)                                                                         \
    FIELD(instep_vec2, ball)                                                                       \
    FIELD(instep_vec2, velocity)                                                                   \
    ARRAY(instep_fix, paddle, 2)                                                                   \
    ARRAY(instep_u32, score, 2)
INSTEP_STRUCT(pong_state, PONG_STATE)

#define PONG_KEYS(FIELD, ARRAY, LIST)                                                              \
    FIELD(instep_bool, up)                                                                         \
    FIELD(instep_bool, down)
INSTEP_STRUCT(pong_keys, PONG_KEYS)

extern const instep_game pong_game;

#endif
