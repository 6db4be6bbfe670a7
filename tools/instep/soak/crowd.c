// A crowd that joins a healed match all at once. Some give up half way, while others may be sharing
// their snapshot.
#include <inttypes.h>

#include "tools/instep/soak/soak.h"

enum {
    CROWD_FPS = 10, // which keeps a crowd cheap to play
    LATEST_FRAME_US = 100 * MS,
    SHORTEST_US = SECOND,
    LONGEST_US = 60 * SECOND
};

static void add_member(soak *s, bool spectates) {
    actor *a = actor_add(s, (arrival){.spectates = spectates, .link = rig_link("lan")});
    if (!a) {
        return;
    }
    a->machine->step_cost_us = 0;
    a->machine->frame_jitter_us = 0;
    // A waiting server is meant to wait for a player with a slow link or machine.
    a->machine->fps = spectates ? CROWD_FPS : 60;
    if (spectates && soak_chance(s, 2)) {
        actor_set_link(a, rig_link(soak_chance(s, 2) ? "broadband" : "mobile"));
    }
    if (soak_chance(s, spectates ? 2 * MAX_CROWD : 4)) {
        actor_load_slowly(a);
    }
}

static void give_up(soak *s, actor *a) {
    if (a->state != ACTOR_PRESENT || !a->spectates) {
        return;
    }
    actor_retire(a, ACTOR_GONE);
    soak_note(s, "client %" PRIu32 " gives up", a->machine->index);
    if (soak_chance(s, 2)) {
        instep_client_leave(a->machine->client);
    } else {
        rig_kill(a->machine);
    }
}

// An empty relay finds a spectator's old desync only when the crowd brings it a player. Frames then
// start again from the snapshot that repairs it. A tie leaves clients out of sync with no repair.
static bool is_being_repaired(const actor *a) {
    const instep_client_info *info = actor_info(a);
    return (!info->in_sync && !a->soak->has_tied) ||
           (info->desyncs > 0 && info->phase == INSTEP_PHASE_LOADING);
}

// Those who were here before are on a LAN, so frames must keep reaching them at once. A client with
// costly steps is left out, since it looks for frames less often.
static void check_frames_arrive(soak *s, uint32_t earlier_actors) {
    const instep_server_info *server = server_info(s);
    for (uint32_t i = 0; i < earlier_actors; i++) {
        const actor *a = &s->actors[i];
        if (a->state != ACTOR_PRESENT || a->machine->step_cost_us > 0 || blame_is_stranded(a) ||
            is_being_repaired(a)) {
            continue;
        }
        const uint64_t missing = server->tick - actor_info(a)->tick - actor_info(a)->buffered_ticks;
        if (missing >
            1 + ticks_in(LATEST_FRAME_US + SECOND / a->machine->fps, server->setup.tick_rate)) {
            soak_fail(s, "client %" PRIu32 " waited for %" PRIu64 " frames as a crowd joined", i,
                      missing);
        }
    }
}

void crowd_play(soak *s) {
    const checkpoint before = checkpoint_now(s);
    const uint64_t size = soak_between(s, MAX_CROWD / 4, MAX_CROWD);
    const uint32_t free_seats = server_info(s)->setup.seat_count - server_info(s)->seats_taken;
    soak_note(s, "a crowd of %" PRIu64 " arrives", size);
    s->totals.faults++;
    for (uint32_t i = 0; i < size; i++) {
        add_member(s, i >= free_seats);
    }
    for (uint64_t passed_us = 0;
         soak_is_sound(s) && passed_us < LONGEST_US &&
         (passed_us < SHORTEST_US || !all_caught_up(s) || !live_players_delivered(s));
         passed_us = s->rig->now_us - before.time_us) {
        if (passed_us < SHORTEST_US && soak_chance(s, 2)) {
            give_up(s, &s->actors[soak_between(s, before.actor_count, s->actor_count - 1)]);
        }
        rig_run(s->rig, BEAT_US);
        check_health(s);
        check_frames_arrive(s, before.actor_count);
    }
    check_speed(s, &before);
    check_recovery(s, &before);
}
