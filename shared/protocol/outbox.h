// The sending end of a stream. Bytes are split into pieces. Each piece is sent a bounded number of
// times without waiting, and again only when a selective ack proves that every copy was lost. So a
// dead link is sent nothing but new bytes.
#ifndef PROTOCOL_OUTBOX_H
#define PROTOCOL_OUTBOX_H

#include "protocol/stream.h"

// Starts from zero. Append to `data.bytes`.
typedef struct outbox {
    fifo data;            // from `ack_offset` on
    fifo pieces;          // likewise
    int64_t ack_offset;   // the peer has everything before this offset
    int64_t send_offset;  // pieces cover everything before this one
    size_t settled;       // this many pieces at the front have no copy left to send
    int64_t needed_bytes; // in pieces that have never been sent, or are known to be lost

    // Of pieces that travelled only in large packets. The reader clears these.
    bool large_arrived, large_lost;
} outbox;

// Neighbouring pieces that go out together.
typedef struct segment {
    int64_t offset;
    span bytes;
    size_t first_piece, piece_count;
} segment;

void outbox_free(outbox *out);

static inline size_t outbox_backlog(const outbox *out) {
    return fifo_size(&out->data);
}

// Splits new bytes into pieces, each to be sent `copies` times.
void outbox_split(outbox *out, uint8_t copies);
// Leaves at most this many copies of a needed piece to be sent, and one fewer of any other.
void outbox_limit_copies(outbox *out, uint8_t most);

// Takes one copy of the next pieces that are due, up to `room` bytes. A pass over the stream starts
// with *cursor at 0, and takes each piece at most once. Returns false if none is left or fits.
bool outbox_take(outbox *out, size_t *cursor, size_t room, int64_t now_us, segment *taken);
// Whether the pass has pieces left.
bool outbox_has_due(outbox *out, size_t *cursor);
// Notes that a segment just taken went in a small packet.
void outbox_sent_small(outbox *out, const segment *taken);

// Forgets what the peer has up to `ack_offset`, which must not be past `send_offset`.
void outbox_acknowledge(outbox *out, int64_t ack_offset);
// Any piece last sent before `settled_us` that the ack lacks is lost, and gets `copies` more.
void outbox_repair(outbox *out, const selective_ack *ack, int64_t settled_us, uint8_t copies);

// When the oldest piece that the peer lacks was first sent. False if there is none.
bool outbox_waiting_since(const outbox *out, int64_t *sent_us);

#endif
