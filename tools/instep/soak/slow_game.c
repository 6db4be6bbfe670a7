// The game, with an `init` and a loading of snapshots that take seconds of virtual time. The client
// is stuck inside its update meanwhile, as a real one is.
#include <inttypes.h>

#include "tools/instep/soak/soak.h"

// Global, as a game's functions take no user pointer.
static soak *current;

// Only the first call takes time, since a real game reads its files once.
static const instep_game *spend(uint64_t *cost_us, const char *what) {
    actor *a = current->updating;
    if (*cost_us > 0) {
        soak_note(a->soak, "client %" PRIu32 " takes %" PRIu64 " ms to %s", a->machine->index,
                  *cost_us / MS, what);
        rig_block(a->machine, *cost_us);
        *cost_us = 0;
        current->updating = a;
    }
    return &current->game;
}

static const instep_game *spend_on_init(void) {
    return spend(&current->updating->init_us, "make its world");
}

static void slow_init(void *state, const instep_setup *setup) {
    const instep_game *game = spend_on_init();
    if (game->init) {
        game->init(state, setup);
    }
}

static void *slow_create(const instep_setup *setup) {
    return spend_on_init()->create(setup);
}

static bool slow_validate(const void *state, const instep_setup *setup) {
    // One who joined by catching up has had no snapshot, but loads its own states as it plays.
    actor *a = current->updating;
    if (a->machine->client && actor_info(a)->phase == INSTEP_PHASE_PLAYING) {
        a->load_us = 0;
    }
    const instep_game *game = spend(&a->load_us, "load a snapshot");
    return !game->validate || game->validate(state, setup);
}

instep_game slow_game_of(soak *s) {
    current = s;
    instep_game slow = s->game;
    if (slow.create) {
        slow.create = slow_create;
    } else {
        slow.init = slow_init;
    }
    slow.validate = slow_validate;
    return slow;
}
