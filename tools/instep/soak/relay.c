// A relay has no game to check its players against, so the soak steps its frames itself. For that
// it looks inside the server and the clients.
#include <inttypes.h>

#include "client/core/client.h"
#include "client/core/match/match.h"
#include "server/core/server.h"
#include "tools/instep/soak/soak.h"

static const frame_queue *frames_of(const soak *s) {
    return &s->rig->server->match.referee->frames;
}

static void step_reference(soak *s,
                           void (*on_tick)(void *, const instep_tick *, const void *, uint64_t)) {
    instep_error error;
    uint64_t hash = 0;
    const span body = frame_queue_at(frames_of(s), world_tick(s->reference) + 1).body;
    instep_status status = world_feed(s->reference, body, &error);
    if (status == INSTEP_OK) {
        world_step(s->reference, 0);
        status = world_hash(s->reference, &s->encoded, &hash, &error);
    }
    if (status == INSTEP_OK) {
        on_tick(s, world_last_step(s->reference), world_state(s->reference), hash);
    } else {
        soak_fail(s, "%s", error.message);
    }
}

// No two faults are alike, so two players can share one only if the relay passed it on.
static void follow_check(soak *s, uint64_t tick) {
    const queued_frame *entry = frame_queue_entry(frames_of(s), tick);
    put_uint(&s->bases, entry->basis, 1);
    if (tick == 0 || s->is_astray || entry->check == (uint32_t)soak_server_hash(s, tick)) {
        return;
    }
    soak_note(s, "the relay follows a faulty player from tick %" PRIu64, tick);
    s->is_astray = true;
    if (entry->basis == CHECK_SURE || tick < s->first_fault_tick) {
        soak_fail(s, "the relay's check of tick %" PRIu64 " is wrong", tick);
    }
}

void relay_follow(soak *s, void (*on_tick)(void *, const instep_tick *, const void *, uint64_t)) {
    const instep_server_info *server = server_info(s);
    if (server->tick == 0) {
        return;
    }
    instep_error error;
    if (!s->reference && !(s->reference = world_create(s->played, &server->setup, &error))) {
        soak_fail(s, "%s", error.message);
    }
    while (soak_is_sound(s) && world_tick(s->reference) < server->tick) {
        step_reference(s, on_tick);
    }
    while (soak_is_sound(s) && s->bases.size < frames_of(s)->checked_end) {
        follow_check(s, s->bases.size);
    }
}

uint32_t relay_newest_donor(soak *s) {
    const relay *r = s->rig->server->match.relay;
    for (size_t i = 0; r && i < MOST_DONATIONS; i++) {
        const donation *gift = &r->donations.at[i];
        if (gift->in_use && gift->answer == STATE_PENDING && gift->asked_us > s->donor_asked_us) {
            s->donor_asked_us = gift->asked_us;
            return gift->asked[gift->asked_count - 1];
        }
    }
    return INSTEP_NO_SEAT;
}

void relay_spoil_donations(actor *a) {
    client_match *m = client_current_match(a->machine->client);
    if (!m) {
        return;
    }
    const history *kept = &m->sim.checks.history;
    for (uint64_t tick = max_u64(kept->first, a->spoiled_end); tick < kept->end; tick++) {
        const buffer *state = &history_at(kept, tick)->state;
        if (state->size > 0) {
            state->data[state->size - 1] ^= 1;
        }
    }
    a->spoiled_end = kept->end;
}

uint64_t relay_kept_frame_bytes(const soak *s) {
    return s->rig->server->match.referee ? frame_queue_bytes(frames_of(s)) : 0;
}
