// Faults that are planted in a client's game, and who may be blamed for them.
//
// A relay follows a faulty player whom nobody contradicts, and may then give that state to others.
// From there on the match is astray, and the soak no longer knows who should be outvoted.
#include <inttypes.h>

#include "base/events.h"
#include "tools/instep/soak/soak.h"

enum {
    PLANTED_AHEAD_TICKS = 10
};

bool blame_may_plant(const actor *a) {
    return a->soak->guise != GUISE_NONE && a->state == ACTOR_PRESENT && a->planted_tick == 0 &&
           a->faulty_tick == 0;
}

void blame_plant(actor *a) {
    soak *s = a->soak;
    if (blame_may_plant(a)) {
        a->planted_tick = server_info(s)->tick + soak_between(s, 1, PLANTED_AHEAD_TICKS);
        soak_note(s, "client %" PRIu32 " will go wrong on tick %" PRIu64, a->machine->index,
                  a->planted_tick);
    }
}

void blame_note_step(actor *a, uint64_t tick, const void *state, uint64_t hash) {
    soak *s = a->soak;
    const bool is_tainted = guise_is_tainted(s, state);
    if (tick == a->planted_tick && is_tainted) {
        a->faulty_tick = tick;
        s->first_fault_tick = min_u64(s->first_fault_tick, tick);
    }
    if (tick >= a->planted_tick) {
        a->planted_tick = 0;
    }
    if (is_tainted && a->faulty_tick == 0 && !s->is_astray) {
        soak_fail(s, "client %" PRIu32 " was given another's faulty state", a->machine->index);
    } else if (!is_tainted && !soak_server_had(s, tick, hash)) {
        soak_fail(s,
                  "client %" PRIu32 " and the server disagree about tick %" PRIu64
                  "; `instep synctest` looks for the cause in the game",
                  a->machine->index, tick);
    }
}

static bool was_sure(const soak *s, uint64_t tick) {
    return !is_relayed(s) || (tick < s->bases.size && s->bases.data[tick] == CHECK_SURE);
}

// A fault that began as a tie is named later, once there is a majority.
static bool is_guilty(const actor *a, uint64_t tick) {
    return a->faulty_tick > 0 && (tick == a->faulty_tick ||
                                  (tick > a->faulty_tick && !was_sure(a->soak, a->faulty_tick)));
}

static void check_tie(soak *s, uint64_t tick) {
    s->has_tied = true;
    if (!is_relayed(s) || tick < s->first_fault_tick || was_sure(s, tick)) {
        soak_fail(s, "there was no tie on tick %" PRIu64 ", yet one was announced", tick);
    }
}

static bool is_tie(const instep_event *event) {
    return event->seat == INSTEP_NO_SEAT && strstr(event->text, TIE_WORDS);
}

void blame_check_server_event(soak *s, const instep_event *event) {
    if (is_tie(event)) {
        s->ties++;
        check_tie(s, event->tick);
        return;
    }
    bool is_right = s->is_astray;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        const uint32_t seat = a->machine->client ? actor_info(a)->seat : a->seat;
        if (seat == event->seat && is_guilty(a, event->tick)) {
            is_right = a->was_named = true;
        }
    }
    if (!is_right) {
        soak_fail(s, "the server blamed the wrong client, or the wrong tick: %s", event->text);
    }
}

void blame_check_client_event(actor *a, const instep_event *event) {
    if (is_tie(event)) {
        check_tie(a->soak, event->tick);
    } else if (!a->soak->is_astray && !is_guilty(a, event->tick)) {
        soak_fail(a->soak, "client %" PRIu32 " blamed itself wrongly: %s", a->machine->index,
                  event->text);
    }
}

bool blame_is_stranded(const actor *a) {
    return a->soak->is_astray && actor_info(a)->desyncs > 0;
}

bool blame_is_final(const actor *a) {
    const instep_status status = actor_info(a)->error.status;
    if (status == INSTEP_ERROR_SERVER_LOST) {
        return blame_is_stranded(a) && server_info(a->soak)->phase >= INSTEP_PHASE_ENDING;
    }
    return status == INSTEP_ERROR_DESYNC && (!a->soak->played->can_save || a->soak->is_astray);
}
