#include "protocol/outbox.h"

#include <assert.h>

enum {
    MAX_PIECES = 4096
};

typedef struct piece {
    int64_t offset;
    int64_t first_sent_us, last_sent_us;
    uint16_t size;
    uint8_t copies_left;
    bool sent, received;
    bool needed;     // no copy of it is known to be on its way
    bool went_small; // some copy travelled in a small packet
} piece;

static piece *pieces_of(const outbox *out) {
    return fifo_front(&out->pieces);
}

static size_t piece_count(const outbox *out) {
    return fifo_size(&out->pieces) / sizeof(piece);
}

void outbox_free(outbox *out) {
    fifo_free(&out->data);
    fifo_free(&out->pieces);
}

void outbox_split(outbox *out, uint8_t copies) {
    const int64_t end =
        out->ack_offset + min_i64((int64_t)outbox_backlog(out), STREAM_WINDOW_BYTES);
    while (out->send_offset < end && piece_count(out) < MAX_PIECES) {
        const piece next = {.offset = out->send_offset,
                            .size = (uint16_t)min_i64(end - out->send_offset, STREAM_PIECE_BYTES),
                            .copies_left = copies,
                            .needed = true};
        put_bytes(&out->pieces.bytes, &next, sizeof next);
        if (out->pieces.bytes.failed) {
            out->data.bytes.failed = true;
            return;
        }
        out->send_offset += next.size;
        out->needed_bytes += next.size;
    }
}

void outbox_limit_copies(outbox *out, uint8_t most) {
    piece *pieces = pieces_of(out);
    for (size_t at = out->settled, count = piece_count(out); at < count; at++) {
        pieces[at].copies_left =
            (uint8_t)min_i64(pieces[at].copies_left, most - !pieces[at].needed);
    }
}

static void set_needed(outbox *out, piece *p, bool needed) {
    out->needed_bytes += (needed - p->needed) * p->size;
    p->needed = needed;
    assert(out->needed_bytes >= 0);
}

static void note_arrival(outbox *out, piece *p) {
    out->large_arrived |= !p->received && !p->went_small;
    p->received = true;
    p->copies_left = 0;
    set_needed(out, p, false);
}

void outbox_sent_small(outbox *out, const segment *taken) {
    for (size_t i = 0; i < taken->piece_count; i++) {
        pieces_of(out)[taken->first_piece + i].went_small = true;
    }
}

bool outbox_has_due(outbox *out, size_t *cursor) {
    const piece *pieces = pieces_of(out);
    const size_t count = piece_count(out);
    while (out->settled < count && pieces[out->settled].copies_left == 0) {
        out->settled++;
    }
    size_t at = (size_t)max_u64(*cursor, out->settled);
    while (at < count && pieces[at].copies_left == 0) {
        at++;
    }
    *cursor = at;
    return at < count;
}

bool outbox_take(outbox *out, size_t *cursor, size_t room, int64_t now_us, segment *taken) {
    if (!outbox_has_due(out, cursor)) {
        return false;
    }
    piece *next = pieces_of(out) + *cursor;
    const piece *end = pieces_of(out) + piece_count(out);
    const uint8_t *data = fifo_front(&out->data);
    assert(next->offset >= out->ack_offset && next->offset + next->size <= out->send_offset);
    *taken = (segment){next->offset, {data + (next->offset - out->ack_offset), 0}, *cursor, 0};
    for (; next < end && next->copies_left > 0 && taken->bytes.size + next->size <= room; next++) {
        taken->bytes.size += next->size;
        next->copies_left--;
        if (!next->sent) {
            next->first_sent_us = now_us;
        }
        next->last_sent_us = now_us;
        next->sent = true;
        set_needed(out, next, false);
        taken->piece_count++;
        ++*cursor;
    }
    return taken->bytes.size > 0;
}

void outbox_acknowledge(outbox *out, int64_t ack_offset) {
    assert(ack_offset <= out->send_offset);
    piece *pieces = pieces_of(out);
    const size_t count = piece_count(out);
    size_t done = 0;
    size_t bytes = 0;
    for (; done < count && pieces[done].offset + pieces[done].size <= ack_offset; done++) {
        bytes += pieces[done].size;
        note_arrival(out, &pieces[done]);
    }
    if (done > 0) {
        out->ack_offset += (int64_t)bytes;
        out->settled = (size_t)sub_or_zero(out->settled, done);
        fifo_pop(&out->pieces, done * sizeof(piece));
        fifo_pop(&out->data, bytes);
        fifo_shrink(&out->data);
        assert(out->ack_offset == (done < count ? pieces_of(out)->offset : out->send_offset));
    }
}

void outbox_repair(outbox *out, const selective_ack *ack, int64_t settled_us, uint8_t copies) {
    piece *pieces = pieces_of(out);
    const size_t count = piece_count(out);
    uint32_t range = 0;
    for (size_t at = 0; at < count; at++) {
        piece *p = &pieces[at];
        while (range < ack->range_count && ack->ranges[range].end <= p->offset) {
            range++;
        }
        const bool past_ranges = range == ack->range_count;
        if (!p->sent || (past_ranges && (ack->more || p->first_sent_us >= settled_us))) {
            return;
        }
        if (!past_ranges && ack->ranges[range].start <= p->offset) {
            note_arrival(out, p);
        } else if (!p->received && p->copies_left == 0 && p->last_sent_us < settled_us) {
            p->copies_left = copies;
            set_needed(out, p, true);
            out->large_lost |= !p->went_small;
            out->settled = (size_t)min_u64(out->settled, at);
        }
    }
}

bool outbox_waiting_since(const outbox *out, int64_t *sent_us) {
    if (piece_count(out) == 0 || !pieces_of(out)->sent) {
        return false;
    }
    *sent_us = pieces_of(out)->first_sent_us;
    return true;
}
