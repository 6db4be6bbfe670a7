// A game that writes down what it is given, so that a test can read what happened from the state.
#ifndef TESTS_MATCH_LEDGER_H
#define TESTS_MATCH_LEDGER_H

#include <instep/game.h>

enum {
    LEDGER_SEATS = 40,
    LEDGER_BALLAST = 125000,
    LEDGER_FILLER = 8400
};

#define LEDGER_HELD(FIELD, ARRAY, LIST) FIELD(instep_u32, value)
INSTEP_STRUCT(ledger_held, LEDGER_HELD)

// A seat numbers its commands from 0. Each makes an effect.
#define LEDGER_COMMAND(FIELD, ARRAY, LIST)                                                         \
    FIELD(instep_u32, serial)                                                                      \
    LIST(instep_u8, filler, LEDGER_FILLER)
INSTEP_STRUCT(ledger_command, LEDGER_COMMAND)

#define LEDGER_SEAT(FIELD, ARRAY, LIST)                                                            \
    FIELD(instep_u32, held)                                                                        \
    FIELD(instep_u64, held_tick)                                                                   \
    FIELD(instep_u32, commands)                                                                    \
    FIELD(instep_u64, command_tick)                                                                \
    ARRAY(instep_u64, change_tick, 4) /* the last of each instep_seat_change */
INSTEP_STRUCT(ledger_seat, LEDGER_SEAT)

#define LEDGER(FIELD, ARRAY, LIST)                                                                 \
    FIELD(instep_u64, sum)                                                                         \
    FIELD(instep_u64, elapsed_us)                                                                  \
    FIELD(instep_u32, misordered)                                                                  \
    LIST(ledger_seat, seats, LEDGER_SEATS)                                                         \
    LIST(instep_u32, ballast, LEDGER_BALLAST)
INSTEP_STRUCT(ledger, LEDGER)

// Settings: "ballast", a number of random words that make the state large, and "overflow", the tick
// on which a list is pushed past its capacity.
extern const instep_game ledger_game;

#endif
