// The messages that a server sends to a client. docs/protocol.md has their bytes.
#ifndef PROTOCOL_DOWN_H
#define PROTOCOL_DOWN_H

#include <instep/client.h>

#include "base/build.h"
#include "protocol/framing.h"
#include "protocol/wire_format.h"
#include "sim/frame_queue.h"

typedef enum down_kind {
    DOWN_FRAME = 0,
    DOWN_CLOCK = 1,
    DOWN_WELCOME = 2,
    DOWN_LOBBY = 3,
    DOWN_START = 4,
    DOWN_FROM = 5,
    DOWN_PAUSE = 6,
    DOWN_WAITING = 7,
    DOWN_LATE = 8,
    DOWN_END = 9,         // there are no more frames; it has no body
    DOWN_SNAPSHOT = 10,   // on the bulk lane: a state to go on from
    DOWN_EVIDENCE = 11,   // on the bulk lane: the state of a desync's tick, unless it has aged out
    DOWN_BARE_FRAME = 12, // a relay's frame, whose check comes later
    DOWN_CHECKS = 13,
    DOWN_PAST = 14, // on the bulk lane
    DOWN_WANT = 15,
    DOWN_KINDS
} down_kind;

// The schedule has moved.
typedef struct down_clock {
    uint32_t seal_time; // of the next frame: the low bits of the server's clock, in WIRE_TIME_US
} down_clock;

// The first message of a session.
typedef struct down_welcome {
    uint64_t match_id;
    instep_setup setup;
    instep_late late;
    uint64_t last_tick;
    bool may_pause;
    bool under_way;
    uint32_t seat;
    instep_token token;
    bool relayed;
    build_info build; // the server's; under a relay, that of the player who brought the game
} down_welcome;

// A seat has been taken or given up before the start.
typedef struct down_lobby {
    uint32_t seat;
    char name[INSTEP_MAX_NAME_BYTES + 1]; // "" if the seat is free
} down_lobby;

// Frames follow from tick 1.
typedef struct down_start {
    uint32_t check; // of tick 0, unless the server is a relay
} down_start;

// Frames follow from the tick after `tick`. The bulk lane brings a snapshot of that tick, or, in a
// match that is joined by catching up, the last DOWN_PAST.
typedef struct down_from {
    uint64_t tick;
    uint64_t commands_landed;    // of this client's, up to that tick
    uint32_t inherited_commands; // of the seat's earlier owner, which will land before any more
    uint32_t old_frames;         // how many of those that follow were sealed some time ago
} down_from;

// The match is paused or resumed, after the frames so far.
typedef struct down_pause {
    bool paused;
    uint32_t seat; // INSTEP_NO_SEAT for the server
    // A player who joins during a pause is in no frame yet, so the name travels here.
    char name[INSTEP_MAX_NAME_BYTES + 1];
} down_pause;

typedef struct down_waiting {
    uint32_t seat; // that holds everyone up, or INSTEP_NO_SEAT
    bool loading;  // in the lobby: it is loading, rather than silent
} down_waiting;

typedef struct down_late {
    uint32_t inputs; // how many more of the client's came after their frame was sealed
} down_late;

// It ends in a byte that is not zero, unless the server withdrew it on its way.
typedef struct down_state {
    uint64_t tick;
    uint32_t check;
    build_info build; // of the game that made it
    // The roster and then the state, each as pack_put writes it. Evidence goes on with those of the
    // tick before, which are missing unless the client cannot have kept them.
    span packed;
    bool withdrawn;
} down_state;

// The checks of the oldest frames that have none. Without any, it says that no more will come.
typedef struct down_checks {
    check_basis basis;
    span checks; // four bytes each
} down_checks;

typedef enum past_start {
    PAST_GOES_ON = 0, // from the DOWN_SNAPSHOT or DOWN_PAST before
    PAST_RESUMES = 1, // from the last frame that the client was sent
    PAST_RESTARTS = 2 // from tick 0, as the game makes it
} past_start;

// Old frames, for a client to catch up on.
typedef struct down_past {
    past_start start;
    bool is_last;
    uint64_t match_tick; // which the client has to reach
    span packed;         // messages with frames and checks, as pack_put writes them
} down_past;

// A relay asks for a player's state.
typedef struct down_want {
    uint64_t tick;
} down_want;

// `kind` says which member is in use.
typedef struct down_message {
    down_kind kind;
    union {
        sealed_frame frame; // of DOWN_FRAME and DOWN_BARE_FRAME
        down_checks checks;
        down_past past;
        down_want want;
        down_clock clock;
        down_welcome welcome;
        down_lobby lobby;
        down_start start;
        down_from from;
        down_pause pause;
        down_waiting waiting;
        down_late late;
        down_state state; // of DOWN_SNAPSHOT and DOWN_EVIDENCE
    };
} down_message;

static inline lane down_lane(down_kind kind) {
    return kind == DOWN_SNAPSHOT || kind == DOWN_EVIDENCE || kind == DOWN_PAST ? LANE_BULK
                                                                               : LANE_LIVE;
}

void down_put(buffer *out, const down_message *message);
// False unless it is well formed for a match of `seat_count` seats. Spans point into `raw`.
bool down_get(const raw_message *raw, uint32_t seat_count, down_message *message);

#endif
