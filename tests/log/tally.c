#include "tests/log/tally.h"

#include <string.h>

uint64_t tally_steps;
tally_faults tally_fault;

static void init(void *memory, const instep_setup *setup) {
    tally_state *state = memory;
    instep_rng rng = instep_rng_seed(setup->seed);
    state->sum = setup->seed + tally_fault.wrong_init;
    state->ballast_count = (uint32_t)setup->settings[0];
    for (uint32_t i = 0; i < state->ballast_count; i++) {
        state->ballast[i] = instep_rng_u64(&rng);
    }
}

static void mint(tally_state *state, const tally_command *command) {
    if (state->coins_count == 8) {
        memmove(state->coins, state->coins + 1, --state->coins_count * sizeof state->coins[0]);
    }
    state->coins[state->coins_count++] = (tally_coin){++state->minted, command->mint * 16384};
}

static void step(void *memory, const instep_tick *tick) {
    tally_state *state = memory;
    const tally_held *held = tick->held;
    state->sum = state->sum * 31 + tick->dt_us + tick->event_count;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        state->sum += (uint64_t)held[seat].push * (seat + 1) + tick->seats[seat];
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        mint(state, tick->commands[i].data);
    }
    tally_steps++;
    if (tally_fault.during_step) {
        tally_fault.during_step();
    }
    if (tick->number > 0 && tick->number == tally_fault.overflow_tick) {
        state->coins_count = 9;
    }
    state->sum += tick->number == tally_fault.wrong_tick;
    state->sum += tally_fault.unsteady ? tally_steps : 0;
}

static const instep_setting settings[] = {{"ballast", "words of noise in the state", 0, 65536, 0}};

const instep_game tally_game = {
    .api = INSTEP_GAME_API,
    .name = "tally",
    .rules_version = 3,
    .state = INSTEP_TYPE(tally_state),
    .held = INSTEP_TYPE(tally_held),
    .command = INSTEP_TYPE(tally_command),
    .settings = settings,
    .setting_count = 1,
    .init = init,
    .step = step,
};
