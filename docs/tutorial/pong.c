// Pong's rules. They use fixed-point numbers and no clock, so every machine gets the same result.
#include "pong.h"

static const instep_setting settings[] = {{.name = "speed",
                                           .help = "of a serve, in pixels a second",
                                           .min = 50,
                                           .max = 900,
                                           .preset = 360}};

static void serve(pong_state *pong, const instep_setup *setup, int direction) {
    const int32_t speed = (int32_t)setup->settings[0];
    const int32_t slant = instep_rng_range(&pong->rng, -200, 200);
    pong->ball = instep_vec2_of(0, 0);
    pong->velocity = instep_vec2_of(INSTEP_FIX(direction * speed), INSTEP_FIX(slant));
}

static void init(void *state, const instep_setup *setup) {
    pong_state *pong = state;
    pong->rng = instep_rng_seed(setup->seed);
    serve(pong, setup, 1);
}

static instep_fix move_paddle(instep_fix y, pong_keys keys, instep_fix dt) {
    const instep_fix limit = INSTEP_FIX(COURT_Y - PADDLE_REACH);
    const instep_fix distance = instep_fix_mul(INSTEP_FIX(260 * (keys.down - keys.up)), dt);
    return instep_fix_clamp(instep_fix_add(y, distance), -limit, limit);
}

static void bounce_off_walls(pong_state *pong) {
    const instep_fix wall = INSTEP_FIX(COURT_Y - BALL_RADIUS);
    if (instep_fix_abs(pong->ball.y) > wall) {
        pong->ball.y = instep_fix_clamp(pong->ball.y, -wall, wall);
        pong->velocity.y = instep_fix_sub(0, pong->velocity.y);
    }
}

// The ball comes back a little faster, and the further from the paddle's middle, the steeper.
static void bounce_off_paddle(pong_state *pong, instep_fix paddle) {
    const instep_fix offset = instep_fix_sub(pong->ball.y, paddle);
    if (instep_fix_abs(offset) <= INSTEP_FIX(PADDLE_REACH + BALL_RADIUS)) {
        pong->ball.x = instep_fix_clamp(pong->ball.x, INSTEP_FIX(-PADDLE_X), INSTEP_FIX(PADDLE_X));
        pong->velocity.x = instep_fix_mul(pong->velocity.x, -INSTEP_FIX(21) / 20);
        pong->velocity.y = instep_fix_mul(offset, INSTEP_FIX(10));
    }
}

static void step(void *state, const instep_tick *tick) {
    pong_state *pong = state;
    const pong_keys *keys = tick->held;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        pong->paddle[seat] = move_paddle(pong->paddle[seat], keys[seat], tick->dt);
    }

    const bool was_in_play = instep_fix_abs(pong->ball.x) <= INSTEP_FIX(PADDLE_X);
    pong->ball = instep_vec2_add(pong->ball, instep_vec2_scale(pong->velocity, tick->dt));
    bounce_off_walls(pong);

    const int defender = pong->ball.x > 0;
    if (was_in_play && instep_fix_abs(pong->ball.x) > INSTEP_FIX(PADDLE_X)) {
        bounce_off_paddle(pong, pong->paddle[defender]);
    }
    if (instep_fix_abs(pong->ball.x) > INSTEP_FIX(COURT_X)) {
        pong->score[1 - defender]++;
        serve(pong, tick->setup, defender ? 1 : -1);
    }
}

// Optional. A bot is only a player: it looks at the state and holds keys.
static bool bot(const void *state, const instep_bot *turn) {
    const pong_state *pong = state;
    const instep_fix offset = instep_fix_sub(pong->ball.y, pong->paddle[turn->seat]);
    pong_keys *keys = turn->held;
    keys->up = offset < -INSTEP_FIX(PADDLE_REACH / 2);
    keys->down = offset > INSTEP_FIX(PADDLE_REACH / 2);
    return false; // no command to send
}

const instep_game pong_game = {
    .api = INSTEP_GAME_API,
    .name = "pong",
    .rules_version = 1,
    .max_players = 2,
    .state = INSTEP_TYPE(pong_state),
    .held = INSTEP_TYPE(pong_keys),
    .settings = settings,
    .setting_count = 1,
    .init = init,
    .step = step,
    .bot = bot,
};

INSTEP_MODULE(pong_game)
