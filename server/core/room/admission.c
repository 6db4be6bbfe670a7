// Who gets in. Nothing is kept for a connection but its challenge until it has passed every check.
#include <inttypes.h>

#include "server/core/room/parts.h"

enum {
    MOST_UNJOINED_PACKETS = 1024,
    // How often a new client may start on one connection, which bounds guessing at the password.
    SECONDS_PER_ATTEMPT = 2,
    ATTEMPT_BURST = 8
};

static void refuse(room *r, connection *c, const char *name, const instep_error *why) {
    connection_dismiss(&r->connections, c, why);
    events_add(r->config.events,
               (instep_event){.kind = INSTEP_EVENT_REFUSED,
                              .tick = r->match->tick,
                              .seat = INSTEP_NO_SEAT,
                              .name = name},
               "refused %s: %s", name[0] ? name : "a client", why->message);
}

static void send_challenge(room *r, connection *c) {
    if (c->state == CONNECTION_NEW) {
        r->config.machine.entropy(r->config.machine.user, &c->challenge, sizeof c->challenge);
        connection_set_state(c, CONNECTION_CHALLENGED);
    }
    // Packets of the connection's last session may still be on their way, so avoid its tag.
    const uint8_t tag = c->instance.bytes[0] % ENVELOPE_TAGS;
    connection_send(&r->connections, c,
                    (handshake){.kind = HANDSHAKE_CHALLENGE,
                                .game = r->config.game,
                                .challenge = c->challenge,
                                .tag = (uint8_t)((tag + (tag == c->last_tag)) % ENVELOPE_TAGS)});
}

static void take_hello(room *r, connection *c, const handshake *hello) {
    if (hello->version == PROTOCOL_VERSION) {
        send_challenge(r, c);
        return;
    }
    instep_error why;
    error_set(&why, INSTEP_ERROR_VERSION,
              "the client speaks protocol version %" PRIu32
              " and the server version %d; run the same release of Instep on both",
              hello->version, PROTOCOL_VERSION);
    refuse(r, c, "", &why);
}

static void attach(room *r, connection *c, session *s) {
    connections_join(&r->connections, c, s, &s->connection);
    c->last_tag = s->envelope.tag;
    session_hear(r, s);
    channel_wake(s->channel, r->config.clock->now_us);
}

static session *session_of_instance(const room *r, const nonce *instance) {
    EACH_SESSION(r, s) {
        if (s->state != SESSION_ENDED && nonce_equal(&s->instance, instance)) {
            return s;
        }
    }
    return NULL;
}

static session *session_of_token(const room *r, const instep_token *token) {
    EACH_SESSION(r, s) {
        if (s->state != SESSION_ENDED && token_equal(&s->token, token)) {
            return s;
        }
    }
    return NULL;
}

static instep_status check_credentials(const room *r, const handshake *join, instep_error *why) {
    if (!password_is_proven(&r->config.password, join)) {
        return error_set(why, INSTEP_ERROR_PASSWORD, "%s",
                         join->has_proof ? "the password is wrong" : "the server needs a password");
    }
    return identity_compare(&join->game, "the client", &r->config.game, "the server", why);
}

static instep_status choose_seat(const room *r, const handshake *join, uint32_t *chosen,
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

static session *admit(room *r, const handshake *join, instep_error *why) {
    if (r->state != ROOM_OPEN) {
        error_set(why, INSTEP_ERROR_REFUSED, "the match is over");
        return NULL;
    }
    const bool reclaims = token_is_set(&join->token);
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
        lobby_make_room(r, join->seat);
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

static void take_join(room *r, connection *c, const handshake *join) {
    // It may have answered the challenge of another of its connections, or be a recording.
    if (c->state != CONNECTION_CHALLENGED || !nonce_equal(&c->challenge, &join->challenge)) {
        send_challenge(r, c);
        return;
    }
    instep_error why;
    session *s = NULL;
    if (check_credentials(r, join, &why) == INSTEP_OK) {
        s = session_of_instance(r, &join->instance);
        if (!s) {
            s = admit(r, join, &why);
        }
    }
    if (s) {
        attach(r, c, s);
    } else {
        refuse(r, c, join->name, &why);
    }
}

static void take_resume(room *r, connection *c, const handshake *resume) {
    session *s = session_of_token(r, &resume->token);
    if (!s || !nonce_equal(&s->instance, &resume->instance)) {
        instep_error why;
        error_set(&why, INSTEP_ERROR_SERVER_LOST,
                  "the server no longer knows this client: its seat's hold ran out, or the server "
                  "was restarted");
        refuse(r, c, "", &why);
        return;
    }
    const bool was_silent = session_silence_us(r, s) > SECOND;
    attach(r, c, s);
    if (was_silent) {
        session_event(r, s, INSTEP_EVENT_RECONNECTED, r->match->tick, "reconnected");
    }
}

// Whatever a connection has been told or granted was for one client. Another starts afresh, and
// leaves the first one's session to find another connection or to time out.
static bool make_way_for(const room *r, connection *c, const nonce *instance) {
    if (c->state != CONNECTION_NEW && !nonce_equal(&c->instance, instance)) {
        if (!token_bucket_take(&c->attempts, SECONDS_PER_ATTEMPT, 1,
                               SECONDS_PER_ATTEMPT * ATTEMPT_BURST, r->config.clock->now_us)) {
            return false;
        }
        connection_set_state(c, CONNECTION_NEW);
        c->since_us = r->config.clock->awake_us;
    }
    c->instance = *instance;
    return true;
}

void admission_receive(room *r, connection *c, span bytes) {
    handshake packet = {.kind = HANDSHAKE_NONE};
    if (bytes.size == 0 || (!packet_is_data(bytes) && !(handshake_read(bytes, &packet) &&
                                                        make_way_for(r, c, &packet.instance)))) {
        return;
    }
    if (c->state == CONNECTION_JOINED || c->unjoined_packets == MOST_UNJOINED_PACKETS) {
        return;
    }
    c->unjoined_packets++;
    if (c->state == CONNECTION_DISMISSED) {
        connection_send(&r->connections, c,
                        (handshake){.kind = HANDSHAKE_FAREWELL, .reason = c->farewell});
    } else if (packet_is_data(bytes)) {
        connection_send(&r->connections, c, (handshake){.kind = HANDSHAKE_WHO});
    } else if (packet.kind == HANDSHAKE_HELLO) {
        take_hello(r, c, &packet);
    } else if (packet.kind == HANDSHAKE_JOIN) {
        take_join(r, c, &packet);
    } else if (packet.kind == HANDSHAKE_RESUME) {
        take_resume(r, c, &packet);
    }
}
