// When the match may start: only with players who have loaded, and who are still there.
#include "server/core/room/parts.h"

enum {
    // Once it has loaded, each client should time a few packets, unless that takes too long.
    SETTLED_PACKETS = 8,
    SETTLED_US = 6 * SECOND,
    NOTICED_US = 1 * SECOND // a shorter wait for one player is not worth a word
};

static bool waits_to_play(const session *s) {
    return s->state == SESSION_LOBBY && s->seat != INSTEP_NO_SEAT;
}

static bool is_talking(const room *r, const session *s) {
    return session_silence_us(r, s) <= AWAY_US;
}

static bool is_present(const room *r, const session *s) {
    return waits_to_play(s) && session_has_loaded(s) && is_talking(r, s);
}

// A player who was killed a moment ago still looks present. So when there are enough, each must be
// heard once more. That is the roll call.
static void update_roll_call(room *r) {
    const int64_t awake_us = r->config.clock->awake_us;
    uint32_t ready = 0;
    int64_t last_loaded_us = 0;
    EACH_SESSION(r, s) {
        if (is_present(r, s)) {
            ready += s->packets_heard >= SETTLED_PACKETS || awake_us - s->loaded_us > SETTLED_US;
            last_loaded_us = max_i64(last_loaded_us, s->loaded_us);
        }
    }
    if (ready < match_setup(r->match)->players) {
        r->lobby.roll_call_us = -1;
    } else if (r->lobby.roll_call_us < last_loaded_us) {
        r->lobby.roll_call_us = awake_us;
    }
}

// Whether the start must wait for this player. A host who asks for it does not wait for one who is
// silent, and a loading game is silent.
static bool holds_up_start(const room *r, const session *s) {
    if (!waits_to_play(s)) {
        return false;
    }
    if (!session_has_loaded(s)) {
        return !r->lobby.start_asked || is_talking(r, s);
    }
    return !r->lobby.start_asked && is_talking(r, s) && s->heard_us <= r->lobby.roll_call_us;
}

// The player to name, if there would be enough but for them.
static const session *find_laggard(const room *r) {
    const session *laggard = NULL;
    uint32_t seated = 0;
    EACH_SESSION(r, s) {
        seated += waits_to_play(s);
        const bool lags = session_has_loaded(s)
                              ? session_silence_us(r, s) > NOTICED_US
                              : r->config.clock->awake_us - s->admitted_us > NOTICED_US;
        if (waits_to_play(s) && lags) {
            laggard = s;
        }
    }
    return seated >= match_setup(r->match)->players ? laggard : NULL;
}

static void announce_laggard(room *r) {
    const session *laggard = find_laggard(r);
    const down_waiting waiting = {laggard ? laggard->seat : INSTEP_NO_SEAT,
                                  laggard && !session_has_loaded(laggard)};
    if (waiting.seat == r->lobby.waiting.seat && waiting.loading == r->lobby.waiting.loading) {
        return;
    }
    r->lobby.waiting = waiting;
    down_put(&r->match->broadcast, &(down_message){DOWN_WAITING, .waiting = waiting});
    if (laggard) {
        events_add_waiting(r->config.events, laggard->seat, laggard->name, waiting.loading);
    }
}

static bool may_start(room *r) {
    const int64_t awake_us = r->config.clock->awake_us;
    update_roll_call(r);
    if (!r->lobby.start_asked && r->lobby.roll_call_us < 0) {
        r->lobby.held_up_since_us = awake_us;
        return false;
    }
    // Newcomers who keep arriving and loading cannot put the start off for ever.
    const bool overdue = awake_us - r->lobby.held_up_since_us > r->config.load_timeout_us;
    EACH_SESSION(r, s) {
        if (holds_up_start(r, s) && (!overdue || session_has_loaded(s))) {
            return false;
        }
    }
    return true;
}

bool lobby_start_if_ready(room *r) {
    if (!may_start(r)) {
        announce_laggard(r);
        return false;
    }
    EACH_SESSION(r, s) {
        if (is_present(r, s)) {
            seat_start_playing(match_seat(r->match, s->seat));
        }
    }
    match_start(r->match);
    EACH_SESSION(r, s) {
        if (s->state == SESSION_LOBBY) {
            session_set_state(r, s, SESSION_LIVE);
        }
    }
    return true;
}

void lobby_make_room(room *r, uint32_t wanted_seat) {
    const seats *all = &r->match->seats;
    EACH_SESSION(r, s) {
        const bool in_the_way =
            wanted_seat == INSTEP_NO_SEAT ? all->taken == all->count : s->seat == wanted_seat;
        if (in_the_way && waits_to_play(s) && session_has_loaded(s) && !is_talking(r, s)) {
            session_end_for_silence(r, s);
        }
    }
}
