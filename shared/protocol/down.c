#include "protocol/down.h"

#include "protocol/wire_build.h"

#include <assert.h>

#include "sim/rules.h"

// No match reaches this tick, and no sum of times before it overflows.
static const uint64_t LAST_TICK = UINT64_C(1) << 40;

static void put_frame(buffer *out, const down_message *m) {
    put_uint(out, m->frame.check, 4);
    put_bytes(out, m->frame.body.data, m->frame.body.size);
}

static void get_frame(reader *in, down_message *m) {
    m->frame.check = (uint32_t)get_uint(in, 4);
    m->frame.body = get_bytes(in, in->left);
}

static void put_bare_frame(buffer *out, const down_message *m) {
    put_bytes(out, m->frame.body.data, m->frame.body.size);
}

static void get_bare_frame(reader *in, down_message *m) {
    m->frame = (sealed_frame){.body = get_bytes(in, in->left)};
}

static void put_checks(buffer *out, const down_message *m) {
    put_varint(out, m->checks.basis);
    put_bytes(out, m->checks.checks.data, m->checks.checks.size);
}

static void get_checks(reader *in, down_message *m) {
    m->checks.basis = (check_basis)get_bounded(in, CHECK_TIED);
    m->checks.checks = get_bytes(in, in->left - in->left % 4);
}

static void put_past(buffer *out, const down_message *m) {
    put_varint(out, m->past.start);
    put_varint(out, m->past.is_last);
    put_varint(out, m->past.match_tick);
    put_bytes(out, m->past.packed.data, m->past.packed.size);
}

static void get_past(reader *in, down_message *m) {
    m->past.start = (past_start)get_bounded(in, PAST_RESTARTS);
    m->past.is_last = get_bounded(in, 1) != 0;
    m->past.match_tick = get_varint(in);
    m->past.packed = get_bytes(in, in->left);
}

static void put_want(buffer *out, const down_message *m) {
    put_varint(out, m->want.tick);
}

static void get_want(reader *in, down_message *m) {
    m->want.tick = get_varint(in);
}

static void put_clock(buffer *out, const down_message *m) {
    put_uint(out, m->clock.seal_time, 4);
}

static void get_clock(reader *in, down_message *m) {
    m->clock.seal_time = (uint32_t)get_uint(in, 4);
}

static void put_welcome(buffer *out, const down_message *m) {
    const down_welcome *w = &m->welcome;
    put_uint(out, w->match_id, 8);
    setup_put(out, &w->setup);
    put_varint(out, w->late);
    put_varint(out, w->last_tick);
    put_varint(out, w->may_pause);
    put_varint(out, w->under_way);
    put_seat(out, w->seat);
    put_bytes(out, &w->token, sizeof w->token);
    put_varint(out, w->relayed);
    wire_build_put(out, &w->build);
    put_varint(out, w->build.is_module);
}

static void get_welcome(reader *in, down_message *m) {
    down_welcome *w = &m->welcome;
    w->match_id = get_uint(in, 8);
    w->setup = setup_get(in);
    w->late = (instep_late)get_bounded(in, INSTEP_LATE_WAIT);
    w->last_tick = get_varint(in);
    w->may_pause = get_bounded(in, 1) != 0;
    w->under_way = get_bounded(in, 1) != 0;
    w->seat = get_seat(in, w->setup.seat_count);
    get_into(in, &w->token, sizeof w->token);
    w->relayed = get_bounded(in, 1) != 0;
    wire_build_get(in, &w->build);
    w->build.is_module = get_bounded(in, 1) != 0;
}

static void put_lobby(buffer *out, const down_message *m) {
    put_varint(out, m->lobby.seat);
    put_text(out, m->lobby.name);
}

static void get_lobby(reader *in, down_message *m) {
    m->lobby.seat = get_bounded(in, INSTEP_MAX_SEATS);
    get_text(in, m->lobby.name, sizeof m->lobby.name);
}

static void put_start(buffer *out, const down_message *m) {
    put_varint(out, m->start.check);
}

static void get_start(reader *in, down_message *m) {
    m->start.check = get_bounded(in, UINT32_MAX);
}

static void put_from(buffer *out, const down_message *m) {
    put_varint(out, m->from.tick);
    put_varint(out, m->from.commands_landed);
    put_varint(out, m->from.inherited_commands);
    put_varint(out, m->from.old_frames);
}

static void get_from(reader *in, down_message *m) {
    m->from.tick = get_varint(in);
    m->from.commands_landed = get_varint(in);
    m->from.inherited_commands = get_bounded(in, UINT32_MAX);
    m->from.old_frames = get_bounded(in, UINT32_MAX);
    if (m->from.tick > LAST_TICK) {
        reader_fail(in);
    }
}

static void put_pause(buffer *out, const down_message *m) {
    put_varint(out, m->pause.paused);
    put_seat(out, m->pause.seat);
    put_text(out, m->pause.name);
}

static void get_pause(reader *in, down_message *m) {
    m->pause.paused = get_bounded(in, 1) != 0;
    m->pause.seat = get_seat(in, INSTEP_MAX_SEATS);
    get_text(in, m->pause.name, sizeof m->pause.name);
}

static void put_waiting(buffer *out, const down_message *m) {
    put_seat(out, m->waiting.seat);
    put_varint(out, m->waiting.loading);
}

static void get_waiting(reader *in, down_message *m) {
    m->waiting.seat = get_seat(in, INSTEP_MAX_SEATS);
    m->waiting.loading = get_bounded(in, 1) != 0;
}

static void put_late(buffer *out, const down_message *m) {
    put_varint(out, m->late.inputs);
}

static void get_late(reader *in, down_message *m) {
    m->late.inputs = get_bounded(in, UINT32_MAX);
}

static void put_state(buffer *out, const down_message *m) {
    put_varint(out, m->state.tick);
    put_uint(out, m->state.check, 4);
    wire_build_put(out, &m->state.build);
    put_bytes(out, m->state.packed.data, m->state.packed.size);
    put_uint(out, !m->state.withdrawn, 1);
}

static void get_state(reader *in, down_message *m) {
    m->state = (down_state){.tick = get_varint(in)};
    reader rest = reader_of(get_bytes(in, in->left > 0 ? in->left - 1 : 0));
    m->state.withdrawn = get_uint(in, 1) == 0;
    if (m->state.withdrawn) {
        return; // anything after the tick may have been replaced by zeros
    }
    m->state.check = (uint32_t)get_uint(&rest, 4);
    wire_build_get(&rest, &m->state.build);
    m->state.packed = get_bytes(&rest, rest.left);
    if (rest.failed || m->state.tick > LAST_TICK) {
        reader_fail(in);
    }
}

// A kind that is not listed has no body.
static const struct {
    void (*put)(buffer *out, const down_message *m);
    void (*get)(reader *in, down_message *m);
} CODECS[DOWN_KINDS] = {
    [DOWN_FRAME] = {put_frame, get_frame},
    [DOWN_CLOCK] = {put_clock, get_clock},
    [DOWN_WELCOME] = {put_welcome, get_welcome},
    [DOWN_LOBBY] = {put_lobby, get_lobby},
    [DOWN_START] = {put_start, get_start},
    [DOWN_FROM] = {put_from, get_from},
    [DOWN_PAUSE] = {put_pause, get_pause},
    [DOWN_WAITING] = {put_waiting, get_waiting},
    [DOWN_LATE] = {put_late, get_late},
    [DOWN_SNAPSHOT] = {put_state, get_state},
    [DOWN_EVIDENCE] = {put_state, get_state},
    [DOWN_BARE_FRAME] = {put_bare_frame, get_bare_frame},
    [DOWN_CHECKS] = {put_checks, get_checks},
    [DOWN_PAST] = {put_past, get_past},
    [DOWN_WANT] = {put_want, get_want},
};

void down_put(buffer *out, const down_message *message) {
    assert(message->kind < DOWN_KINDS);
    const size_t start = message_begin(out);
    if (CODECS[message->kind].put) {
        CODECS[message->kind].put(out, message);
    }
    message_end(out, start, message->kind);
}

static uint32_t seat_named(const down_message *m) {
    switch (m->kind) {
    case DOWN_LOBBY:
        return m->lobby.seat;
    case DOWN_PAUSE:
        return m->pause.seat;
    case DOWN_WAITING:
        return m->waiting.seat;
    default:
        return INSTEP_NO_SEAT;
    }
}

bool down_get(const raw_message *raw, uint32_t seat_count, down_message *message) {
    if (raw->kind >= DOWN_KINDS) {
        return false;
    }
    reader in = reader_of(raw->body);
    message->kind = (down_kind)raw->kind;
    if (CODECS[raw->kind].get) {
        CODECS[raw->kind].get(&in, message);
    }
    const uint32_t seat = seat_named(message);
    return reader_done(&in) && (seat == INSTEP_NO_SEAT || seat < seat_count);
}
