// What the streams carry. A message is the varint size * 16 + kind, then that many bytes.
#ifndef PROTOCOL_MESSAGES_H
#define PROTOCOL_MESSAGES_H

#include <instep/client.h>

#include "base/build.h"
#include "protocol/channel.h"
#include "sim/rules.h"

// From the server. Numbers are varints unless a width is given.
typedef enum down_kind {
    DOWN_FRAME = 0,     // check (4 bytes), body
    DOWN_CLOCK = 1,     // when the next frame is sealed (4 bytes of wire time), if not on schedule
    DOWN_WELCOME = 2,   // a `welcome`
    DOWN_LOBBY = 3,     // seat (2 bytes), then the name of who waits there, or nothing
    DOWN_START = 4,     // check of tick 0; frames follow from tick 1
    DOWN_FROM = 5,      // tick, commands landed: a snapshot is coming, and frames follow from there
    DOWN_PAUSE = 6,     // paused, seat: after the frames so far
    DOWN_WAITING = 7,   // seat that holds everyone up
    DOWN_LATE = 8,      // how many more of the client's inputs came late
    DOWN_END = 9,       // no more frames
    DOWN_SNAPSHOT = 10, // bulk: tick, packed roster, packed state
    DOWN_EVIDENCE = 11  // bulk: the same, for the tick of a desync; missing if it has aged out
} down_kind;

// From a client.
typedef enum up_kind {
    UP_IDLE = 0,     // nothing, but its arrival is timed like an input's
    UP_NEXT = 1,     // the input since the last tick named is for the tick after that one
    UP_AT = 2,       // tick: it is for this tick, and so is any earlier input meant for a later one
    UP_HELD = 3,     // the encoded held input
    UP_COMMAND = 4,  // an encoded command
    UP_PAUSE = 5,    // paused
    UP_DESYNC = 6,   // tick, last agreed tick, loop
    UP_SNAPSHOT = 7, // how many it has been told of: please send another
    UP_LEAVE = 8,
    UP_EVIDENCE = 9 // bulk: tick, its packed state, the packed state before it
} up_kind;

enum {
    // What a client may have on its way or waiting for a frame. The server drops one that has more.
    MAX_PENDING_HELDS = INSTEP_MAX_DELAY_S * INSTEP_MAX_TICK_RATE,
    MAX_PENDING_COMMANDS = 1024,
    MAX_PENDING_COMMAND_BYTES = 64 * 1024,
    // A desync log has this many frames either side of the bad tick, where they are known.
    CONTEXT_FRAMES = 30
};

typedef struct message {
    uint8_t kind;
    reader body;
    size_t size; // with its head: what to consume afterwards
} message;

typedef enum message_state {
    MESSAGE_WHOLE,
    MESSAGE_PARTIAL, // `size` is 0 until its head has come
    MESSAGE_TOO_LARGE
} message_state;

// Looks at the next message without consuming it.
message_state message_peek(const inbox *in, size_t most_bytes, message *next);

// Starts a message whose body, of `size` bytes, the caller appends.
void message_begin(buffer *out, unsigned kind, size_t size);
void message_put(buffer *out, unsigned kind, span body);
// A message of up to three varints.
void message_put_numbers(buffer *out, unsigned kind, size_t count, const uint64_t *numbers);

static inline buffer *lane_of(channel *c, lane on) {
    return &c->out[on].data.bytes;
}

// The most that a bulk message may take in a match whose snapshots are this large. It has room for
// two of them, since a client's evidence may hold two states.
static inline size_t bulk_limit(size_t snapshot_bytes) {
    return 2 * (snapshot_bytes + snapshot_bytes / 64) + 256 * 1024;
}

// A seat or INSTEP_NO_SEAT, as a number.
static inline uint64_t seat_number(uint32_t seat) {
    return (uint32_t)(seat + 1);
}

static inline void put_seat(buffer *out, uint32_t seat) {
    put_varint(out, seat_number(seat));
}

static inline uint32_t get_seat(reader *in, uint32_t seat_count) {
    return get_bounded(in, seat_count) - 1;
}

typedef struct welcome {
    uint64_t match_id;
    instep_setup setup;
    instep_late late;
    uint64_t last_tick;
    bool may_pause;
    bool under_way;
    uint32_t seat;
    instep_token token;
    build_info build; // the server's
} welcome;

void welcome_put(buffer *out, const welcome *w);
welcome welcome_get(reader *in);

#endif
