// The real server and clients in one process, in virtual time, repeatably from a seed. The lab,
// soak, the benchmarks and most tests run on it.
#ifndef TOOLS_RIG_RIG_H
#define TOOLS_RIG_RIG_H

#include <instep/instep.h>

#include "base/units.h"
#include "log/memory_store.h"

typedef struct rig rig;
typedef struct rig_client rig_client;

// One client and the machine that it runs on. All but the first group may be changed at any time.
struct rig_client {
    rig *rig;
    uint32_t index;
    instep_client *client; // NULL once killed
    instep_transport *transport;
    memory_store logs;
    uint64_t render_frames; // updates so far

    uint32_t fps;             // updates a second; the tick rate at first
    uint32_t frame_jitter_us; // each update comes up to this much late
    int32_t drift_ppm;        // how fast its clock runs: 10,000 is 1% fast
    uint64_t frozen_until_us; // no updates before this time
    uint32_t step_cost_us;    // virtual time that each step takes, confirmed or predicted
    void *user;
    void (*before_update)(rig_client *self); // give input here
    void (*after_update)(rig_client *self);  // look at the view and events here

    // The rig's own.
    instep_observer observer;
    uint64_t next_us, late_us;        // the next update is due at the sum of these
    uint64_t clock_us, clock_read_us; // the machine's clock, and the rig's when it was last read
    uint64_t busy_us;                 // the machine's stopwatch, which only work advances
    uint64_t charged_predictions;     // predicted steps that `busy_us` includes
    uint64_t period_remainder;        // carried from one division to the next, so that
    int64_t drift_remainder;          // rounding does not add up
    bool is_blocked;                  // in rig_block
};

// Where transports come from, to run something other than the in-memory network.
typedef struct rig_wires {
    void *user;
    instep_transport *(*listen)(void *user, instep_error *error);
    instep_transport *(*connect)(void *user, const instep_link *link, instep_error *error);
    void (*advance)(void *user, uint64_t now_us);
} rig_wires;

typedef struct rig_config {
    instep_server_config server; // the rig supplies transport, machine, and logs if it has none
    uint64_t seed;               // for links, entropy, and the phase of each client's updates
    bool keep_logs;              // logs are always written; without this their bytes are dropped
    uint64_t clock_start_us;     // what every machine's clock reads at first
    rig_wires wires;             // all zero for the in-memory network
} rig_config;

struct rig {
    uint64_t now_us;       // virtual time, from 0
    instep_server *server; // NULL once killed
    instep_transport *server_transport;
    memory_store server_logs;
    rig_client **clients;
    uint32_t client_count;

    uint64_t server_frozen_until_us;
    void *user;
    void (*before_server_update)(rig *self);
    void (*after_server_update)(rig *self);

    // The rig's own.
    rig_config config;
    instep_network *network; // NULL with other wires
    instep_rng rng;
    uint64_t server_next_us;
};

// A default server for `game` that waits for `players`.
rig_config rig_config_default(const instep_game *game, uint32_t players, uint64_t seed);
rig *rig_create(const rig_config *config, instep_error *error);
void rig_destroy(rig *r);

// The link of a profile that is known to exist.
instep_link rig_link(const char *profile);

// Starts a client now. The rig supplies transport, machine, the game and logs if none are given,
// and a seed for the link, which may be NULL.
rig_client *rig_add(rig *r, instep_client_config config, const instep_link *link,
                    instep_error *error);
// The same, but the new client takes over the transport of `earlier`, which is destroyed.
rig_client *rig_add_in_place_of(rig_client *earlier, instep_client_config config,
                                instep_error *error);
// Destroys a client or the server, with its transport and without a goodbye. Logs stay.
void rig_kill(rig_client *c);
void rig_kill_server(rig *r);
// The same, but leaves the transport open for rig_add_in_place_of.
void rig_kill_keeping_transport(rig_client *c);

// For game code that is running in this client's update, such as a slow `init`: returns once
// everyone else has run for `duration_us`. So the rig_run that is under way may overrun.
void rig_block(rig_client *c, uint64_t duration_us);

// Runs every update that falls in the next `duration_us`.
void rig_run(rig *r, uint64_t duration_us);
// Runs until the server has sealed `tick`, or until everyone's phase is over. False if that takes
// longer than `limit_us`.
bool rig_run_to_tick(rig *r, uint64_t tick, uint64_t limit_us);
bool rig_run_to_end(rig *r, uint64_t limit_us);

#endif
