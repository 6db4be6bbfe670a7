// archers as a whole: the field, the order of a step, and which states are valid.
#include "games/archers/rules.h"

enum {
    MIN_HALF_SIZE = INSTEP_FIX(600),
    HALF_SIZE_FOR_ONE = 11, // the field's area grows in proportion to the units
    MAX_DT = INSTEP_FIX_ONE,
    COMPUTER_ORDER_INTERVAL = INSTEP_FIX_ONE
};

static const instep_setting settings[ARCHERS_SETTING_COUNT] = {
    [ARCHERS_SETTING_UNITS] = {"units", "units in all, shared out among the armies",
                               2 * ARCHERS_MAX_ARMIES, ARCHERS_MAX_UNITS, 2000}};

static void init(void *memory, const instep_setup *setup) {
    archers_state *state = memory;
    const instep_fix units = instep_fix_from_int((int32_t)setup->settings[ARCHERS_SETTING_UNITS]);
    state->rng = instep_rng_seed(setup->seed);
    state->half_size =
        instep_fix_clamp(HALF_SIZE_FOR_ONE * instep_fix_sqrt(units), MIN_HALF_SIZE, MAX_HALF_SIZE);
    archers_deploy(state, setup, (1u << setup->players) - 1);
}

// An army whose seat is empty fights on by itself. One whose player is away keeps its orders.
static void command_for_empty_seats(archers_state *state, const instep_tick *tick, uint32_t squad) {
    for (uint32_t army = 0; army < ARCHERS_MAX_ARMIES; army++) {
        archers_command command = {0};
        if ((army >= tick->setup->seat_count || tick->seats[army] == INSTEP_SEAT_EMPTY) &&
            archers_plan_attack(state, army, squad, &command)) {
            archers_apply_order(state, army, &command);
        }
    }
}

static void step(void *memory, const instep_tick *tick) {
    archers_state *state = memory;
    const instep_fix dt = instep_fix_clamp(tick->dt, 0, MAX_DT);
    const instep_fix previous_clock = state->clock;
    state->clock += dt;
    for (uint32_t i = 0; i < tick->command_count; i++) {
        archers_apply_order(state, tick->commands[i].seat, tick->commands[i].data);
    }
    if (previous_clock / COMPUTER_ORDER_INTERVAL != state->clock / COMPUTER_ORDER_INTERVAL) {
        command_for_empty_seats(state, tick,
                                (uint32_t)(previous_clock / COMPUTER_ORDER_INTERVAL) % SQUADS);
    }
    archers_march(state, tick->scratch, dt, tick->number);
    archers_volley(state, tick->scratch, previous_clock);
    archers_update_round(state, tick);
}

static bool round_is_valid(const archers_state *state) {
    const instep_fix latest = 2 * ARCHERS_ROUND_TIME;
    return state->half_size >= MIN_HALF_SIZE && state->half_size <= MAX_HALF_SIZE &&
           state->clock >= 0 && state->clock <= latest && state->next_round >= 0 &&
           state->next_round <= latest &&
           (state->winner < ARCHERS_MAX_ARMIES || state->winner >= ARCHERS_DRAW);
}

static bool validate(const void *memory, const instep_setup *setup) {
    const archers_state *state = memory;
    bool valid =
        round_is_valid(state) && state->units_count == setup->settings[ARCHERS_SETTING_UNITS];
    for (uint32_t i = 0; valid && i < ARCHERS_MAX_ARMIES; i++) {
        valid = (uint32_t)state->armies[i].first + state->armies[i].size <= state->units_count;
    }
    for (uint32_t i = 0; valid && i < state->units_count; i++) {
        const archers_unit *unit = &state->units[i];
        valid = unit->army < ARCHERS_MAX_ARMIES &&
                instep_vec2_within(unit->pos, instep_vec2_of(0, 0), 2 * MAX_HALF_SIZE);
    }
    for (uint32_t i = 0; valid && i < state->arrows_count; i++) {
        valid = state->arrows[i].archer < state->units_count;
    }
    return valid;
}

const instep_game archers_game = {
    .api = INSTEP_GAME_API,
    .name = "archers",
    .rules_version = 1,
    .max_players = ARCHERS_MAX_ARMIES,
    .state = INSTEP_TYPE(archers_state),
    .command = INSTEP_TYPE(archers_command),
    .settings = settings,
    .setting_count = ARCHERS_SETTING_COUNT,
    .scratch_size = sizeof(archers_grid),
    .init = init,
    .step = step,
    .validate = validate,
    .bot = archers_bot,
    .bot_memory_size = sizeof(archers_bot_memory),
};
