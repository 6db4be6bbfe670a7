// Turning an order for a group into a goal for each unit in it.
#include "games/archers/rules.h"

static bool is_living_with(const archers_unit *unit, uint8_t flags) {
    return unit->health > 0 && (unit->flags & flags) == flags;
}

uint32_t archers_centre(const archers_unit *units, uint32_t count, uint8_t flags,
                        instep_vec2 *centre) {
    int64_t x = 0;
    int64_t y = 0;
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_living_with(&units[i], flags)) {
            x += units[i].pos.x;
            y += units[i].pos.y;
            found++;
        }
    }
    if (found > 0) {
        *centre = instep_vec2_of((instep_fix)(x / found), (instep_fix)(y / found));
    }
    return found;
}

// The factor, at most 1, that brings a scattered or thinned group back to about the density at
// which it was lined up.
static instep_fix compaction_factor(const archers_unit *units, uint32_t count, uint32_t selected,
                                    instep_vec2 centre) {
    int64_t spread = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_living_with(&units[i], ARCHERS_SELECTED)) {
            spread += instep_fix_abs(units[i].pos.x - centre.x);
            spread += instep_fix_abs(units[i].pos.y - centre.y);
        }
    }
    const instep_fix side = instep_fix_sqrt(instep_fix_from_int((int32_t)selected));
    const instep_fix usual_spread = instep_fix_mul(side, RANK_SPACING * 3 / 4);
    const instep_fix mean_spread = (instep_fix)(spread / selected);
    return mean_spread > usual_spread ? instep_fix_div(usual_spread, mean_spread) : INSTEP_FIX_ONE;
}

void archers_apply_order(archers_state *state, uint32_t army, const archers_command *command) {
    if (command->round != state->round || command->order >= ARCHERS_ORDER_COUNT) {
        return;
    }
    archers_unit *units = &state->units[state->armies[army].first];
    const uint32_t count = state->armies[army].size;
    archers_mark_selected(units, count, command);
    instep_vec2 centre = {0, 0};
    const uint32_t selected = archers_centre(units, count, ARCHERS_SELECTED, &centre);
    if (selected == 0) {
        return;
    }
    const instep_fix factor = compaction_factor(units, count, selected, centre);
    const instep_vec2 point = {instep_fix_from_int(command->x), instep_fix_from_int(command->y)};
    for (uint32_t i = 0; i < count; i++) {
        archers_unit *unit = &units[i];
        if (is_living_with(unit, ARCHERS_SELECTED)) {
            const instep_vec2 offset =
                instep_vec2_scale(instep_vec2_sub(unit->pos, centre), factor);
            const instep_vec2 goal = instep_vec2_add(point, offset);
            unit->goal_x = archers_round_to_field(state, goal.x);
            unit->goal_y = archers_round_to_field(state, goal.y);
            unit->order = command->order;
            unit->flags &= ARCHERS_SELECTED | ARCHERS_ENGAGED;
        }
    }
}
