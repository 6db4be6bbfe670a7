#include "sim/roster.h"

#include <assert.h>
#include <inttypes.h>

#include "base/error.h"
#include "base/memory.h"

static size_t block_size(const roster *r) {
    return r->seat_count * (sizeof(instep_seat) + 1 + r->held_size);
}

bool roster_open(roster *r, uint32_t seat_count, size_t held_size) {
    *r = (roster){.seat_count = seat_count, .held_size = held_size};
    r->seats = memory_allocate(1, block_size(r));
    if (!r->seats) {
        return false;
    }
    r->statuses = (uint8_t *)(r->seats + seat_count);
    r->held = r->statuses + seat_count;
    return true;
}

void roster_close(roster *r) {
    memory_free(r->seats);
}

void roster_clear(roster *r) {
    memset(r->seats, 0, block_size(r));
}

void roster_copy(roster *to, const roster *from) {
    memcpy(to->seats, from->seats, block_size(to));
}

void roster_hold(roster *r, uint32_t seat, span encoded) {
    assert(seat < r->seat_count && encoded.size == r->held_size);
    memcpy(r->held + seat * r->held_size, encoded.data, encoded.size);
}

static void set_status(roster *r, uint32_t seat, instep_seat_status status) {
    r->seats[seat].status = status;
    r->statuses[seat] = (uint8_t)status;
}

instep_status roster_change(roster *r, const frame_record *record, uint64_t tick,
                            instep_error *error) {
    static const char *const verbs[] = {"join", "go away", "come back", "leave"};
    static const char *const states[] = {"empty", "playing", "away"};
    static const instep_seat_status before[] = {INSTEP_SEAT_EMPTY, INSTEP_SEAT_PLAYING,
                                                INSTEP_SEAT_AWAY};
    instep_seat *seat = &r->seats[record->seat];
    const bool leaves = record->change == INSTEP_SEAT_LEFT;
    if (leaves ? seat->status == INSTEP_SEAT_EMPTY : seat->status != before[record->change]) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "frame %" PRIu64 " has seat %" PRIu32 " %s while it is %s", tick,
                         record->seat, verbs[record->change], states[seat->status]);
    }
    if (leaves) {
        memset(r->held + record->seat * r->held_size, 0, r->held_size);
        memset(seat, 0, sizeof *seat);
        set_status(r, record->seat, INSTEP_SEAT_EMPTY);
        return INSTEP_OK;
    }
    if (record->bytes.size > 0) {
        memcpy(seat->name, record->bytes.data, record->bytes.size);
    }
    set_status(r, record->seat,
               record->change == INSTEP_SEAT_WENT_AWAY ? INSTEP_SEAT_AWAY : INSTEP_SEAT_PLAYING);
    return INSTEP_OK;
}

void roster_apply(roster *r, span frame, uint64_t tick) {
    reader in = reader_of(frame);
    for (frame_record record; frame_next(&in, r->held_size, &record);) {
        if (record.kind == RECORD_HELD) {
            roster_hold(r, record.seat, record.bytes);
        } else if (record.kind == RECORD_SEAT) {
            roster_change(r, &record, tick, NULL);
        }
    }
    assert(reader_done(&in));
}

void roster_encode(const roster *r, buffer *out) {
    buffer_clear(out);
    for (uint32_t seat = 0; seat < r->seat_count; seat++) {
        put_uint(out, r->statuses[seat], 1);
        if (r->statuses[seat] != INSTEP_SEAT_EMPTY) {
            put_text(out, r->seats[seat].name);
            put_bytes(out, roster_held(r, seat).data, r->held_size);
        }
    }
}

bool roster_decode(roster *r, span encoded) {
    reader in = reader_of(encoded);
    memset(r->seats, 0, block_size(r));
    for (uint32_t seat = 0; seat < r->seat_count; seat++) {
        const uint64_t status = get_uint(&in, 1);
        if (status > INSTEP_SEAT_AWAY) {
            return false;
        }
        if (status != INSTEP_SEAT_EMPTY) {
            set_status(r, seat, (instep_seat_status)status);
            get_text(&in, r->seats[seat].name, sizeof r->seats[seat].name);
            get_into(&in, r->held + seat * r->held_size, r->held_size);
        }
    }
    return reader_done(&in);
}
