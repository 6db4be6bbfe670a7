// One client of a healed match gets a link with twice the rate that it needs, and then an outage, a
// ping spike or a dip in that rate. Sending too much at that point would keep it behind for good.
#include <inttypes.h>

#include "net/network.h"
#include "tools/instep/soak/soak.h"

enum {
    SETTLE_US = 3 * SECOND,
    GRACE_US = 3 * SECOND, // to catch up, beyond the length of the fault
    LONGEST_WAIT_US = 3 * SECOND,
    // What is sent before a dip is noticed makes the queue, and a relay's checks add to that.
    LONGEST_RELAYED_WAIT_US = 3500 * MS,
    LEAST_KBIT = 16,
    // Generous sizes of what goes around the input.
    PACKETS_PER_S = 20,
    PACKET_BYTES = 100,
    FRAME_BYTES = 12,
    VOTE_BYTES = 8,
    RECORD_BYTES = 4
};

// One copy of everything, were every seat to change its held input on every tick, and commands to
// come as fast as they ever have.
static uint32_t needed_kbit(const soak *s) {
    const instep_setup *setup = &server_info(s)->setup;
    const uint64_t frame_bytes = (size_t)(is_relayed(s) ? VOTE_BYTES : 0) + FRAME_BYTES +
                                 (s->rules->held_size + RECORD_BYTES) * setup->seat_count;
    const uint64_t bytes_per_s =
        PACKETS_PER_S * PACKET_BYTES + frame_bytes * setup->tick_rate + s->peaks.bytes_in_second;
    return (uint32_t)(bytes_per_s * 8 / 1000);
}

static uint64_t longest_wait_us(const actor *a) {
    return link_model_wait_us(network_link(a->machine->transport), a->soak->rig->now_us);
}

static void play_watching_queues(actor *a, uint64_t duration_us) {
    soak *s = a->soak;
    for (uint64_t passed_us = 0; passed_us < duration_us && soak_is_sound(s);
         passed_us += BEAT_US) {
        rig_run(s->rig, BEAT_US);
        check_health(s);
        if (longest_wait_us(a) > (is_relayed(s) ? LONGEST_RELAYED_WAIT_US : LONGEST_WAIT_US)) {
            soak_fail(s, "packets of client %" PRIu32 " wait %" PRIu64 " ms in a queue",
                      a->machine->index, longest_wait_us(a) / MS);
        }
    }
}

// Returns what to call it.
static const char *spoil(soak *s, instep_link *link) {
    switch (soak_between(s, 0, 2)) {
    case 0:
        link->up.loss = link->down.loss = 1;
        return "an outage";
    case 1:
        link->up.delay_us = link->down.delay_us = (uint32_t)soak_between(s, 200 * MS, SECOND);
        return "a ping spike";
    default:
        link->up.rate_kbit = link->down.rate_kbit =
            (uint32_t)max_u64(link->up.rate_kbit / 10, LEAST_KBIT);
        link->queue_us = 10 * SECOND;
        return "a dip";
    }
}

void squeeze_play(soak *s) {
    actor *a = &s->actors[soak_between(s, 0, s->actor_count - 1)];
    for (uint32_t i = 0; a->state != ACTOR_PRESENT && i < s->actor_count; i++) {
        a = &s->actors[i];
    }
    if (a->state != ACTOR_PRESENT || a->machine->step_cost_us > 0) {
        return;
    }
    s->giving_input = true;
    s->totals.faults++;
    a->link = instep_link_default();
    a->link.up = a->link.down =
        (instep_link_direction){.delay_us = 50 * MS, .rate_kbit = 2 * needed_kbit(s)};
    a->link.queue_us = 2 * SECOND;
    soak_note(s, "client %" PRIu32 " is squeezed to %" PRIu32 " kbit/s", a->machine->index,
              a->link.up.rate_kbit);
    actor_set_link(a, a->link);
    play_watching_queues(a, SETTLE_US);

    instep_link faulty = a->link;
    const char *fault = spoil(s, &faulty);
    const uint64_t fault_us = soak_between(s, 5, 50) * BEAT_US;
    soak_note(s, "client %" PRIu32 " has %s for %" PRIu64 " ms", a->machine->index, fault,
              fault_us / MS);
    actor_set_link(a, faulty);
    play_watching_queues(a, fault_us);
    actor_set_link(a, a->link);
    // The link model sends what it has queued at the old rate, so a dip lasts until that has gone.
    play_watching_queues(a, longest_wait_us(a) + fault_us + GRACE_US);

    if (a->state != ACTOR_PRESENT || blame_is_stranded(a)) {
        return;
    }
    const uint64_t behind = server_info(s)->tick - actor_info(a)->tick;
    if (behind >= server_info(s)->setup.tick_rate) {
        soak_fail(s, "client %" PRIu32 " is still %" PRIu64 " ticks behind after %s",
                  a->machine->index, behind, fault);
    }
}
