// One update of a client, and what the program may ask of it afterwards.
#include <inttypes.h>

#include "client/core/core.h"

enum {
    // A longer gap between updates means that we were suspended, which is not the server's silence.
    SUSPENDED_US = 1100 * MS,
    // How long the end of the match may wait for a snapshot, evidence or the last steps.
    LONGEST_ENDING_US = 40 * SECOND,
    ENDING_SILENCE_US = 5 * SECOND
};

static void announce_pause(instep_client *client, instep_event_kind kind, const char *verb) {
    const uint32_t seat = client->info.paused_by;
    const char *name = seat == INSTEP_NO_SEAT ? "" : client->info.seats[seat].name;
    events_add(&client->events,
               (instep_event){.kind = kind, .tick = client->info.tick, .seat = seat, .name = name},
               "%s %s the match on tick %" PRIu64, seat == INSTEP_NO_SEAT ? "the server" : name,
               verb, client->info.tick);
}

static void set_phase(instep_client *client) {
    const feed *f = &client->feed;
    const bool was_paused = client->info.phase == INSTEP_PHASE_PAUSED;
    if (f->snapshot_coming) {
        client->info.phase = INSTEP_PHASE_LOADING;
    } else if (f->paused && client->info.tick == received_tick(client)) {
        client->info.phase = INSTEP_PHASE_PAUSED;
        if (!was_paused) {
            announce_pause(client, INSTEP_EVENT_PAUSED, "paused");
        }
    } else {
        client->info.phase = INSTEP_PHASE_PLAYING;
        if (was_paused && !f->paused) {
            announce_pause(client, INSTEP_EVENT_RESUMED, "resumed");
        }
    }
}

static void leave_when_done(instep_client *client) {
    const feed *f = &client->feed;
    const bool stepped = !f->flowing || !loop_is_exact(client) ||
                         (!f->snapshot_coming && client->info.tick == received_tick(client));
    const bool settled = !f->snapshot_coming && !client->recovery.open &&
                         (client->info.in_sync || !loop_is_exact(client)) &&
                         outbox_backlog(&client->channel.out[LANE_BULK]) == 0;
    const bool overdue = client->clock.awake_us - f->ended_us > LONGEST_ENDING_US;
    const bool hopeless =
        overdue || client->clock.awake_us - client->contact.heard_us > ENDING_SILENCE_US;
    instep_error why;
    if (f->snapshot_coming && hopeless) {
        error_set(&why, INSTEP_ERROR_SERVER_LOST,
                  "the match ended before its state had reached us");
        contact_leave(client, &why);
    } else if (!stepped && overdue) {
        error_set(&why, INSTEP_ERROR_SERVER_LOST,
                  "the match ended on tick %" PRIu64
                  ", and %d s later we were still on tick %" PRIu64,
                  received_tick(client), LONGEST_ENDING_US / SECOND, client->info.tick);
        contact_leave(client, &why);
    } else if (stepped && (settled || hopeless)) {
        contact_leave(client, NULL);
    }
}

static uint32_t saturated(int64_t value) {
    return (uint32_t)clamp_i64(value, 0, UINT32_MAX);
}

static uint64_t estimate_server_tick(const instep_client *client) {
    const feed *f = &client->feed;
    const channel *c = &client->channel;
    const bool moving = !f->paused && !f->ended && received_tick(client) > 0;
    const int64_t unseen_us = c->trip.mean_us / 2 + client->clock.now_us - c->heard_us;
    return received_tick(client) +
           (moving ? ticks_in((uint64_t)unseen_us, client->info.setup.tick_rate) : 0);
}

static void measure_play(instep_client *client) {
    instep_client_info *info = &client->info;
    own_input *input = &client->input;
    const int64_t now_us = client->clock.now_us;
    const uint64_t shown = sub_or_zero(client->view.tick, client->view.blend < 1.0f);
    meter_reached(&input->stepped, info->tick, now_us);
    meter_reached(&input->shown, shown, now_us);
    info->input_delay_us = saturated(input->stepped.mean_us);
    info->felt_delay_us = saturated(input->shown.mean_us);
    info->buffered_ticks = saturated((int64_t)(received_tick(client) - info->tick));
    info->behind_ticks = estimate_server_tick(client) - info->tick;
    if (info->phase == INSTEP_PHASE_PLAYING && info->tick > 0) {
        info->played_us += (uint64_t)client->clock.passed_us;
    }
}

static void play(instep_client *client) {
    if (is_active(client)) {
        recovery_update(client);
    }
    stepping_update(client);
    if (!is_active(client)) {
        return;
    }
    input_sample(client);
    prediction_update(client);
    set_phase(client);
    measure_play(client);
    recorder_update(&client->recorder, client->info.tick, client->clock.now_us);
}

void instep_client_update(instep_client *client, uint64_t now_us) {
    instep_client_info *info = &client->info;
    effects_begin(&client->effects);
    if (instep_phase_is_over(info->phase)) {
        return;
    }
    clock_advance(&client->clock, now_us, SUSPENDED_US);
    client->began_us = stopwatch_read(&client->config.machine);

    contact_receive(client, now_us);
    if (info->game) {
        pacing_update(&client->pacing, &client->clock, client->channel.trip.mean_us);
    }
    if (client->confirmed.loaded) {
        play(client);
    }
    if (client->feed.ended && is_active(client)) {
        leave_when_done(client);
    }
    if (!instep_phase_is_over(info->phase)) {
        contact_send(client);
        contact_watch(client);
    }
    info->rtt_us = saturated(client->channel.trip.mean_us);
    info->loss_up = client->channel.to_send.loss;
    info->loss_down = client->channel.loss.wanted.loss;
    info->traffic = wire_traffic(&client->wire);
}

const instep_view *instep_client_view(const instep_client *client) {
    return client->confirmed.loaded ? &client->view : NULL;
}

const instep_event *instep_client_next_event(instep_client *client) {
    return events_next(&client->events);
}

const instep_effect *instep_client_next_effect(instep_client *client) {
    return effects_next(&client->effects);
}

const instep_client_info *instep_client_get_info(const instep_client *client) {
    return &client->info;
}

void instep_client_set_predict(instep_client *client, bool predict) {
    client->info.predict = predict;
}

void instep_client_set_loop(instep_client *client, instep_loop loop) {
    if ((unsigned)loop <= INSTEP_LOOP_DELTA) {
        client->info.loop = loop;
    }
}

void instep_client_leave(instep_client *client) {
    contact_leave(client, NULL);
}
