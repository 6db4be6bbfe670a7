// The clients of a series, and what each must and must not be told.
#include <inttypes.h>
#include <stdio.h>

#include "net/network.h"
#include "tools/instep/soak/series/series.h"

instep_link series_link(series *s) {
    static const uint32_t longest_ms[] = {2, 40, 250};
    instep_link link = instep_link_default();
    link.up.delay_us = series_below(s, longest_ms[series_below(s, 3)] * MS);
    link.up.jitter_us = series_below(s, 1 + link.up.delay_us / 2);
    link.up.loss = series_chance(s, 2) ? 0 : series_below(s, 15) / 100.0;
    link.up.duplicate = series_chance(s, 5) ? 0.2 : 0;
    link.up.rate_kbit = series_chance(s, 5) ? 128 : 0;
    link.down = link.up;
    return link;
}

static void enter_match(guest *g, const instep_setup *setup) {
    const uint32_t index = (uint32_t)(record_of(g->series, setup) - g->series->now.matches);
    if (g->match != NO_MATCH && g->match != index) {
        series_fail(g->series, "%s was not told that match %" PRIu32 " had ended", g->name,
                    g->match + 1);
    }
    g->match = index;
}

static void note_step(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    guest *g = user;
    series *s = g->series;
    enter_match(g, tick->setup);
    if (tick->number == g->planted_tick) {
        g->planted_tick = 0;
        g->has_had_fault = true;
        s->now.matches[g->match].is_doubtful |= s->now.rig->config.server.relay && !g->spectates;
    }
    records_note_step(s, tick, state, hash);
}

static void note_admission(guest *g, const instep_event *event) {
    const instep_server_info *server = series_server(g->series);
    // A resumed match keeps its seats only for a while once it is under way.
    const bool is_kept = g->number != INSTEP_NO_SEAT ||
                         (server->match_number == 1 && server->phase == INSTEP_PHASE_LOBBY);
    if (g->must_be_refused) {
        series_fail(g->series, "%s got in after a kick or a ban", g->name);
    } else if (is_kept && g->own_seat != INSTEP_NO_SEAT && event->seat != g->own_seat) {
        series_fail(g->series, "%s did not get seat %" PRIu32 " back", g->name, g->own_seat);
    }
    g->is_in = true;
    g->number = event->client;
    g->token = guest_info(g)->token;
}

static bool is_in_doubt(const guest *g) {
    bool is = false;
    for (uint32_t i = g->first_match; i < MAX_MATCHES; i++) {
        is |= g->series->now.matches[i].is_doubtful;
    }
    return is;
}

static void note_ending(guest *g) {
    series *s = g->series;
    const instep_client_info *info = guest_info(g);
    const uint32_t index = g->match;
    g->match = NO_MATCH;
    g->planted_tick = 0;
    if (++g->endings > max_u64(1, s->now.matches_ended - g->first_match + g->has_quit)) {
        series_fail(s, "%s was told twice that a match had ended", g->name);
    }
    if (index == NO_MATCH || g->has_quit) {
        return;
    }
    const match_record *record = &s->now.matches[index];
    const uint64_t hash = record_hash(record, info->tick);
    if (!record->has_ended || !record_has_result(record, info->result)) {
        series_fail(s, "%s has another result of match %" PRIu32, g->name, index + 1);
    } else if (!g->has_had_fault && !record->is_doubtful &&
               (info->tick != record->last_tick || (hash != 0 && info->hash != hash))) {
        series_fail(s, "%s ended match %" PRIu32 " on another state, of tick %" PRIu64, g->name,
                    index + 1, info->tick);
    }
}

static bool may_fail(const guest *g, instep_status status) {
    const sitting *now = &g->series->now;
    if (g->is_excused || g->must_be_refused || g->has_quit) {
        return true;
    }
    if (now->closing_us > 0 && (!g->is_in || g->calm_from_us + SETTLED_US > now->closing_us)) {
        return true;
    }
    if (status == INSTEP_ERROR_FULL) {
        return !g->is_in && (g->own_seat == INSTEP_NO_SEAT || now->matches[0].has_started);
    }
    return status == INSTEP_ERROR_DESYNC &&
           (is_in_doubt(g) || (g->has_had_fault && !g->series->game.save));
}

static void take_event(guest *g, const instep_event *event) {
    series *s = g->series;
    if (event->kind < INSTEP_EVENT_JOINED || event->kind > INSTEP_EVENT_RESUMED) {
        series_note(s, "%s: %s", g->name, event->text);
    }
    if (event->kind == INSTEP_EVENT_ADMITTED) {
        note_admission(g, event);
    } else if (event->kind == INSTEP_EVENT_MESSAGE) {
        letters_hear(s, g, event);
    } else if (event->kind == INSTEP_EVENT_ENDED) {
        note_ending(g);
    } else if (event->kind == INSTEP_EVENT_DESYNC && !g->has_had_fault && !is_in_doubt(g)) {
        series_fail(s, "%s had no fault, yet: %s", g->name, event->text);
    } else if (event->kind == INSTEP_EVENT_FAILED && !may_fail(g, guest_info(g)->error.status)) {
        series_fail(s, "%s failed: %s", g->name, event->text);
    }
}

static void before_update(rig_client *machine) {
    guest *g = machine->user;
    series *s = g->series;
    s->updating = g;
    if (series_chance(s, 8)) {
        const race_input input = {series_below(s, 4)};
        instep_client_hold(machine->client, &input);
        if (input.value == 0) {
            instep_client_command(machine->client, &input, NULL);
        }
    }
}

void guest_take_events(guest *g) {
    for (const instep_event *event; (event = instep_client_next_event(g->machine->client));) {
        take_event(g, event);
    }
}

static void after_update(rig_client *machine) {
    guest *g = machine->user;
    g->series->updating = NULL;
    guest_take_events(g);
    const race_state *shown =
        instep_client_view(machine->client) ? instep_client_view(machine->client)->confirmed : NULL;
    if (shown && shown->taint != 0 && !g->has_had_fault && !is_in_doubt(g)) {
        series_fail(g->series, "%s has a state with somebody else's fault", g->name);
    }
    if (guest_info(g)->phase == INSTEP_PHASE_ENDED && (g->match != NO_MATCH || g->endings == 0)) {
        series_fail(g->series, "%s ended without an event to say so", g->name);
    }
}

// `model` has who it is, and any token.
static guest *start_guest(series *s, const guest *model) {
    sitting *now = &s->now;
    if (now->guest_count == MAX_GUESTS) {
        return NULL;
    }
    guest *g = &now->guests[now->guest_count];
    *g = *model;
    g->series = s;
    g->match = NO_MATCH;
    g->first_match = now->matches_ended;
    g->load_us = series_chance(s, 8) ? series_below(s, 4 * SECOND) : 0;
    instep_client_config config = instep_client_config_default();
    config.game = &s->game;
    config.logs = slow_disk_use(&g->disk, &now->rig);
    config.name = g->name;
    config.spectate = g->spectates;
    config.token = g->token;
    config.predict = series_chance(s, 3);
    config.give_up_s = 15;
    config.observer = (instep_observer){g, note_step};
    const instep_link link = series_link(s);
    instep_error error;
    if (!(g->machine = rig_add(now->rig, config, &link, &error))) {
        series_fail(s, "%s", error.message);
        return NULL;
    }
    now->guest_count++;
    network_set_host(g->machine->transport, g->address);
    g->machine->fps = series_chance(s, 6) ? 5 : 15 + series_below(s, 10);
    g->machine->user = g;
    g->machine->before_update = before_update;
    g->machine->after_update = after_update;
    series_note(s, "%s dials, to %s", g->name, g->spectates ? "watch" : "play");
    return g;
}

guest *guest_add(series *s, const char *name, bool spectates) {
    guest model = {.address = 1000 + ++s->people,
                   .spectates = spectates,
                   .number = INSTEP_NO_SEAT,
                   .own_seat = INSTEP_NO_SEAT};
    snprintf(model.name, sizeof model.name, "guest %" PRIu32, s->people);
    for (uint32_t i = 0; name && i < RACE_SEATS; i++) {
        if (strcmp(s->now.old_seats[i].name, name) == 0) {
            memcpy(model.name, s->now.old_seats[i].name, sizeof model.name);
            model.own_seat = i;
        }
    }
    // An earlier client of theirs may still have the seat.
    EACH_GUEST(s, g) {
        if (strcmp(g->name, model.name) == 0) {
            model.own_seat = INSTEP_NO_SEAT;
        }
    }
    return start_guest(s, &model);
}

guest *guest_come_again(guest *earlier, bool with_token) {
    guest model = {.address = earlier->address,
                   .spectates = earlier->spectates,
                   .number = INSTEP_NO_SEAT,
                   .own_seat = INSTEP_NO_SEAT,
                   .must_be_refused = with_token ? earlier->token_is_void : earlier->is_banned};
    memcpy(model.name, earlier->name, sizeof model.name);
    if (with_token) {
        model.token = earlier->token;
        model.number = earlier->number;
        model.own_seat = earlier->spectates ? INSTEP_NO_SEAT : earlier->number;
        model.is_excused = earlier->is_excused;
    }
    earlier->has_come_again = true;
    return start_guest(earlier->series, &model);
}

static bool was_lately_silent(const guest *g) {
    return g->calm_from_us > 0 &&
           g->series->now.rig->now_us < g->calm_from_us + SEAT_HOLD_S * SECOND + SETTLED_US;
}

void guests_note_server_event(series *s, const instep_event *event) {
    const bool is_ban = strstr(event->text, "was banned") != NULL;
    const bool is_kick = is_ban || strstr(event->text, "was kicked") != NULL;
    if (event->kind != INSTEP_EVENT_DROPPED && event->kind != INSTEP_EVENT_DEPARTED) {
        return;
    }
    bool had_cause = is_kick || event->kind == INSTEP_EVENT_DEPARTED;
    EACH_GUEST(s, g) {
        if (strcmp(g->name, event->name) == 0) {
            had_cause |= !g->machine->client || g->has_quit || was_lately_silent(g);
            g->is_excused = true;
            g->token_is_void |= is_kick && g->number == event->client;
            g->is_banned |= is_ban && g->is_in && g->number == event->client && guest_is_active(g);
        }
    }
    if (!had_cause) {
        series_fail(s, "%s", event->text);
    }
}
