// Free flight: the star's pull, the speed limit and the walls.
#include "games/arena/rules.h"

enum {
    USUAL_PULL = 110 * 110, // the square of the orbit speed
    SHIP_BOUNCE = INSTEP_FIX_ONE / 2,
    MAX_ROCK_SPEED = INSTEP_FIX(220)
};

static const instep_vec2 star = {0, 0};

static int32_t pull_strength(const instep_setup *setup) {
    return (int32_t)(USUAL_PULL * setup->settings[ARENA_SETTING_GRAVITY] / 100);
}

instep_fix arena_orbit_speed(const instep_setup *setup) {
    return 2 * instep_fix_sqrt(instep_fix_from_int(pull_strength(setup) / 4));
}

// The speed gained in `dt`, times the distance from the star. It has the scale of an instep_fix,
// but needs 64 bits.
int64_t arena_pull(const instep_setup *setup, instep_fix dt) {
    return (int64_t)pull_strength(setup) * dt;
}

void arena_start_orbit(const arena_state *state, const instep_setup *setup, instep_rng *rng,
                       instep_fix angle, instep_vec2 *pos, instep_vec2 *vel) {
    const instep_vec2 outward = instep_vec2_from_angle(angle);
    const instep_fix tenth = state->half_size / 10;
    *pos = instep_vec2_scale(outward, instep_rng_range(rng, 4 * tenth, 9 * tenth));
    *vel = instep_vec2_scale(instep_vec2_of(-outward.y, outward.x), arena_orbit_speed(setup));
}

static instep_vec2 after_pull(const arena_step *step, instep_vec2 pos, instep_vec2 vel) {
    const int64_t x = pos.x / 256;
    const int64_t y = pos.y / 256;
    const int64_t softening = 32 * 256; // keeps the pull finite at the centre
    const int64_t rate = step->pull * (1 << 24) / (x * x + y * y + softening * softening);
    const instep_vec2 gain = {(instep_fix)(-x * rate / 65536), (instep_fix)(-y * rate / 65536)};
    return instep_vec2_add(vel, gain);
}

static void bounce_off_walls(instep_fix *pos, instep_fix *vel, instep_fix wall, instep_fix bounce) {
    if (*pos > wall || *pos < -wall) {
        const instep_fix speed = instep_fix_mul(instep_fix_abs(*vel), bounce);
        *vel = *pos > 0 ? -speed : speed;
        *pos = *pos > 0 ? wall : -wall;
    }
}

static void fly(const arena_step *step, instep_vec2 *pos, instep_vec2 *vel, instep_fix max_speed) {
    *vel = after_pull(step, *pos, *vel);
    if (!instep_vec2_within(*vel, instep_vec2_of(0, 0), max_speed)) {
        *vel = instep_vec2_scale(instep_vec2_normalize(*vel), max_speed);
    }
    *pos = arena_add_scaled(*pos, *vel, step->dt);
}

static void stay_inside(instep_vec2 *pos, instep_vec2 *vel, instep_fix wall, instep_fix bounce) {
    bounce_off_walls(&pos->x, &vel->x, wall, bounce);
    bounce_off_walls(&pos->y, &vel->y, wall, bounce);
}

// The star throws a rock back at no less than orbit speed, so that rocks do not gather on it.
static void bounce_off_star(const arena_step *step, arena_rock *rock) {
    const instep_vec2 outward = instep_vec2_normalize(rock->pos);
    const instep_fix outward_speed = instep_vec2_dot(rock->vel, outward);
    const instep_fix least = arena_orbit_speed(step->tick->setup) * 3 / 2;
    const instep_fix wanted =
        instep_fix_clamp(instep_fix_abs(outward_speed), least, MAX_ROCK_SPEED);
    rock->vel = arena_add_scaled(rock->vel, outward, instep_fix_sub(wanted, outward_speed));
}

void arena_move_rock(const arena_step *step, arena_rock *rock) {
    if (instep_vec2_within(rock->pos, star, step->state->star_radius + rock->radius)) {
        bounce_off_star(step, rock);
    }
    fly(step, &rock->pos, &rock->vel, MAX_ROCK_SPEED);
    stay_inside(&rock->pos, &rock->vel, step->state->half_size - rock->radius, INSTEP_FIX_ONE);
}

bool arena_move_ship(const arena_step *step, arena_ship *ship) {
    fly(step, &ship->pos, &ship->vel, MAX_SPEED);
    stay_inside(&ship->pos, &ship->vel, step->state->half_size - ARENA_SHIP_RADIUS, SHIP_BOUNCE);
    return !instep_vec2_within(ship->pos, star, step->state->star_radius + ARENA_SHIP_RADIUS / 2);
}
