#include "tests/match/ledger.h"

static void init(void *state, const instep_setup *setup) {
    ledger *book = state;
    instep_rng rng = instep_rng_seed(setup->seed);
    book->seats_count = setup->seat_count;
    book->ballast_count = (uint32_t)setup->settings[0];
    for (uint32_t i = 0; i < book->ballast_count; i++) {
        book->ballast[i] = (uint32_t)instep_rng_u64(&rng);
    }
}

static void note_command(ledger *book, const instep_command *given, const instep_tick *tick) {
    const ledger_command *command = given->data;
    ledger_seat *seat = &book->seats[given->seat];
    book->misordered += command->serial != seat->commands;
    book->sum += command->filler_count;
    seat->commands++;
    seat->command_tick = tick->number;
    instep_emit(tick, (instep_effect){.kind = given->seat, .key = command->serial});
}

static void step(void *state, const instep_tick *tick) {
    ledger *book = state;
    const ledger_held *held = tick->held;
    book->elapsed_us += tick->dt_us;
    for (uint32_t i = 0; i < tick->event_count; i++) {
        book->seats[tick->events[i].seat].change_tick[tick->events[i].change] = tick->number;
    }
    for (uint32_t i = 0; i < tick->setup->seat_count; i++) {
        ledger_seat *seat = &book->seats[i];
        seat->held_tick = seat->held == held[i].value ? seat->held_tick : tick->number;
        seat->held = held[i].value;
        book->sum = book->sum * 31 + seat->held;
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        note_command(book, &tick->commands[i], tick);
    }
    if ((int64_t)tick->number == tick->setup->settings[1]) {
        book->ballast_count = LEDGER_BALLAST + 1;
    }
}

static const instep_setting settings[] = {{"ballast", "words of ballast", 0, LEDGER_BALLAST, 0},
                                          {"overflow", "tick of overflow", 0, INT32_MAX, 0}};

const instep_game ledger_game = {.api = INSTEP_GAME_API,
                                 .name = "ledger",
                                 .rules_version = 1,
                                 .max_players = LEDGER_SEATS,
                                 .state = INSTEP_TYPE(ledger),
                                 .held = INSTEP_TYPE(ledger_held),
                                 .command = INSTEP_TYPE(ledger_command),
                                 .settings = settings,
                                 .setting_count = 2,
                                 .init = init,
                                 .step = step};
