// A pause holds the tick, a locked one yields only to a host, and those for missing players come.
#include <inttypes.h>

#include "server/core/server.h"
#include "tools/instep/soak/series/series.h"

enum {
    LONGEST_QUEUE_US = 2 * SECOND,
    GRACE_TICKS = 3 // since frames must tell of a leaving or a return
};

static bool is_paused_by(const series *s, pause_cause cause) {
    return series_server(s)->phase == INSTEP_PHASE_PAUSED &&
           s->now.rig->server->match.pause.cause == cause;
}

bool pause_was_asked_for(const series *s) {
    return is_paused_by(s, PAUSE_ASKED) || is_paused_by(s, PAUSE_LOCKED);
}

void pauses_note_event(series *s, const instep_event *event) {
    sitting *now = &s->now;
    const bool ends_pause =
        event->kind == INSTEP_EVENT_RESUMED || event->kind == INSTEP_EVENT_ENDED;
    if (ends_pause && now->paused_tick != UINT64_MAX && event->tick != now->paused_tick) {
        series_fail(s, "the match ran on from its pause on tick %" PRIu64, now->paused_tick);
    }
    if (event->kind == INSTEP_EVENT_RESUMED && now->was_locked && event->seat != INSTEP_NO_SEAT &&
        event->seat != now->host && event->seat != series_server(s)->host_seat) {
        series_fail(s, "%s undid a locked pause", event->name);
    }
    if (event->kind == INSTEP_EVENT_STARTED) {
        now->resume_was_asked = false;
    }
    if (ends_pause) {
        now->was_locked = false;
        now->paused_tick = UINT64_MAX;
    } else if (event->kind == INSTEP_EVENT_PAUSED) {
        now->paused_tick = event->tick;
    }
}

// Whether the server may be hearing a player of this name, or of any for NULL. The match goes on
// for one who is only on the way in.
static bool may_be_heard(series *s, const char *name) {
    bool may = false;
    EACH_GUEST(s, g) {
        may |= !g->spectates && (!name || strcmp(g->name, name) == 0) &&
               s->now.rig->now_us < g->running_us + SETTLED_US + LONGEST_QUEUE_US;
    }
    return may;
}

static bool pause_is_due(series *s) {
    const instep_server_config *config = &s->now.rig->config.server;
    const instep_server_info *server = series_server(s);
    bool is_due = config->when_empty == INSTEP_WHEN_EMPTY_PAUSE && !may_be_heard(s, NULL);
    for (uint32_t i = 0; config->pause_when_away && i < server->setup.seat_count; i++) {
        const instep_seat *place = &server->seats[i];
        is_due |= place->status == INSTEP_SEAT_AWAY && !may_be_heard(s, place->name);
    }
    return is_due;
}

void pauses_check(series *s) {
    sitting *now = &s->now;
    const instep_server_info *server = series_server(s);
    now->was_locked = is_paused_by(s, PAUSE_LOCKED);
    now->host = server->host_seat;
    EACH_GUEST(s, g) {
        if (g->machine->client && !instep_phase_is_over(guest_info(g)->phase)) {
            g->running_us = now->rig->now_us;
        }
    }
    if (server->phase != INSTEP_PHASE_PLAYING || now->resume_was_asked || !pause_is_due(s)) {
        now->attended_tick = server->tick;
    } else if (server->tick > now->attended_tick + GRACE_TICKS) {
        series_fail(s, "the match did not pause for its missing players");
    }
}
