// Finding targets, shooting and landing arrows.
//
// Units have no reload timers. Each has a fixed turn in a cycle of the clock, so only a few look
// for a target in any step, and the rate of fire is the same at every tick rate.
#include "games/archers/rules.h"

enum {
    CYCLE_TIME = INSTEP_FIX(2),
    SHUFFLE = 1000003, // a prime above ARCHERS_MAX_UNITS: see take_turns
    RANGE_BLOCKS = ARCHERS_RANGE >> (CELL_SHIFT + 1),
    CLOSE_RANGE = INSTEP_FIX(150), // short of the full range, so that the rear ranks can shoot too
    SCATTER = INSTEP_FIX(7),
    HIT_RADIUS = INSTEP_FIX(6),
    DAMAGE = 20,
    LEAST_FLIGHT = INSTEP_FIX_ONE / 4,
    ARROW_SPEED = 360 // units a second
};

static bool is_enemy(const archers_unit *unit, uint32_t army) {
    return unit->health > 0 && unit->army != army;
}

// Chooses the nearest block in range that has an enemy in it. Each distance gets a random addition,
// so that fire spreads along a front.
static bool choose_block(archers_state *state, const archers_grid *grid, const archers_unit *unit,
                         uint32_t *block_x, uint32_t *block_y) {
    const int32_t side = (int32_t)grid->side / 2;
    const int32_t own_x = (int32_t)archers_cell(grid, unit->pos.x) / 2;
    const int32_t own_y = (int32_t)archers_cell(grid, unit->pos.y) / 2;
    const int32_t left = own_x < RANGE_BLOCKS ? 0 : own_x - RANGE_BLOCKS;
    const int32_t top = own_y < RANGE_BLOCKS ? 0 : own_y - RANGE_BLOCKS;
    const int32_t right = own_x + RANGE_BLOCKS < side ? own_x + RANGE_BLOCKS : side - 1;
    const int32_t bottom = own_y + RANGE_BLOCKS < side ? own_y + RANGE_BLOCKS : side - 1;
    const uint32_t enemies = ~(1u << unit->army);
    int32_t least = INT32_MAX;
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            if ((grid->armies[y * side + x] & enemies) == 0) {
                continue;
            }
            const int32_t square = (x - own_x) * (x - own_x) + (y - own_y) * (y - own_y);
            if (square <= RANGE_BLOCKS * RANGE_BLOCKS + 1) {
                const int32_t cost = square + instep_rng_range(&state->rng, 0, 23);
                if (cost < least) {
                    *block_x = (uint32_t)x;
                    *block_y = (uint32_t)y;
                    least = cost;
                }
            }
        }
    }
    return least != INT32_MAX;
}

// Chooses at random among the first few enemies in each of the chosen block's cells.
static const archers_unit *choose_target(archers_state *state, const archers_grid *grid,
                                         const archers_unit *unit) {
    uint32_t x = 0;
    uint32_t y = 0;
    if (!choose_block(state, grid, unit, &x, &y)) {
        return NULL;
    }
    const archers_unit *enemies[32];
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < 4; cell++) {
        uint32_t link = grid->first[(2 * y + cell / 2) * grid->side + 2 * x + cell % 2];
        for (; link != 0 && count < 8 * (cell + 1); link = grid->next[link - 1]) {
            if (is_enemy(&state->units[link - 1], unit->army)) {
                enemies[count++] = &state->units[link - 1];
            }
        }
    }
    return count == 0 ? NULL : enemies[instep_rng_below(&state->rng, count)];
}

static void shoot(archers_state *state, uint32_t archer, instep_vec2 target) {
    const instep_vec2 from = state->units[archer].pos;
    target.x += instep_rng_range(&state->rng, -SCATTER, SCATTER);
    target.y += instep_rng_range(&state->rng, -SCATTER, SCATTER);
    const instep_fix distance = instep_vec2_length(instep_vec2_sub(target, from));
    const instep_fix flight =
        instep_fix_clamp(LEAST_FLIGHT + distance / ARROW_SPEED, 0, UINT16_MAX);
    state->arrows[state->arrows_count++] =
        (archers_arrow){.archer = (uint16_t)archer,
                        .flight = (uint16_t)flight,
                        .lands = state->clock + flight,
                        .from_x = archers_round_to_field(state, from.x),
                        .from_y = archers_round_to_field(state, from.y),
                        .to_x = archers_round_to_field(state, target.x),
                        .to_y = archers_round_to_field(state, target.y)};
}

// Multiplying by a prime that cannot divide the count visits every unit once in a cycle, in an
// order that favours no army.
static void take_turns(archers_state *state, const archers_grid *grid, instep_fix previous_clock) {
    const uint64_t count = state->units_count;
    const uint64_t end = (uint64_t)state->clock * count / CYCLE_TIME;
    for (uint64_t turn = (uint64_t)previous_clock * count / CYCLE_TIME; turn < end; turn++) {
        const uint32_t index = (uint32_t)(turn * SHUFFLE % count);
        archers_unit *unit = &state->units[index];
        unit->flags &= ARCHERS_SELECTED;
        if (unit->health == 0 || unit->order == ARCHERS_MOVE) {
            continue;
        }
        const archers_unit *target = choose_target(state, grid, unit);
        if (target && instep_vec2_within(unit->pos, target->pos, CLOSE_RANGE)) {
            unit->flags |= ARCHERS_ENGAGED;
        }
        if (target && state->arrows_count < ARCHERS_MAX_ARROWS) {
            shoot(state, index, target->pos);
        }
    }
}

static archers_unit *find_victim(archers_state *state, const archers_grid *grid,
                                 const archers_arrow *arrow) {
    const instep_vec2 point = {instep_fix_from_int(arrow->to_x), instep_fix_from_int(arrow->to_y)};
    const uint32_t army = state->units[arrow->archer].army;
    const uint32_t left = archers_cell(grid, instep_fix_sub(point.x, HIT_RADIUS));
    const uint32_t right = archers_cell(grid, instep_fix_add(point.x, HIT_RADIUS));
    const uint32_t top = archers_cell(grid, instep_fix_sub(point.y, HIT_RADIUS));
    const uint32_t bottom = archers_cell(grid, instep_fix_add(point.y, HIT_RADIUS));
    for (uint32_t y = top; y <= bottom; y++) {
        for (uint32_t x = left; x <= right; x++) {
            for (uint32_t link = grid->first[y * grid->side + x]; link != 0;
                 link = grid->next[link - 1]) {
                archers_unit *unit = &state->units[link - 1];
                if (is_enemy(unit, army) && instep_vec2_within(unit->pos, point, HIT_RADIUS)) {
                    return unit;
                }
            }
        }
    }
    return NULL;
}

static void wound(archers_state *state, archers_unit *unit) {
    state->blood_drawn = true;
    unit->health = (uint8_t)(unit->health > DAMAGE ? unit->health - DAMAGE : 0);
    if (unit->health == 0) {
        *unit = (archers_unit){.pos = unit->pos, .army = unit->army};
        state->armies[unit->army].alive--;
    }
}

static void land_arrows(archers_state *state, const archers_grid *grid) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->arrows_count; i++) {
        const archers_arrow arrow = state->arrows[i];
        if (arrow.lands > state->clock) {
            state->arrows[kept++] = arrow;
            continue;
        }
        archers_unit *victim = find_victim(state, grid, &arrow);
        if (victim && state->winner == ARCHERS_UNDECIDED) {
            wound(state, victim);
        }
    }
    state->arrows_count = kept;
}

void archers_volley(archers_state *state, const archers_grid *grid, instep_fix previous_clock) {
    land_arrows(state, grid);
    if (state->winner == ARCHERS_UNDECIDED) {
        take_turns(state, grid, previous_clock);
    }
}
