// archers: a battle of up to 20,000 units. This is its state and input, for those who draw or read
// it.
//
// The field is a square round the origin. Lengths are in units of about a pixel and times in
// seconds. Armies are numbered like the seats that command them.
#ifndef GAMES_ARCHERS_ARCHERS_H
#define GAMES_ARCHERS_ARCHERS_H

#include <instep/game.h>

enum {
    ARCHERS_MAX_ARMIES = 8,
    ARCHERS_MAX_UNITS = 20000,
    ARCHERS_MAX_ARROWS = 8192,
    ARCHERS_FULL_HEALTH = 100,
    ARCHERS_RANGE = INSTEP_FIX(224),
    ARCHERS_ROUND_TIME = INSTEP_FIX(300), // after which the largest army wins
    ARCHERS_PAUSE_TIME = INSTEP_FIX(6)    // between rounds
};

// Indices into instep_setup.settings.
enum {
    ARCHERS_SETTING_UNITS,
    ARCHERS_SETTING_COUNT
};

// Values of archers_state.winner that are not an army.
enum {
    ARCHERS_DRAW = 254,
    ARCHERS_UNDECIDED = 255
};

typedef enum archers_order {
    ARCHERS_STAND,  // shoot at whatever comes in range
    ARCHERS_MOVE,   // walk to the goal without shooting, then stand
    ARCHERS_ATTACK, // shoot while walking to the goal, and halt while an enemy is close
    ARCHERS_ORDER_COUNT
} archers_order;

// Bits of archers_unit.flags.
enum {
    ARCHERS_ENGAGED = 1,  // its last target was close
    ARCHERS_SELECTED = 2, // its army's last order was for it
    ARCHERS_WAITING = 4   // its attack is held up by those in front
};

// Sixteen bytes, without padding. The fallen stay in the list, with no health, so a unit's index
// names it for a whole round.
#define ARCHERS_UNIT(FIELD, ARRAY, LIST)                                                           \
    FIELD(instep_vec2, pos)                                                                        \
    FIELD(instep_i16, goal_x) /* in whole units */                                                 \
    FIELD(instep_i16, goal_y)                                                                      \
    FIELD(instep_u8, health)                                                                       \
    FIELD(instep_u8, army)                                                                         \
    FIELD(instep_u8, order) /* an archers_order */                                                 \
    FIELD(instep_u8, flags)
INSTEP_STRUCT(archers_unit, ARCHERS_UNIT)

// An arrow's fields do not change in flight. Its position is worked out from the state's clock.
#define ARCHERS_ARROW(FIELD, ARRAY, LIST)                                                          \
    FIELD(instep_u16, archer) /* the index of the unit that shot it */                             \
    FIELD(instep_u16, flight) /* how long it flies: an instep_fix below 1 */                       \
    FIELD(instep_fix, lands)  /* on the clock */                                                   \
    FIELD(instep_i16, from_x) /* in whole units */                                                 \
    FIELD(instep_i16, from_y)                                                                      \
    FIELD(instep_i16, to_x)                                                                        \
    FIELD(instep_i16, to_y)
INSTEP_STRUCT(archers_arrow, ARCHERS_ARROW)

// An army's units are the `size` in the list from `first` on. An army that has no part in this
// round has a size of 0.
#define ARCHERS_ARMY(FIELD, ARRAY, LIST)                                                           \
    FIELD(instep_u16, first)                                                                       \
    FIELD(instep_u16, size)                                                                        \
    FIELD(instep_u16, alive)                                                                       \
    FIELD(instep_u16, wins)
INSTEP_STRUCT(archers_army, ARCHERS_ARMY)

#define ARCHERS_STATE(FIELD, ARRAY, LIST)                                                          \
    FIELD(instep_rng, rng)                                                                         \
    FIELD(instep_fix, half_size)  /* the edges are this far from the origin */                     \
    FIELD(instep_fix, clock)      /* since the round began */                                      \
    FIELD(instep_fix, next_round) /* on the clock, once there is a winner */                       \
    FIELD(instep_u16, round)      /* from 1; wraps */                                              \
    FIELD(instep_u8, winner)                                                                       \
    FIELD(instep_bool, blood_drawn)                                                                \
    ARRAY(archers_army, armies, ARCHERS_MAX_ARMIES)                                                \
    LIST(archers_unit, units, ARCHERS_MAX_UNITS)                                                   \
    LIST(archers_arrow, arrows, ARCHERS_MAX_ARROWS, archer)
INSTEP_STRUCT(archers_state, ARCHERS_STATE)

// How a command names its units, counting from the army's first.
typedef enum archers_form {
    ARCHERS_SAME,  // those of the army's last order
    ARCHERS_RUNS,  // each byte is a number of units: to skip, to take, to skip, and so on
    ARCHERS_BITMAP // a bit for each unit, low bits first
} archers_form;

// An order. The units keep their places in the group, whose centre goes to the point.
#define ARCHERS_COMMAND(FIELD, ARRAY, LIST)                                                        \
    FIELD(instep_u16, round) /* an order for another round is ignored */                           \
    FIELD(instep_u8, order)  /* an archers_order */                                                \
    FIELD(instep_u8, form)   /* an archers_form */                                                 \
    FIELD(instep_i16, x)     /* in whole units */                                                  \
    FIELD(instep_i16, y)                                                                           \
    LIST(instep_u8, selection, ARCHERS_MAX_UNITS / 8)
INSTEP_STRUCT(archers_command, ARCHERS_COMMAND)

extern const instep_game archers_game;

// Names the chosen units of an army in `command`, in whichever form is shorter. `chosen` is indexed
// like state->units.
void archers_select(archers_command *command, const archers_state *state, uint32_t army,
                    const bool *chosen);

#endif
