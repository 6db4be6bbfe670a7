// The confirmed world: stepping sealed frames as they fall due, and checking every hash.
#include <inttypes.h>

#include "client/core/core.h"

enum {
    CATCH_UP_S = 2,   // of ticks in one update, which keeps real time at one update a second
    FAR_BEHIND_S = 15 // a snapshot is quicker than stepping more than this
};

static bool survives(instep_client *client, instep_status status, const instep_error *cause) {
    if (status != INSTEP_OK) {
        instep_error why;
        error_set(&why, status, "cannot go on from tick %" PRIu64 ": %s", client->info.tick,
                  cause->message);
        contact_leave(client, &why);
        client->confirmed.loaded = false;
        client->info.seats = client->lobby;
    }
    return status == INSTEP_OK;
}

static void count_players(instep_client *client) {
    instep_client_info *info = &client->info;
    info->seats = world_seats(client->confirmed.now);
    info->seats_taken = 0;
    for (uint32_t i = 0; i < info->setup.seat_count; i++) {
        info->seats_taken += info->seats[i].status != INSTEP_SEAT_EMPTY;
    }
}

static bool take_hash(instep_client *client) {
    confirmed *c = &client->confirmed;
    instep_error error;
    if (!survives(client, world_encode(c->now, &c->encoded, &error), &error)) {
        return false;
    }
    client->info.tick = world_tick(c->now);
    client->info.hash = hash_bytes(buffer_span(&c->encoded));
    if (client->info.tick >= c->newest_tick) {
        c->newest_tick = client->info.tick;
        c->newest_hash = client->info.hash;
    }
    return true;
}

// The state just hashed is the server's too.
static void agree(instep_client *client) {
    confirmed *c = &client->confirmed;
    const buffer spare = c->agreed;
    c->agreed = c->encoded;
    c->encoded = spare;
    c->agreed_tick = client->info.tick;
    if (c->agreed_tick == c->newest_tick &&
        (c->keyframe_due || log_wants_keyframe(client->recorder.log))) {
        c->keyframe_due = false;
        world_encode_roster(c->now, &c->roster);
        recorder_keyframe(&client->recorder, &(snapshot){c->agreed_tick, buffer_span(&c->roster),
                                                         buffer_span(&c->agreed)});
    }
}

static void judge(instep_client *client, uint32_t check) {
    if (!client->info.in_sync) {
        return;
    }
    if ((uint32_t)client->info.hash == check) {
        agree(client);
    } else {
        recovery_begin(client);
    }
}

static void corrupt_if_due(instep_client *client) {
    world *w = client->confirmed.now;
    const uint64_t tick = client->config.corrupt_tick;
    if (!client->corrupt_field || tick > world_tick(w) ||
        (tick <= client->confirmed.newest_tick && world_tick(w) > 0)) {
        return;
    }
    instep_error error;
    if (world_corrupt(w, client->corrupt_field, &error) != INSTEP_OK) {
        events_warn(&client->events, tick, "nothing was corrupted", &error);
    }
}

static void begin(instep_client *client) {
    client->confirmed.loaded = true;
    events_add(&client->events, own_event(client, INSTEP_EVENT_STARTED), "%s from tick %" PRIu64,
               client->info.seat == INSTEP_NO_SEAT ? "watching" : "playing", client->info.tick);
}

void stepping_start(instep_client *client, uint32_t check) {
    client->confirmed.keyframe_due = true;
    corrupt_if_due(client);
    if (take_hash(client)) {
        begin(client);
        judge(client, check);
    }
}

bool stepping_load(instep_client *client, const snapshot *state) {
    confirmed *c = &client->confirmed;
    instep_error error;
    if (!survives(client, world_load(c->now, state, &error), &error) ||
        !survives(client, world_copy(c->before, c->now, &error), &error) || !take_hash(client)) {
        return false;
    }
    client->info.in_sync = true;
    client->recovery.repaired_us = client->clock.awake_us;
    client->prediction.valid = false;
    c->keyframe_due = true;
    agree(client);
    count_players(client);
    if (!c->loaded) {
        begin(client);
    } else {
        client->info.resyncs++;
        events_add(&client->events, own_event(client, INSTEP_EVENT_RESYNCED),
                   "took the server's state of tick %" PRIu64, state->tick);
    }
    return true;
}

// Tells the log and the program of ticks that are stepped for the first time.
static void publish(instep_client *client, uint64_t first_tick) {
    const confirmed *c = &client->confirmed;
    const instep_client_info *info = &client->info;
    for (uint64_t tick = first_tick; tick <= info->tick; tick++) {
        const sealed_frame frame = frame_queue_at(&client->feed.frames, tick);
        log_frame(client->recorder.log, frame,
                  tick == info->tick ? (uint32_t)info->hash : frame.check);
    }
    const instep_tick *step = world_last_step(c->now);
    events_add_seats(&client->events, step, world_seats(c->before), world_seats(c->now));
    effects_take(&client->effects, step, effect_window_ticks(client));
    const instep_observer *observer = &client->config.observer;
    if (observer->tick) {
        observer->tick(observer->user, step, world_state(c->now), info->hash);
    }
}

static bool step(instep_client *client, const step_plan *plan) {
    confirmed *c = &client->confirmed;
    const frame_queue *frames = &client->feed.frames;
    const uint64_t from = client->info.tick;
    const uint64_t to = from + plan->ticks_per_step;
    const uint64_t published = c->newest_tick;
    instep_error error;
    instep_status status = world_copy(c->before, c->now, &error);
    for (uint64_t tick = from + 1; tick <= to && status == INSTEP_OK; tick++) {
        status = world_feed(c->now, frame_queue_at(frames, tick).body, &error);
    }
    if (!survives(client, status, &error)) {
        return false;
    }
    world_step(c->now, plan->dt_us);
    corrupt_if_due(client);
    if (!take_hash(client)) {
        return false;
    }
    if (world_last_step(c->now)->event_count > 0) {
        count_players(client);
    }
    if (to > published || from == published) {
        publish(client, published + 1);
    }
    if (to > from) {
        c->seal_us = frame_queue_entry(frames, to)->seal_us;
        judge(client, frame_queue_entry(frames, to)->check);
    }
    return true;
}

static uint32_t frames_due(const instep_client *client, uint32_t most) {
    const frame_queue *frames = &client->feed.frames;
    const int64_t sealed_by_us = client->clock.now_us - client->pacing.playout_us;
    uint32_t due = 0;
    for (uint64_t tick = client->info.tick + 1;
         due < most && tick < frames->end &&
         frame_queue_entry(frames, tick)->seal_us <= sealed_by_us;
         tick++) {
        due++;
    }
    return due;
}

static step_demand demand_now(const instep_client *client) {
    const uint32_t rate = client->info.setup.tick_rate;
    const uint64_t now_us = (uint64_t)client->clock.now_us;
    const uint64_t passed_us = (uint64_t)client->clock.passed_us;
    return (step_demand){.due = frames_due(client, CATCH_UP_S * rate),
                         .fresh = ticks_in(now_us, rate) - ticks_in(now_us - passed_us, rate),
                         .passed_us = passed_us,
                         .max_steps = CATCH_UP_S * rate};
}

static void count_stalls(instep_client *client) {
    confirmed *c = &client->confirmed;
    const uint64_t missing = client->info.tick + 1;
    const int64_t overdue_us =
        client->clock.now_us - client->pacing.playout_us - seal_us_of(client, missing);
    if (overdue_us < 0) {
        return;
    }
    const uint64_t periods = (uint64_t)(overdue_us / client->pacing.tick_us) + 1;
    const uint64_t counted = c->stalled_tick == missing ? c->stalled_periods : 0;
    client->info.stalls += sub_or_zero(periods, counted);
    c->stalled_tick = missing;
    c->stalled_periods = max_u64(periods, counted);
}

static void skip_long_backlog(instep_client *client) {
    feed *f = &client->feed;
    const uint64_t backlog = received_tick(client) - client->confirmed.newest_tick;
    f->load_backlog = min_u64(f->load_backlog, backlog);
    if (backlog > f->load_backlog + (uint64_t)FAR_BEHIND_S * client->info.setup.tick_rate) {
        feed_ask_for_snapshot(client);
    }
}

static void make_steps(instep_client *client, const step_plan *plan) {
    for (uint32_t i = 0; i < plan->steps; i++) {
        const bool overworked =
            i > 0 && stopwatch_read(&client->config.machine) - client->began_us >=
                         client->config.max_work_us;
        if (overworked || !step(client, plan)) {
            return;
        }
    }
}

static void play(instep_client *client, const step_plan *plan) {
    const feed *f = &client->feed;
    const bool dry = client->info.tick == received_tick(client);
    const bool standing =
        (dry && (f->paused || f->ended)) || client->info.tick + plan->ticks_per_step == 0;
    // A loop that does not keep up stops where the end finds it.
    if (!standing && (plan->exact || !f->ended)) {
        make_steps(client, plan);
    }
    if (client->info.tick == received_tick(client) && !f->paused && !f->ended) {
        count_stalls(client);
    }
    if (plan->exact) {
        skip_long_backlog(client);
    }
    frame_queue_drop_before(&client->feed.frames, recovery_first_frame(client));
}

void stepping_update(instep_client *client) {
    const confirmed *c = &client->confirmed;
    const instep_client_info *info = &client->info;
    const bool flowing =
        is_active(client) && client->pacing.running && !client->feed.snapshot_coming;
    const step_plan plan = plan_steps(info->loop, flowing ? demand_now(client) : (step_demand){0});
    if (flowing) {
        play(client, &plan);
    }
    const int64_t shown_us = client->clock.now_us - client->pacing.playout_us - c->seal_us;
    client->view = (instep_view){.previous = world_state(c->before),
                                 .current = world_state(c->now),
                                 .blend = plan.blends ? tick_fraction(client, shown_us) : 1.0f,
                                 .tick = info->tick,
                                 .confirmed = world_state(c->now),
                                 .confirmed_tick = info->tick,
                                 .seats = world_seats(c->now),
                                 .seat_count = info->setup.seat_count};
}
