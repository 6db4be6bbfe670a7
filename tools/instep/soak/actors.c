// The clients of a soak run: their links, their machines and their input.
#include <inttypes.h>

#include "cli/link_options.h"
#include "tools/instep/soak/soak.h"

static instep_link_direction random_direction(soak *s, bool nasty) {
    static const uint32_t longest_ms[] = {2, 30, 100, 200, 1000};
    instep_link_direction way = {
        .delay_us = (uint32_t)soak_between(s, 0, longest_ms[soak_between(s, 0, 4)] * MS)};
    way.jitter_us = (uint32_t)soak_between(s, 0, min_u64(way.delay_us, 60 * MS));
    way.loss =
        soak_chance(s, 3) ? 0 : (double)soak_between(s, 0, soak_chance(s, 2) ? 50 : 250) / 1000;
    way.duplicate = soak_chance(s, 5) ? 0.2 : 0;
    if (nasty) {
        way.burst = soak_chance(s, 3) ? (double)soak_between(s, 2, 8) : 0;
        way.rate_kbit = soak_chance(s, 4) ? (uint32_t)soak_between(s, 48, 1000) : 0;
    }
    return way;
}

// A link that is not nasty can be relied on for a handshake.
instep_link random_link(soak *s, bool nasty) {
    instep_link link = instep_link_default();
    link.up = random_direction(s, nasty);
    link.down = soak_chance(s, 2) ? link.up : random_direction(s, nasty);
    return link;
}

void actor_set_link(actor *a, instep_link link) {
    instep_error error;
    if (instep_transport_set_link(a->machine->transport, &link, &error) != INSTEP_OK) {
        soak_fail(a->soak, "%s", error.message);
    }
}

void randomise_machine(actor *a) {
    static const uint32_t rates[] = {5, 20, 30, 60, 60, 60, 75, 144, 240};
    soak *s = a->soak;
    rig_client *machine = a->machine;
    machine->fps = rates[soak_between(s, 0, sizeof rates / sizeof rates[0] - 1)];
    machine->frame_jitter_us = (uint32_t)soak_between(s, 0, SECOND / machine->fps / 2);
    machine->drift_ppm = soak_chance(s, 2) ? 0 : (int32_t)soak_between(s, 0, 20000) - 10000;
    instep_client_set_predict(machine->client, soak_chance(s, 3));
    soak_note(s, "client %" PRIu32 " runs at %" PRIu32 " fps, its clock %+" PRId32 " ppm",
              machine->index, machine->fps, machine->drift_ppm);
}

static void take_turn(actor *a, const instep_view *view) {
    soak *s = a->soak;
    const bot_turn turn = bot_play(a->player, view->confirmed, view->confirmed_tick);
    instep_client_hold(a->machine->client, turn.held);
    const uint64_t repeats = soak_chance(s, 50) ? soak_between(s, 2, 40) : 1;
    for (uint64_t i = 0; turn.command && i < repeats; i++) {
        if (instep_client_command(a->machine->client, turn.command, NULL) == INSTEP_OK) {
            owe_command(s, actor_status(a)->seat, turn.command);
        }
    }
}

static void give_input(rig_client *machine) {
    // Time for what an earlier client of the seat sent to land, so that the two are not confused.
    enum {
        SETTLE_US = 5 * SECOND
    };
    actor *a = machine->user;
    soak *s = a->soak;
    const instep_client_info *status = actor_status(a);
    const instep_view *view = instep_client_view(machine->client);
    if (!view || a->spectates || a->gone || !s->giving_input) {
        return;
    }
    if (!a->player) {
        a->played_since_us = a->played_since_us ? a->played_since_us : status->played_us + 1;
        owed_commands *owed = &s->owed[status->seat];
        if (owed->may_lapse && status->played_us < a->played_since_us + SETTLE_US) {
            return;
        }
        fifo_clear(&owed->hashes);
        owed->may_lapse = false;
        const uint64_t seed = instep_rng_u64(&s->rng);
        a->player = or_out_of_memory(
            bot_create(s->rules, &status->setup, status->seat, seed, soak_chance(s, 2)));
    }
    if (a->turn_tick != view->confirmed_tick || soak_chance(s, 10)) {
        a->turn_tick = view->confirmed_tick;
        take_turn(a, view);
    }
}

static void drain_events(rig_client *machine) {
    const actor *a = machine->user;
    for (const instep_event *event; (event = instep_client_next_event(machine->client));) {
        if (event->kind < INSTEP_EVENT_JOINED || event->kind > INSTEP_EVENT_RESUMED) {
            soak_note(a->soak, "client %" PRIu32 ": %s", machine->index, event->text);
        }
    }
}

void actor_add(soak *s, bool spectates, instep_token token) {
    actor *a = &s->actors[s->actor_count];
    *a = (actor){.soak = s, .spectates = spectates, .link = random_link(s, false)};
    instep_client_config config = instep_client_config_default();
    config.spectate = spectates;
    config.token = token;
    config.give_up_s = 2 * SEAT_HOLD_S;
    config.delay_ticks = soak_chance(s, 8) ? (uint32_t)soak_between(s, 1, 20) : INSTEP_DELAY_AUTO;
    config.observer = (instep_observer){a, check_client_tick};
    instep_error error;
    a->machine = rig_add(s->rig, config, &a->link, &error);
    if (!a->machine) {
        soak_fail(s, "%s", error.message);
        return;
    }
    s->actor_count++;
    a->machine->user = a;
    a->machine->before_update = give_input;
    a->machine->after_update = drain_events;
    soak_note(s, "client %" PRIu32 " dials, to %s, over %s", a->machine->index,
              spectates ? "watch" : "play", link_describe(&a->link).text);
    randomise_machine(a);
}

void actor_retire(actor *a) {
    const instep_client_info *status = actor_status(a);
    a->gone = true;
    a->token = status->token;
    a->soak->totals.resyncs += status->resyncs;
    if (!a->spectates) {
        a->soak->owed[status->seat].may_lapse = true;
    }
}
