// Staying in touch with the server: joining, reconnecting, giving up and leaving.
#include <inttypes.h>

#include "client/core/core.h"

enum {
    SERVER_PEER = 0,
    PACKETS_PER_UPDATE = 8192,
    GREETING_US = 200 * MS,
    REPLY_GREETING_US = 30 * MS, // a greeting that is asked for goes sooner, but never in a storm
    NO_REPLY_US = 10 * SECOND,
    HANDSHAKE_US = 60 * SECOND,
    SCARCE_US = 60 * MS,
    QUIET_US = 1200 * MS,
    UNHEARD_US = 5 * SECOND, // beyond three round trips
    GOODBYE_US = 500 * MS    // beyond two round trips
};

void contact_close_logs(instep_client *client) {
    recovery_close_case(client);
    recorder_close(&client->recorder, client->confirmed.newest_tick, client->confirmed.newest_hash);
}

static void finish(instep_client *client, const instep_error *why) {
    instep_client_info *info = &client->info;
    if (why && !client->contact.leaving) {
        info->error = *why;
    }
    contact_close_logs(client);
    info->reconnecting = false;
    if (info->error.status != INSTEP_OK) {
        info->phase = INSTEP_PHASE_FAILED;
        events_add(&client->events, own_event(client, INSTEP_EVENT_FAILED), "%s",
                   info->error.message);
    } else {
        info->phase = INSTEP_PHASE_ENDED;
        events_add(&client->events, own_event(client, INSTEP_EVENT_ENDED), "%s on tick %" PRIu64,
                   client->feed.ended ? "the match ended" : "left the match", info->tick);
    }
}

void contact_leave(instep_client *client, const instep_error *why) {
    if (!is_active(client)) {
        return;
    }
    if (!client->channel.heard) {
        finish(client, why);
        return;
    }
    if (why) {
        client->info.error = *why;
    }
    client->contact.leaving = true;
    client->contact.leaving_since_us = client->clock.awake_us;
    client->info.phase = INSTEP_PHASE_ENDING;
    message_begin(lane_of(&client->channel, LANE_LIVE), UP_LEAVE, 0);
    client->input.unsent = true;
}

// Receiving -----------------------------------------------------------------------------------

// A game of the right name but another version is offered all the same, for the server to explain.
static instep_status pick_game(instep_client *client, const game_identity *wanted,
                               instep_error *error) {
    const instep_game *picked = NULL;
    for (const instep_game *const *game = client->config.games; *game; game++) {
        if ((*game)->name && strcmp((*game)->name, wanted->name) == 0 &&
            (!picked || (*game)->rules_version == wanted->rules_version)) {
            picked = *game;
        }
    }
    return picked ? client_take_game(client, picked, error)
                  : error_set(error, INSTEP_ERROR_OTHER_GAME,
                              "the server plays \"%s\", which this client does not have; load that "
                              "game's module (--game PATH) or use its own client",
                              wanted->name);
}

static void take_challenge(instep_client *client, const handshake *packet) {
    contact *c = &client->contact;
    instep_error error;
    if (!client->rules && pick_game(client, &packet->game, &error) != INSTEP_OK) {
        finish(client, &error);
        return;
    }
    c->unknown |= !nonce_equal(&c->join.challenge, &packet->challenge);
    c->join.challenge = packet->challenge;
    password_prove(&c->password, &c->join);
    c->challenged = true;
}

static void take_farewell(instep_client *client, const instep_error *reason) {
    instep_error why = *reason;
    if (reason->status == INSTEP_OK) {
        error_set(&why, INSTEP_ERROR_SERVER_LOST, "the server closed the session");
    } else if (reason->message[0] == '\0') {
        error_set(&why, reason->status, "the server sent us away, and gave no reason");
    } else if (!client->contact.welcomed) {
        error_set(&why, reason->status, "the server refused us: %s", reason->message);
    }
    if (!client->feed.ended || client->contact.leaving) {
        finish(client, &why);
    }
}

static void take_handshake(instep_client *client, span bytes) {
    handshake packet;
    if (!handshake_read(bytes, &packet)) {
        return;
    }
    client->contact.answered = true;
    if (packet.kind == HANDSHAKE_FAREWELL) {
        take_farewell(client, &packet.reason);
    } else if (packet.kind == HANDSHAKE_CHALLENGE && !client->contact.welcomed) {
        take_challenge(client, &packet);
    } else if (packet.kind == HANDSHAKE_WHO) {
        client->contact.unknown = true;
    }
}

// A server that we hear, but that has long acknowledged nothing, is as good as silent.
static bool server_hears_us(instep_client *client) {
    contact *c = &client->contact;
    const outbox *live = &client->channel.out[LANE_LIVE];
    if (live->acked != c->acked || live->acked == live->cut) {
        c->acked = live->acked;
        c->acked_us = client->clock.awake_us;
    }
    return client->clock.awake_us - c->acked_us < UNHEARD_US + 3 * client->channel.trip.mean_us;
}

// Packets are timed in place of frames while there are few. Otherwise a waiting server and a
// playout that is too long for a healed link would keep each other slow.
static bool frames_are_scarce(const instep_client *client) {
    const feed *f = &client->feed;
    return !f->flowing || f->paused ||
           (client->info.late == INSTEP_LATE_WAIT &&
            client->clock.awake_us - f->frame_us > SCARCE_US);
}

static void take_data(instep_client *client, span bytes) {
    const int64_t now_us = client->clock.now_us;
    const reception got = channel_receive(&client->channel, bytes, now_us);
    if (got == RECEIVED_NOTHING) {
        return;
    }
    feed_read(client);
    if (got != RECEIVED_NEWEST) {
        return;
    }
    if (client->info.game) {
        pacing_note_receipt(&client->pacing, &client->channel, now_us);
        if (frames_are_scarce(client)) {
            pacing_note_arrival(&client->pacing, client->channel.peer_us, &client->clock);
        }
    }
    if (!server_hears_us(client)) {
        return;
    }
    client->contact.heard_us = client->clock.awake_us;
    if (client->info.reconnecting) {
        client->info.reconnecting = false;
        client->info.reconnects++;
        events_add(&client->events, own_event(client, INSTEP_EVENT_RECONNECTED),
                   "back in touch with the server");
    }
}

void contact_receive(instep_client *client, uint64_t reading_us) {
    instep_packet packet;
    for (int i = 0; i < PACKETS_PER_UPDATE && !instep_phase_is_over(client->info.phase) &&
                    wire_receive(&client->wire, reading_us, &packet);
         i++) {
        const span bytes = {packet.data, packet.size};
        if (!packet_is_data(bytes)) {
            take_handshake(client, bytes);
        } else if (client->contact.challenged) {
            take_data(client, bytes);
        }
    }
}

// Sending -------------------------------------------------------------------------------------

static void greet(instep_client *client) {
    contact *c = &client->contact;
    const bool wanted = c->unknown || !client->channel.heard || client->info.reconnecting;
    if (!wanted ||
        client->clock.awake_us - c->greeted_us < (c->unknown ? REPLY_GREETING_US : GREETING_US)) {
        return;
    }
    handshake packet = c->join;
    packet.version = PROTOCOL_VERSION;
    packet.kind = c->welcomed ? HANDSHAKE_RESUME : c->challenged ? HANDSHAKE_JOIN : HANDSHAKE_HELLO;
    handshake_put(&client->wire.packet, &packet);
    wire_send(&client->wire, SERVER_PEER);
    c->greeted_us = client->clock.awake_us;
    c->unknown = false;
}

static bool round_is_due(const instep_client *client) {
    const channel *c = &client->channel;
    const int64_t beat_us = channel_beat_us(client->info.game ? client->info.setup.tick_rate : 60);
    // While input flows, a beat between two inputs would be a wasted datagram.
    const bool sampling = client->input.label > 0 && client->info.phase == INSTEP_PHASE_PLAYING;
    const int64_t longest_us = sampling ? beat_us * 5 / 4 : beat_us * 7 / 8;
    return c->heard && (client->input.unsent || client->clock.now_us - c->sent_us >= longest_us) &&
           channel_may_send(c, client->clock.now_us);
}

void contact_send(instep_client *client) {
    enum {
        MOST_IDLE_BYTES = 1024
    };
    channel *c = &client->channel;
    greet(client);
    if (round_is_due(client)) {
        const outbox *live = &c->out[LANE_LIVE];
        const size_t backlog = outbox_backlog(live);
        if (live->acked + (int64_t)backlog == live->cut && backlog < MOST_IDLE_BYTES) {
            message_begin(lane_of(c, LANE_LIVE), UP_IDLE, 0);
        }
        client->input.unsent = false;
        if (channel_send(c, &client->wire, SERVER_PEER, client->clock.now_us)) {
            wire_flush(&client->wire);
            channel_send_twin(c, &client->wire, SERVER_PEER, client->clock.now_us);
        }
    }
    wire_flush(&client->wire);
}

// Time limits ---------------------------------------------------------------------------------

static instep_status check_handshake(const instep_client *client, instep_error *why) {
    if (!client->contact.answered && client->clock.awake_us > NO_REPLY_US) {
        return error_set(why, INSTEP_ERROR_NO_SERVER,
                         "no reply from the server in %d s; check that it is running, and its "
                         "address, UDP port and firewall",
                         NO_REPLY_US / SECOND);
    }
    if (client->clock.awake_us > HANDSHAKE_US) {
        return error_set(why, INSTEP_ERROR_NO_SERVER,
                         "the server answered, but the handshake did not finish in %d s; the link "
                         "is losing too much, or the server has gone",
                         HANDSHAKE_US / SECOND);
    }
    return INSTEP_OK;
}

static instep_status check_silence(instep_client *client, instep_error *why) {
    const int64_t silence_us = client->clock.awake_us - client->contact.heard_us;
    if (silence_us > QUIET_US && !client->info.reconnecting) {
        client->info.reconnecting = true;
        events_add(&client->events, own_event(client, INSTEP_EVENT_RECONNECTING),
                   "the server has gone quiet; trying to reach it for %" PRIu32 " s",
                   client->config.give_up_s);
    }
    if (silence_us > (int64_t)client->config.give_up_s * SECOND && !client->feed.ended) {
        return error_set(why, INSTEP_ERROR_SERVER_LOST,
                         "lost the server on tick %" PRIu64 ": no answer from it for %" PRIu32
                         " s, so it has stopped or the link is down",
                         client->info.tick, client->config.give_up_s);
    }
    return channel_failed(&client->channel) ? error_no_memory(why) : INSTEP_OK;
}

void contact_watch(instep_client *client) {
    const contact *c = &client->contact;
    instep_error why;
    if (c->leaving) {
        const int64_t wait_us = min_i64(2 * client->channel.trip.mean_us + GOODBYE_US, 5 * SECOND);
        if (client->clock.awake_us - c->leaving_since_us > wait_us) {
            finish(client, NULL);
        }
    } else if ((c->welcomed ? check_silence(client, &why) : check_handshake(client, &why)) !=
               INSTEP_OK) {
        finish(client, &why);
    }
}
