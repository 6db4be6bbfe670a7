#include "protocol/wire_frame.h"

// Gaps wrap around, since a frame may start at any seat.
void wire_frame_encode(span body, uint32_t seat_count, size_t held_size, buffer *out) {
    buffer_clear(out);
    reader in = reader_of(body);
    uint32_t last_seat = 0;
    for (frame_record record; frame_next(&in, held_size, &record);) {
        const uint32_t seat = record.seat;
        record.seat = seat >= last_seat ? seat - last_seat : seat + seat_count - last_seat;
        last_seat = seat;
        frame_put(out, &record);
    }
}

bool wire_frame_decode(span encoded, uint32_t seat_count, size_t held_size, buffer *out) {
    buffer_clear(out);
    reader in = reader_of(encoded);
    uint32_t last_seat = 0;
    for (frame_record record; frame_next(&in, held_size, &record);) {
        if (record.seat >= seat_count) {
            return false;
        }
        last_seat = record.seat = (last_seat + record.seat) % seat_count;
        frame_put(out, &record);
    }
    return !in.failed;
}
