// One update of the room: receive, advance the match, send, and then the slower work.
#include <inttypes.h>

#include "base/life_cycle.h"
#include "base/memory.h"
#include "server/core/room/parts.h"

enum {
    HELLO_POLL_US = 2 * MS,
    EXPIRY_PERIOD_US = 100 * MS,
    WAITING_POLL_US = 1 * MS,
    // After the last client has gone, its goodbye may have to be said again.
    LINGER_US = 100 * MS,
    FAILURE_LINGER_US = 1 * SECOND,
    // Clients get nearly all of the 45 s that <instep/server.h> allows, and the disk the rest.
    LONGEST_GOODBYES_US = 43500 * MS,
    LONGEST_CLOSING_US = 45 * SECOND - 2 * EXPIRY_PERIOD_US
};

instep_status room_open(room *r, const room_config *config, match *m, instep_error *error) {
    *r = (room){.config = *config, .match = m, .lobby.waiting.seat = INSTEP_NO_SEAT};
    const instep_status status = packet_io_open(&r->io, config->transport, error);
    if (status != INSTEP_OK) {
        return status;
    }
    r->lobby.seats = memory_allocate(config->seat_count, sizeof *r->lobby.seats);
    r->links = memory_allocate(config->seat_count, sizeof *r->links);
    const uint32_t clients = config->seat_count + config->max_spectators;
    if (!r->lobby.seats || !r->links ||
        !connections_open(&r->connections, clients, &r->io, config->clock, &config->machine) ||
        !tunnels_open(&r->tunnels, clients, &r->connections)) {
        return error_no_memory(error);
    }
    r->hellos.peers = memory_allocate(r->connections.most_per_host, sizeof *r->hellos.peers);
    return r->hellos.peers ? INSTEP_OK : error_no_memory(error);
}

void room_close(room *r) {
    while (r->sessions) {
        session_free(r, &r->sessions);
    }
    memory_free(r->hellos.peers);
    tunnels_close(&r->tunnels);
    connections_close(&r->connections);
    packet_io_close(&r->io);
    memory_free(r->lobby.seats);
    memory_free(r->links);
    network_log_free(&r->network_log);
    shared_bytes_release(r->snapshot.message);
    shared_bytes_release(r->evidence.message);
    secret_wipe(&r->config, sizeof r->config);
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

static void end_sessions(room *r, const instep_error *why) {
    EACH_SESSION(r, s) {
        if (s->state != SESSION_ENDED) {
            session_end(r, s, why);
        }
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
    end_sessions(r, &r->failure);
}

// The match -----------------------------------------------------------------------------------

// Returns whether there is news that should go out at once.
static bool advance(room *r) {
    match *m = r->match;
    if (m->state == MATCH_LOBBY) {
        return m->referee && lobby_start_if_ready(r);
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

static void hear_relay(room *r) {
    instep_error error;
    if (!r->match->relay || r->failure.status != INSTEP_OK ||
        relaying_update(r, &error) == INSTEP_OK) {
        return;
    }
    if (r->state == ROOM_OPEN) {
        match_abandon(r->match);
        fail(r, &error);
    } else {
        events_warn(r->config.events, r->match->tick, "the last hashes were not compared in full",
                    &error);
    }
}

// Time limits ---------------------------------------------------------------------------------

static void close_when_done(room *r) {
    const int64_t awake_us = r->config.clock->awake_us;
    if (r->sessions) {
        r->emptied_us = awake_us;
    }
    const int64_t linger_us = r->failure.status != INSTEP_OK ? FAILURE_LINGER_US : LINGER_US;
    const int64_t closing_us = awake_us - r->closing_since_us;
    if (awake_us - r->emptied_us <= linger_us && closing_us <= LONGEST_GOODBYES_US) {
        return;
    }
    // Packets may go on arriving while the disk is awaited, so no session may just vanish.
    figures_update(r, true);
    instep_error why;
    error_set(&why, INSTEP_ERROR_SERVER_LOST, "the match is over, and the server has closed");
    end_sessions(r, &why);
    sessions_expire(r);
    archive_end(&r->match->archive);
    if (!recorder_is_worth_awaiting(match_recorder(r->match), r->match->tick,
                                    closing_us > LONGEST_CLOSING_US)) {
        set_state(r, ROOM_CLOSED);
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
    tunnels_expire(&r->tunnels);
    connections_expire(&r->connections);
    recorder_update(match_recorder(r->match), r->match->tick, r->config.clock->now_us);
    if (r->state == ROOM_CLOSING) {
        close_when_done(r);
    }
}

uint64_t room_update(room *r, uint64_t reading_us) {
    assert(r->state != ROOM_CLOSED);
    const steady_clock *clock = r->config.clock;
    const uint64_t began_us = stopwatch_read(&r->config.machine);
    receive_packets(r, reading_us, began_us);
    const bool round_is_due = advance(r) || clock->now_us >= next_round_us(r);
    if (round_is_due) {
        hear_relay(r);
        send_round(r);
        if (r->failure.status == INSTEP_OK) {
            states_work(r);
            catch_up_work(r);
        }
        if (clock->awake_us - r->expired_us >= EXPIRY_PERIOD_US) {
            expire(r);
        }
    }
    int64_t idle_us = WAITING_POLL_US;
    if (r->match->state != MATCH_WAITING) {
        idle_us = max_i64(0, min_i64(match_next_us(r->match), next_round_us(r)) - clock->now_us);
    }
    if (r->hellos.count > 0) {
        const int64_t spent_us = (int64_t)(stopwatch_read(&r->config.machine) - began_us);
        hellos_answer(r, idle_us - spent_us, round_is_due);
        idle_us = min_i64(idle_us, HELLO_POLL_US);
    }
    packet_io_flush(&r->io);
    return (uint64_t)idle_us;
}
