// One seeded match in virtual time, in which everything that can go wrong with a link or a machine
// does, while what must always hold is checked. Each file calls only those declared above it here.
#ifndef TOOLS_SOAK_SOAK_H
#define TOOLS_SOAK_SOAK_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/fifo.h"
#include "sim/bot.h"
#include "sim/frame_queue.h"
#include "sim/world.h"
#include "tools/instep/soak/slow_disk.h"
#include "tools/instep/soak/story.h"

enum {
    MAX_SOAK_SEATS = 6,
    MAX_ARRIVALS = 24, // clients after which the faults bring no more
    MAX_CROWD = 32,
    MAX_ACTORS = 2 * MAX_ARRIVALS + MAX_CROWD, // an arrival may need two tries at the password
    LONGEST_FAULT_S = 25,                      // long enough that the server stops sending frames
    SEAT_TIMEOUT_S = 45,
    SINGLE_WORLDS = 8, // the first clients of a match, who may have a `single_world` game
    BEAT_US = 100 * MS // faults and checks come between beats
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

// Which functions the game is made to give, beyond `create`, `destroy` and `step`.
typedef enum guise {
    GUISE_NONE = 0, // it is played as it is
    GUISE_HASHES = 1,
    GUISE_SAVES = 2,
    GUISE_BOTH = GUISE_HASHES | GUISE_SAVES
} guise;

typedef enum actor_state {
    ACTOR_PRESENT,
    ACTOR_WRONG_PASSWORD, // must be refused, and then tries again on the same transport
    ACTOR_QUITTING,       // once it has left, a new client joins on the same transport
    ACTOR_CRASHED,        // a new client will come with its token
    ACTOR_GONE
} actor_state;

// A client and the person at it.
typedef struct actor {
    soak *soak;
    rig_client *machine;
    actor_state state;
    instep_link link;
    slow_disk disk;
    bool spectates;
    uint32_t delay_ticks;   // as its config has it
    instep_token token;     // kept when it crashes
    uint32_t seat;          // the one that its token was for, or INSTEP_NO_SEAT
    uint64_t restore_us;    // when a spike or a dip gives way to `link` again; 0 for none
    uint64_t busy_until_us; // its present fault lasts until then; it has one at a time

    uint64_t init_us, load_us; // how long its first `init` and its first snapshot will take
    uint64_t steps;            // confirmed ones so far

    uint64_t seated_tick; // the server's next, when this client first had a world
    uint64_t turn_tick;   // of its last input
    bot *player;

    instep_game game;
    uint64_t planted_tick; // its game will go wrong on this tick; 0 for none
    uint64_t faulty_tick;  // and did so
    bool was_named;        // by the server, for that
    bool lies;             // the states that it gives a relay are not those that it hashed
    uint64_t spoiled_end;
} actor;

// The commands that a seat's clients were told had been taken, and that have yet to land.
typedef struct owed_commands {
    fifo hashes;
    uint64_t landed_tick; // of the last that did
    bool may_lapse;       // their client is gone, so only the order of those that land is checked
} owed_commands;

// The most input that there has been, which the heap may grow with.
typedef struct input_peaks {
    uint64_t commands_in_tick, commands_owed, bytes_in_second;
    uint64_t bytes_this_second;
} input_peaks;

struct soak {
    const soak_options *options;
    instep_rng rng;
    rules *rules;
    guise guise;
    instep_game game; // in that guise
    rules *played;    // likewise
    bool single_worlds;
    actor *updating; // whose game is running; NULL for the server's and the soak's own
    rig *rig;
    slow_disk server_disk;
    actor actors[MAX_ACTORS];
    uint32_t actor_count;
    bool giving_input, is_troubled;
    bool restless; // everyone plays at random, with new held input on nearly every tick

    buffer hashes;    // the server's, of each tick from 1
    world *reference; // which makes them, if the server is a relay
    buffer bases;     // the check_basis of each tick that a relay has settled
    int64_t donor_asked_us;
    uint64_t sealed_tick, sealed_us; // the last frame, or the last excuse for there being none

    bool plants_faults;
    uint64_t first_fault_tick; // UINT64_MAX if there has been none
    uint32_t ties;             // that the server has announced
    bool has_tied;             // in anyone's view
    bool is_astray;            // a relay's checks have followed a fault

    owed_commands owed[MAX_SOAK_SEATS];
    buffer encoded, saved;
    input_peaks peaks;
    uint64_t heap_at_start;

    soak_totals totals;
    soak_story story;
};

static inline bool soak_is_sound(const soak *s) {
    return s->story.failure.status == INSTEP_OK;
}

static inline bool soak_chance(soak *s, uint32_t one_in) {
    return instep_rng_below(&s->rng, one_in) == 0;
}

static inline uint64_t soak_between(soak *s, uint64_t least, uint64_t most) {
    return least + instep_rng_below(&s->rng, (uint32_t)(most - least + 1));
}

static inline const instep_server_info *server_info(const soak *s) {
    return instep_server_get_info(s->rig->server);
}

static inline bool is_relayed(const soak *s) {
    return s->rig->config.server.relay;
}

static inline const instep_client_info *actor_info(const actor *a) {
    return instep_client_get_info(a->machine->client);
}

#define soak_fail(s, ...) story_fail(&(s)->story, __VA_ARGS__)
#define soak_note(s, ...) story_note(&(s)->story, __VA_ARGS__)

// soak.c
// Of a sealed tick from 1 on.
uint64_t soak_server_hash(const soak *s, uint64_t tick);
// Whether the server sealed `tick` with this hash.
bool soak_server_had(const soak *s, uint64_t tick, uint64_t hash);

// owed_commands.c
void owed_add(soak *s, uint32_t seat, const void *command);
// Checks that each command of the server's tick is the oldest that its seat is owed.
void owed_land(soak *s, const instep_tick *tick);
// How many must still land.
uint64_t owed_count(const soak *s, uint32_t seat);

// guise.c
instep_game guise_put_on(soak *s);
// `index` is below SINGLE_WORLDS, and no other client's.
void guise_make_single(instep_game *game, uint32_t index);
// The state of the game itself.
const void *guise_inner(const soak *s, const void *state);
bool guise_is_tainted(const soak *s, const void *state);

// relay.c
// Steps the frames that are new, as a server with the game would, and looks at the new checks.
void relay_follow(soak *s, void (*on_tick)(void *, const instep_tick *, const void *, uint64_t));
// A seat that has been asked for its state since the last call, or INSTEP_NO_SEAT.
uint32_t relay_newest_donor(soak *s);
void relay_spoil_donations(actor *a);
uint64_t relay_kept_frame_bytes(const soak *s);

// blame.c
bool blame_may_plant(const actor *a);
// Makes the client's game go wrong once, on a tick that is soon to be sealed.
void blame_plant(actor *a);
// Checks a confirmed step of a client's.
void blame_note_step(actor *a, uint64_t tick, const void *state, uint64_t hash);
// These two take each INSTEP_EVENT_DESYNC.
void blame_check_server_event(soak *s, const instep_event *event);
void blame_check_client_event(actor *a, const instep_event *event);
// Whether it may be one who can get no state, and so replays the match, only to meet each time the
// fault that the relay followed.
bool blame_is_stranded(const actor *a);
// Whether it has left over a desync that cannot be repaired.
bool blame_is_final(const actor *a);

// heap.c
void heap_check_bound(soak *s);

// disk.c
void disk_trouble(soak *s, slow_disk *d, const char *whose);
// Whether it is a warning, and not one that a bad link, a costly step, a bad donor or many desyncs
// at once bring.
bool is_about_logs(const instep_event *event);
// Its program must have warned if and only if the disk gave it cause.
void disk_check_warnings(soak *s, const slow_disk *d, const char *whose);
// The log must replay to the server's last state, or to an earlier one if the disk filled up.
void disk_check_log(soak *s, const slow_disk *d, const char *whose);

// slow_game.c
instep_game slow_game_of(soak *s);

// actors.c
typedef struct arrival {
    bool spectates;
    instep_link link;
    bool wrong_password;
    const actor *token_of;    // NULL for a newcomer
    const actor *in_place_of; // whose transport it takes over; NULL for one of its own
} arrival;

// NULL if the soak has failed.
actor *actor_add(soak *s, arrival how);
// It has quit or is about to be killed, so nothing more is expected of it.
void actor_retire(actor *a, actor_state state);
void actor_set_link(actor *a, instep_link link);
void actor_randomise_machine(actor *a);
// Makes its `init` or its first snapshot take seconds. Call it before its first update.
void actor_load_slowly(actor *a);
// A link that is not nasty can be relied on for a handshake.
instep_link random_link(soak *s, bool nasty);

// faults.c
// Adds a client who has not been here before, and who may mistype the password or load slowly.
void faults_add_newcomer(soak *s, bool spectates);
// Starts the second try of each client that has been refused for its password.
void faults_retry_passwords(soak *s);
void faults_inject(soak *s);
// Now and then stalls or removes a player whom a relay has just asked for a state.
void faults_trouble_donor(soak *s);
void faults_heal(soak *s);

// checks.c
// Where the match and each client stood at the start of a stretch of time.
typedef struct checkpoint {
    uint64_t time_us, tick;
    uint32_t actor_count;
    uint64_t steps[MAX_ACTORS], resyncs[MAX_ACTORS];
} checkpoint;

checkpoint checkpoint_now(const soak *s);
void check_server_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash);
// After each update of the server: unless it waits for input, no frame is ever late.
void check_sealing(soak *s);
// What must hold at any time.
void check_health(soak *s);
// Whether every client is in its seat and keeping up.
bool all_caught_up(const soak *s);
// Whether every command has landed, and every log has had time to carry on after a gap.
bool all_delivered(const soak *s);
// Whether the commands have landed of every player who is not still fetching old frames.
bool live_players_delivered(const soak *s);
// What must hold once the network has healed.
void check_speed(soak *s, const checkpoint *since);
void check_recovery(soak *s, const checkpoint *since);
void check_end(soak *s);

// squeeze.c: a client with twice the rate that it needs must soon get over a fault.
void squeeze_play(soak *s);

// crowd.c: many join a healed match at once, and those who are playing must not notice.
void crowd_play(soak *s);

// verdict.c: a fault in a healed match must be named, or be a tie, and then be repaired or final.
void verdict_play(soak *s);

// match.c
instep_status soak_run(const soak_options *options, uint64_t seed, soak_totals *totals,
                       instep_error *failure);

#endif
