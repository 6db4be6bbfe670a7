// A round from start to finish: lining up, letting players in and finding the winner.
#include "games/archers/rules.h"

enum {
    COMPANY_FILES = 10, // with a lane between one company and the next
    LANE_WIDTH = INSTEP_FIX(7)
};

static uint32_t count_armies(uint32_t seats) {
    uint32_t count = 0;
    for (uint32_t army = 0; army < ARCHERS_MAX_ARMIES; army++) {
        count += (seats >> army) % 2;
    }
    return count;
}

static instep_fix file_offset(int32_t file) {
    return file * RANK_SPACING + file / COMPANY_FILES * LANE_WIDTH;
}

// Places an army in a block that faces the centre. Indices run down each file (column) in turn, so
// that a selection of neighbours on the field needs only a few runs to encode.
static void line_up(archers_state *state, uint8_t army, instep_fix angle, uint32_t armies) {
    const archers_army *a = &state->armies[army];
    const instep_fix width_to_depth = armies > 4 ? INSTEP_FIX(3) / 2 : INSTEP_FIX(3);
    const int32_t depth = instep_fix_round(
        instep_fix_sqrt(instep_fix_div(instep_fix_from_int(a->size), width_to_depth)));
    const int32_t ranks = depth > 1 ? depth : 1;
    const instep_fix width = file_offset((a->size - 1) / ranks);
    const instep_fix front =
        state->half_size / 100 * (50 + 3 * (int32_t)armies) - ranks * RANK_SPACING / 2;
    const instep_vec2 out = instep_vec2_from_angle(angle);
    for (int32_t i = 0; i < a->size; i++) {
        const instep_fix back = front + i % ranks * RANK_SPACING +
                                instep_rng_range(&state->rng, -INSTEP_FIX_ONE, INSTEP_FIX_ONE);
        const instep_fix aside = file_offset(i / ranks) - width / 2;
        const instep_vec2 pos = instep_vec2_add(
            instep_vec2_scale(out, back), instep_vec2_scale(instep_vec2_of(out.y, -out.x), aside));
        state->units[a->first + i] =
            (archers_unit){.pos = pos, .health = ARCHERS_FULL_HEALTH, .army = army};
    }
}

void archers_deploy(archers_state *state, const instep_setup *setup, uint32_t seats) {
    for (uint32_t army = 0; count_armies(seats) < 2; army++) {
        seats |= 1u << army;
    }
    const uint32_t armies = count_armies(seats);
    state->round++;
    state->clock = 0;
    state->next_round = 0;
    state->winner = ARCHERS_UNDECIDED;
    state->blood_drawn = false;
    state->arrows_count = 0;
    state->units_count = (uint32_t)setup->settings[ARCHERS_SETTING_UNITS];
    uint32_t placed = 0;
    for (uint32_t army = 0; army < ARCHERS_MAX_ARMIES; army++) {
        archers_army *a = &state->armies[army];
        const uint32_t takes_part = (seats >> army) % 2;
        a->first = (uint16_t)(state->units_count * placed / armies);
        a->size = (uint16_t)(state->units_count * (placed + takes_part) / armies - a->first);
        a->alive = a->size;
        if (takes_part) {
            const instep_fix angle = (instep_fix)(INSTEP_FIX_TAU * placed++ / armies);
            line_up(state, (uint8_t)army, INSTEP_FIX_PI + angle, armies);
        }
    }
}

static uint32_t taken_seats(const instep_tick *tick) {
    uint32_t seats = 0;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        seats |= tick->seats[seat] == INSTEP_SEAT_EMPTY ? 0 : 1u << seat;
    }
    return seats;
}

// Returns whether somebody has joined who has no army.
static bool admit_joiners(archers_state *state, const instep_tick *tick) {
    bool lacks_army = false;
    for (uint32_t i = 0; i < tick->event_count; i++) {
        if (tick->events[i].change == INSTEP_SEAT_JOINED) {
            archers_army *army = &state->armies[tick->events[i].seat];
            army->wins = 0;
            lacks_army = lacks_army || army->size == 0;
        }
    }
    return lacks_army;
}

static uint8_t find_winner(const archers_state *state) {
    uint8_t largest = ARCHERS_DRAW;
    uint32_t most = 0;
    uint32_t standing = 0;
    for (uint32_t army = 0; army < ARCHERS_MAX_ARMIES; army++) {
        const uint32_t alive = state->armies[army].alive;
        standing += alive > 0 ? 1 : 0;
        if (alive >= most) {
            largest = alive > most ? (uint8_t)army : ARCHERS_DRAW;
            most = alive;
        }
    }
    return standing < 2 || state->clock >= ARCHERS_ROUND_TIME ? largest : ARCHERS_UNDECIDED;
}

void archers_update_round(archers_state *state, const instep_tick *tick) {
    const bool start_over = admit_joiners(state, tick) && !state->blood_drawn;
    const bool decided = state->winner != ARCHERS_UNDECIDED;
    if (start_over || (decided && state->clock >= state->next_round)) {
        archers_deploy(state, tick->setup, taken_seats(tick));
    } else if (!decided) {
        state->winner = find_winner(state);
        if (state->winner != ARCHERS_UNDECIDED) {
            state->next_round = state->clock + ARCHERS_PAUSE_TIME;
        }
        if (state->winner < ARCHERS_MAX_ARMIES) {
            state->armies[state->winner].wins++;
        }
    }
}
