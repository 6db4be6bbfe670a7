// Collisions. Ships and rocks go into a grid, so that each is tested only against its neighbours.
#include <string.h>

#include "games/arena/rules.h"

enum {
    BOLT_RADIUS = INSTEP_FIX(3),
    BOLT_DAMAGE = 34,
    BOLT_PUSH = INSTEP_FIX_ONE / 50, // the share of a bolt's speed that it gives to what it strikes
    KILL_REPAIR = 33,
    HARMLESS_SPEED = INSTEP_FIX(80),  // a collision up to this closing speed does no damage
    SPEED_PER_DAMAGE = INSTEP_FIX(6), // each this much faster does 1 damage
    MISS = INSTEP_FIX_MAX
};

typedef struct grid {
    arena_scratch *scratch;
    uint16_t body_count;
    uint32_t side; // in cells
    instep_fix half_size;
} grid;

// A rectangle of cells, with both ends included.
typedef struct cell_range {
    uint32_t left, right, top, bottom;
} cell_range;

static uint32_t cell_of(const grid *g, int64_t coordinate) {
    const int64_t offset = coordinate + g->half_size;
    const uint64_t cell = offset < 0 ? 0 : (uint64_t)offset >> GRID_SHIFT;
    return cell < g->side ? (uint32_t)cell : g->side - 1;
}

static cell_range cells_around(const grid *g, instep_vec2 a, instep_vec2 b, int64_t margin) {
    return (cell_range){
        cell_of(g, (a.x < b.x ? a.x : b.x) - margin), cell_of(g, (a.x < b.x ? b.x : a.x) + margin),
        cell_of(g, (a.y < b.y ? a.y : b.y) - margin), cell_of(g, (a.y < b.y ? b.y : a.y) + margin)};
}

static arena_body *body_at(const grid *g, uint16_t link) {
    return link == 0 ? NULL : &g->scratch->bodies[link - 1];
}

static arena_body *first_in(const grid *g, uint32_t x, uint32_t y) {
    return body_at(g, g->scratch->cells[y * g->side + x]);
}

static bool is_destroyed(const arena_body *body) {
    return body->ship && body->ship->hull == 0;
}

static void apply_collision_damage(const arena_step *step, const arena_body *body,
                                   instep_fix closing_speed) {
    if (body->ship && closing_speed > HARMLESS_SPEED &&
        arena_damage_ship(step, body->ship,
                          (uint32_t)((closing_speed - HARMLESS_SPEED) / SPEED_PER_DAMAGE))) {
        arena_add_score(body->ship, -1);
    }
}

// An elastic bounce, with mass in proportion to area.
static void collide(const arena_step *step, const arena_body *a, const arena_body *b) {
    const instep_vec2 normal = instep_vec2_normalize(instep_vec2_sub(b->pos, a->pos));
    const instep_fix closing_speed = instep_vec2_dot(instep_vec2_sub(*a->vel, *b->vel), normal);
    if (closing_speed <= 0 || is_destroyed(a) || is_destroyed(b)) {
        return;
    }
    const instep_fix mass_a = instep_fix_mul(a->radius, a->radius);
    const instep_fix mass_b = instep_fix_mul(b->radius, b->radius);
    const instep_fix share_a = 2 * instep_fix_div(mass_b, mass_a + mass_b);
    *a->vel = arena_add_scaled(*a->vel, normal, -instep_fix_mul(closing_speed, share_a));
    *b->vel =
        arena_add_scaled(*b->vel, normal, instep_fix_mul(closing_speed, INSTEP_FIX(2) - share_a));
    apply_collision_damage(step, a, closing_speed);
    apply_collision_damage(step, b, closing_speed);
}

// A body is tested only against those that were added before it, so each pair collides once.
static void add_body(const arena_step *step, grid *g, arena_body body,
                     instep_fix largest_other_radius) {
    const cell_range near = cells_around(g, body.pos, body.pos, body.radius + largest_other_radius);
    for (uint32_t y = near.top; y <= near.bottom; y++) {
        for (uint32_t x = near.left; x <= near.right; x++) {
            for (arena_body *other = first_in(g, x, y); other; other = body_at(g, other->next)) {
                if (instep_vec2_within(body.pos, other->pos, body.radius + other->radius)) {
                    collide(step, &body, other);
                }
            }
        }
    }
    uint16_t *cell = &g->scratch->cells[cell_of(g, body.pos.y) * g->side + cell_of(g, body.pos.x)];
    body.next = *cell;
    g->scratch->bodies[g->body_count++] = body;
    *cell = g->body_count;
}

static grid fill_grid(const arena_step *step) {
    arena_state *state = step->state;
    grid g = {step->tick->scratch, 0, GRID_SIDE, state->half_size};
    g.side = cell_of(&g, state->half_size) + 1;
    memset(g.scratch->cells, 0, sizeof g.scratch->cells[0] * g.side * g.side);
    for (uint32_t i = 0; i < state->ships_count; i++) {
        arena_ship *ship = &state->ships[i];
        if (arena_ship_flies(ship)) {
            const arena_body body = {ship->pos, ARENA_SHIP_RADIUS, 0, &ship->vel, ship};
            add_body(step, &g, body, ARENA_SHIP_RADIUS);
        }
    }
    for (uint32_t i = 0; i < state->rocks_count; i++) {
        arena_rock *rock = &state->rocks[i];
        const arena_body body = {rock->pos, rock->radius, 0, &rock->vel, NULL};
        add_body(step, &g, body, MAX_ROCK_RADIUS);
    }
    return g;
}

// The share of `path` after which a point that starts at `from` enters a circle at the origin, or
// MISS. It works in 256ths of a unit, so that squares fit.
static instep_fix sweep_circle(instep_vec2 from, instep_vec2 path, instep_fix radius) {
    const instep_vec2 origin = {0, 0};
    if (instep_vec2_within(from, origin, radius)) {
        return 0;
    }
    const int64_t x = path.x / 256;
    const int64_t y = path.y / 256;
    const int64_t along = -(from.x / 256 * x + from.y / 256 * y);
    if (along <= 0) {
        return MISS;
    }
    const int64_t square = x * x + y * y;
    instep_fix inside =
        along >= square ? INSTEP_FIX_ONE : (instep_fix)(((uint64_t)along << 16) / (uint64_t)square);
    if (!instep_vec2_within(arena_add_scaled(from, path, inside), origin, radius)) {
        return MISS;
    }
    // The closest point is inside the circle, so bisect for the point of entry.
    for (instep_fix outside = 0; inside - outside > 64;) {
        const instep_fix middle = (inside + outside) / 2;
        if (instep_vec2_within(arena_add_scaled(from, path, middle), origin, radius)) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    return inside;
}

// Where a bolt's flight in this step ends.
typedef struct impact {
    instep_fix share;       // of its path, or MISS
    const arena_body *body; // NULL for the star
} impact;

static impact first_impact(const arena_step *step, const grid *g, const arena_bolt *bolt,
                           instep_fix time, instep_vec2 end) {
    const instep_fix drift = instep_fix_mul(2 * MAX_SPEED, time); // a bounce may have doubled it
    const instep_fix reach = instep_fix_mul(ARENA_BOLT_SPEED + 3 * MAX_SPEED, time) + BOLT_RADIUS;
    impact first = {MISS, NULL};
    if (instep_vec2_within(bolt->pos, instep_vec2_of(0, 0), step->state->star_radius + reach)) {
        first.share =
            sweep_circle(bolt->pos, instep_vec2_sub(end, bolt->pos), step->state->star_radius);
    }
    const cell_range near = cells_around(g, bolt->pos, end, drift + MAX_ROCK_RADIUS + BOLT_RADIUS);
    for (uint32_t y = near.top; y <= near.bottom; y++) {
        for (uint32_t x = near.left; x <= near.right; x++) {
            for (arena_body *body = first_in(g, x, y); body; body = body_at(g, body->next)) {
                if (!instep_vec2_within(bolt->pos, body->pos, body->radius + reach) ||
                    is_destroyed(body) ||
                    (body->ship && body->ship->seat == arena_bolt_seat(bolt))) {
                    continue;
                }
                // Both are moving, so the sweep uses the velocity relative to the body.
                const instep_vec2 vel = instep_vec2_sub(bolt->vel, *body->vel);
                const instep_fix share =
                    sweep_circle(instep_vec2_sub(bolt->pos, body->pos),
                                 instep_vec2_scale(vel, time), body->radius + BOLT_RADIUS);
                if (share < first.share) {
                    first = (impact){share, body};
                }
            }
        }
    }
    return first;
}

static void reward_kill(arena_state *state, uint32_t seat) {
    if (arena_find_ship(state, seat)) {
        arena_ship *ship = &state->ships[arena_ship_place(state, seat)];
        arena_add_score(ship, 1);
        if (ship->hull > 0) {
            ship->hull = (uint8_t)instep_fix_clamp(ship->hull + KILL_REPAIR, 0, ARENA_FULL_HULL);
        }
    }
}

static void apply_bolt_hit(const arena_step *step, const arena_bolt *bolt, const arena_body *body,
                           instep_vec2 pos) {
    *body->vel = arena_add_scaled(*body->vel, bolt->vel, BOLT_PUSH);
    if (!body->ship) {
        arena_emit(step, ARENA_EFFECT_SPARK, bolt->id, pos, arena_bolt_seat(bolt));
        return;
    }
    arena_emit(step, ARENA_EFFECT_HIT, bolt->id, pos, body->ship->seat);
    if (arena_damage_ship(step, body->ship, BOLT_DAMAGE)) {
        reward_kill(step->state, arena_bolt_seat(bolt));
    }
}

// Returns whether the bolt is still in flight.
static bool fly_bolt(const arena_step *step, const grid *g, arena_bolt *bolt) {
    const instep_fix time = instep_fix_clamp(bolt->life, 0, step->dt);
    const instep_vec2 end = arena_add_scaled(bolt->pos, bolt->vel, time);
    const impact first = first_impact(step, g, bolt, time, end);
    if (first.body) {
        apply_bolt_hit(step, bolt, first.body, instep_vec2_lerp(bolt->pos, end, first.share));
    }
    bolt->pos = end;
    bolt->life -= time;
    return first.share == MISS && bolt->life > 0 && instep_fix_abs(end.x) <= g->half_size &&
           instep_fix_abs(end.y) <= g->half_size;
}

void arena_resolve_collisions(const arena_step *step) {
    arena_state *state = step->state;
    const grid g = fill_grid(step);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->bolts_count; i++) {
        arena_bolt bolt = state->bolts[i];
        if (fly_bolt(step, &g, &bolt)) {
            state->bolts[kept++] = bolt;
        }
    }
    state->bolts_count = kept;
}
