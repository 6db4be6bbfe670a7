// One fault in a healed match, where it is known what must come of it.
#include <inttypes.h>

#include "tools/instep/soak/soak.h"

enum {
    VERDICT_US = 8 * SECOND
};

// NULL unless all are sound and keep up with ease.
static actor *choose_suspect(soak *s, uint32_t *players) {
    actor *chosen = NULL;
    uint32_t present = 0;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        if (a->state != ACTOR_PRESENT) {
            continue;
        }
        if (!actor_info(a)->in_sync || a->planted_tick > 0 || a->machine->step_cost_us > 0) {
            return NULL;
        }
        *players += !a->spectates;
        if (blame_may_plant(a) && soak_chance(s, ++present)) {
            chosen = a;
        }
    }
    return chosen;
}

void verdict_play(soak *s) {
    uint32_t players = 0;
    actor *a = s->is_astray || s->has_tied ? NULL : choose_suspect(s, &players);
    // A relay cannot judge a lone player, nor a spectator who has none to watch.
    if (!a || (is_relayed(s) && players < (a->spectates ? 1 : 2))) {
        return;
    }
    const checkpoint before = checkpoint_now(s);
    s->totals.faults++;
    blame_plant(a);
    while (soak_is_sound(s) && s->rig->now_us - before.time_us < VERDICT_US) {
        rig_run(s->rig, BEAT_US);
        check_health(s);
    }
    const uint32_t index = a->machine->index;
    if (is_relayed(s) && players == 2 && !a->spectates) {
        if (s->ties != 1 || a->was_named || actor_info(a)->resyncs > before.resyncs[index]) {
            soak_fail(s, "the fault of client %" PRIu32 " was not told as one tie", index);
        }
    } else if (!a->was_named || s->has_tied) {
        soak_fail(s, "client %" PRIu32 " was not named for its fault", index);
    } else if (s->game.save ? !actor_info(a)->in_sync : a->state == ACTOR_PRESENT) {
        soak_fail(s, "client %" PRIu32 " has neither been repaired nor left", index);
    }
    check_speed(s, &before);
}
