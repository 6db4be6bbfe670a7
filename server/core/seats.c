// Seats: who has them, and what each adds to a frame.
#include "server/core/core.h"

enum {
    HELD_LAPSES_US = 500 * MS,
    // A burst of commands is spread over frames, so that a frame seldom outgrows a packet or two.
    // A command is never split, so each limit may be passed by one.
    SEAT_COMMANDS_PER_FRAME = 16,
    SEAT_BYTES_PER_FRAME = 1024,
    SEAT_BYTES_PER_S = 2 * INSTEP_MAX_COMMAND_BYTES,
    FRAME_BYTES = 4096,
    FRAME_BYTES_PER_SEAT = 8
};

static span name_of(const instep_seat *who) {
    return (span){(const uint8_t *)who->name, strlen(who->name)};
}

static void put_lobby(buffer *out, const instep_server *server, uint32_t index) {
    const span name = name_of(&server->lobby[index]);
    message_begin(out, DOWN_LOBBY, 2 + name.size);
    put_uint(out, index, 2);
    put_bytes(out, name.data, name.size);
}

static void announce(instep_server *server, uint32_t index) {
    if (!server->begun) {
        put_lobby(&server->message, server, index);
        sessions_tell(server);
    }
}

void seats_describe_lobby(instep_server *server, session *to) {
    for (uint32_t i = 0; i < server->info.setup.seat_count; i++) {
        if (server->seats[i].taken) {
            put_lobby(lane_of(&to->channel, LANE_LIVE), server, i);
        }
    }
}

// Whatever an owner sent still lands, as soon as there is room.
static void disown(instep_server *server, seat *place) {
    input_queue_label(&place->helds, server->info.tick);
    input_queue_label(&place->commands, server->info.tick);
    place->owner = NULL;
    place->awaited = false;
    place->unlabelled = 0;
    place->label = 0;
}

void seat_take(instep_server *server, session *s) {
    seat *place = &server->seats[s->seat];
    instep_seat *who = &server->lobby[s->seat];
    if (place->taken) {
        disown(server, place);
        s->commands_landed = -(int64_t)place->commands.count;
        memcpy(s->name, who->name, sizeof s->name);
    } else {
        place->taken = true;
        server->info.seats_taken++;
        who->status = INSTEP_SEAT_PLAYING;
        memcpy(who->name, s->name, sizeof s->name);
        announce(server, s->seat);
    }
    // A new client starts with nothing held, and sends only changes from that.
    input_queue_free(&place->helds);
    memset(place->held, 0, sizeof place->held);
    place->owner = s;
}

static void vacate(instep_server *server, uint32_t index) {
    input_queue_free(&server->seats[index].helds);
    input_queue_free(&server->seats[index].commands);
    server->seats[index] = (seat){0};
    server->lobby[index] = (instep_seat){0};
    server->info.seats_taken--;
    announce(server, index);
}

void seat_release(instep_server *server, session *s) {
    seat *place = &server->seats[s->seat];
    if (place->owner != s) {
        return;
    }
    disown(server, place);
    if (!place->ready) {
        vacate(server, s->seat);
    }
    if (server->info.phase == INSTEP_PHASE_PAUSED && server->paused_by == s->seat) {
        match_pause(server, false, NULL);
    }
}

void seat_label(instep_server *server, seat *place, uint64_t tick) {
    const bool late = tick <= server->info.tick;
    if (late) {
        place->owner->late_inputs += place->unlabelled;
    }
    input_queue_label(&place->helds, tick);
    input_queue_label(&place->commands, tick);
    place->unlabelled = 0;
    place->label = tick;
    place->ready = true;
    place->awaited |= !late && place->owner->streaming;
}

static void put_change(instep_server *server, uint32_t index, instep_seat_change change) {
    const span name = change == INSTEP_SEAT_JOINED ? name_of(&server->lobby[index]) : (span){0};
    frame_put(&server->frame, &(frame_record){RECORD_SEAT, index, change, name});
}

static void put_presence(instep_server *server, uint32_t index, instep_seat_status status,
                         int64_t silent_us) {
    if (status == INSTEP_SEAT_EMPTY) {
        put_change(server, index, INSTEP_SEAT_JOINED);
    } else if (status == INSTEP_SEAT_PLAYING && silent_us > AWAY_US) {
        put_change(server, index, INSTEP_SEAT_WENT_AWAY);
    } else if (status == INSTEP_SEAT_AWAY && silent_us <= AWAY_US && server->seats[index].owner) {
        put_change(server, index, INSTEP_SEAT_CAME_BACK);
    }
}

static void put_held(instep_server *server, uint32_t index, uint64_t tick, int64_t silent_us) {
    static const uint8_t nothing[INSTEP_MAX_HELD_BYTES];
    seat *place = &server->seats[index];
    queued_input input;
    while (place->helds.count > 0 && input_queue_due(&place->helds, tick, &input)) {
        memcpy(place->held, input.bytes.data, input.bytes.size);
        input_queue_pop(&place->helds);
    }
    const span held = {silent_us > HELD_LAPSES_US ? nothing : place->held,
                       server->rules->held_size};
    if (!span_equal(held, world_held(server->world, index))) {
        frame_put(&server->frame,
                  &(frame_record){.kind = RECORD_HELD, .seat = index, .bytes = held});
    }
}

typedef struct frame_room {
    int64_t bytes;
    uint32_t commands;
    bool ran_out;
} frame_room;

static void put_commands(instep_server *server, uint32_t index, uint64_t tick, frame_room *room) {
    seat *place = &server->seats[index];
    const size_t start = server->frame.size;
    queued_input input;
    for (int count = 0;
         count < SEAT_COMMANDS_PER_FRAME && server->frame.size - start < SEAT_BYTES_PER_FRAME &&
         input_queue_due(&place->commands, tick, &input);
         count++) {
        if (room->bytes <= 0 || room->commands == 0) {
            server->first_seat = room->ran_out ? server->first_seat : index;
            room->ran_out = true;
            break;
        }
        if (!token_bucket_take(&place->command_bytes, (int64_t)input.bytes.size, SEAT_BYTES_PER_S,
                               SEAT_BYTES_PER_S, server->clock.now_us)) {
            break;
        }
        frame_put(&server->frame,
                  &(frame_record){.kind = RECORD_COMMAND, .seat = index, .bytes = input.bytes});
        input_queue_pop(&place->commands);
        room->commands--;
        if (place->owner) {
            place->owner->commands_landed++;
        }
    }
    room->bytes -= (int64_t)(server->frame.size - start);
}

void seats_make_frame(instep_server *server, uint64_t tick) {
    const uint32_t count = server->info.setup.seat_count;
    const instep_seat *roster = world_seats(server->world);
    frame_room room = {FRAME_BYTES + FRAME_BYTES_PER_SEAT * (int64_t)count, FRAME_MAX_COMMANDS,
                       false};
    uint32_t index = server->first_seat;
    server->first_seat = 0;
    buffer_clear(&server->frame);
    for (uint32_t i = 0; i < count; i++, index = index + 1 < count ? index + 1 : 0) {
        const seat *place = &server->seats[index];
        if (!place->ready) {
            continue;
        }
        const int64_t silent_us = place->owner ? silence_us(server, place->owner) : 0;
        put_presence(server, index, roster[index].status, silent_us);
        if (place->owner) {
            put_held(server, index, tick, silent_us);
        }
        if (place->commands.count > 0) {
            put_commands(server, index, tick, &room);
        } else if (!place->owner && roster[index].status != INSTEP_SEAT_EMPTY) {
            put_change(server, index, INSTEP_SEAT_LEFT);
        }
    }
}

void seats_settle(instep_server *server, const instep_tick *step) {
    for (uint32_t i = 0; i < step->event_count; i++) {
        if (step->events[i].change == INSTEP_SEAT_LEFT) {
            vacate(server, step->events[i].seat);
        }
    }
}
