// What the tests of whole matches have in common: a rig playing the ledger.
#ifndef TESTS_MATCH_STAGE_H
#define TESTS_MATCH_STAGE_H

#include "tests/match/ledger.h"
#include "tests/unit.h"
#include "tools/rig/rig.h"

#define SECONDS(n) ((uint64_t)((n) * (double)SECOND))
#define TICK_US (SECOND / 60)

rig_config stage_config(uint32_t players, uint64_t seed);
// The same, with a state of 500 kB that will not compress.
rig_config stage_heavy_config(uint32_t players, uint64_t seed);
rig *stage_open(rig_config config);
rig_client *stage_join(rig *r, const char *profile, instep_client_config config);
// Adds ordinary players on one profile until the server has enough, and plays a second.
rig *stage_fill(rig *r, const char *profile);
// Stops the match, and checks that everyone still there ends on the server's tick and hash.
void stage_end(rig *r);
// The same, then frees the rig.
void stage_close(rig *r);

const instep_client_info *status_of(const rig_client *c);
const instep_server_info *server_of(const rig *r);
const ledger *book_of(const rig *r);
void set_link(rig_client *c, instep_link link);
// Loses everything in both directions.
instep_link dead_link(void);

void hold(rig_client *c, uint32_t value);
// Sends the seat's command number `serial`.
instep_status command(rig_client *c, uint32_t serial, uint32_t filler);
// For before_update: a new held value on one update in ten, and a command on one in twenty.
void fidget(rig_client *c);
uint32_t commands_sent(const rig_client *c);

// Takes events until one of this kind, or fails the test. It lasts until the next is taken.
const instep_event *server_event(rig *r, instep_event_kind kind);
const instep_event *client_event(rig_client *c, instep_event_kind kind);
// With no error, on the server's tick and hash.
void assert_ended_with_server(const rig_client *c);
void assert_failed(const rig_client *c, instep_status status, const char *words);

// Replays a match log to its end, and returns the final hash.
uint64_t replay_hash(const memory_store *logs);

#endif
