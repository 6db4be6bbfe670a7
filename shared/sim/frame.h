// A frame's body: what changed since the frame before, as a run of records. The same bytes go on
// the wire and into logs. A record starts with the varint seat * 4 + kind, and goes on with
//   held:    the encoded held input, whose size the game fixes
//   command: a varint size and the encoded command
//   seat:    an instep_seat_change in one byte; a join adds a varint size and the name
#ifndef SIM_FRAME_H
#define SIM_FRAME_H

#include <instep/game.h>

#include "base/bytes.h"

enum {
    FRAME_MAX_BYTES = 256 * 1024,
    FRAME_MAX_COMMANDS = 4096
};

typedef enum record_kind {
    RECORD_HELD = 0,
    RECORD_COMMAND = 1,
    RECORD_SEAT = 2
} record_kind;

typedef struct frame_record {
    record_kind kind;
    uint32_t seat;
    instep_seat_change change; // of a seat record
    span bytes;                // the held input, the command, or the name of one who joins
} frame_record;

// A frame as the server sealed it.
typedef struct sealed_frame {
    span body;
    uint32_t check; // the low 32 bits of the hash of the server's state after it
} sealed_frame;

void frame_put(buffer *body, const frame_record *record);

// Reads the next record. Returns false at the end, and on bad bytes, which fail the reader.
bool frame_next(reader *body, size_t held_size, frame_record *record);

#endif
