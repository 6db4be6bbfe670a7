// What the server says. None of it is trusted: a message that makes no sense ends the match for us
// with a reason.
#include <inttypes.h>

#include "base/text.h"
#include "client/core/core.h"
#include "log/pack.h"

enum {
    MAX_BACKLOG_BYTES = 256 * 1024 * 1024
};

// No match reaches this tick, and no sum of times before it overflows.
static const uint64_t LAST_TICK = UINT64_C(1) << 40;

static void take_welcome(instep_client *client, reader *in) {
    const welcome greeting = welcome_get(in);
    instep_error error;
    if (!reader_done(in)) {
        return;
    }
    if (client_take_welcome(client, &greeting, &error) != INSTEP_OK) {
        contact_leave(client, &error);
    } else if (greeting.seat == INSTEP_NO_SEAT) {
        events_add(&client->events, own_event(client, INSTEP_EVENT_ADMITTED), "watching %s",
                   client->rules->identity.name);
    } else {
        events_add(&client->events, own_event(client, INSTEP_EVENT_ADMITTED),
                   "in seat %" PRIu32 " for %s", greeting.seat, client->rules->identity.name);
    }
}

static void take_lobby(instep_client *client, reader *in) {
    const uint64_t seat = get_uint(in, 2);
    const span name = get_bytes(in, in->left);
    if (in->failed || seat >= client->info.setup.seat_count || name.size > INSTEP_MAX_NAME_BYTES ||
        !text_is_plain(name) || client->feed.flowing) {
        reader_fail(in);
        return;
    }
    instep_seat *who = &client->lobby[seat];
    client->info.seats_taken -= who->status != INSTEP_SEAT_EMPTY;
    *who = (instep_seat){.status = name.size > 0 ? INSTEP_SEAT_PLAYING : INSTEP_SEAT_EMPTY};
    memcpy(who->name, name.data, name.size);
    client->info.seats_taken += who->status != INSTEP_SEAT_EMPTY;
}

static void flow_from(instep_client *client, uint64_t tick) {
    frame_queue_reset(&client->feed.frames, tick + 1);
    client->feed.flowing = true;
    // A guess, until the clock message that follows.
    client->feed.epoch_us += client->channel.peer_us - seal_us_of(client, tick);
    client->prediction.valid = false;
}

static void take_start(instep_client *client, reader *in) {
    const uint32_t check = get_bounded(in, UINT32_MAX);
    if (!reader_done(in) || client->feed.flowing) {
        reader_fail(in);
        return;
    }
    flow_from(client, 0);
    stepping_start(client, check);
}

static void take_from(instep_client *client, reader *in) {
    const uint64_t tick = get_varint(in);
    const uint64_t landed = get_varint(in);
    if (!reader_done(in) || tick > LAST_TICK ||
        (client->feed.flowing && tick < received_tick(client))) {
        reader_fail(in);
        return;
    }
    recovery_close_case(client); // while its frames are still here
    client->recovery.has_state = false;
    flow_from(client, tick);
    client->feed.snapshot_coming = true;
    client->feed.snapshot_asked = false;
    client->feed.snapshots++;
    input_note_landed(client, landed);
}

static void take_clock(instep_client *client, reader *in) {
    const int64_t seal_us =
        unwrap(get_uint(in, 4), 32, client->channel.peer_us / WIRE_TIME_US) * WIRE_TIME_US;
    client->feed.epoch_us += seal_us - seal_us_of(client, received_tick(client) + 1);
}

static void take_frame(instep_client *client, reader *in) {
    feed *f = &client->feed;
    const uint32_t check = (uint32_t)get_uint(in, sizeof check);
    const span body = get_bytes(in, in->left);
    if (in->failed || f->ended) {
        reader_fail(in);
        return;
    }
    const uint64_t tick = f->frames.end;
    const int64_t seal_us = seal_us_of(client, tick);
    if (frame_queue_bytes(&f->frames) > MAX_BACKLOG_BYTES ||
        !frame_queue_push(&f->frames, (sealed_frame){body, check}, seal_us)) {
        instep_error why;
        error_set(&why, INSTEP_ERROR_LIMIT,
                  "this client is %" PRIu64 " ticks behind, and has no room for more frames",
                  tick - client->info.tick);
        contact_leave(client, &why);
        return;
    }
    f->frame_us = client->clock.awake_us;
    pacing_note_arrival(&client->pacing, seal_us, &client->clock);
    input_note_frame(client, body);
    prediction_note_frame(client, tick, body);
}

// The messages of a match under way.
static void take_play(instep_client *client, message *m) {
    instep_client_info *info = &client->info;
    switch (m->kind) {
    case DOWN_FRAME:
        take_frame(client, &m->body);
        break;
    case DOWN_CLOCK:
        take_clock(client, &m->body);
        break;
    case DOWN_PAUSE:
        client->feed.paused = get_bounded(&m->body, 1) != 0;
        info->paused_by = get_seat(&m->body, info->setup.seat_count);
        break;
    case DOWN_WAITING:
        info->waiting_for = get_seat(&m->body, info->setup.seat_count);
        break;
    case DOWN_LATE:
        info->late_inputs += get_bounded(&m->body, UINT32_MAX);
        break;
    default:
        reader_fail(&m->body);
    }
}

static void take_live(instep_client *client, message *m) {
    if (client->contact.welcomed == (m->kind == DOWN_WELCOME)) {
        reader_fail(&m->body); // the welcome comes first, and once
        return;
    }
    if (m->kind == DOWN_WELCOME) {
        take_welcome(client, &m->body);
    } else if (m->kind == DOWN_LOBBY) {
        take_lobby(client, &m->body);
    } else if (m->kind == DOWN_START) {
        take_start(client, &m->body);
    } else if (m->kind == DOWN_FROM) {
        take_from(client, &m->body);
    } else if (m->kind == DOWN_END) {
        client->feed.ended_us = client->feed.ended ? client->feed.ended_us : client->clock.awake_us;
        client->feed.ended = true;
    } else if (client->feed.flowing) {
        take_play(client, m);
    } else {
        reader_fail(&m->body);
    }
}

static void take_snapshot(instep_client *client, uint64_t tick, reader *in) {
    const size_t most = world_max_snapshot_size(client->confirmed.now);
    snapshot state = {.tick = tick};
    state.roster = pack_get(in, most, &client->confirmed.roster);
    state.state = pack_get(in, most, &client->message);
    if (!reader_done(in) || tick + 1 != client->feed.frames.first || !state.roster.data ||
        !state.state.data) {
        reader_fail(in);
    } else if (stepping_load(client, &state)) {
        client->feed.snapshot_coming = false;
        client->feed.load_backlog = received_tick(client) - tick;
    }
    buffer_free(&client->message);
}

// False if it must wait for the live message that announces it.
static bool take_bulk(instep_client *client, message *m) {
    if (!client->info.game || (m->kind == DOWN_SNAPSHOT && !client->feed.snapshot_coming)) {
        return false;
    }
    const uint64_t tick = get_varint(&m->body);
    if (m->kind == DOWN_SNAPSHOT) {
        take_snapshot(client, tick, &m->body);
    } else if (m->kind == DOWN_EVIDENCE) {
        recovery_take_evidence(client, tick, &m->body);
    } else {
        reader_fail(&m->body);
    }
    return true;
}

static void reject(instep_client *client, const char *what) {
    instep_error why;
    error_set(&why, INSTEP_ERROR_DAMAGED, "the server sent %s", what);
    contact_leave(client, &why);
}

static void read_lane(instep_client *client, lane on, size_t most_bytes) {
    inbox *in = &client->channel.in[on];
    while (is_active(client)) {
        message m;
        const message_state state = message_peek(in, most_bytes, &m);
        if (state == MESSAGE_TOO_LARGE ||
            inbox_unread(in).size > most_bytes + 2 * STREAM_WINDOW_BYTES) {
            reject(client, "a message past the limit of size");
            return;
        }
        if (state == MESSAGE_PARTIAL) {
            if (on == LANE_BULK && m.size > 0) {
                client->info.progress = (float)min_u64(inbox_held(in), m.size) / (float)m.size;
            }
            return;
        }
        if (on == LANE_LIVE) {
            take_live(client, &m);
        } else if (take_bulk(client, &m)) {
            client->info.progress = 0;
        } else {
            return;
        }
        if (!reader_done(&m.body)) {
            reject(client, "a message that is malformed or out of turn");
        }
        inbox_consume(in, m.size);
    }
    inbox_consume(in, inbox_unread(in).size);
}

void feed_read(instep_client *client) {
    read_lane(client, LANE_LIVE, FRAME_MAX_BYTES + sizeof(uint32_t));
    if (inbox_unread(&client->channel.in[LANE_BULK]).size > 0) {
        const size_t snapshot_bytes = client->info.game
                                          ? world_max_snapshot_size(client->confirmed.now)
                                          : INSTEP_MAX_STATE_BYTES;
        read_lane(client, LANE_BULK, bulk_limit(snapshot_bytes));
    }
}

void feed_ask_for_snapshot(instep_client *client) {
    if (!client->feed.snapshot_asked && !client->feed.snapshot_coming) {
        client->feed.snapshot_asked = true;
        message_put_numbers(lane_of(&client->channel, LANE_LIVE), UP_SNAPSHOT, 1,
                            &client->feed.snapshots);
    }
}
