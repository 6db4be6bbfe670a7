// What goes wrong in a soak run. Each fault is one that Instep promises to survive, so no client
// may fail because of it.
#include <inttypes.h>

#include "cli/link_options.h"
#include "net/network.h"
#include "tools/instep/soak/soak.h"

// Mostly short, now and then long enough to need a snapshot.
static uint64_t begin_fault(actor *a, const char *what) {
    // After a fault the server must hear from the client again, or two would add up to a hold.
    enum {
        RESPITE_US = 6 * SECOND
    };
    soak *s = a->soak;
    const uint64_t duration_us =
        soak_between(s, 10 * MS, soak_chance(s, 4) ? LONGEST_FAULT_S * SECOND : 4 * SECOND);
    a->busy_until_us = s->rig->now_us + duration_us + RESPITE_US;
    soak_note(s, "client %" PRIu32 " %s for %" PRIu64 " ms", a->machine->index, what,
              duration_us / MS);
    return duration_us;
}

static void change_link(actor *a) {
    a->link = random_link(a->soak, true);
    actor_set_link(a, a->link);
    soak_note(a->soak, "client %" PRIu32 " moves to %s", a->machine->index,
              link_describe(&a->link).text);
}

static void cut_link(actor *a) {
    instep_link link = a->link;
    link.outage_holds = soak_chance(a->soak, 2);
    link.outage_us = begin_fault(a, link.outage_holds ? "has its packets held" : "has an outage");
    link.outage_start_us = a->soak->rig->now_us - network_link(a->machine->transport)->start_us;
    actor_set_link(a, link);
}

static void freeze(actor *a) {
    a->machine->frozen_until_us = a->soak->rig->now_us + begin_fault(a, "freezes");
}

static void change_address(actor *a) {
    network_change_peer(a->machine->transport);
    soak_note(a->soak, "client %" PRIu32 " changes its address", a->machine->index);
}

static void toggle_pause(actor *a) {
    const bool paused = instep_server_get_info(a->soak->rig->server)->phase == INSTEP_PHASE_PAUSED;
    instep_client_pause(a->machine->client, !paused, NULL);
}

static void quit(actor *a) {
    actor_retire(a);
    instep_client_leave(a->machine->client);
    soak_note(a->soak, "client %" PRIu32 " quits", a->machine->index);
}

static void crash(actor *a) {
    actor_retire(a);
    a->to_restart = soak_chance(a->soak, 2);
    a->busy_until_us = a->soak->rig->now_us + soak_between(a->soak, 0, 15 * SECOND);
    rig_kill(a->machine);
    soak_note(a->soak, "client %" PRIu32 " is killed", a->machine->index);
}

static bool is_dialling(const actor *a) {
    return !a->gone && actor_status(a)->phase == INSTEP_PHASE_CONNECTING;
}

static uint32_t count_dialling(const soak *s) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        count += is_dialling(&s->actors[i]);
    }
    return count;
}

static void restart_the_killed(soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (a->to_restart && a->busy_until_us <= s->rig->now_us && s->actor_count < MAX_ACTORS) {
            a->to_restart = false;
            actor_add(s, a->spectates, a->token);
        }
    }
}

static void add_newcomer(soak *s) {
    const instep_server_info *server = instep_server_get_info(s->rig->server);
    const bool spectates = soak_chance(s, 3);
    const uint32_t room = spectates ? SOAK_SPECTATORS - server->spectators
                                    : server->setup.seat_count - server->seats_taken;
    if (room > count_dialling(s) && s->actor_count < MAX_ACTORS) {
        actor_add(s, spectates, (instep_token){0});
    }
}

static void trouble_server(soak *s) {
    if (instep_server_get_info(s->rig->server)->phase == INSTEP_PHASE_PAUSED) {
        instep_server_pause(s->rig->server, false);
    } else if (soak_chance(s, 3) && count_dialling(s) == 0) {
        const uint64_t duration_us = soak_between(s, 10 * MS, 3 * SECOND);
        s->rig->server_frozen_until_us = s->rig->now_us + duration_us;
        soak_note(s, "the server freezes for %" PRIu64 " ms", duration_us / MS);
    }
}

static void trouble_client(soak *s) {
    static void (*const faults[])(actor *) = {
        change_link,       change_link,    change_link,  cut_link,
        cut_link,          cut_link,       freeze,       freeze,
        change_address,    change_address, toggle_pause, randomise_machine,
        randomise_machine, quit,           crash,        crash};
    actor *a = &s->actors[soak_between(s, 0, s->actor_count - 1)];
    if (!a->gone && !is_dialling(a) && a->busy_until_us <= s->rig->now_us) {
        faults[soak_between(s, 0, sizeof faults / sizeof faults[0] - 1)](a);
        s->totals.faults++;
    }
}

void faults_inject(soak *s) {
    restart_the_killed(s);
    if (soak_chance(s, 40)) {
        add_newcomer(s);
    } else if (soak_chance(s, 30)) {
        trouble_server(s);
    } else if (soak_chance(s, 5)) {
        trouble_client(s);
    }
}

void faults_heal(soak *s) {
    soak_note(s, "the network heals");
    s->rig->server_frozen_until_us = 0;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (!a->gone) {
            a->machine->frozen_until_us = 0;
            a->machine->fps = (uint32_t)max_u64(a->machine->fps, 60);
            a->machine->frame_jitter_us = 0;
            actor_set_link(a, rig_link("lan"));
        }
    }
}
