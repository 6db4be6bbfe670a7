// A copy of the world that runs ahead: through the frames that have come, then on guesses, in which
// our own input is known and everyone else holds what they held. It is only ever drawn.
#include "client/core/core.h"

enum {
    SHARE_OF_WORK = 4
};

uint64_t effect_window_ticks(const instep_client *client) {
    return max_u64(client->info.setup.tick_rate, 2 * (uint64_t)client->config.max_predict_ticks);
}

void prediction_note_frame(instep_client *client, uint64_t tick, span body) {
    prediction *p = &client->prediction;
    if (p->valid && frame_queue_has(&p->guesses, tick)) {
        p->wrong |= !span_equal(frame_queue_at(&p->guesses, tick).body, body);
        frame_queue_drop_before(&p->guesses, tick + 1);
    }
}

// The frame that the server will seal for `tick` if nobody else does anything new, byte for byte.
static span make_guess(instep_client *client, uint64_t tick) {
    prediction *p = &client->prediction;
    frame_record record = {.kind = RECORD_HELD, .seat = client->info.seat};
    queued_input input;
    buffer_clear(&p->guess);
    for (size_t at = 0;
         input_queue_next(&client->input.helds, &at, &input) && input.tick <= tick;) {
        record.bytes = input.bytes;
    }
    if (record.bytes.data && !span_equal(record.bytes, world_held(p->now, record.seat))) {
        frame_put(&p->guess, &record);
    }
    record.kind = RECORD_COMMAND;
    const bool takes_late_ones = tick == received_tick(client) + 1;
    for (size_t at = 0;
         input_queue_next(&client->input.commands, &at, &input) && input.tick <= tick;) {
        if (input.tick == tick || takes_late_ones) {
            record.bytes = input.bytes;
            frame_put(&p->guess, &record);
        }
    }
    return buffer_span(&p->guess);
}

static bool step(instep_client *client, bool is_last) {
    prediction *p = &client->prediction;
    const uint64_t tick = world_tick(p->now) + 1;
    span body;
    if (tick <= received_tick(client)) {
        body = frame_queue_at(&client->feed.frames, tick).body;
    } else {
        body = make_guess(client, tick);
        if (p->guesses.end != tick) {
            frame_queue_reset(&p->guesses, tick);
        }
        if (!frame_queue_push(&p->guesses, (sealed_frame){.body = body}, 0)) {
            return false;
        }
    }
    if ((is_last && world_copy(p->before, p->now, NULL) != INSTEP_OK) ||
        world_feed(p->now, body, NULL) != INSTEP_OK) {
        return false;
    }
    world_step(p->now, 0);
    client->info.predicted_ticks++;
    effects_take(&client->effects, world_last_step(p->now), effect_window_ticks(client));
    return true;
}

static bool restart(instep_client *client) {
    prediction *p = &client->prediction;
    p->now = p->now ? p->now : world_create(client->rules, &client->info.setup, NULL);
    p->before = p->before ? p->before : world_create(client->rules, &client->info.setup, NULL);
    frame_queue_reset(&p->guesses, 0);
    p->wrong = false;
    return p->now && p->before && world_copy(p->now, client->confirmed.now, NULL) == INSTEP_OK;
}

// If the work does not fit, the depth shrinks to what did, and the rest is felt as delay.
static bool run_to(instep_client *client, uint64_t target) {
    prediction *p = &client->prediction;
    const uint64_t began_us = stopwatch_read(&client->config.machine);
    for (uint64_t steps = 0; world_tick(p->now) < target; steps++) {
        const bool spent = steps > 0 && stopwatch_read(&client->config.machine) - began_us >=
                                            client->config.max_work_us / SHARE_OF_WORK;
        if (spent) {
            target = world_tick(p->now) + 1;
            p->depth = target - client->info.tick;
            p->deepened_us = client->clock.awake_us;
        }
        if (!step(client, world_tick(p->now) + 1 == target)) {
            return false;
        }
    }
    return true;
}

// The tick to show, and how far into it: that of our newest input, or as near as the depth allows.
static uint64_t choose_target(instep_client *client, float *blend) {
    prediction *p = &client->prediction;
    if (p->depth < client->config.max_predict_ticks &&
        client->clock.awake_us - p->deepened_us > 100 * MS) {
        p->depth++;
        p->deepened_us = client->clock.awake_us;
    }
    const uint64_t label = client->input.label;
    uint64_t limit = client->info.tick + p->depth;
    if (client->feed.paused || client->feed.ended) {
        limit = min_u64(limit, received_tick(client));
        *blend = limit == received_tick(client) ? 1.0f : *blend;
    } else if (client->info.last_tick > 0) {
        limit = min_u64(limit, client->info.last_tick);
    }
    if (label <= limit && !input_follows_frames(client)) {
        const float by_input = tick_fraction(client, client->clock.now_us + client->pacing.lead_us -
                                                         seal_us_of(client, label));
        *blend = label < limit || by_input < *blend ? by_input : *blend;
    }
    return min_u64(label, limit);
}

void prediction_update(instep_client *client) {
    prediction *p = &client->prediction;
    const uint64_t confirmed_tick = client->info.tick;
    const bool wanted = client->info.predict && client->info.seat != INSTEP_NO_SEAT &&
                        is_active(client) && loop_is_exact(client) && !client->feed.snapshot_coming;
    float blend = client->view.blend;
    const uint64_t target = wanted ? choose_target(client, &blend) : 0;
    if (target <= confirmed_tick) {
        p->valid = false;
        return;
    }
    const uint64_t reached = p->valid ? world_tick(p->now) : 0;
    if (p->valid && p->wrong) {
        client->info.rollbacks++;
        client->view.rollback_ticks = (uint32_t)(target - confirmed_tick);
    }
    const bool stands = p->valid && !p->wrong && reached >= confirmed_tick && reached <= target;
    p->valid = (stands || restart(client)) && run_to(client, target);
    if (p->valid) {
        client->view.previous = world_state(p->before);
        client->view.current = world_state(p->now);
        client->view.tick = world_tick(p->now);
        client->view.blend = blend;
        client->view.seats = world_seats(p->now);
    }
}
