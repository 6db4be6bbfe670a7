// The pass over every living unit: walk, make room for neighbours, and enter the grid.
#include <string.h>

#include "games/archers/rules.h"

enum {
    WALK_SPEED = INSTEP_FIX(36),
    PUSH_SPEED = INSTEP_FIX(14),
    MIN_SPACING = INSTEP_FIX(6),
    ARRIVAL_DISTANCE = INSTEP_FIX(2),
    MAX_NEIGHBOURS = 6 // checked in each cell, which bounds the cost of a dense crowd
};

// Within 7% of the length of (x, y), without a square root.
static int64_t approximate_length(int64_t x, int64_t y) {
    const int64_t a = x < 0 ? -x : x;
    const int64_t b = y < 0 ? -y : y;
    return a > b ? a + b * 3 / 8 : b + a * 3 / 8;
}

static void walk(archers_unit *unit, instep_fix stride) {
    const int64_t x = (int64_t)unit->goal_x * INSTEP_FIX_ONE - unit->pos.x;
    const int64_t y = (int64_t)unit->goal_y * INSTEP_FIX_ONE - unit->pos.y;
    const int64_t distance = approximate_length(x, y);
    if (distance > ARRIVAL_DISTANCE) {
        const int64_t step = stride < distance ? stride : distance;
        unit->pos.x += (instep_fix)(x * step / distance);
        unit->pos.y += (instep_fix)(y * step / distance);
    } else {
        unit->order = ARCHERS_STAND;
    }
}

// Without this the rear ranks would press on into the front ones, and the army become a heap.
static void wait_behind(archers_unit *unit, const archers_unit *other) {
    if (unit->order == ARCHERS_ATTACK && other->order == ARCHERS_ATTACK &&
        (other->flags & HALTED)) {
        const int64_t x = (int64_t)unit->goal_x * INSTEP_FIX_ONE - unit->pos.x;
        const int64_t y = (int64_t)unit->goal_y * INSTEP_FIX_ONE - unit->pos.y;
        if (x * (other->pos.x - unit->pos.x) + y * (other->pos.y - unit->pos.y) > 0) {
            unit->flags |= ARCHERS_WAITING;
        }
    }
}

// If two units are too close, moves each away from the other by at most `most_push`.
static void push_apart(archers_unit *unit, archers_unit *other, instep_fix most_push) {
    const int64_t x = unit->pos.x - other->pos.x;
    const int64_t y = unit->pos.y - other->pos.y;
    if (x * x + y * y >= (int64_t)MIN_SPACING * MIN_SPACING) {
        return;
    }
    wait_behind(unit, other);
    wait_behind(other, unit);
    const int64_t distance = approximate_length(x, y);
    const int64_t needed = distance < MIN_SPACING ? (MIN_SPACING - distance) / 2 : 0;
    const int64_t step = needed < most_push ? needed : most_push;
    const instep_fix push_x = (instep_fix)(distance == 0 ? step : x * step / distance);
    const instep_fix push_y = (instep_fix)(distance == 0 ? 0 : y * step / distance);
    unit->pos = instep_vec2_of(unit->pos.x + push_x, unit->pos.y + push_y);
    other->pos = instep_vec2_of(other->pos.x - push_x, other->pos.y - push_y);
}

// The grid holds only the units before this one, so each pair meets once.
static void separate_from_neighbours(archers_state *state, const archers_grid *grid,
                                     archers_unit *unit, instep_fix most_push) {
    const uint32_t left = archers_cell(grid, unit->pos.x - MIN_SPACING);
    const uint32_t right = archers_cell(grid, unit->pos.x + MIN_SPACING);
    const uint32_t bottom = archers_cell(grid, unit->pos.y + MIN_SPACING);
    for (uint32_t y = archers_cell(grid, unit->pos.y - MIN_SPACING); y <= bottom; y++) {
        for (uint32_t x = left; x <= right; x++) {
            uint32_t link = grid->first[y * grid->side + x];
            for (uint32_t met = 0; link != 0 && met < MAX_NEIGHBOURS; met++) {
                push_apart(unit, &state->units[link - 1], most_push);
                link = grid->next[link - 1];
            }
        }
    }
}

static void clear_grid(archers_grid *grid, instep_fix half_size) {
    grid->half_size = half_size;
    grid->side = archers_cell(grid, half_size) / 2 * 2 + 2;
    memset(grid->first, 0, sizeof grid->first[0] * grid->side * grid->side);
    memset(grid->armies, 0, (size_t)grid->side * grid->side / 4);
}

static void enter_grid(archers_grid *grid, archers_unit *unit, uint32_t index) {
    unit->pos.x = instep_fix_clamp(unit->pos.x, -grid->half_size, grid->half_size);
    unit->pos.y = instep_fix_clamp(unit->pos.y, -grid->half_size, grid->half_size);
    const uint32_t x = archers_cell(grid, unit->pos.x);
    const uint32_t y = archers_cell(grid, unit->pos.y);
    uint16_t *first = &grid->first[y * grid->side + x];
    grid->next[index] = *first;
    *first = (uint16_t)(index + 1);
    grid->armies[y / 2 * (grid->side / 2) + x / 2] |= (uint8_t)(1u << unit->army);
}

void archers_march(archers_state *state, archers_grid *grid, instep_fix dt, uint64_t tick_number) {
    const instep_fix stride = instep_fix_mul(WALK_SPEED, dt);
    const instep_fix most_push = instep_fix_mul(2 * PUSH_SPEED, dt);
    clear_grid(grid, state->half_size);
    for (uint32_t i = 0; i < state->units_count; i++) {
        archers_unit *unit = &state->units[i];
        if (unit->health == 0) {
            continue;
        }
        if (unit->order == ARCHERS_MOVE ||
            (unit->order == ARCHERS_ATTACK && !(unit->flags & HALTED))) {
            walk(unit, stride);
        }
        if ((i + tick_number) % 2 == 0) {
            separate_from_neighbours(state, grid, unit, most_push);
        }
        enter_grid(grid, unit, i);
    }
}
