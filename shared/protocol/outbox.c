#include "protocol/outbox.h"

enum {
    MAX_PIECES = 4096
};

typedef struct piece {
    int64_t offset;
    int64_t first_sent_us, last_sent_us;
    uint16_t size;
    uint8_t copies_left;
    bool sent, held;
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

void outbox_cut(outbox *out, uint8_t copies) {
    const int64_t end = out->acked + min_i64((int64_t)outbox_backlog(out), STREAM_WINDOW_BYTES);
    while (out->cut < end && piece_count(out) < MAX_PIECES) {
        const piece next = {.offset = out->cut,
                            .size = (uint16_t)min_i64(end - out->cut, STREAM_PIECE_BYTES),
                            .copies_left = copies};
        put_bytes(&out->pieces.bytes, &next, sizeof next);
        if (out->pieces.bytes.failed) {
            out->data.bytes.failed = true;
            return;
        }
        out->cut += next.size;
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
    *taken = (segment){next->offset, {data + (next->offset - out->acked), 0}};
    for (; next < end && next->copies_left > 0 && taken->bytes.size + next->size <= room; next++) {
        taken->bytes.size += next->size;
        next->copies_left--;
        next->first_sent_us = next->sent ? next->first_sent_us : now_us;
        next->last_sent_us = now_us;
        next->sent = true;
        ++*cursor;
    }
    return taken->bytes.size > 0;
}

void outbox_acknowledge(outbox *out, int64_t whole) {
    const piece *pieces = pieces_of(out);
    const size_t count = piece_count(out);
    size_t done = 0;
    size_t bytes = 0;
    for (; done < count && pieces[done].offset + pieces[done].size <= whole; done++) {
        bytes += pieces[done].size;
    }
    if (done > 0) {
        out->acked += (int64_t)bytes;
        out->settled = (size_t)sub_or_zero(out->settled, done);
        fifo_pop(&out->pieces, done * sizeof(piece));
        fifo_pop(&out->data, bytes);
        fifo_shrink(&out->data);
    }
}

void outbox_repair(outbox *out, const receipt *held, int64_t settled_us, uint8_t copies) {
    piece *pieces = pieces_of(out);
    const size_t count = piece_count(out);
    uint32_t range = 0;
    for (size_t at = 0; at < count; at++) {
        piece *p = &pieces[at];
        while (range < held->range_count && held->ranges[range].end <= p->offset) {
            range++;
        }
        const bool past_ranges = range == held->range_count;
        if (!p->sent || (past_ranges && (held->more || p->first_sent_us >= settled_us))) {
            return;
        }
        if (!past_ranges && held->ranges[range].start <= p->offset) {
            p->held = true;
            p->copies_left = 0;
        } else if (!p->held && p->copies_left == 0 && p->last_sent_us < settled_us) {
            p->copies_left = copies;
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
