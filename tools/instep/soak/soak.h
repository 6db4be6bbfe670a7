// One seeded match in virtual time, in which everything that can go wrong with a link or a machine
// does, while what must always hold is checked.
#ifndef TOOLS_SOAK_SOAK_H
#define TOOLS_SOAK_SOAK_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/fifo.h"
#include "sim/bot.h"
#include "tools/rig/rig.h"

enum {
    MAX_ACTORS = 24,
    MAX_SOAK_SEATS = 6,
    SOAK_SPECTATORS = 3,
    LONGEST_FAULT_S = 25, // long enough that the server stops sending frames
    SEAT_HOLD_S = 45
};

typedef struct soak_options {
    const instep_game *game;
    const instep_setting_value *settings;
    uint32_t setting_count;
    uint64_t trouble_us; // how long faults go on
    bool verbose;
} soak_options;

typedef struct soak_totals {
    uint64_t ticks, commands, faults, resyncs;
} soak_totals;

typedef struct soak soak;

// A client and the person at it.
typedef struct actor {
    soak *soak;
    rig_client *machine;
    instep_link link;
    bool spectates;
    bool gone;              // quit or was killed, so nothing more is expected of it
    bool to_restart;        // killed, and will come back with its token
    instep_token token;     //
    uint64_t busy_until_us; // its present fault lasts until then; it has one at a time
    uint64_t played_since_us;
    uint64_t turn_tick; // of its last input
    bot *player;
} actor;

// The commands that a seat's clients were told had been taken, and that have yet to land.
typedef struct owed_commands {
    fifo hashes;
    bool may_lapse; // their client is gone, so only the order of those that land is checked
} owed_commands;

struct soak {
    const soak_options *options;
    instep_rng rng;
    rules *rules;
    rig *rig;
    actor actors[MAX_ACTORS];
    uint32_t actor_count;
    bool giving_input;

    buffer hashes; // the server's, of each tick from 1
    owed_commands owed[MAX_SOAK_SEATS];
    buffer encoded;
    uint64_t heap_at_start;

    soak_totals totals;
    instep_error failure; // the first
};

// match.c
instep_status soak_run(const soak_options *options, uint64_t seed, soak_totals *totals,
                       instep_error *failure);

// soak.c
PRINTF_LIKE(2, 3) void soak_fail(soak *s, const char *format, ...);
// Says what is happening, if asked to.
PRINTF_LIKE(2, 3) void soak_note(const soak *s, const char *format, ...);

static inline bool soak_chance(soak *s, uint32_t one_in) {
    return instep_rng_below(&s->rng, one_in) == 0;
}

static inline uint64_t soak_between(soak *s, uint64_t least, uint64_t most) {
    return least + instep_rng_below(&s->rng, (uint32_t)(most - least + 1));
}

static inline const instep_client_info *actor_status(const actor *a) {
    return instep_client_get_info(a->machine->client);
}

// actors.c: `token` is all zero for a newcomer.
void actor_add(soak *s, bool spectates, instep_token token);
void actor_retire(actor *a);
void actor_set_link(actor *a, instep_link link);
instep_link random_link(soak *s, bool nasty);
void randomise_machine(actor *a);

// faults.c
void faults_inject(soak *s);
void faults_heal(soak *s);

// checks.c
void check_server_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash);
void check_client_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash);
void owe_command(soak *s, uint32_t seat, const void *command);
// What must hold at any time.
void check_health(soak *s);
// What must hold once the network has healed; `ticks` were sealed in the last `duration_us`.
void check_progress(soak *s, uint64_t ticks, uint64_t duration_us);
void check_end(soak *s);

#endif
