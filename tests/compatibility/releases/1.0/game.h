// A game written against release 1.0, which uses every member of that release's instep_game.
#ifndef TESTS_COMPATIBILITY_GAME_H
#define TESTS_COMPATIBILITY_GAME_H

#include <instep/game.h>

enum {
    RACE_SEATS = 4,
    RACE_EFFECT_BOOST = 1
};

#define RACE_RUNNER(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u32, seat)                                                                        \
    FIELD(instep_vec2, pos)
INSTEP_STRUCT(race_runner, RACE_RUNNER)

#define RACE(FIELD, ARRAY, LIST)                                                                   \
    FIELD(instep_rng, rng)                                                                         \
    FIELD(instep_u32, stray)                                                                       \
    ARRAY(instep_u32, boosts, RACE_SEATS)                                                          \
    LIST(race_runner, runners, RACE_SEATS, seat)
INSTEP_STRUCT(race, RACE)

#define RACE_HELD(FIELD, ARRAY, LIST) FIELD(instep_bool, running)
INSTEP_STRUCT(race_held, RACE_HELD)

#define RACE_COMMAND(FIELD, ARRAY, LIST) FIELD(instep_u8, boosts)
INSTEP_STRUCT(race_command, RACE_COMMAND)

// The setting `fault` plants a desync for the tools to report. At 1, the bot writes to the state,
// and at 2, `step` reads a static counter.
extern const instep_game race_game;
// The same rules, with the state behind `create`, `destroy`, `save` and `load`.
extern const instep_game saved_race_game;

#endif
