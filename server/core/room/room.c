// One update of the room: receive, advance the match, send, and then the slower work.
#include <inttypes.h>

#include "base/life_cycle.h"
#include "base/memory.h"
#include "server/core/room/parts.h"

enum {
    PACKETS_PER_UPDATE = 32768,
    // From one session. Far above what any client of ours sends, even when an outage ends.
    PACKETS_PER_S = 4000,
    PACKET_BURST = 16000,
    EXPIRY_PERIOD_US = 100 * MS,
    WAITING_POLL_US = 1 * MS,
    // After the last client has gone, its goodbye may have to be said again.
    LINGER_US = 100 * MS,
    FAILURE_LINGER_US = 1 * SECOND,
    LONGEST_CLOSING_US = 45 * SECOND
};

instep_status room_open(room *r, const room_config *config, match *m, instep_error *error) {
    *r = (room){.config = *config, .match = m, .lobby.waiting.seat = INSTEP_NO_SEAT};
    const instep_status status = packet_io_open(&r->io, config->transport, error);
    if (status != INSTEP_OK) {
        return status;
    }
    r->lobby.seats = memory_allocate(config->seat_count, sizeof *r->lobby.seats);
    r->links = memory_allocate(config->seat_count, sizeof *r->links);
    const bool opened =
        r->lobby.seats && r->links &&
        connections_open(&r->connections, config->seat_count + config->max_spectators, &r->io,
                         config->clock);
    return opened ? INSTEP_OK : error_no_memory(error);
}

static void free_sessions(room *r) {
    while (r->sessions) {
        session_free(r, &r->sessions);
    }
}

void room_close(room *r) {
    free_sessions(r);
    connections_close(&r->connections);
    packet_io_close(&r->io);
    memory_free(r->lobby.seats);
    memory_free(r->links);
    network_log_free(&r->network_log);
    shared_bytes_release(r->snapshot.message);
    shared_bytes_release(r->evidence.message);
}

static void set_state(room *r, room_state next) {
    ASSERT_MOVE(r->state, next, [ROOM_OPEN] = TO(ROOM_CLOSING), [ROOM_CLOSING] = TO(ROOM_CLOSED));
    assert(r->match->state == MATCH_OVER);
    r->state = next;
    r->closing_since_us = r->emptied_us = r->config.clock->awake_us;
}

void room_stop(room *r) {
    match_end(r->match);
    if (r->state == ROOM_OPEN) {
        set_state(r, ROOM_CLOSING);
    }
}

// The room lingers, as at any end, so that clients hear why.
static void fail(room *r, const instep_error *why) {
    error_set(&r->failure, why->status, "the server stopped on tick %" PRIu64 ": %s",
              r->match->tick + 1, why->message);
    events_add(
        r->config.events,
        (instep_event){.kind = INSTEP_EVENT_FAILED, .tick = r->match->tick, .seat = INSTEP_NO_SEAT},
        "%s", r->failure.message);
    set_state(r, ROOM_CLOSING);
    EACH_SESSION(r, s) {
        if (s->state != SESSION_ENDED) {
            session_end(r, s, &r->failure);
        }
    }
}

// Receiving -----------------------------------------------------------------------------------

static void take_data(room *r, connection *c, span bytes) {
    session *s = c->session;
    opened_packet packet;
    const reception got = envelope_open(&s->envelope, bytes, &packet)
                              ? requests_receive(r, s, &packet)
                              : RECEIVED_NOTHING;
    if (got != RECEIVED_NOTHING && s->state != SESSION_ENDED) {
        c->since_us = r->config.clock->awake_us;
        if (got == RECEIVED_NEWEST) {
            s->connection = c;
        }
    }
}

static void take_packet(room *r, connection *c, span bytes) {
    const int64_t per_s = PACKETS_PER_S + 2 * (int64_t)r->match->config.header.setup.tick_rate;
    session *s = c->session;
    if (s &&
        !token_bucket_take(&s->limits.packets, 1, per_s, PACKET_BURST, r->config.clock->now_us)) {
        session_drop(r, s, INSTEP_ERROR_LIMIT, "it sent over %" PRId64 " packets a second", per_s);
    } else if (s && packet_is_data(bytes)) {
        take_data(r, c, bytes);
    } else {
        admission_receive(r, c, bytes);
    }
}

static void receive(room *r, uint64_t reading_us) {
    instep_packet packet;
    for (int i = 0; i < PACKETS_PER_UPDATE && packet_io_receive(&r->io, reading_us, &packet); i++) {
        connection *c;
        const instep_status status = connections_get(&r->connections, &packet, &c);
        if (status == INSTEP_OK) {
            take_packet(r, c, (span){packet.data, packet.size});
            continue;
        }
        packet_io_hang_up(&r->io, packet.peer);
        if (status == INSTEP_ERROR_MEMORY) {
            events_warn_of_memory(r->config.events, r->match->tick, "a connection was turned away");
        }
    }
}

// The match -----------------------------------------------------------------------------------

// Returns whether there is news that should go out at once.
static bool advance(room *r) {
    match *m = r->match;
    if (m->state == MATCH_LOBBY) {
        return lobby_start_if_ready(r);
    }
    const uint64_t tick = m->tick;
    instep_error error;
    if (match_advance(m, &error) != INSTEP_OK) {
        fail(r, &error);
    } else if (m->state == MATCH_OVER) {
        room_stop(r);
    }
    return m->tick != tick;
}

// Time limits ---------------------------------------------------------------------------------

static void close_when_done(room *r) {
    const int64_t awake_us = r->config.clock->awake_us;
    if (r->sessions) {
        r->emptied_us = awake_us;
    }
    const int64_t linger_us = r->failure.status != INSTEP_OK ? FAILURE_LINGER_US : LINGER_US;
    if (awake_us - r->emptied_us > linger_us ||
        awake_us - r->closing_since_us > LONGEST_CLOSING_US) {
        figures_update(r, true);
        free_sessions(r);
        if (archive_finish(&r->match->archive)) {
            set_state(r, ROOM_CLOSED);
        }
    }
}

static void expire(room *r) {
    r->expired_us = r->config.clock->awake_us;
    figures_update(r, false);
    sessions_expire(r);
    instep_error warning;
    if (packet_io_next_warning(&r->io, &warning)) {
        events_add(r->config.events,
                   (instep_event){.kind = INSTEP_EVENT_WARNING,
                                  .tick = r->match->tick,
                                  .seat = INSTEP_NO_SEAT},
                   "%s", warning.message);
    }
    connections_expire(&r->connections);
    recorder_update(&r->match->archive.recorder, r->match->tick, r->config.clock->now_us);
    if (r->state == ROOM_CLOSING) {
        close_when_done(r);
    }
}

uint64_t room_update(room *r, uint64_t reading_us) {
    assert(r->state != ROOM_CLOSED);
    const steady_clock *clock = r->config.clock;
    receive(r, reading_us);
    if (advance(r) || clock->now_us >= next_round_us(r)) {
        send_round(r);
        if (r->failure.status == INSTEP_OK) {
            states_work(r);
        }
        if (clock->awake_us - r->expired_us >= EXPIRY_PERIOD_US) {
            expire(r);
        }
    }
    packet_io_flush(&r->io);
    if (r->match->state == MATCH_WAITING) {
        return WAITING_POLL_US;
    }
    return (uint64_t)max_i64(0, min_i64(match_next_us(r->match), next_round_us(r)) - clock->now_us);
}
