// Matches on the rig, for benchmarks. A figure from a match that went wrong would mean nothing, so
// any failure here ends the program with its cause.
#ifndef TOOLS_INSTEP_BENCH_KIT_MATCH_H
#define TOOLS_INSTEP_BENCH_KIT_MATCH_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/units.h"
#include "tools/rig/rig.h"

#define SECONDS(count) ((uint64_t)(count)*SECOND)

void insist(bool held, const instep_error *cause);
PRINTF_LIKE(2, 3) void insist_that(bool held, const char *format, ...);

rig *match_open(const rig_config *config);
rig_client *match_add(rig *r, instep_client_config config, const instep_link *link);
// Fills the server's seats with the game's bots, and runs until it has sealed its first frame.
rig *match_of_bots(const rig_config *config, const char *profile);
void match_await_start(rig *r);
// Checks that every client is playing and agrees with the server, then destroys the rig.
void match_close(rig *r);

// Runs until a client is in play and in sync, and at most a second behind. Returns how long it
// took.
uint64_t match_await_client(rig_client *c);

// What has been sent each way, lost or not, for the average client.
typedef struct flow {
    double up_bytes, down_bytes, up_datagrams, down_datagrams;
} flow;

// Runs for a while, and gives the flow of the average second.
flow match_run_flow(rig *r, uint32_t seconds);

#endif
