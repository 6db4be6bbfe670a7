// Our own input: taking it from the program or the bot, and labelling it with the tick it is for.
#include <inttypes.h>

#include "client/core/core.h"

static bool plays(const instep_client *client) {
    return is_active(client) && client->confirmed.loaded && client->info.seat != INSTEP_NO_SEAT &&
           !client->feed.ended;
}

static void hold(instep_client *client, const void *held) {
    if (held && client->rules && client->rules->held) {
        buffer_clear(&client->input.held);
        schema_encode(client->rules->held, held, &client->input.held, NULL);
    }
}

void instep_client_hold(instep_client *client, const void *held) {
    if (!client->config.bot) {
        hold(client, held);
    }
}

static instep_status check_command(const instep_client *client, const void *command,
                                   instep_error *error) {
    if (!command) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the command is NULL");
    }
    if (client->config.spectate) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "a spectator cannot give commands");
    }
    if (client->rules && !client->rules->command) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "%s describes no command",
                         client->rules->identity.name);
    }
    return plays(client) ? INSTEP_OK
                         : error_set(error, INSTEP_ERROR_BUSY, "the match is not under way");
}

instep_status instep_client_command(instep_client *client, const void *command,
                                    instep_error *error) {
    own_input *input = &client->input;
    buffer_clear(&input->command);
    instep_status status = check_command(client, command, error);
    if (status == INSTEP_OK) {
        status = schema_encode(client->rules->command, command, &input->command, error);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    const span bytes = buffer_span(&input->command);
    if (bytes.size > INSTEP_MAX_COMMAND_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "the command takes %zu bytes, and the most is %u", bytes.size,
                         INSTEP_MAX_COMMAND_BYTES);
    }
    if (input->commands.count >= MAX_PENDING_COMMANDS ||
        input->commands.bytes + bytes.size > MAX_PENDING_COMMAND_BYTES) {
        return error_set(error, INSTEP_ERROR_BUSY,
                         "too many commands have yet to land: the most is %d, or %d bytes",
                         MAX_PENDING_COMMANDS, MAX_PENDING_COMMAND_BYTES);
    }
    if (!input_queue_push(&input->commands, bytes)) {
        return error_no_memory(error);
    }
    message_put(lane_of(&client->channel, LANE_LIVE), UP_COMMAND, bytes);
    input->commands_sent++;
    client->info.inputs++;
    return INSTEP_OK;
}

instep_status instep_client_pause(instep_client *client, bool paused, instep_error *error) {
    enum {
        PAUSE_GAP_US = 500 * MS
    };
    if (client->info.game && !client->info.may_pause) {
        return error_set(error, INSTEP_ERROR_REFUSED, "%s",
                         client->info.seat == INSTEP_NO_SEAT ? "a spectator cannot pause"
                                                             : "the server does not allow pausing");
    }
    if (!plays(client)) {
        return error_set(error, INSTEP_ERROR_BUSY, "the match is not under way");
    }
    if (client->clock.awake_us - client->input.paused_us < PAUSE_GAP_US) {
        return error_set(error, INSTEP_ERROR_BUSY,
                         "wait half a second between pausing and resuming");
    }
    client->input.paused_us = client->clock.awake_us;
    message_put_numbers(lane_of(&client->channel, LANE_LIVE), UP_PAUSE, 1, (uint64_t[]){paused});
    return INSTEP_OK;
}

bool input_follows_frames(const instep_client *client) {
    return client->info.late == INSTEP_LATE_WAIT || client->config.delay_ticks != INSTEP_DELAY_AUTO;
}

static uint64_t label_now(const instep_client *client) {
    const uint32_t rate = client->info.setup.tick_rate;
    uint64_t label;
    if (input_follows_frames(client)) {
        const uint32_t fixed = client->config.delay_ticks;
        label = client->confirmed.newest_tick +
                (fixed != INSTEP_DELAY_AUTO ? fixed : pacing_delay_ticks(&client->pacing));
        label = max_u64(label, client->input.label);
    } else {
        const int64_t match_us =
            client->clock.now_us + client->pacing.lead_us - client->feed.epoch_us;
        label = ticks_in((uint64_t)max_i64(match_us, 0), rate);
    }
    return min_u64(label, received_tick(client) + (uint64_t)INSTEP_MAX_DELAY_S * rate);
}

static void let_bot_play(instep_client *client) {
    const prediction *p = &client->prediction;
    const world *seen = p->valid ? p->now : client->confirmed.now;
    const bot_turn turn = bot_play(client->input.bot, world_state(seen), world_tick(seen));
    hold(client, turn.held);
    if (turn.command) {
        instep_client_command(client, turn.command, NULL); // a bot may be told to wait, like anyone
    }
}

static void send_held_if_changed(instep_client *client) {
    own_input *input = &client->input;
    const span held = buffer_span(&input->held);
    if (!span_equal(held, buffer_span(&input->sent_held)) &&
        input->helds.count < MAX_PENDING_HELDS && input_queue_push(&input->helds, held)) {
        memcpy(input->sent_held.data, held.data, held.size);
        message_put(lane_of(&client->channel, LANE_LIVE), UP_HELD, held);
        client->info.inputs++;
    }
}

void input_sample(instep_client *client) {
    enum {
        SLIP_TICKS = 2
    };
    own_input *input = &client->input;
    if (client->feed.paused) {
        input->stepped.count = input->shown.count = 0;
    }
    if (!plays(client) || client->feed.paused || !client->pacing.running) {
        return;
    }
    // When the server's schedule slips, what we labelled by the old one is brought forward.
    const uint64_t label = label_now(client);
    const bool slipped = label + SLIP_TICKS < input->label;
    if (label <= input->label && !slipped) {
        return;
    }
    if (slipped) {
        input->stepped.count = input->shown.count = 0;
        client->prediction.valid = false;
    }
    if (input->bot) {
        let_bot_play(client);
    }
    send_held_if_changed(client);
    buffer *out = lane_of(&client->channel, LANE_LIVE);
    if (label == input->label + 1) {
        message_begin(out, UP_NEXT, 0);
    } else {
        message_put_numbers(out, UP_AT, 1, &label);
    }
    input_queue_label(&input->helds, label);
    input_queue_label(&input->commands, label);
    input->label = label;
    input->unsent = true;
    meter_sampled(&input->stepped, label, client->clock.now_us);
    meter_sampled(&input->shown, label, client->clock.now_us);
}

// The newest held input that is past due stays, as the best guess at what the server will use.
static void forget_old_helds(input_queue *helds, uint64_t tick) {
    while (helds->count > 1) {
        size_t cursor = 0;
        queued_input second;
        input_queue_next(helds, &cursor, &second);
        input_queue_next(helds, &cursor, &second);
        if (second.tick > tick) {
            return;
        }
        input_queue_pop(helds);
    }
}

void input_note_frame(instep_client *client, span body) {
    own_input *input = &client->input;
    forget_old_helds(&input->helds, received_tick(client));
    reader in = reader_of(body);
    frame_record record;
    while (input->commands.count > 0 && frame_next(&in, client->rules->held_size, &record)) {
        if (record.kind == RECORD_COMMAND && record.seat == client->info.seat) {
            input_queue_pop(&input->commands);
        }
    }
}

void input_note_landed(instep_client *client, uint64_t commands) {
    own_input *input = &client->input;
    while (input->commands.count > sub_or_zero(input->commands_sent, commands)) {
        input_queue_pop(&input->commands);
    }
    input->stepped.count = input->shown.count = 0;
}
