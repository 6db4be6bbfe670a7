// Encoded, a roster is a status byte for each seat and, unless it is empty, a name and held input.
#include <inttypes.h>

#include "base/error.h"
#include "base/memory.h"
#include "sim/world_parts.h"

bool roster_create(world *w) {
    roster *r = &w->roster;
    const size_t count = w->setup.seat_count;
    r->held_stride = w->rules->held ? schema_struct_size(w->rules->held) : 0;
    const size_t align = _Alignof(instep_seat);
    const size_t held_bytes = (count * r->held_stride + align - 1) / align * align;
    r->size = held_bytes + count * (sizeof(instep_seat) + 1 + w->rules->held_size);
    r->block = memory_allocate(1, r->size);
    if (!r->block) {
        return false;
    }
    r->held = r->block;
    r->seats = (instep_seat *)(void *)(r->block + held_bytes);
    r->statuses = (uint8_t *)(r->seats + count);
    r->held_encoded = r->statuses + count;
    return true;
}

instep_status roster_hold(world *w, uint32_t seat, span encoded, instep_error *error) {
    roster *r = &w->roster;
    const instep_status status =
        schema_decode(w->rules->held, encoded, r->held + seat * r->held_stride, error);
    if (status == INSTEP_OK) {
        memcpy(r->held_encoded + seat * encoded.size, encoded.data, encoded.size);
    }
    return status;
}

static void set_status(roster *r, uint32_t seat, instep_seat_status status) {
    r->seats[seat].status = status;
    r->statuses[seat] = (uint8_t)status;
}

void roster_vacate(world *w, uint32_t seat) {
    roster *r = &w->roster;
    memset(r->held + seat * r->held_stride, 0, r->held_stride);
    memset(r->held_encoded + seat * w->rules->held_size, 0, w->rules->held_size);
    memset(&r->seats[seat], 0, sizeof r->seats[seat]);
    set_status(r, seat, INSTEP_SEAT_EMPTY);
}

instep_status roster_change(world *w, const frame_record *record, instep_error *error) {
    static const char *const verbs[] = {"join", "go away", "come back", "leave"};
    static const char *const states[] = {"empty", "playing", "away"};
    static const instep_seat_status before[] = {INSTEP_SEAT_EMPTY, INSTEP_SEAT_PLAYING,
                                                INSTEP_SEAT_AWAY};
    instep_seat *seat = &w->roster.seats[record->seat];
    const bool leaves = record->change == INSTEP_SEAT_LEFT;
    if (leaves ? seat->status == INSTEP_SEAT_EMPTY : seat->status != before[record->change]) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "frame %" PRIu64 " has seat %" PRIu32 " %s while it is %s", w->tick,
                         record->seat, verbs[record->change], states[seat->status]);
    }
    if (leaves) {
        roster_vacate(w, record->seat);
        return INSTEP_OK;
    }
    if (record->bytes.size > 0) {
        memcpy(seat->name, record->bytes.data, record->bytes.size);
    }
    set_status(&w->roster, record->seat,
               record->change == INSTEP_SEAT_WENT_AWAY ? INSTEP_SEAT_AWAY : INSTEP_SEAT_PLAYING);
    return INSTEP_OK;
}

const instep_seat *world_seats(const world *w) {
    return w->roster.seats;
}

span world_held(const world *w, uint32_t seat) {
    return (span){w->roster.held_encoded + seat * w->rules->held_size, w->rules->held_size};
}

void world_encode_roster(const world *w, buffer *out) {
    buffer_clear(out);
    for (uint32_t seat = 0; seat < w->setup.seat_count; seat++) {
        put_uint(out, w->roster.statuses[seat], 1);
        if (w->roster.statuses[seat] != INSTEP_SEAT_EMPTY) {
            put_text(out, w->roster.seats[seat].name);
            put_bytes(out, world_held(w, seat).data, w->rules->held_size);
        }
    }
}

static void get_seat(world *w, uint32_t seat, reader *in) {
    const uint64_t status = get_uint(in, 1);
    if (status > INSTEP_SEAT_AWAY) {
        reader_fail(in);
    } else if (status != INSTEP_SEAT_EMPTY) {
        set_status(&w->roster, seat, (instep_seat_status)status);
        get_text(in, w->roster.seats[seat].name, sizeof w->roster.seats[seat].name);
        const span held = get_bytes(in, w->rules->held_size);
        if (w->rules->held && roster_hold(w, seat, held, NULL) != INSTEP_OK) {
            reader_fail(in);
        }
    }
}

instep_status roster_load(world *w, span encoded, instep_error *error) {
    reader in = reader_of(encoded);
    memset(w->roster.block, 0, w->roster.size);
    for (uint32_t seat = 0; seat < w->setup.seat_count; seat++) {
        get_seat(w, seat, &in);
    }
    return reader_done(&in)
               ? INSTEP_OK
               : error_set(error, INSTEP_ERROR_DAMAGED, "a snapshot's list of seats is damaged");
}
