// Who gets in.
#include <inttypes.h>

#include "base/text.h"
#include "server/core/room/parts.h"

enum {
    MOST_REFUSAL_BYTES = 300 // so that the farewell fits the narrowest path
};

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

static instep_status check_password(const room *r, const tunnel *t, const join_request *join,
                                    instep_error *why) {
    const mac proof = password_proof(&r->config.password, &t->handshake_hash);
    if (r->config.password.set && !secret_equal(&join->proof, &proof, sizeof proof)) {
        return error_set(why, INSTEP_ERROR_PASSWORD, "%s",
                         secret_is_set(&join->proof, sizeof join->proof)
                             ? "the password is wrong"
                             : "the server needs a password");
    }
    return INSTEP_OK;
}

// The seat that a resumed match is keeping for this name. The case of its letters matters only
// between players whom nothing else tells apart.
static uint32_t find_old_seat(const seats *all, const join_request *join) {
    uint32_t namesakes = 0, found = INSTEP_NO_SEAT;
    for (uint32_t i = 0; all->unclaimed > 0 && i < all->count; i++) {
        const char *name = all->at[i].name;
        if (all->at[i].state == SEAT_FREE || !join_has_name(join, name, i)) {
            continue;
        }
        namesakes++;
        if (all->at[i].state == SEAT_UNCLAIMED) {
            found = i;
            if (!join->name[0] || strcmp(name, join->name) == 0) {
                return i;
            }
        }
    }
    return namesakes == 1 ? found : INSTEP_NO_SEAT;
}

static instep_status refuse_for_old_players(const seats *all, instep_error *why) {
    uint32_t i = 0;
    while (all->at[i].state != SEAT_UNCLAIMED) {
        i++;
    }
    return error_set(why, INSTEP_ERROR_FULL,
                     "the match is a resumed one, and keeps its seats for its players, such as %s "
                     "(seat %" PRIu32 "); join with your old name, or ask for your seat",
                     all->at[i].name, i);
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
    if (*chosen == INSTEP_NO_SEAT) {
        *chosen = find_old_seat(all, join);
    }
    if (*chosen < all->count && all->at[*chosen].state == SEAT_UNCLAIMED) {
        return INSTEP_OK;
    }
    if (all->taken == all->count && all->unclaimed > 0) {
        return refuse_for_old_players(all, why);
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
        // A credential may leave its bearer no choice of seat.
        return error_set(why, INSTEP_ERROR_FULL, "seat %" PRIu32 " is taken%s", *chosen,
                         join->credential[0] ? "" : "; ask for another, or any");
    }
    return INSTEP_OK;
}

// Finds the session whose place the client claims with a token, if it does.
static instep_status check_claim(const room *r, const join_request *join, session **earlier,
                                 instep_error *why) {
    if (r->state == ROOM_WINDING_UP) {
        return INSTEP_ERROR_BUSY; // there are no seats until the next match
    }
    if (r->state != ROOM_OPEN) {
        return error_set(why, INSTEP_ERROR_REFUSED, "the match is over");
    }
    if (!secret_is_set(&join->token, sizeof join->token)) {
        return INSTEP_OK;
    }
    *earlier = session_of_token(r, &join->token);
    if (!*earlier) {
        return error_set(why, INSTEP_ERROR_REFUSED,
                         "no seat is held for that token any more; join without it for a new seat");
    }
    if (join->spectate != ((*earlier)->seat == INSTEP_NO_SEAT)) {
        return error_set(why, INSTEP_ERROR_REFUSED, "that token is a %s's; join without it to %s",
                         join->spectate ? "player" : "spectator",
                         join->spectate ? "watch" : "play");
    }
    return INSTEP_OK;
}

static void warn_of_other_module(const room *r, const session *s) {
    const build_info *ours = &r->match->config.header.build;
    if (builds_are_different_modules(&s->build, ours)) {
        session_event(r, s, INSTEP_EVENT_WARNING, r->match->tick,
                      "has build %.12s of the game's module, and the match has "
                      "%.12s: " DIFFERENT_MODULES_ADVICE,
                      s->build.id, ours->id);
    }
}

static instep_applicant applicant_of(uint64_t host, const join_request *join) {
    instep_applicant applicant = {.host = host,
                                  .credential = join->credential,
                                  .spectate = join->spectate,
                                  .seat = join->seat};
    memcpy(applicant.name, join->name, sizeof applicant.name);
    return applicant;
}

// Lets the program decide, and change the name and the seat.
static instep_status ask_program(const room *r, uint64_t host, join_request *join,
                                 instep_error *why) {
    const instep_admission *hook = &r->config.admission;
    instep_applicant applicant = applicant_of(host, join);
    instep_error given = {0};
    const instep_status status = hook->admit(hook->user, &applicant, &given);
    given.message[sizeof given.message - 1] = applicant.name[INSTEP_MAX_NAME_BYTES] = '\0';
    if (status != INSTEP_OK) {
        // With any other status, the client's program would take it for a fault of its own.
        const bool is_usual = status == INSTEP_ERROR_BUSY || status == INSTEP_ERROR_PASSWORD ||
                              status == INSTEP_ERROR_FULL;
        return error_set(why, is_usual ? status : INSTEP_ERROR_REFUSED, "%.*s", MOST_REFUSAL_BYTES,
                         given.message[0] ? given.message : "the host did not admit this client");
    }
    text_make_plain(applicant.name);
    memcpy(join->name, applicant.name, sizeof join->name);
    join->seat = applicant.seat;
    return INSTEP_OK;
}

static void tell_program(const room *r, const session *s, const join_request *join) {
    const instep_admission *hook = &r->config.admission;
    instep_applicant applicant = applicant_of(s->host, join);
    memcpy(applicant.name, s->name, sizeof applicant.name);
    applicant.seat = s->seat;
    hook->admitted(hook->user, &applicant);
}

static instep_status admit(room *r, tunnel *t, uint64_t host, const join_request *join,
                           session *earlier, instep_error *why) {
    if (!earlier && !join->spectate) {
        lobby_make_room(r, join);
        if (join->seat == INSTEP_NO_SEAT &&
            find_old_seat(&r->match->seats, join) == INSTEP_NO_SEAT &&
            lobby_doubts_namesake(r, join, t->age.since_us)) {
            return INSTEP_ERROR_BUSY;
        }
    }
    uint32_t seat_index = earlier ? earlier->seat : INSTEP_NO_SEAT;
    if (!earlier && choose_seat(r, join, &seat_index, why) != INSTEP_OK) {
        return why->status;
    }
    session *s = session_begin(r, join, seat_index, earlier);
    if (!s) {
        return error_no_memory(why);
    }
    s->tunnel = t;
    s->host = host;
    tunnel_join(&r->tunnels, t, s);
    if (!earlier && r->config.admission.admitted) {
        tell_program(r, s, join);
    }
    briefing_advance(r, s);
    warn_of_other_module(r, s);
    return INSTEP_OK;
}

void admission_take_join(room *r, tunnel *t, uint64_t host, const join_request *join) {
    join_request allowed = *join;
    instep_error why;
    session *earlier = NULL;
    instep_status status = check_password(r, t, join, &why);
    if (status == INSTEP_OK) {
        status = check_claim(r, join, &earlier, &why);
    }
    if (status == INSTEP_OK && !earlier && kicks_is_banned(r, host)) {
        status = error_set(&why, INSTEP_ERROR_REFUSED, "the host has banned this address");
    }
    // A relay that has no game takes this client's, so the program is asked before that.
    const bool brings_game = !*r->config.game;
    if (status == INSTEP_OK && !brings_game) {
        status = game_check(r, t, join, &why);
    }
    if (status == INSTEP_OK && !earlier && r->config.admission.admit) {
        status = ask_program(r, host, &allowed, &why);
    }
    if (status == INSTEP_OK && brings_game) {
        status = game_check(r, t, join, &why);
    }
    if (status == INSTEP_OK) {
        status = admit(r, t, host, &allowed, earlier, &why);
    }
    if (status != INSTEP_OK && status != INSTEP_ERROR_BUSY) {
        tunnel_dismiss(&r->tunnels, t, &why);
        admission_report_refusal(r, allowed.name, &why);
    }
}
