// Who sits where and what they hold, as the frames so far have it. It needs only sizes, and no
// game.
#ifndef SIM_ROSTER_H
#define SIM_ROSTER_H

#include <instep/match.h>

#include "sim/frame.h"

// Three arrays by seat, in one block so that a copy is one memcpy.
typedef struct roster {
    uint32_t seat_count;
    size_t held_size;
    instep_seat *seats; // the start of the block
    uint8_t *statuses;  // the same statuses again, in the form that `step` is given
    uint8_t *held;      // encoded
} roster;

// Every seat starts empty. False if out of memory.
bool roster_open(roster *r, uint32_t seat_count, size_t held_size);
void roster_close(roster *r);
void roster_clear(roster *r);
void roster_copy(roster *to, const roster *from);

static inline span roster_held(const roster *r, uint32_t seat) {
    return (span){r->held + seat * r->held_size, r->held_size};
}

void roster_hold(roster *r, uint32_t seat, span encoded);
// Applies a seat record from the frame of `tick`. Fails if it cannot follow the seat's status.
instep_status roster_change(roster *r, const frame_record *record, uint64_t tick,
                            instep_error *error);

// Applies a whole frame that is known to be sound.
void roster_apply(roster *r, span frame, uint64_t tick);

// Replaces the contents of `out` with a status byte for each seat, followed, unless the seat is
// empty, by a name and the held input.
void roster_encode(const roster *r, buffer *out);
// The most that that can give.
static inline size_t roster_max_encoded_size(uint32_t seat_count, size_t held_size) {
    return seat_count * (2 + INSTEP_MAX_NAME_BYTES + held_size);
}
// False if the bytes make no sense.
bool roster_decode(roster *r, span encoded);

#endif
