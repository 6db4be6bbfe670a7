// The declarations that archers' own source files share.
#ifndef GAMES_ARCHERS_RULES_H
#define GAMES_ARCHERS_RULES_H

#include "games/archers/archers.h"

enum {
    MAX_HALF_SIZE = INSTEP_FIX(1600),
    RANK_SPACING = INSTEP_FIX(8),
    CELL_SHIFT = 20, // cells are 16 units wide, and a block is two cells each way
    MAX_BLOCKS_ACROSS = 2 * MAX_HALF_SIZE / (2 << CELL_SHIFT) + 1,
    HALTED = ARCHERS_ENGAGED | ARCHERS_WAITING, // either stops an attacker until its next turn
    SQUADS = 8 // into which the computer and the bot divide an army
};

// A grid of the living units, rebuilt in each step. Each cell has a linked list of its units, in
// which a link is a unit's index plus 1, or 0 at the end.
typedef struct archers_grid {
    instep_fix half_size;
    uint32_t side;                                             // in cells; even
    uint16_t first[4 * MAX_BLOCKS_ACROSS * MAX_BLOCKS_ACROSS]; // link, for each cell
    uint16_t next[ARCHERS_MAX_UNITS];                          // link, for each unit
    uint8_t armies[MAX_BLOCKS_ACROSS * MAX_BLOCKS_ACROSS]; // for each block, a bit per army in it
} archers_grid;

// The column or row of the cell that holds a coordinate, or of the nearest one.
static inline uint32_t archers_cell(const archers_grid *grid, instep_fix coordinate) {
    const instep_fix inside = instep_fix_clamp(coordinate, -grid->half_size, grid->half_size);
    return (uint32_t)(inside + grid->half_size) >> CELL_SHIFT;
}

// Clamps a coordinate to the field, and rounds it to whole units.
static inline int16_t archers_round_to_field(const archers_state *state, instep_fix coordinate) {
    const instep_fix edge = state->half_size - INSTEP_FIX_ONE;
    return (int16_t)instep_fix_round(instep_fix_clamp(coordinate, -edge, edge));
}

// rounds.c
// Lines up an army for each bit of `seats`, and for empty seats if that makes fewer than two.
void archers_deploy(archers_state *state, const instep_setup *setup, uint32_t seats);
// Gives armies to players who have joined, names the winner and starts the next round.
void archers_update_round(archers_state *state, const instep_tick *tick);

// selection.c
void archers_select_range(archers_command *command, uint32_t skip, uint32_t take);
// Sets ARCHERS_SELECTED on the units that `command` names, and clears it on the rest.
void archers_mark_selected(archers_unit *units, uint32_t count, const archers_command *command);

// orders.c
void archers_apply_order(archers_state *state, uint32_t army, const archers_command *command);
// Finds the mean position of the living units that have all of `flags`, and returns their number.
uint32_t archers_centre(const archers_unit *units, uint32_t count, uint8_t flags,
                        instep_vec2 *centre);

// march.c
// Moves the living units, keeps them apart and puts them in the grid. To halve the cost, each unit
// checks its neighbours only on every other tick.
void archers_march(archers_state *state, archers_grid *grid, instep_fix dt, uint64_t tick_number);

// volley.c
// Lands the arrows that are due, and shoots for those whose turn has come since `previous_clock`.
void archers_volley(archers_state *state, const archers_grid *grid, instep_fix previous_clock);

// bot.c
// Sends a squad against the enemy nearest to it. Returns false if either is gone.
bool archers_plan_attack(const archers_state *state, uint32_t army, uint32_t squad,
                         archers_command *command);

typedef struct archers_bot_memory {
    uint64_t order_tick; // when the next is due
    uint32_t squad;
} archers_bot_memory;

bool archers_bot(const void *state, const instep_bot *bot);

#endif
