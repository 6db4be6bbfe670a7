// The life of a session: its welcome, what it is sent, and the ways that it ends.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "server/core/core.h"

enum {
    // A client this far behind gets no more frames, which bounds what it can cost us.
    BACKLOG_US = 20 * SECOND,
    BACKLOG_BYTES = 1024 * 1024,
    // How long a silent client is remembered if the world has no place for it.
    LOBBY_SILENCE_US = 15 * SECOND,
    WATCHER_SILENCE_US = 60 * SECOND,
    ENDING_SILENCE_US = 5 * SECOND
};

void session_event(instep_server *server, const session *s, instep_event_kind kind, uint64_t tick,
                   const char *format, ...) {
    char text[sizeof server->info.error.message + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const instep_event event = {.kind = kind, .tick = tick, .seat = s->seat, .name = s->name};
    if (s->seat == INSTEP_NO_SEAT) {
        events_add(&server->events, event, "%s (watching) %s", s->name, text);
    } else {
        events_add(&server->events, event, "%s (seat %" PRIu32 ") %s", s->name, s->seat, text);
    }
}

static void send_welcome(instep_server *server, session *s) {
    const welcome greeting = {.match_id = server->recorder.header.match_id,
                              .setup = server->info.setup,
                              .late = server->config.late,
                              .last_tick = server->config.last_tick,
                              .may_pause = server->config.players_may_pause,
                              .under_way = server->begun,
                              .seat = s->seat,
                              .token = s->token,
                              .build = server->recorder.header.build};
    welcome_put(&server->message, &greeting);
    message_put(lane_of(&s->channel, LANE_LIVE), DOWN_WELCOME, buffer_span(&server->message));
    buffer_clear(&server->message);
}

session *session_begin(instep_server *server, const handshake *join, uint32_t seat_index) {
    session *s = memory_allocate(1, sizeof *s);
    if (!s) {
        return NULL;
    }
    *s = (session){.next = server->sessions,
                   .instance = join->instance,
                   .token = join->token,
                   .seat = seat_index,
                   .build = join->build,
                   .admitted_us = server->clock.awake_us,
                   .progressed_us = server->clock.awake_us};
    server->sessions = s;
    channel_open(&s->channel, tag_of(&s->instance), server->clock.now_us);
    if (!token_is_set(&s->token)) {
        server->config.machine.entropy(server->config.machine.user, &s->token, sizeof s->token);
    }
    if (join->name[0]) {
        memcpy(s->name, join->name, sizeof s->name);
    } else if (seat_index == INSTEP_NO_SEAT) {
        snprintf(s->name, sizeof s->name, "spectator");
    } else {
        snprintf(s->name, sizeof s->name, "player %" PRIu32, seat_index);
    }

    send_welcome(server, s);
    if (seat_index == INSTEP_NO_SEAT) {
        server->info.spectators++;
    } else {
        seat_take(server, s);
    }
    if (!server->begun) {
        seats_describe_lobby(server, s);
        s->streaming = true;
    }
    session_event(server, s, INSTEP_EVENT_ADMITTED, server->info.tick, "%s",
                  token_is_set(&join->token) ? "came in again with a token" : "came in");
    return s;
}

static bool is_in_world(const instep_server *server, const session *s) {
    return s->seat != INSTEP_NO_SEAT &&
           world_seats(server->world)[s->seat].status != INSTEP_SEAT_EMPTY;
}

void session_end(instep_server *server, session *s, const instep_error *why) {
    const instep_error goodbye = {INSTEP_OK, "goodbye"};
    s->ended = true;
    s->streaming = false;
    connections_dismiss_session(&server->connections, s, why ? why : &goodbye, &server->wire,
                                server->clock.awake_us);
    if (!why && !is_in_world(server, s) && server->info.phase != INSTEP_PHASE_ENDING) {
        session_event(server, s, INSTEP_EVENT_DEPARTED, server->info.tick, "went out");
    }
    if (s->seat == INSTEP_NO_SEAT) {
        server->info.spectators--;
    } else {
        seat_release(server, s);
    }
}

void session_drop(instep_server *server, session *s, instep_status status, const char *format,
                  ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    session_event(server, s, INSTEP_EVENT_DROPPED, server->info.tick, "was dropped: %s", reason);
    instep_error why;
    error_set(&why, status, "the server dropped this client: %s", reason);
    session_end(server, s, &why);
}

void sessions_tell(instep_server *server) {
    EACH_SESSION(server, s) {
        if (s->streaming) {
            buffer *out = lane_of(&s->channel, LANE_LIVE);
            put_bytes(out, server->message.data, server->message.size);
            out->failed |= server->message.failed;
        }
    }
    buffer_clear(&server->message);
}

void sessions_tell_numbers(instep_server *server, down_kind kind, size_t count,
                           const uint64_t *numbers) {
    message_put_numbers(&server->message, kind, count, numbers);
    sessions_tell(server);
}

static int64_t patience_us(const instep_server *server, const session *s) {
    if (server->info.phase == INSTEP_PHASE_ENDING) {
        return ENDING_SILENCE_US;
    }
    if (!server->begun) {
        return LOBBY_SILENCE_US;
    }
    return is_in_world(server, s) ? AWAY_US + (int64_t)server->config.seat_hold_s * SECOND
                                  : WATCHER_SILENCE_US;
}

static void watch_backlog(instep_server *server, session *s) {
    const outbox *live = &s->channel.out[LANE_LIVE];
    if (live->acked != s->acked || outbox_backlog(live) == 0) {
        s->acked = live->acked;
        s->progressed_us = server->clock.awake_us;
    }
    const bool stuck = server->clock.awake_us - s->progressed_us > BACKLOG_US ||
                       outbox_backlog(live) > BACKLOG_BYTES;
    if (stuck && server->begun) {
        snapshot_owe(server, s);
    } else if (stuck) {
        session_drop(server, s, INSTEP_ERROR_LIMIT, "it acknowledged nothing for %d s",
                     BACKLOG_US / SECOND);
    }
}

static void watch(instep_server *server, session *s) {
    if (channel_failed(&s->channel)) {
        session_drop(server, s, INSTEP_ERROR_MEMORY, "the server ran out of memory");
    } else if (silence_us(server, s) > patience_us(server, s)) {
        instep_error why;
        error_set(&why, INSTEP_ERROR_SERVER_LOST,
                  "the server gave up on this client after %" PRId64 " s of silence",
                  silence_us(server, s) / SECOND);
        if (!is_in_world(server, s)) {
            session_event(server, s, INSTEP_EVENT_DEPARTED, server->info.tick, "fell silent");
        }
        session_end(server, s, &why);
    } else {
        watch_backlog(server, s);
    }
}

static void free_at(instep_server *server, session **link) {
    session *s = *link;
    *link = s->next;
    desync_close(server, s);
    channel_close(&s->channel);
    memory_free(s);
}

void sessions_tidy(instep_server *server) {
    for (session **link = &server->sessions; *link;) {
        if (!(*link)->ended) {
            watch(server, *link);
        }
        if ((*link)->ended) {
            free_at(server, link);
        } else {
            link = &(*link)->next;
        }
    }
}

void sessions_free(instep_server *server) {
    while (server->sessions) {
        free_at(server, &server->sessions);
    }
}

void sessions_send(instep_server *server) {
    const int64_t now_us = server->clock.now_us;
    bool twins = false;
    EACH_SESSION(server, s) {
        if (s->late_inputs > 0 && s->streaming) {
            message_put_numbers(lane_of(&s->channel, LANE_LIVE), DOWN_LATE, 1, &s->late_inputs);
            s->late_inputs = 0;
        }
        s->twin_due = !s->ended && channel_may_send(&s->channel, now_us) &&
                      channel_send(&s->channel, &server->wire, s->peer, now_us);
        twins |= s->twin_due;
    }
    wire_flush(&server->wire);
    if (twins) {
        EACH_SESSION(server, s) {
            if (s->twin_due) {
                channel_send_twin(&s->channel, &server->wire, s->peer, now_us);
            }
        }
        wire_flush(&server->wire);
    }
}
