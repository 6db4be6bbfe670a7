// The match's clock: its start, the sealing of frames, waits, pauses and its end.
#include <inttypes.h>

#include "server/core/core.h"

enum {
    // Before the start, each client should have timed a few packets, unless that takes too long.
    SETTLED_PACKETS = 8,
    SETTLED_US = 6 * SECOND,
    START_NOTICE_US = 200 * MS,
    // A client that talks but supplies no input is treated as not caught up.
    LONGEST_WAIT_US = 10 * SECOND,
    // Clients are told whom they wait for once it adds up to this; it fades four times as slowly.
    NOTICED_DRAG_US = 60 * MS,
    WORK_US = 50 * MS
};

static void announce(instep_server *server, instep_event_kind kind, const char *what) {
    events_add(&server->events,
               (instep_event){.kind = kind, .tick = server->info.tick, .seat = INSTEP_NO_SEAT},
               "%s on tick %" PRIu64, what, server->info.tick);
}

static int64_t next_seal_us(const instep_server *server) {
    return seal_time(server->epoch_us, server->info.tick + 1, server->info.setup.tick_rate);
}

int64_t match_next_us(const instep_server *server) {
    return server->info.phase == INSTEP_PHASE_PLAYING ? next_seal_us(server) : INT64_MAX;
}

// Moves the schedule, for good, so that the next frame is due at `time_us`.
static void reschedule(instep_server *server, int64_t time_us) {
    server->epoch_us += time_us - next_seal_us(server);
    server->epoch_moved = true;
}

static void put_clock(buffer *out, const instep_server *server) {
    message_begin(out, DOWN_CLOCK, 4);
    put_uint(out, (uint64_t)(next_seal_us(server) / WIRE_TIME_US), 4);
}

static void tell_clock(instep_server *server) {
    if (server->epoch_moved) {
        server->epoch_moved = false;
        put_clock(&server->message, server);
        sessions_tell(server);
    }
}

void match_describe(instep_server *server, session *to) {
    buffer *out = lane_of(&to->channel, LANE_LIVE);
    put_clock(out, server);
    const uint64_t pause[] = {server->info.phase == INSTEP_PHASE_PAUSED,
                              seat_number(server->paused_by)};
    message_put_numbers(out, DOWN_PAUSE, 2, pause);
    message_put_numbers(out, DOWN_WAITING, 1, (uint64_t[]){seat_number(server->waiting_for)});
    if (server->info.phase == INSTEP_PHASE_ENDING) {
        message_begin(out, DOWN_END, 0);
    }
}

static bool lobby_is_ready(const instep_server *server) {
    uint32_t present = 0;
    EACH_SESSION(server, s) {
        const bool settled = s->packets_heard >= SETTLED_PACKETS ||
                             server->clock.awake_us - s->admitted_us > SETTLED_US;
        present +=
            !s->ended && s->seat != INSTEP_NO_SEAT && settled && silence_us(server, s) <= AWAY_US;
    }
    return present >= server->config.players;
}

// One who has fallen silent may well be gone for good, so joins only on coming back.
static void start(instep_server *server) {
    uint32_t present = 0;
    for (uint32_t i = 0; i < server->info.setup.seat_count; i++) {
        seat *place = &server->seats[i];
        place->ready = place->awaited = place->taken && silence_us(server, place->owner) <= AWAY_US;
        present += place->ready;
    }
    server->begun = true;
    server->info.phase = INSTEP_PHASE_PLAYING;
    sessions_tell_numbers(server, DOWN_START, 1, (uint64_t[]){(uint32_t)server->info.hash});
    reschedule(server, server->clock.now_us + START_NOTICE_US);
    tell_clock(server);
    events_add(&server->events,
               (instep_event){.kind = INSTEP_EVENT_STARTED, .seat = INSTEP_NO_SEAT},
               "the match starts with %" PRIu32 " player%s", present, present == 1 ? "" : "s");
}

void match_pause(instep_server *server, bool paused, const session *by) {
    if (server->info.phase != (paused ? INSTEP_PHASE_PLAYING : INSTEP_PHASE_PAUSED)) {
        return;
    }
    server->info.phase = paused ? INSTEP_PHASE_PAUSED : INSTEP_PHASE_PLAYING;
    server->paused_by = by ? by->seat : INSTEP_NO_SEAT;
    server->waiting_since_us = -1;
    if (!paused) {
        // Never earlier than was planned, or pausing would be a way to speed the match up.
        const int64_t tick_us = SECOND / server->info.setup.tick_rate;
        reschedule(server, max_i64(next_seal_us(server), server->clock.now_us + tick_us));
        tell_clock(server);
    }
    sessions_tell_numbers(server, DOWN_PAUSE, 2,
                          (uint64_t[]){paused, seat_number(server->paused_by)});
    const instep_event_kind kind = paused ? INSTEP_EVENT_PAUSED : INSTEP_EVENT_RESUMED;
    if (by) {
        session_event(server, by, kind, server->info.tick, "%s the match on tick %" PRIu64,
                      paused ? "paused" : "resumed", server->info.tick);
    } else {
        announce(server, kind, paused ? "the match is paused" : "the match resumes");
    }
}

void match_end(instep_server *server) {
    if (server->info.phase == INSTEP_PHASE_ENDING || instep_phase_is_over(server->info.phase)) {
        return;
    }
    server->info.phase = INSTEP_PHASE_ENDING;
    server->ending_since_us = server->emptied_us = server->clock.awake_us;
    sessions_tell_numbers(server, DOWN_END, 0, NULL);
    announce(server, INSTEP_EVENT_ENDED, "the match ended");
}

void match_fail(instep_server *server, const instep_error *why) {
    error_set(&server->info.error, why->status, "the server stopped on tick %" PRIu64 ": %s",
              server->info.tick + 1, why->message);
    events_add(&server->events,
               (instep_event){
                   .kind = INSTEP_EVENT_FAILED, .tick = server->info.tick, .seat = INSTEP_NO_SEAT},
               "%s", server->info.error.message);
    // It lingers, as at any end, so that clients hear why.
    server->info.phase = INSTEP_PHASE_ENDING;
    server->ending_since_us = server->emptied_us = server->clock.awake_us;
    EACH_SESSION(server, s) {
        if (!s->ended) {
            session_end(server, s, &server->info.error);
        }
    }
}

// Waiting for input ---------------------------------------------------------------------------

static uint32_t seat_without_input(instep_server *server) {
    const bool too_long = server->waiting_since_us >= 0 &&
                          server->clock.awake_us - server->waiting_since_us > LONGEST_WAIT_US;
    for (uint32_t i = 0; i < server->info.setup.seat_count; i++) {
        seat *place = &server->seats[i];
        if (place->awaited && place->label <= server->info.tick) {
            place->awaited = !too_long && silence_us(server, place->owner) <= AWAY_US;
            if (place->awaited) {
                return i;
            }
        }
    }
    return INSTEP_NO_SEAT;
}

static void tell_waiting(instep_server *server, uint32_t missing) {
    const int64_t passed_us = min_i64(server->clock.passed_us, SUSPENDED_US);
    const int64_t change_us = missing == INSTEP_NO_SEAT ? -passed_us / 4 : passed_us;
    server->drag_us = clamp_i64(server->drag_us + change_us, 0, 2 * NOTICED_DRAG_US);
    uint32_t blamed = server->drag_us == 0 ? INSTEP_NO_SEAT : server->waiting_for;
    if (missing != INSTEP_NO_SEAT && server->drag_us >= NOTICED_DRAG_US) {
        blamed = missing;
    }
    if (blamed != server->waiting_for) {
        server->waiting_for = blamed;
        sessions_tell_numbers(server, DOWN_WAITING, 1, (uint64_t[]){seat_number(blamed)});
    }
}

// The seat that the frame now due must wait for, if any. Time spent waiting is never made up.
static uint32_t wait_for_input(instep_server *server) {
    const uint32_t missing = seat_without_input(server);
    if (missing != INSTEP_NO_SEAT && server->waiting_since_us < 0) {
        server->waiting_since_us = server->clock.awake_us;
    } else if (missing == INSTEP_NO_SEAT && server->waiting_since_us >= 0) {
        server->info.waited_us += (uint64_t)(server->clock.awake_us - server->waiting_since_us);
        server->waiting_since_us = -1;
        reschedule(server, server->clock.now_us);
    }
    return missing;
}

// Sealing -------------------------------------------------------------------------------------

static instep_status step(instep_server *server, instep_error *error) {
    seats_make_frame(server, server->info.tick + 1);
    const span body = buffer_span(&server->frame);
    const instep_status status =
        server->frame.failed ? error_no_memory(error) : world_feed(server->world, body, error);
    if (status != INSTEP_OK) {
        return status;
    }
    world_step(server->world, 0);
    return history_add(&server->history, server->world, body, error);
}

static void seal(instep_server *server) {
    tell_clock(server);
    instep_error error;
    if (step(server, &error) != INSTEP_OK) {
        match_fail(server, &error);
        return;
    }
    instep_server_info *info = &server->info;
    info->tick++;
    info->hash = history_at(&server->history, info->tick)->hash;
    info->seats = world_seats(server->world);

    const sealed_frame frame = {buffer_span(&server->frame), (uint32_t)info->hash};
    message_begin(&server->message, DOWN_FRAME, sizeof frame.check + frame.body.size);
    put_uint(&server->message, frame.check, sizeof frame.check);
    put_bytes(&server->message, frame.body.data, frame.body.size);
    sessions_tell(server);
    log_frame(server->recorder.log, frame, frame.check);

    const instep_tick *stepped = world_last_step(server->world);
    events_add_seats(&server->events, stepped, server->lobby, server->lobby);
    seats_settle(server, stepped);
    const instep_observer *observer = &server->config.observer;
    if (observer->tick) {
        observer->tick(observer->user, stepped, info->state, info->hash);
    }
    if (info->tick == server->config.last_tick) {
        match_end(server);
    }
}

bool match_advance(instep_server *server) {
    if (server->info.phase == INSTEP_PHASE_LOBBY &&
        (server->start_asked || lobby_is_ready(server))) {
        start(server);
        return true;
    }
    const int64_t now_us = server->clock.now_us;
    const uint64_t first_tick = server->info.tick;
    if (match_next_us(server) < now_us - SUSPENDED_US) {
        reschedule(server, now_us);
    }
    const uint64_t began_us =
        match_next_us(server) <= now_us ? stopwatch_read(&server->config.machine) : 0;
    uint32_t missing = INSTEP_NO_SEAT;
    while (match_next_us(server) <= now_us) {
        missing = server->config.late == INSTEP_LATE_WAIT ? wait_for_input(server) : missing;
        const bool overworked = server->info.tick > first_tick &&
                                stopwatch_read(&server->config.machine) - began_us > WORK_US;
        if (missing != INSTEP_NO_SEAT || overworked) {
            break;
        }
        seal(server);
    }
    tell_waiting(server, missing);
    return server->info.tick != first_tick;
}
