// The clients of a soak run: their links, their machines and their input.
#include <assert.h>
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
        way.rate_kbit =
            soak_chance(s, 4) ? (uint32_t)soak_between(s, 28, soak_chance(s, 2) ? 96 : 1000) : 0;
    }
    return way;
}

instep_link random_link(soak *s, bool nasty) {
    instep_link link = instep_link_default();
    link.up = random_direction(s, nasty);
    link.down = soak_chance(s, 2) ? link.up : random_direction(s, nasty);
    if (nasty && soak_chance(s, 2)) {
        link.queue_us = 2 * SECOND;
    }
    return link;
}

void actor_set_link(actor *a, instep_link link) {
    instep_error error;
    if (instep_transport_set_link(a->machine->transport, &link, &error) != INSTEP_OK) {
        soak_fail(a->soak, "%s", error.message);
    }
}

void actor_randomise_machine(actor *a) {
    static const uint32_t rates[] = {5, 20, 30, 60, 60, 60, 75, 144, 240};
    soak *s = a->soak;
    rig_client *machine = a->machine;
    machine->fps = rates[soak_between(s, 0, sizeof rates / sizeof rates[0] - 1)];
    machine->frame_jitter_us = (uint32_t)soak_between(s, 0, SECOND / machine->fps / 2);
    machine->drift_ppm = soak_chance(s, 2) ? 0 : (int32_t)soak_between(s, 0, 20000) - 10000;
    const bool costly = soak_chance(s, 10);
    const bool predicts = costly || soak_chance(s, 3);
    const uint64_t tick_us = SECOND / s->rig->config.server.tick_rate;
    machine->step_cost_us = costly ? (uint32_t)soak_between(s, tick_us / 10, tick_us * 8 / 10) : 0;
    instep_client_set_predict(machine->client, predicts);
    soak_note(s,
              "client %" PRIu32 " runs at %" PRIu32 " fps, its clock %+" PRId32 " ppm, %" PRIu32
              " us a step%s",
              machine->index, machine->fps, machine->drift_ppm, machine->step_cost_us,
              predicts ? ", predicting" : "");
}

void actor_load_slowly(actor *a) {
    soak *s = a->soak;
    const uint64_t duration_us = soak_between(s, SECOND, 8 * SECOND);
    if (server_info(s)->tick == 0 || soak_chance(s, 2)) {
        a->init_us = duration_us;
    } else {
        a->load_us = duration_us;
    }
}

static void take_turn(actor *a, const instep_view *view) {
    enum {
        RESTLESS_TURNS = 30 // a random player changes its held input on one turn in ten
    };
    soak *s = a->soak;
    const void *state = guise_inner(s, view->confirmed);
    for (int i = 0; s->restless && i < RESTLESS_TURNS; i++) {
        bot_play(a->player, state, view->confirmed_tick);
    }
    const bot_turn turn = bot_play(a->player, state, view->confirmed_tick);
    instep_client_hold(a->machine->client, turn.held);
    const uint64_t repeats = soak_chance(s, 50) ? soak_between(s, 2, 40) : 1;
    for (uint64_t i = 0; turn.command && i < repeats; i++) {
        if (instep_client_command(a->machine->client, turn.command, NULL) == INSTEP_OK) {
            owed_add(s, actor_info(a)->seat, turn.command);
        }
    }
}

// A seat's new client gives no input until the commands of the one before have stopped landing, so
// that the two are not confused. While any wait on the server, one lands at least every second once
// the seat is in the world.
static bool earlier_commands_may_land(actor *a, const owed_commands *owed) {
    const instep_server_info *server = server_info(a->soak);
    if (a->seated_tick == 0 || server->seats[actor_info(a)->seat].status == INSTEP_SEAT_EMPTY) {
        a->seated_tick = server->tick + 1;
    }
    const uint64_t quiet_since = max_u64(a->seated_tick, owed->landed_tick);
    return owed->may_lapse && server->tick < quiet_since + server->setup.tick_rate;
}

static void give_input(actor *a) {
    soak *s = a->soak;
    const instep_client_info *info = actor_info(a);
    const instep_view *view = instep_client_view(a->machine->client);
    if (!view || a->spectates || a->state != ACTOR_PRESENT || !s->giving_input) {
        return;
    }
    if (!a->player) {
        owed_commands *owed = &s->owed[info->seat];
        if (earlier_commands_may_land(a, owed)) {
            return;
        }
        fifo_clear(&owed->hashes);
        owed->may_lapse = false;
        const uint64_t seed = instep_rng_u64(&s->rng);
        a->player = or_out_of_memory(
            bot_create(s->rules, &info->setup, info->seat, seed, s->restless || soak_chance(s, 2)));
    }
    if (a->turn_tick != view->confirmed_tick || soak_chance(s, 10)) {
        a->turn_tick = view->confirmed_tick;
        take_turn(a, view);
    }
}

static void before_update(rig_client *machine) {
    actor *a = machine->user;
    a->soak->updating = a;
    give_input(a);
}

static void after_update(rig_client *machine) {
    actor *a = machine->user;
    for (const instep_event *event; (event = instep_client_next_event(machine->client));) {
        a->disk.warned |= is_about_logs(event);
        // The server tells of seat changes and pauses already.
        if (event->kind < INSTEP_EVENT_JOINED || event->kind > INSTEP_EVENT_RESUMED) {
            soak_note(a->soak, "client %" PRIu32 ": %s", machine->index, event->text);
        }
        if (event->kind == INSTEP_EVENT_DESYNC) {
            blame_check_client_event(a, event);
        }
    }
    if (a->lies) {
        relay_spoil_donations(a);
    }
    if (a->state == ACTOR_PRESENT && blame_is_final(a)) {
        actor_retire(a, soak_chance(a->soak, 2) ? ACTOR_QUITTING : ACTOR_GONE);
    }
}

static void check_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    actor *a = user;
    a->steps++;
    blame_note_step(a, tick->number, state, hash);
}

// A short fixed delay gives a waiting server the least slack, so there it is tried often.
static uint32_t random_delay_ticks(soak *s) {
    if (s->rig->config.server.late == INSTEP_LATE_WAIT && soak_chance(s, 4)) {
        return (uint32_t)soak_between(s, 1, 4);
    }
    return soak_chance(s, 8) ? (uint32_t)soak_between(s, 1, 20) : INSTEP_DELAY_AUTO;
}

static instep_client_config config_for(actor *a, const arrival *how) {
    soak *s = a->soak;
    instep_client_config config = instep_client_config_default();
    a->game = slow_game_of(s);
    if (s->single_worlds && s->actor_count < SINGLE_WORLDS) {
        guise_make_single(&a->game, s->actor_count);
    }
    config.game = &a->game;
    config.logs = slow_disk_use(&a->disk, &s->rig);
    config.spectate = how->spectates;
    config.password = how->wrong_password ? "a wrong guess" : s->rig->config.server.password;
    if (how->token_of) {
        config.token = how->token_of->token;
    }
    config.give_up_s = 2 * SEAT_TIMEOUT_S;
    config.delay_ticks = random_delay_ticks(s);
    config.observer = (instep_observer){a, check_tick};
    return config;
}

actor *actor_add(soak *s, arrival how) {
    assert(s->actor_count < MAX_ACTORS);
    actor *a = &s->actors[s->actor_count];
    *a = (actor){.soak = s,
                 .state = how.wrong_password ? ACTOR_WRONG_PASSWORD : ACTOR_PRESENT,
                 .link = how.link,
                 .spectates = how.spectates,
                 .seat = how.token_of ? how.token_of->seat : INSTEP_NO_SEAT};
    const instep_client_config config = config_for(a, &how);
    a->delay_ticks = config.delay_ticks;
    instep_error error;
    a->machine = how.in_place_of ? rig_add_in_place_of(how.in_place_of->machine, config, &error)
                                 : rig_add(s->rig, config, &a->link, &error);
    if (!a->machine) {
        soak_fail(s, "%s", error.message);
        return NULL;
    }
    s->actor_count++;
    a->machine->user = a;
    a->machine->before_update = before_update;
    a->machine->after_update = after_update;
    soak_note(s, "client %" PRIu32 " dials, to %s%s, over %s", a->machine->index,
              how.spectates ? "watch" : "play", how.token_of ? " again" : "",
              link_describe(&a->link).text);
    if (how.in_place_of) {
        actor_set_link(a, a->link);
        soak_note(s, "client %" PRIu32 " has the transport of client %" PRIu32, a->machine->index,
                  how.in_place_of->machine->index);
    }
    a->lies = is_relayed(s) && s->played->can_save && !a->spectates && soak_chance(s, 6);
    if (a->lies) {
        soak_note(s, "client %" PRIu32 " gives false states", a->machine->index);
    }
    actor_randomise_machine(a);
    return a;
}

void actor_retire(actor *a, actor_state state) {
    const instep_client_info *info = actor_info(a);
    a->state = state;
    a->restore_us = 0; // its transport may go to another
    a->token = info->token;
    a->seat = info->seat;
    a->soak->totals.resyncs += info->resyncs;
    if (!a->spectates) {
        a->soak->owed[info->seat].may_lapse = true;
    }
}
