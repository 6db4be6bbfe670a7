// What must hold in a soak run. Where they can, the checks look from outside, at what the game's
// `step` was given and at the logs, rather than trust the server's and clients' own reports.
#include <inttypes.h>
#include <stdio.h>

#include "tools/instep/soak/soak.h"

// Everyone who was waited for must have loaded, and must be in the first tick.
static void check_start(soak *s, const instep_tick *tick) {
    if (tick->event_count != tick->setup->players) {
        soak_fail(s, "the match started with %" PRIu32 " of its %" PRIu32 " players",
                  tick->event_count, tick->setup->players);
    }
    for (uint32_t i = 0; i < s->actor_count; i++) {
        if (s->actors[i].state == ACTOR_PRESENT && s->actors[i].init_us > 0) {
            soak_fail(s, "the match started before client %" PRIu32 " had loaded", i);
        }
    }
}

void check_server_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    soak *s = user;
    put_bytes(&s->hashes, &hash, sizeof hash);
    s->totals.ticks++;
    owed_land(s, tick);
    if (tick->number == 1) {
        check_start(s, tick);
    }
}

static void check_client(soak *s, const actor *a) {
    const instep_client_info *info = actor_info(a);
    const uint32_t index = a->machine->index;
    const bool refused_rightly =
        a->state == ACTOR_WRONG_PASSWORD && info->error.status == INSTEP_ERROR_PASSWORD;
    if (info->error.status != INSTEP_OK && !refused_rightly) {
        soak_fail(s, "client %" PRIu32 " failed: %s", index, info->error.message);
    } else if (info->game && a->state == ACTOR_WRONG_PASSWORD) {
        soak_fail(s, "client %" PRIu32 " got in with the wrong password", index);
    } else if (info->game && a->seat != INSTEP_NO_SEAT && info->seat != a->seat) {
        soak_fail(s, "client %" PRIu32 " has another seat than its token's", index);
    }
}

void check_sealing(soak *s) {
    const instep_server_info *server = server_info(s);
    const uint64_t now_us = s->rig->now_us;
    const uint64_t since_us = max_u64(s->sealed_us, s->rig->server_frozen_until_us);
    if (server->phase != INSTEP_PHASE_PLAYING || server->tick != s->sealed_tick ||
        server->tick == 0 || s->rig->config.server.late == INSTEP_LATE_WAIT) {
        s->sealed_tick = server->tick;
        s->sealed_us = now_us;
    } else if (now_us > since_us + BEAT_US + 2 * SECOND / server->setup.tick_rate) {
        soak_fail(s, "frame %" PRIu64 " was held up", server->tick + 1);
    }
}

static void check_accusation(soak *s, const instep_event *event) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->lies && (a->machine->client ? actor_info(a)->seat : a->seat) == event->seat) {
            return;
        }
    }
    soak_fail(s, "an honest donor was accused: %s", event->text);
}

void check_health(soak *s) {
    for (const instep_event *event; (event = instep_server_next_event(s->rig->server));) {
        soak_note(s, "server: %s", event->text);
        s->server_disk.warned |= is_about_logs(event);
        const bool is_hopeless = s->is_astray && strstr(event->text, "desyncs faster than");
        if ((event->kind == INSTEP_EVENT_DROPPED && !is_hopeless) ||
            event->kind == INSTEP_EVENT_FAILED) {
            soak_fail(s, "%s", event->text);
        } else if (event->kind == INSTEP_EVENT_DESYNC) {
            blame_check_server_event(s, event);
        } else if (strstr(event->text, "does not have the agreed hash") && !s->is_astray) {
            check_accusation(s, event);
        }
    }
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state == ACTOR_PRESENT || a->state == ACTOR_WRONG_PASSWORD) {
            check_client(s, a);
        }
    }
    // Measuring the heap takes as long as playing several ticks, so it is done once a second.
    if (s->rig->now_us % SECOND < BEAT_US) {
        heap_check_bound(s);
    }
}

checkpoint checkpoint_now(const soak *s) {
    checkpoint now = {
        .time_us = s->rig->now_us, .tick = server_info(s)->tick, .actor_count = s->actor_count};
    for (uint32_t i = 0; i < s->actor_count; i++) {
        now.steps[i] = s->actors[i].steps;
        now.resyncs[i] = s->actors[i].machine->client ? actor_info(&s->actors[i])->resyncs : 0;
    }
    return now;
}

static uint64_t ticks_behind(const actor *a) {
    return server_info(a->soak)->tick - actor_info(a)->tick;
}

static bool is_in_time(const actor *a) {
    return actor_info(a)->phase == INSTEP_PHASE_PLAYING &&
           ticks_behind(a) <= server_info(a->soak)->setup.tick_rate / 2;
}

static bool is_seated(const actor *a) {
    return a->spectates ||
           server_info(a->soak)->seats[actor_info(a)->seat].status == INSTEP_SEAT_PLAYING;
}

bool all_caught_up(const soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state == ACTOR_WRONG_PASSWORD ||
            (a->state == ACTOR_PRESENT && !(is_in_time(a) && is_seated(a)))) {
            return false;
        }
    }
    return true;
}

bool live_players_delivered(const soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state == ACTOR_PRESENT && !a->spectates &&
            actor_info(a)->phase == INSTEP_PHASE_PLAYING &&
            owed_count(s, actor_info(a)->seat) > 0) {
            return false;
        }
    }
    return true;
}

bool all_delivered(const soak *s) {
    bool delivered = server_info(s)->tick >= s->server_disk.recovered_by;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        delivered &= server_info(s)->tick >= s->actors[i].disk.recovered_by;
    }
    for (uint32_t seat = 0; seat < MAX_SOAK_SEATS; seat++) {
        delivered &= owed_count(s, seat) == 0;
    }
    return delivered;
}

// A waiting server does not make up the moments that it loses to a client's slow clock or to a late
// packet. It loses more to a fixed delay of one render frame, which leaves no time for the network.
static uint64_t least_ticks(const soak *s, uint64_t due) {
    if (s->rig->config.server.late == INSTEP_LATE_PROCEED) {
        return due - 1;
    }
    uint64_t least = due * 9 / 10;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state == ACTOR_PRESENT && !a->spectates && a->delay_ticks != INSTEP_DELAY_AUTO) {
            // A single tick above 60 Hz is shorter than a round trip and an update.
            const bool is_too_short = a->delay_ticks == 1 && server_info(s)->setup.tick_rate > 60;
            least = min_u64(least, is_too_short ? due / 2 : due * 3 / 4);
        }
    }
    return least;
}

void check_speed(soak *s, const checkpoint *since) {
    const uint64_t ticks = server_info(s)->tick - since->tick;
    const uint64_t due = ticks_in(s->rig->now_us - since->time_us, server_info(s)->setup.tick_rate);
    soak_note(s, "the match made %" PRIu64 " ticks in the time of %" PRIu64, ticks, due);
    if (ticks < least_ticks(s, due)) {
        soak_fail(s, "the healed match made %" PRIu64 " ticks in the time of %" PRIu64, ticks, due);
    }
}

// A client whose steps take most of a tick needs a long time to work off a backlog. It does all it
// can if it spends nearly all its time on the confirmed world.
static bool is_catching_up(const actor *a, const checkpoint *since) {
    const uint64_t steps = a->steps - since->steps[a->machine->index];
    return steps * a->machine->step_cost_us >= (a->soak->rig->now_us - since->time_us) * 9 / 10;
}

// One who came after the healing has kept its frame rate, at which the bound on an update's work
// may allow too few steps.
static bool is_too_slow(const actor *a) {
    const uint64_t cost_us = a->machine->step_cost_us;
    return cost_us > 0 && a->machine->fps < 60 &&
           a->machine->fps * (instep_client_config_default().max_work_us / cost_us + 1) <=
               server_info(a->soak)->setup.tick_rate;
}

void check_recovery(soak *s, const checkpoint *since) {
    bool is_excused[MAX_SOAK_SEATS] = {0}; // commands wait until their client has caught up
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state == ACTOR_WRONG_PASSWORD) {
            soak_fail(s, "client %" PRIu32 " was never told that its password is wrong", i);
        } else if (a->state != ACTOR_PRESENT) {
            continue;
        } else if (is_catching_up(a, since) || is_too_slow(a) || blame_is_stranded(a)) {
            const instep_client_info *info = actor_info(a);
            if (info->seat != INSTEP_NO_SEAT &&
                (info->phase == INSTEP_PHASE_LOADING ||
                 (!s->played->can_save && is_catching_up(a, since)))) {
                is_excused[info->seat] = true;
            }
        } else if (!is_in_time(a)) {
            soak_fail(s, "client %" PRIu32 " is still %" PRIu64 " ticks behind after healing", i,
                      ticks_behind(a));
        } else if (!is_seated(a)) {
            soak_fail(s, "client %" PRIu32 " never got seat %" PRIu32 " back", i,
                      actor_info(a)->seat);
        }
    }
    for (uint32_t seat = 0; seat < MAX_SOAK_SEATS; seat++) {
        if (owed_count(s, seat) > 0 && !is_excused[seat]) {
            soak_fail(s, "%" PRIu64 " commands of seat %" PRIu32 " never landed",
                      owed_count(s, seat), seat);
        }
    }
}

// A tie that has not been settled leaves the faulty apart, and a relay with no players has no hash.
static bool ends_rightly(const actor *a) {
    const soak *s = a->soak;
    const instep_server_info *server = server_info(s);
    const instep_client_info *info = actor_info(a);
    if (info->tick != server->tick || (!a->spectates && server->checked_tick != server->tick)) {
        return false;
    }
    if (server->checked_tick != server->tick) {
        return a->faulty_tick > 0 || s->is_astray || soak_server_had(s, info->tick, info->hash);
    }
    // One who is still catching up takes no notice of a tie.
    const bool ends_tied = s->has_tied && s->bases.data[server->tick] == CHECK_TIED;
    return info->in_sync ? info->hash == server->hash || ends_tied : s->has_tied;
}

void check_end(soak *s) {
    s->updating = NULL;
    disk_check_warnings(s, &s->server_disk, "the server's");
    disk_check_log(s, &s->server_disk, "the server's");
    bool replayed_one = false;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->state != ACTOR_PRESENT) {
            continue;
        }
        const instep_client_info *info = actor_info(a);
        if (!ends_rightly(a) && !blame_is_stranded(a)) {
            soak_fail(s,
                      "client %" PRIu32 " ended on tick %" PRIu64 ", and not on the server's state",
                      i, info->tick);
        }
        s->totals.resyncs += info->resyncs;
        char whose[32];
        snprintf(whose, sizeof whose, "client %" PRIu32 "'s", i);
        disk_check_warnings(s, &a->disk, whose);
        // Replaying costs as much as playing, so of the logs without a gap only one is tried.
        if (!a->lies && (!replayed_one || info->resyncs > 0 || a->disk.warned)) {
            disk_check_log(s, &a->disk, whose);
            replayed_one = true;
        }
    }
}
