// What goes wrong in a soak run. Each fault is one that Instep promises to survive, so no client
// may fail because of it.
#include <inttypes.h>
#include <stdio.h>

#include "cli/link_options.h"
#include "net/network.h"
#include "tools/instep/soak/soak.h"

enum {
    SPECTATORS = 3
};

// Returns how long the fault lasts: mostly a few seconds, now and then long enough to need a
// snapshot.
static uint64_t begin_fault(actor *a, const char *what) {
    // The server must hear from the client between two faults, or together they could outlast the
    // seat's timeout.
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

static void spike_delay(actor *a) {
    instep_link link = a->link;
    const uint32_t added_us = (uint32_t)soak_between(a->soak, 100 * MS, SECOND);
    link.up.delay_us += added_us;
    link.down.delay_us += added_us;
    a->restore_us = a->soak->rig->now_us + begin_fault(a, "has a ping spike");
    actor_set_link(a, link);
}

static void collapse_rate(actor *a) {
    instep_link link = a->link;
    link.up.rate_kbit = link.down.rate_kbit = (uint32_t)soak_between(a->soak, 8, 32);
    link.queue_us = (uint32_t)soak_between(a->soak, 500 * MS, 5 * SECOND);
    a->restore_us = a->soak->rig->now_us + begin_fault(a, "has its rate collapse");
    actor_set_link(a, link);
}

static void restore_links(soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (a->restore_us > 0 && a->restore_us <= s->rig->now_us) {
            a->restore_us = 0;
            actor_set_link(a, a->link);
        }
    }
}

static void freeze(actor *a) {
    a->machine->frozen_until_us = a->soak->rig->now_us + begin_fault(a, "freezes");
}

static void change_address(actor *a) {
    network_change_peer(a->machine->transport);
    soak_note(a->soak, "client %" PRIu32 " changes its address", a->machine->index);
}

static void toggle_pause(actor *a) {
    const bool paused = server_info(a->soak)->phase == INSTEP_PHASE_PAUSED;
    instep_client_pause(a->machine->client, !paused, NULL);
}

static void trouble_disk(actor *a) {
    char whose[32];
    snprintf(whose, sizeof whose, "client %" PRIu32 "'s", a->machine->index);
    disk_trouble(a->soak, &a->disk, whose);
}

static void quit(actor *a) {
    actor_retire(a, soak_chance(a->soak, 2) ? ACTOR_QUITTING : ACTOR_GONE);
    instep_client_leave(a->machine->client);
    soak_note(a->soak, "client %" PRIu32 " quits", a->machine->index);
}

static void crash(actor *a) {
    soak *s = a->soak;
    actor_retire(a, soak_chance(s, 2) ? ACTOR_CRASHED : ACTOR_GONE);
    a->busy_until_us = s->rig->now_us + soak_between(s, 0, soak_chance(s, 3) ? 0 : 15 * SECOND);
    if (a->state == ACTOR_CRASHED && soak_chance(s, 2)) {
        rig_kill_keeping_transport(a->machine);
    } else {
        rig_kill(a->machine);
    }
    soak_note(s, "client %" PRIu32 " is killed", a->machine->index);
}

static void go_wrong(actor *a) {
    if (a->soak->plants_faults) {
        blame_plant(a);
    }
}

static bool is_dialling(const actor *a) {
    return a->state == ACTOR_WRONG_PASSWORD ||
           (a->state == ACTOR_PRESENT && actor_info(a)->phase == INSTEP_PHASE_CONNECTING);
}

static uint32_t count_dialling(const soak *s) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        count += is_dialling(&s->actors[i]);
    }
    return count;
}

static bool has_room(const soak *s, bool spectates) {
    const instep_server_info *server = server_info(s);
    const uint64_t places = spectates ? sub_or_zero(SPECTATORS, server->spectators)
                                      : server->setup.seat_count - server->seats_taken;
    return places > count_dialling(s) && s->actor_count < MAX_ARRIVALS;
}

// Starts the client that follows `earlier`, on the same transport if that is still open.
static void add_successor(soak *s, actor *earlier) {
    const arrival how = {.spectates = earlier->spectates,
                         .link = random_link(s, false),
                         .token_of = earlier->state == ACTOR_CRASHED ? earlier : NULL,
                         .in_place_of = earlier->machine->transport ? earlier : NULL};
    earlier->state = ACTOR_GONE;
    actor *a = actor_add(s, how);
    if (a && soak_chance(s, 8)) {
        actor_load_slowly(a);
    }
}

void faults_retry_passwords(soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (a->state == ACTOR_WRONG_PASSWORD && actor_info(a)->phase == INSTEP_PHASE_FAILED) {
            a->state = ACTOR_GONE;
            actor_add(s, (arrival){.spectates = a->spectates, .link = a->link, .in_place_of = a});
        }
    }
}

static void bring_back(soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        const bool restarts = a->state == ACTOR_CRASHED && a->busy_until_us <= s->rig->now_us &&
                              s->actor_count < MAX_ARRIVALS;
        const bool rejoins = a->state == ACTOR_QUITTING &&
                             instep_phase_is_over(actor_info(a)->phase) &&
                             has_room(s, a->spectates);
        if (restarts || rejoins) {
            add_successor(s, a);
        }
    }
}

void faults_add_newcomer(soak *s, bool spectates) {
    arrival how = {.spectates = spectates, .link = random_link(s, false)};
    how.wrong_password = s->rig->config.server.password && soak_chance(s, 4);
    actor *a = actor_add(s, how);
    if (a && !how.wrong_password && soak_chance(s, 10)) {
        actor_load_slowly(a);
    }
}

static void trouble_server(soak *s) {
    if (server_info(s)->phase == INSTEP_PHASE_PAUSED) {
        instep_server_pause(s->rig->server, false);
    } else if (soak_chance(s, 3) && count_dialling(s) == 0) {
        const uint64_t duration_us = soak_between(s, 10 * MS, 3 * SECOND);
        s->rig->server_frozen_until_us = s->rig->now_us + duration_us;
        soak_note(s, "the server freezes for %" PRIu64 " ms", duration_us / MS);
    } else if (soak_chance(s, 20)) {
        disk_trouble(s, &s->server_disk, "the server's");
    }
}

static bool may_trouble(const actor *a) {
    return a->state == ACTOR_PRESENT && !is_dialling(a) && !a->machine->is_blocked &&
           a->busy_until_us <= a->soak->rig->now_us;
}

void faults_trouble_donor(soak *s) {
    static void (*const faults[])(actor *) = {freeze, cut_link, collapse_rate, quit, crash};
    const uint32_t seat = relay_newest_donor(s);
    for (uint32_t i = 0; seat != INSTEP_NO_SEAT && i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (may_trouble(a) && actor_info(a)->seat == seat && soak_chance(s, 3)) {
            faults[soak_between(s, 0, sizeof faults / sizeof faults[0] - 1)](a);
            s->totals.faults++;
        }
    }
}

static void trouble_client(soak *s) {
    // A fault that is listed twice is twice as likely.
    static void (*const faults[])(actor *) = {change_link,
                                              change_link,
                                              change_link,
                                              cut_link,
                                              cut_link,
                                              cut_link,
                                              freeze,
                                              freeze,
                                              change_address,
                                              change_address,
                                              toggle_pause,
                                              actor_randomise_machine,
                                              actor_randomise_machine,
                                              trouble_disk,
                                              spike_delay,
                                              collapse_rate,
                                              go_wrong,
                                              go_wrong,
                                              quit,
                                              crash,
                                              crash};
    actor *a = &s->actors[soak_between(s, 0, s->actor_count - 1)];
    if (may_trouble(a)) {
        faults[soak_between(s, 0, sizeof faults / sizeof faults[0] - 1)](a);
        s->totals.faults++;
    }
}

void faults_inject(soak *s) {
    restore_links(s);
    bring_back(s);
    if (soak_chance(s, 40)) {
        const bool spectates = soak_chance(s, 3);
        if (has_room(s, spectates)) {
            faults_add_newcomer(s, spectates);
        }
    } else if (soak_chance(s, 30)) {
        trouble_server(s);
    } else if (soak_chance(s, 5)) {
        trouble_client(s);
    }
}

// Steps stay costly, and a full disk stays full.
void faults_heal(soak *s) {
    soak_note(s, "the network heals");
    if (s->rig->server_frozen_until_us > s->rig->now_us) {
        s->sealed_us = s->rig->now_us; // no frame was due while it was frozen
    }
    s->rig->server_frozen_until_us = 0;
    s->server_disk.busy_until_us = 0;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        a->disk.busy_until_us = a->init_us = a->load_us = 0;
        if (a->state == ACTOR_PRESENT || a->state == ACTOR_WRONG_PASSWORD) {
            a->machine->frozen_until_us = 0;
            a->machine->fps = (uint32_t)max_u64(a->machine->fps, 60);
            a->machine->frame_jitter_us = 0;
            a->link = rig_link("lan");
            actor_set_link(a, a->link);
        }
    }
}
