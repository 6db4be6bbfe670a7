#include "sim/frame.h"

#include "base/text.h"

void frame_put(buffer *body, const frame_record *record) {
    put_varint(body, (uint64_t)record->seat * 4 + record->kind);
    if (record->kind == RECORD_HELD) {
        put_bytes(body, record->bytes.data, record->bytes.size);
        return;
    }
    if (record->kind == RECORD_SEAT) {
        put_uint(body, record->change, 1);
    }
    if (record->kind == RECORD_COMMAND || record->change == INSTEP_SEAT_JOINED) {
        put_span(body, record->bytes);
    }
}

static bool get_seat_change(reader *body, frame_record *record) {
    const uint64_t change = get_uint(body, 1);
    if (change == INSTEP_SEAT_JOINED) {
        record->bytes = get_span(body);
    }
    record->change = (instep_seat_change)(change & 3);
    return change <= INSTEP_SEAT_LEFT && record->bytes.size <= INSTEP_MAX_NAME_BYTES &&
           text_is_plain(record->bytes);
}

bool frame_next(reader *body, size_t held_size, frame_record *record) {
    if (body->left == 0) {
        return false;
    }
    const uint32_t head = get_bounded(body, INSTEP_MAX_SEATS * 4 - 1);
    *record = (frame_record){.kind = (record_kind)(head % 4), .seat = head / 4};
    bool good = false;
    if (record->kind == RECORD_HELD) {
        record->bytes = get_bytes(body, held_size);
        good = held_size > 0;
    } else if (record->kind == RECORD_COMMAND) {
        record->bytes = get_span(body);
        good = record->bytes.size <= INSTEP_MAX_COMMAND_BYTES;
    } else if (record->kind == RECORD_SEAT) {
        good = get_seat_change(body, record);
    }
    if (!good) {
        reader_fail(body);
    }
    return !body->failed;
}
