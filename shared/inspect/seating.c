#include "inspect/seating.h"

#include "base/text.h"

bool seating_load(seating *s, const log_file *file, span roster) {
    reader in = reader_of(roster);
    for (uint32_t i = 0; i < file->header.setup.seat_count; i++) {
        instep_seat *seat = &s->seats[i];
        seat->status = (instep_seat_status)get_bounded(&in, INSTEP_SEAT_AWAY);
        if (seat->status != INSTEP_SEAT_EMPTY) {
            get_text(&in, seat->name, sizeof seat->name);
            get_into(&in, s->held[i], file->held_size);
        }
    }
    return reader_done(&in);
}

bool seating_apply(seating *s, const log_file *file, const frame_record *record) {
    static const instep_seat_status after[] = {[INSTEP_SEAT_JOINED] = INSTEP_SEAT_PLAYING,
                                               [INSTEP_SEAT_WENT_AWAY] = INSTEP_SEAT_AWAY,
                                               [INSTEP_SEAT_CAME_BACK] = INSTEP_SEAT_PLAYING,
                                               [INSTEP_SEAT_LEFT] = INSTEP_SEAT_EMPTY};
    if (record->seat >= file->header.setup.seat_count) {
        return false;
    }
    instep_seat *seat = &s->seats[record->seat];
    reader bytes = reader_of(record->bytes);
    if (record->kind == RECORD_HELD) {
        get_into(&bytes, s->held[record->seat], file->held_size);
    } else if (record->kind == RECORD_SEAT) {
        if (record->bytes.size > INSTEP_MAX_NAME_BYTES || !text_is_plain(record->bytes)) {
            return false;
        }
        if (record->change == INSTEP_SEAT_JOINED) {
            *seat = (instep_seat){0};
            get_into(&bytes, seat->name, record->bytes.size);
            memset(s->held[record->seat], 0, file->held_size);
        }
        seat->status = after[record->change];
    }
    return true;
}

instep_event_kind seating_event(instep_seat_change change) {
    static const instep_event_kind kinds[] = {[INSTEP_SEAT_JOINED] = INSTEP_EVENT_JOINED,
                                              [INSTEP_SEAT_WENT_AWAY] = INSTEP_EVENT_AWAY,
                                              [INSTEP_SEAT_CAME_BACK] = INSTEP_EVENT_BACK,
                                              [INSTEP_SEAT_LEFT] = INSTEP_EVENT_LEFT};
    return kinds[change];
}
