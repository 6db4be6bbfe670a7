#include "game.h"

#include <stdlib.h>
#include <string.h>

enum {
    SETTING_SPEED,
    SETTING_FAULT
};

static void init(void *state, const instep_setup *setup) {
    ((race *)state)->rng = instep_rng_seed(setup->seed);
}

// A runner stays on the track when its player leaves, and goes to whoever takes the seat next.
static void add_runner(race *r, uint32_t seat) {
    for (uint32_t i = 0; i < r->runners_count; i++) {
        if (r->runners[i].seat == seat) {
            return;
        }
    }
    if (r->runners_count < RACE_SEATS) {
        r->runners[r->runners_count++] = (race_runner){.seat = seat};
    }
}

static void step(void *state, const instep_tick *tick) {
    race *r = state;
    for (uint32_t i = 0; i < tick->event_count; i++) {
        if (tick->events[i].change == INSTEP_SEAT_JOINED) {
            add_runner(r, tick->events[i].seat);
        }
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        const instep_command *given = &tick->commands[i];
        r->boosts[given->seat] += ((const race_command *)given->data)->boosts;
        instep_emit(tick, (instep_effect){.kind = RACE_EFFECT_BOOST,
                                          .key = r->boosts[given->seat],
                                          .value = (int32_t)given->seat});
    }
    instep_vec2 *stride = tick->scratch;
    *stride = instep_vec2_scale(
        instep_vec2_from_angle(instep_rng_range(&r->rng, 0, INSTEP_FIX_ONE)),
        instep_fix_mul(tick->dt, INSTEP_FIX(tick->setup->settings[SETTING_SPEED])));
    for (uint32_t i = 0; i < r->runners_count; i++) {
        race_runner *runner = &r->runners[i];
        if (tick->seats[runner->seat] == INSTEP_SEAT_PLAYING &&
            ((const race_held *)tick->held)[runner->seat].running) {
            runner->pos = instep_vec2_add(runner->pos, *stride);
        }
    }
    if (tick->setup->settings[SETTING_FAULT] == 2) {
        static uint32_t steps;
        r->stray = ++steps;
    }
}

static bool validate(const void *state, const instep_setup *setup) {
    const race *r = state;
    for (uint32_t i = 0; i < r->runners_count; i++) {
        if (r->runners[i].seat >= setup->seat_count) {
            return false;
        }
    }
    return true;
}

static bool play(const void *state, const instep_bot *bot) {
    uint32_t *turns = bot->memory;
    ++*turns;
    if (bot->setup->settings[SETTING_FAULT] == 1 && *turns == 10) {
        ((race *)state)->stray++;
    }
    ((race_held *)bot->held)->running = instep_rng_below(bot->rng, 4) > 0;
    ((race_command *)bot->command)->boosts = 1;
    return *turns % 2 == 0;
}

static void *create(const instep_setup *setup) {
    race *r = calloc(1, sizeof *r);
    if (r) {
        init(r, setup);
    }
    return r;
}

static size_t save(const void *state, void *bytes, size_t capacity) {
    if (capacity >= sizeof(race)) {
        memcpy(bytes, state, sizeof(race));
    }
    return sizeof(race);
}

static bool load(void *state, const void *bytes, size_t size) {
    if (size == sizeof(race)) {
        memcpy(state, bytes, size);
    }
    return size == sizeof(race);
}

static const instep_setting settings[] = {{"speed", "units a second", 1, 100, 10},
                                          {"fault", "which desync to plant", 0, 2, 0}};

#define RACE_RULES                                                                                 \
    .api = INSTEP_GAME_API, .name = "race", .rules_version = 1, .max_players = RACE_SEATS,         \
    .state = INSTEP_TYPE(race), .held = INSTEP_TYPE(race_held),                                    \
    .command = INSTEP_TYPE(race_command), .settings = settings, .setting_count = 2,                \
    .scratch_size = sizeof(instep_vec2), .step = step, .validate = validate, .bot = play,          \
    .bot_memory_size = sizeof(uint32_t)

const instep_game race_game = {RACE_RULES, .init = init};
const instep_game saved_race_game = {RACE_RULES, .create = create, .destroy = free, .save = save,
                                     .load = load};

INSTEP_MODULE(race_game)
