// What clients say, and the limits on it. A client names no seat: its input is for its own.
#include <inttypes.h>

#include "server/core/core.h"

enum {
    // Far above what any client of ours sends, even when an outage ends.
    PACKETS_PER_S = 4000,
    PACKET_BURST = 16000,
    MESSAGES_PER_S = 1000,
    MESSAGES_PER_TICK = 24,
    MESSAGE_BURST_S = 10
};

static void take_label(instep_server *server, session *s, uint64_t tick) {
    const uint64_t horizon = (uint64_t)INSTEP_MAX_DELAY_S * server->info.setup.tick_rate;
    if (tick > server->info.tick + horizon) {
        session_drop(server, s, INSTEP_ERROR_LIMIT, "it sent input for more than %u s ahead",
                     INSTEP_MAX_DELAY_S);
    } else {
        seat_label(server, &server->seats[s->seat], tick);
    }
}

static void take_input(instep_server *server, session *s, bool is_command, span bytes) {
    seat *place = &server->seats[s->seat];
    const schema *type = is_command ? server->rules->command : server->rules->held;
    input_queue *queue = is_command ? &place->commands : &place->helds;
    // Twice a client's own limit, since an earlier owner's commands may still be waiting.
    const bool full = is_command ? queue->count >= 2 * MAX_PENDING_COMMANDS ||
                                       queue->bytes + bytes.size > 2 * MAX_PENDING_COMMAND_BYTES
                                 : queue->count >= 2 * MAX_PENDING_HELDS;
    if (!type || schema_check(type, bytes, NULL) != INSTEP_OK) {
        session_drop(server, s, INSTEP_ERROR_DAMAGED, "it sent %s that does not fit the game",
                     is_command ? "a command" : "held input");
    } else if (full) {
        session_drop(server, s, INSTEP_ERROR_LIMIT,
                     "it sent input faster than frames carry it (%d commands or %d bytes may wait)",
                     MAX_PENDING_COMMANDS, MAX_PENDING_COMMAND_BYTES);
    } else if (!input_queue_push(queue, bytes)) {
        session_drop(server, s, INSTEP_ERROR_MEMORY, "the server ran out of memory");
    } else {
        place->unlabelled++;
    }
}

static void take_pause(instep_server *server, session *s, bool paused) {
    enum {
        PAUSES_PER_S = 2,
        PAUSE_BURST = 8
    };
    if (!server->config.players_may_pause) {
        session_drop(server, s, INSTEP_ERROR_REFUSED, "it tried to pause, which is forbidden");
    } else if (token_bucket_take(&s->pauses, 1, PAUSES_PER_S, PAUSE_BURST, server->clock.now_us)) {
        match_pause(server, paused, s);
    }
}

// The messages that only a player in a match under way may send.
static void obey_player(instep_server *server, session *s, message *m) {
    switch (m->kind) {
    case UP_NEXT:
        take_label(server, s, server->seats[s->seat].label + 1);
        break;
    case UP_AT:
        take_label(server, s, get_varint(&m->body));
        break;
    case UP_HELD:
    case UP_COMMAND:
        take_input(server, s, m->kind == UP_COMMAND, get_bytes(&m->body, m->body.left));
        break;
    case UP_PAUSE:
        take_pause(server, s, get_bounded(&m->body, 1) != 0);
        break;
    default:
        reader_fail(&m->body);
    }
}

static void obey(instep_server *server, session *s, message *m) {
    if (m->kind == UP_LEAVE) {
        session_end(server, s, NULL);
    } else if (m->kind == UP_IDLE) {
        return;
    } else if (server->begun && m->kind == UP_DESYNC) {
        desync_report(server, s, &m->body);
    } else if (server->begun && m->kind == UP_SNAPSHOT) {
        // A request that crossed a snapshot on its way has been met already.
        if (get_varint(&m->body) == s->snapshots) {
            snapshot_owe(server, s);
        }
    } else if (server->begun && s->seat != INSTEP_NO_SEAT) {
        obey_player(server, s, m);
    } else {
        reader_fail(&m->body);
    }
    if (!s->ended && !reader_done(&m->body)) {
        session_drop(server, s, INSTEP_ERROR_DAMAGED,
                     "it sent a message (kind %u) that is malformed or out of turn", m->kind);
    }
}

static void read_live(instep_server *server, session *s) {
    inbox *in = &s->channel.in[LANE_LIVE];
    const int64_t per_s =
        MESSAGES_PER_S + MESSAGES_PER_TICK * (int64_t)server->info.setup.tick_rate;
    while (!s->ended) {
        message m;
        const message_state state = message_peek(in, INSTEP_MAX_COMMAND_BYTES, &m);
        if (state == MESSAGE_PARTIAL) {
            return;
        }
        if (state == MESSAGE_TOO_LARGE) {
            session_drop(server, s, INSTEP_ERROR_LIMIT, "it sent a message of over %u bytes",
                         INSTEP_MAX_COMMAND_BYTES);
        } else if (!token_bucket_take(&s->messages, 1, per_s, MESSAGE_BURST_S * per_s,
                                      server->clock.now_us)) {
            session_drop(server, s, INSTEP_ERROR_LIMIT,
                         "it sent over %" PRId64 " messages a second", per_s);
        } else {
            obey(server, s, &m);
            inbox_consume(in, m.size);
        }
    }
}

static void read_bulk(instep_server *server, session *s) {
    inbox *in = &s->channel.in[LANE_BULK];
    const size_t limit = bulk_limit(server->history.largest_bytes);
    while (!s->ended) {
        message m;
        const message_state state = message_peek(in, limit, &m);
        if (state == MESSAGE_TOO_LARGE || inbox_unread(in).size > 2 * limit) {
            session_drop(server, s, INSTEP_ERROR_LIMIT, "it sent over %zu bytes of evidence",
                         limit);
        } else if (state == MESSAGE_WHOLE && m.kind != UP_EVIDENCE) {
            session_drop(server, s, INSTEP_ERROR_DAMAGED, "it sent a state that is not evidence");
        } else if (state == MESSAGE_WHOLE && desync_evidence(server, s, &m.body)) {
            inbox_consume(in, m.size);
        } else {
            return;
        }
    }
}

void requests_receive(instep_server *server, connection *c, span bytes) {
    session *s = c->session;
    const int64_t per_s = PACKETS_PER_S + 2 * (int64_t)server->info.setup.tick_rate;
    if (!token_bucket_take(&s->packets, 1, per_s, PACKET_BURST, server->clock.now_us)) {
        session_drop(server, s, INSTEP_ERROR_LIMIT, "it sent over %" PRId64 " packets a second",
                     per_s);
        return;
    }
    const reception got = channel_receive(&s->channel, bytes, server->clock.now_us);
    if (got == RECEIVED_NOTHING) {
        return;
    }
    c->since_us = server->clock.awake_us;
    if (got == RECEIVED_NEWEST) {
        s->heard_us = server->clock.awake_us;
        s->packets_heard += s->packets_heard < UINT32_MAX;
        s->peer = c->peer;
    }
    read_live(server, s);
    if (inbox_unread(&s->channel.in[LANE_BULK]).size > 0) {
        read_bulk(server, s);
    }
}
