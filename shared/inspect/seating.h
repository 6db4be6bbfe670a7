// Who sits where and what they hold, followed through a log without the game's code.
#ifndef INSPECT_SEATING_H
#define INSPECT_SEATING_H

#include "log/reader.h"

// Large, so allocate it. Starts from zero, with every seat empty.
typedef struct seating {
    instep_seat seats[INSTEP_MAX_SEATS]; // one who has left keeps the name until another joins
    uint8_t held[INSTEP_MAX_SEATS][INSTEP_MAX_HELD_BYTES];
} seating;

// Both return false if the bytes make no sense for this log.
bool seating_load(seating *s, const log_file *file, span roster);
bool seating_apply(seating *s, const log_file *file, const frame_record *record);

// The event that tells of a seat change.
instep_event_kind seating_event(instep_seat_change change);

#endif
