// Who gets in. Nothing is kept for a connection but its challenge until it has passed every check.
#include <inttypes.h>

#include "server/core/core.h"

static void refuse(instep_server *server, connection *c, const char *name,
                   const instep_error *why) {
    connection_dismiss(c, why, &server->wire, server->clock.awake_us);
    events_add(&server->events,
               (instep_event){.kind = INSTEP_EVENT_REFUSED,
                              .tick = server->info.tick,
                              .seat = INSTEP_NO_SEAT,
                              .name = name},
               "refused %s: %s", name[0] ? name : "a client", why->message);
}

static void answer(instep_server *server, const connection *c, const handshake *packet) {
    handshake_put(&server->wire.packet, packet);
    wire_send(&server->wire, c->peer);
}

static void challenge(instep_server *server, connection *c) {
    if (!c->challenged) {
        const instep_machine *machine = &server->config.machine;
        machine->entropy(machine->user, &c->challenge, sizeof c->challenge);
        c->challenged = true;
    }
    answer(server, c,
           &(handshake){.kind = HANDSHAKE_CHALLENGE,
                        .game = server->rules->identity,
                        .challenge = c->challenge});
}

static void hello(instep_server *server, connection *c, const handshake *packet) {
    if (packet->version == PROTOCOL_VERSION) {
        challenge(server, c);
        return;
    }
    instep_error why;
    error_set(&why, INSTEP_ERROR_VERSION,
              "the client speaks protocol version %" PRIu32
              " and the server version %d; run the same release of Instep on both",
              packet->version, PROTOCOL_VERSION);
    refuse(server, c, "", &why);
}

static void attach(instep_server *server, connection *c, session *s) {
    connections_bind(&server->connections, c, s, &server->wire);
    c->since_us = s->heard_us = server->clock.awake_us;
    s->peer = c->peer;
    s->channel.heard_us = server->clock.now_us; // so that it is answered at full speed
}

static session *session_of_instance(const instep_server *server, const nonce *instance) {
    EACH_SESSION(server, s) {
        if (!s->ended && nonce_equal(&s->instance, instance)) {
            return s;
        }
    }
    return NULL;
}

static session *session_of_token(const instep_server *server, const instep_token *token) {
    EACH_SESSION(server, s) {
        if (!s->ended && token_equal(&s->token, token)) {
            return s;
        }
    }
    return NULL;
}

static instep_status check_credentials(const instep_server *server, const handshake *join,
                                       instep_error *why) {
    if (!password_is_proven(&server->password, join)) {
        return error_set(why, INSTEP_ERROR_PASSWORD, "%s",
                         join->has_proof ? "the password is wrong" : "the server needs a password");
    }
    return identity_compare(&join->game, "the client", &server->rules->identity, "the server", why);
}

static instep_status choose_seat(const instep_server *server, const handshake *join,
                                 uint32_t *chosen, instep_error *why) {
    const uint32_t count = server->info.setup.seat_count;
    *chosen = join->spectate ? INSTEP_NO_SEAT : join->seat;
    if (join->spectate) {
        return server->info.spectators < server->config.max_spectators
                   ? INSTEP_OK
                   : error_set(why, INSTEP_ERROR_FULL,
                               "the match has room for only %" PRIu32 " spectators",
                               server->config.max_spectators);
    }
    if (server->info.seats_taken == count) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "the match is full: all %" PRIu32 " seats are taken%s", count,
                         server->info.phase == INSTEP_PHASE_PAUSED
                             ? ", and one given up during the pause is free only once play resumes"
                             : "");
    }
    if (*chosen == INSTEP_NO_SEAT) {
        for (*chosen = 0; server->seats[*chosen].taken;) {
            ++*chosen;
        }
    } else if (*chosen >= count) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "there is no seat %" PRIu32 "; they run from 0 to %" PRIu32, *chosen,
                         count - 1);
    } else if (server->seats[*chosen].taken) {
        return error_set(why, INSTEP_ERROR_FULL,
                         "seat %" PRIu32 " is taken; ask for another, or any", *chosen);
    }
    return INSTEP_OK;
}

static session *admit(instep_server *server, const handshake *join, instep_error *why) {
    if (server->info.phase == INSTEP_PHASE_ENDING) {
        error_set(why, INSTEP_ERROR_REFUSED, "the match is over");
        return NULL;
    }
    const bool reclaims = token_is_set(&join->token);
    session *earlier = reclaims ? session_of_token(server, &join->token) : NULL;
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
    uint32_t seat_index = earlier ? earlier->seat : INSTEP_NO_SEAT;
    if (!earlier && choose_seat(server, join, &seat_index, why) != INSTEP_OK) {
        return NULL;
    }
    session *s = session_begin(server, join, seat_index);
    if (!s) {
        error_no_memory(why);
    } else if (earlier) {
        instep_error replaced;
        error_set(&replaced, INSTEP_ERROR_REFUSED, "another client took our place with our token");
        s->desync_logs = earlier->desync_logs;
        s->states = earlier->states;
        session_end(server, earlier, &replaced);
    }
    return s;
}

static void join(instep_server *server, connection *c, const handshake *packet) {
    if (!c->challenged || !nonce_equal(&c->challenge, &packet->challenge)) {
        challenge(server, c); // it answered the challenge of another of its connections
        return;
    }
    instep_error why;
    session *s = NULL;
    if (check_credentials(server, packet, &why) == INSTEP_OK) {
        s = session_of_instance(server, &packet->instance);
        s = s ? s : admit(server, packet, &why);
    }
    if (s) {
        attach(server, c, s);
    } else {
        refuse(server, c, packet->name, &why);
    }
}

static void resume(instep_server *server, connection *c, const handshake *packet) {
    session *s = session_of_token(server, &packet->token);
    if (!s || !nonce_equal(&s->instance, &packet->instance)) {
        instep_error why;
        error_set(&why, INSTEP_ERROR_SERVER_LOST,
                  "the server no longer knows this client: its seat's hold ran out, or the server "
                  "was restarted");
        refuse(server, c, "", &why);
        return;
    }
    const bool was_silent = silence_us(server, s) > SECOND;
    attach(server, c, s);
    if (was_silent) {
        session_event(server, s, INSTEP_EVENT_RECONNECTED, server->info.tick, "reconnected");
    }
}

void admission_receive(instep_server *server, connection *c, span bytes) {
    enum {
        MOST_UNJOINED_PACKETS = 1024
    };
    if (bytes.size == 0 || c->unjoined_packets == MOST_UNJOINED_PACKETS) {
        return;
    }
    c->unjoined_packets++;
    handshake packet;
    if (c->farewell) {
        connection_repeat_farewell(c, &server->wire);
    } else if (packet_is_data(bytes)) {
        answer(server, c, &(handshake){.kind = HANDSHAKE_WHO});
    } else if (!handshake_read(bytes, &packet)) {
        return;
    } else if (packet.kind == HANDSHAKE_HELLO) {
        hello(server, c, &packet);
    } else if (packet.kind == HANDSHAKE_JOIN) {
        join(server, c, &packet);
    } else if (packet.kind == HANDSHAKE_RESUME) {
        resume(server, c, &packet);
    }
}
