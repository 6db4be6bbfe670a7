// Who gets in.
#include <inttypes.h>

#include "server/core/room/parts.h"

void admission_report_refusal(const room *r, const char *name, const instep_error *why) {
    events_add(r->config.events,
               (instep_event){.kind = INSTEP_EVENT_REFUSED,
                              .tick = r->match->tick,
                              .seat = INSTEP_NO_SEAT,
                              .name = name},
               "refused %s: %s", name[0] ? name : "a client", why->message);
}

static session *session_of_token(const room *r, const instep_token *token) {
    EACH_SESSION(r, s) {
        if (s->state != SESSION_ENDED && secret_equal(&s->token, token, sizeof *token)) {
            return s;
        }
    }
    return NULL;
}

static instep_status check_credentials(const room *r, const tunnel *t, const join_request *join,
                                       instep_error *why) {
    const mac proof = password_proof(&r->config.password, &t->handshake_hash);
    if (r->config.password.set && !secret_equal(&join->proof, &proof, sizeof proof)) {
        return error_set(why, INSTEP_ERROR_PASSWORD, "%s",
                         secret_is_set(&join->proof, sizeof join->proof)
                             ? "the password is wrong"
                             : "the server needs a password");
    }
    return identity_compare(&join->game, "the client", &r->config.game, "the server", why);
}

static instep_status choose_seat(const room *r, const join_request *join, uint32_t *chosen,
                                 instep_error *why) {
    const seats *all = &r->match->seats;
    *chosen = join->spectate ? INSTEP_NO_SEAT : join->seat;
    if (join->spectate) {
        return r->spectators < r->config.max_spectators
                   ? INSTEP_OK
                   : error_set(why, INSTEP_ERROR_FULL,
                               "the match has room for only %" PRIu32 " spectators",
                               r->config.max_spectators);
    }
    if (all->taken == all->count) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "the match is full: all %" PRIu32 " seats are taken%s", all->count,
                         r->match->state == MATCH_PAUSED
                             ? ", and one given up during the pause is free only once play resumes"
                             : "");
    }
    if (*chosen == INSTEP_NO_SEAT) {
        for (*chosen = 0; all->at[*chosen].state != SEAT_FREE;) {
            ++*chosen;
        }
    } else if (*chosen >= all->count) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "there is no seat %" PRIu32 "; they run from 0 to %" PRIu32, *chosen,
                         all->count - 1);
    } else if (all->at[*chosen].state != SEAT_FREE) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "seat %" PRIu32 " is taken; ask for another, or any", *chosen);
    }
    return INSTEP_OK;
}

static session *admit(room *r, const join_request *join, instep_error *why) {
    if (r->state != ROOM_OPEN) {
        error_set(why, INSTEP_ERROR_REFUSED, "the match is over");
        return NULL;
    }
    const bool reclaims = secret_is_set(&join->token, sizeof join->token);
    session *earlier = reclaims ? session_of_token(r, &join->token) : NULL;
    if (reclaims && !earlier) {
        error_set(why, INSTEP_ERROR_REFUSED,
                  "no seat is held for that token any more; join without it for a new seat");
        return NULL;
    }
    if (earlier && join->spectate != (earlier->seat == INSTEP_NO_SEAT)) {
        error_set(why, INSTEP_ERROR_REFUSED, "that token is a %s's; join without it to %s",
                  join->spectate ? "player" : "spectator", join->spectate ? "watch" : "play");
        return NULL;
    }
    if (!earlier && !join->spectate) {
        lobby_make_room(r, join);
    }
    uint32_t seat_index = earlier ? earlier->seat : INSTEP_NO_SEAT;
    if (!earlier && choose_seat(r, join, &seat_index, why) != INSTEP_OK) {
        return NULL;
    }
    session *s = session_begin(r, join, seat_index, earlier);
    if (!s) {
        error_no_memory(why);
    }
    return s;
}

void admission_take_join(room *r, tunnel *t, const join_request *join) {
    instep_error why;
    session *s = check_credentials(r, t, join, &why) == INSTEP_OK ? admit(r, join, &why) : NULL;
    if (s) {
        s->tunnel = t;
        tunnel_join(&r->tunnels, t, s);
    } else {
        tunnel_dismiss(&r->tunnels, t, &why);
        admission_report_refusal(r, join->name, &why);
    }
}
