// How a relay has states without the game: it asks a player who agreed with the tick's hash, and
// asks another if that one stalls or lies.
#ifndef SERVER_CORE_REFEREE_DONATIONS_H
#define SERVER_CORE_REFEREE_DONATIONS_H

#include "base/clock.h"
#include "server/core/referee/referee.h"
#include "server/core/referee/votes.h"
#include "sim/history.h"

enum {
    MOST_DONATIONS = 8,
    DONORS_PER_STATE = 3
};

typedef struct donor {
    build_info build;
    int64_t active_us; // when it was last asked with nothing else to send, or sent part of a state
    uint32_t faults;   // in a row, and of late
    int64_t faulted_us;
    bool has_lied;
    uint32_t doubts; // states of its that a client refused, which may be that client's fault
} donor;

// One state that has been asked for.
typedef struct donation {
    bool in_use;
    state_answer answer;
    uint64_t tick, hash;
    buffer roster, state;
    uint32_t asked[DONORS_PER_STATE], asked_count; // seats
    bool is_owed[DONORS_PER_STATE];                // that one has yet to answer
    uint32_t giver; // once it is ready; INSTEP_NO_SEAT if it has left
    build_info build;
    int64_t opened_us, asked_us, used_us;
} donation;

// Set the first seven fields, and leave the rest zero.
typedef struct donations {
    const votes *votes;
    const frame_queue *frames;
    const history *settled; // the rosters and hashes of recent ticks
    const steady_clock *clock;
    fifo *findings;
    size_t max_state_bytes;
    bool can_verify; // a state's hash is that of its bytes

    donor *donors; // by seat
    donation at[MOST_DONATIONS];
} donations;

// False if out of memory. Close it either way.
bool donations_open(donations *d);
void donations_close(donations *d);
// The seat has a new owner with this build, or, for NULL, none.
void donations_reset_donor(donations *d, uint32_t seat, const build_info *build);

// As referee_request_state.
state_answer donations_request(donations *d, uint64_t tick, snapshot *state, build_info *build);
// Finds a state from `earliest` on for a client to start from, and gives its tick. With STATE_GONE
// the tick is that of an older one, or UINT64_MAX. It is never from a tie: a copy of one side would
// vote with that side, and so seem to prove it right.
state_answer donations_request_start(donations *d, uint64_t earliest, uint64_t *tick);
// A client has found that the state of this tick does not load to the agreed hash.
void donations_discredit(donations *d, uint64_t tick);

void donations_note_progress(donations *d, uint32_t seat);
// Takes a player's answer, which is ignored unless it was asked for.
void donations_take(donations *d, uint32_t seat, uint64_t tick, span packed);
// Passes over those who stall, and frees what nobody wants.
void donations_update(donations *d);

#endif
