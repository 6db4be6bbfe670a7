#include "protocol/messages.h"

#include <assert.h>

enum {
    KIND_BITS = 4,
    MAX_VARINT_BYTES = 10,
    MAX_NUMBERS = 3
};

message_state message_peek(const inbox *in, size_t most_bytes, message *next) {
    const span unread = inbox_unread(in);
    next->size = 0;
    if (unread.size == 0) {
        return MESSAGE_PARTIAL;
    }
    reader rest = reader_of(unread);
    const uint64_t head = get_varint(&rest);
    if (rest.failed) {
        return unread.size < MAX_VARINT_BYTES ? MESSAGE_PARTIAL : MESSAGE_TOO_LARGE;
    }
    const uint64_t size = head >> KIND_BITS;
    if (size > most_bytes) {
        return MESSAGE_TOO_LARGE;
    }
    next->kind = (uint8_t)(head % (1u << KIND_BITS));
    next->size = unread.size - rest.left + (size_t)size;
    next->body = reader_of(get_bytes(&rest, size));
    return rest.failed ? MESSAGE_PARTIAL : MESSAGE_WHOLE;
}

void message_begin(buffer *out, unsigned kind, size_t size) {
    put_varint(out, (uint64_t)size << KIND_BITS | kind);
}

void message_put(buffer *out, unsigned kind, span body) {
    message_begin(out, kind, body.size);
    put_bytes(out, body.data, body.size);
}

void message_put_numbers(buffer *out, unsigned kind, size_t count, const uint64_t *numbers) {
    assert(count <= MAX_NUMBERS);
    uint8_t room[MAX_NUMBERS * MAX_VARINT_BYTES];
    buffer body = {.data = room, .capacity = sizeof room};
    for (size_t i = 0; i < count; i++) {
        put_varint(&body, numbers[i]);
    }
    message_put(out, kind, buffer_span(&body));
}

void welcome_put(buffer *out, const welcome *w) {
    put_uint(out, w->match_id, 8);
    setup_put(out, &w->setup);
    put_varint(out, w->late);
    put_varint(out, w->last_tick);
    put_varint(out, w->may_pause);
    put_varint(out, w->under_way);
    put_seat(out, w->seat);
    put_bytes(out, &w->token, sizeof w->token);
    build_put(out, &w->build);
}

welcome welcome_get(reader *in) {
    welcome w = {.match_id = get_uint(in, 8)};
    w.setup = setup_get(in);
    w.late = (instep_late)get_bounded(in, INSTEP_LATE_WAIT);
    w.last_tick = get_varint(in);
    w.may_pause = get_bounded(in, 1) != 0;
    w.under_way = get_bounded(in, 1) != 0;
    w.seat = get_seat(in, w.setup.seat_count);
    get_into(in, &w.token, sizeof w.token);
    build_get(in, &w.build);
    return w;
}
