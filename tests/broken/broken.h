// A game of drifting motes that is sound with `--set fault=0`, and has one planted fault for each
// other value.
#ifndef TESTS_BROKEN_BROKEN_H
#define TESTS_BROKEN_BROKEN_H

#include <instep/game.h>

typedef enum broken_fault {
    FAULT_NONE = 0,
    FAULT_GLOBAL = 1,         // motes[].id comes from a counter outside the state
    FAULT_STALE_CACHE = 2,    // wind comes from a static that is refreshed now and then
    FAULT_WALL_CLOCK = 3,     // motes[].born is the day of the real calendar
    FAULT_RAND = 4,           // motes[].pos.x comes from rand()
    FAULT_UNSET_SLOT = 5,     // motes[].age is not set at a spawn
    FAULT_ADDRESS_ORDER = 6,  // motes[].rank follows the order of heap addresses
    FAULT_DRAWING_WRITES = 7, // broken_draw, which the bot calls too, counts in `glow`
    FAULT_ARGUMENT_ORDER = 8, // motes[].pos takes two draws in one argument list
    FAULT_CONTRACTION = 9,    // heat is a * b + c, which some builds fuse
    FAULT_MATHS_LIBRARY = 10, // swing comes from sinf
    FAULT_LIST_OVERFLOW = 11, // the count of motes passes the capacity
    FAULT_CRASH = 12,         // step aborts on tick BROKEN_FATAL_TICK
    FAULT_HANG = 13,          // or never returns from it
    FAULT_SCRATCH = 14,       // tally starts from whatever scratch memory holds
    FAULT_PADDING = 15,       // tally sums a mote's raw bytes
    FAULT_UNSET_HEAP = 16,    // tally starts from whatever malloc returned
    FAULT_OWN_STATE = 17,     // validate refuses a state that step makes
    FAULT_COUNT
} broken_fault;

enum {
    BROKEN_MAX_MOTES = 16,
    BROKEN_SEATS = 8,
    BROKEN_SPAWN_TICKS = 10, // a mote is born on every tick that this divides
    BROKEN_FATAL_TICK = 130
};

#define BROKEN_MOTE(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u32, id)                                                                          \
    FIELD(instep_u8, rank)                                                                         \
    FIELD(instep_vec2, pos)                                                                        \
    FIELD(instep_u32, born)                                                                        \
    FIELD(instep_u32, age)
INSTEP_STRUCT(broken_mote, BROKEN_MOTE)

#define BROKEN_STATE(FIELD, ARRAY, LIST)                                                           \
    FIELD(instep_rng, rng)                                                                         \
    FIELD(instep_u32, last_id)                                                                     \
    FIELD(instep_u32, wind)                                                                        \
    FIELD(instep_u32, tally)                                                                       \
    FIELD(instep_u32, glow)                                                                        \
    FIELD(instep_f32, heat)                                                                        \
    FIELD(instep_f32, swing)                                                                       \
    ARRAY(instep_u32, score, BROKEN_SEATS)                                                         \
    LIST(broken_mote, motes, BROKEN_MAX_MOTES, id)
INSTEP_STRUCT(broken_state, BROKEN_STATE)

#define BROKEN_HELD(FIELD, ARRAY, LIST) FIELD(instep_i8, push)
INSTEP_STRUCT(broken_held, BROKEN_HELD)

#define BROKEN_COMMAND(FIELD, ARRAY, LIST) FIELD(instep_u8, points)
INSTEP_STRUCT(broken_command, BROKEN_COMMAND)

// Its settings are `fault`, and `from`: the first tick on which the fault acts.
extern const instep_game broken_game;

// Stands for a program's drawing code, given the state of `tick`.
void broken_draw(const broken_state *state, const instep_setup *setup, uint64_t tick);

#endif
