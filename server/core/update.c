// One update of the server, and the calls that steer it.
#include "server/core/core.h"

enum {
    PACKETS_PER_UPDATE = 32768,
    TIDY_US = 100 * MS,
    WAITING_POLL_US = 1 * MS,
    // After the last client has gone, its goodbye may have to be said again.
    LINGER_US = 100 * MS,
    FAILURE_LINGER_US = 1 * SECOND,
    LONGEST_ENDING_US = 45 * SECOND
};

static void receive(instep_server *server, uint64_t reading_us) {
    instep_packet packet;
    for (int i = 0; i < PACKETS_PER_UPDATE && wire_receive(&server->wire, reading_us, &packet);
         i++) {
        connection *c = connections_find(&server->connections, packet.peer);
        c = c ? c
              : connections_add(&server->connections, &packet, &server->wire,
                                server->clock.awake_us);
        const span bytes = {packet.data, packet.size};
        if (!c) {
            wire_hang_up(&server->wire, packet.peer);
        } else if (c->session) {
            requests_receive(server, c, bytes);
        } else {
            admission_receive(server, c, bytes);
        }
    }
}

// Compression comes just after a frame has gone out, one state at a time, so that it makes no tick
// late. Joiners of one tick share a snapshot.
static void do_slow_work(instep_server *server) {
    EACH_SESSION(server, s) {
        if (s->desync && desync_work(server, s)) {
            return;
        }
    }
    bool served = false;
    EACH_SESSION(server, s) {
        served |= server->begun && !s->streaming && snapshot_serve(server, s);
    }
    if (!served && log_wants_keyframe(server->recorder.log)) {
        const snapshot state = history_snapshot(&server->history, server->info.tick);
        recorder_keyframe(&server->recorder, &state);
    }
}

static void finish_ending(instep_server *server) {
    const bool failed = server->info.error.status != INSTEP_OK;
    if (server->sessions) {
        server->emptied_us = server->clock.awake_us;
    }
    if (server->clock.awake_us - server->emptied_us > (failed ? FAILURE_LINGER_US : LINGER_US) ||
        server->clock.awake_us - server->ending_since_us > LONGEST_ENDING_US) {
        sessions_free(server);
        recorder_close(&server->recorder, server->info.tick, server->info.hash);
        server->info.phase = failed ? INSTEP_PHASE_FAILED : INSTEP_PHASE_ENDED;
    }
}

static void tidy(instep_server *server) {
    server->tidied_us = server->clock.awake_us;
    sessions_tidy(server);
    connections_expire(&server->connections, &server->wire, server->clock.awake_us);
    recorder_update(&server->recorder, server->info.tick, server->clock.now_us);
    if (server->info.phase == INSTEP_PHASE_ENDING) {
        finish_ending(server);
    }
}

// Packets keep flowing when frames do not, but give way to a frame that is about to be sealed.
static int64_t next_beat_us(const instep_server *server) {
    const int64_t beat_us = channel_beat_us(server->info.setup.tick_rate);
    const int64_t due_us = server->round_us + beat_us;
    const int64_t seal_us = match_next_us(server);
    return seal_us > server->clock.now_us && seal_us - beat_us / 2 <= due_us ? seal_us : due_us;
}

uint64_t instep_server_update(instep_server *server, uint64_t now_us) {
    if (instep_phase_is_over(server->info.phase)) {
        return 0;
    }
    clock_advance(&server->clock, now_us, SUSPENDED_US);
    const int64_t own_us = server->clock.now_us;

    receive(server, now_us);
    if (match_advance(server) || own_us >= next_beat_us(server)) {
        server->round_us = own_us;
        sessions_send(server);
        if (server->info.error.status == INSTEP_OK) {
            do_slow_work(server);
        }
        if (server->clock.awake_us - server->tidied_us >= TIDY_US) {
            tidy(server);
        }
    }
    wire_flush(&server->wire);
    server->info.traffic = wire_traffic(&server->wire);

    if (server->waiting_since_us >= 0) {
        return WAITING_POLL_US;
    }
    return (uint64_t)max_i64(0, min_i64(match_next_us(server), next_beat_us(server)) - own_us);
}

const instep_event *instep_server_next_event(instep_server *server) {
    return events_next(&server->events);
}

const instep_server_info *instep_server_get_info(const instep_server *server) {
    return &server->info;
}

void instep_server_start(instep_server *server) {
    server->start_asked = true;
}

void instep_server_pause(instep_server *server, bool paused) {
    match_pause(server, paused, NULL);
}

void instep_server_stop(instep_server *server) {
    match_end(server);
}
