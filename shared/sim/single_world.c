#include "sim/single_world.h"

#include <stdatomic.h>

#include "base/error.h"

// Globals belong to the process, so this list does too.
static world_claim *claims;
static atomic_flag locked = ATOMIC_FLAG_INIT;

static void lock(void) {
    while (atomic_flag_test_and_set(&locked)) {
        // It is held only for a walk of the list.
    }
}

instep_status single_world_claim(world_claim *claim, const rules *r, instep_error *error) {
    if (!r->game.single_world) {
        return INSTEP_OK;
    }
    lock();
    // A game is known by its code, since two structs may describe the same globals.
    const world_claim *other = claims;
    while (other && other->rules->game.step != r->game.step) {
        other = other->next;
    }
    if (!other) {
        *claim = (world_claim){claims, r};
        claims = claim;
    }
    atomic_flag_clear(&locked);
    return other ? error_set(error, INSTEP_ERROR_GAME,
                             "%s is a `single_world` game, and this process has its one world "
                             "already. Use a process for each player, and a relay for a host who "
                             "plays; or have `create` make separate worlds",
                             r->identity.name)
                 : INSTEP_OK;
}

void single_world_release(world_claim *claim) {
    if (!claim->rules) {
        return;
    }
    lock();
    world_claim **link = &claims;
    while (*link != claim) {
        link = &(*link)->next;
    }
    *link = claim->next;
    atomic_flag_clear(&locked);
    claim->rules = NULL;
}
