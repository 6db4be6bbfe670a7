#include "tests/match/tally.h"

#include <stdlib.h>
#include <string.h>

static tally_copy copies[TALLY_COPIES];

static void *create(tally_copy *copy, const instep_setup *setup) {
    tally *state = copy->game.single_world ? &copy->global : malloc(sizeof *state);
    *state = (tally){.sum = setup->seed};
    if (++copy->worlds > copy->most_worlds) {
        copy->most_worlds = copy->worlds;
    }
    return state;
}

static void destroy(tally_copy *copy, void *state) {
    copy->worlds--;
    if (state != &copy->global) {
        free(state);
    }
}

static void step(tally_copy *copy, tally *state, const instep_tick *tick) {
    const ledger_held *held = tick->held;
    copy->steps++;
    state->tick = tick->number;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        state->held[seat] = held[seat].value;
        state->sum += (held[seat].value + tick->seats[seat]) * (tick->number + seat);
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        state->commands[tick->commands[i].seat]++;
    }
    if (tick->number == copy->fault_tick) {
        copy->fault_tick = 0;
        state->sum++;
    }
}

static size_t save(tally_copy *copy, const void *state, void *bytes, size_t capacity) {
    tally saved = *(const tally *)state;
    saved.sum += copy->lies;
    if (capacity >= sizeof saved) {
        copy->saves++;
        memcpy(bytes, &saved, sizeof saved);
    }
    return sizeof saved;
}

static bool load(tally_copy *copy, tally *state, const void *bytes, size_t size) {
    if (size != sizeof *state) {
        return false;
    }
    copy->loads++;
    const uint64_t sum = state->sum;
    memcpy(state, bytes, size);
    if (copy->forgets) {
        state->sum = sum;
    }
    return true;
}

static uint64_t hash(const void *state) {
    const tally *t = state;
    uint64_t digest = t->sum * 31 + t->tick;
    for (size_t seat = 0; seat < 8; seat++) {
        digest = (digest * 31 + t->held[seat]) * 31 + t->commands[seat];
    }
    return digest;
}

#define COPY(n)                                                                                    \
    static void *create##n(const instep_setup *setup) {                                            \
        return create(&copies[n], setup);                                                          \
    }                                                                                              \
    static void destroy##n(void *state) {                                                          \
        destroy(&copies[n], state);                                                                \
    }                                                                                              \
    static void step##n(void *state, const instep_tick *tick) {                                    \
        step(&copies[n], state, tick);                                                             \
    }                                                                                              \
    static size_t save##n(const void *state, void *bytes, size_t capacity) {                       \
        return save(&copies[n], state, bytes, capacity);                                           \
    }                                                                                              \
    static bool load##n(void *state, const void *bytes, size_t size) {                             \
        return load(&copies[n], state, bytes, size);                                               \
    }                                                                                              \
    static const instep_game code##n = {.create = create##n,                                       \
                                        .destroy = destroy##n,                                     \
                                        .step = step##n,                                           \
                                        .save = save##n,                                           \
                                        .load = load##n};
COPY(0)
COPY(1)
COPY(2)
COPY(3)
COPY(4)
COPY(5)

tally_copy *tally_make(uint32_t index, unsigned traits) {
    static const instep_game *const code[TALLY_COPIES] = {&code0, &code1, &code2,
                                                          &code3, &code4, &code5};
    instep_game game = *code[index];
    game.api = INSTEP_GAME_API;
    game.name = "tally";
    game.max_players = 8;
    game.held = INSTEP_TYPE(ledger_held);
    game.command = INSTEP_TYPE(ledger_command);
    game.single_world = (traits & TALLY_GLOBAL) != 0;
    game.state = traits & TALLY_DESCRIBED ? INSTEP_TYPE(tally) : NULL;
    game.hash = traits & TALLY_HASH ? hash : NULL;
    if (!(traits & TALLY_SAVE)) {
        game.save = NULL;
        game.load = NULL;
    }
    copies[index] = (tally_copy){.game = game};
    return &copies[index];
}
