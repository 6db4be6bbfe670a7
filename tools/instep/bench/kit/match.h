// Matches on the rig, for benchmarks. A figure from a match that went wrong would mean nothing, so
// any failure here ends the program with its cause.
#ifndef TOOLS_INSTEP_BENCH_KIT_MATCH_H
#define TOOLS_INSTEP_BENCH_KIT_MATCH_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/units.h"
#include "tools/rig/rig.h"

#define SECONDS(count) ((uint64_t)(count)*SECOND)

// Both end the program unless `condition` is true.
void require(bool condition, const instep_error *cause);
PRINTF_LIKE(2, 3) void require_that(bool condition, const char *format, ...);

// A link with a round trip of 100 ms and this rate each way, whose queue holds 2 s.
instep_link narrow_link(uint32_t bits_per_s);

rig *bench_match_open(const rig_config *config);
rig_client *match_add(rig *r, instep_client_config config, const instep_link *link);
// Fills the server's seats with the game's bots, and runs until it has sealed its first frame.
rig *match_of_bots(const rig_config *config, const char *profile);
void match_await_start(rig *r);
// Checks that every client is playing and agrees with the server, then destroys the rig.
void bench_match_close(rig *r);

// Runs until a client is in play and in sync, and at most a second behind. Returns how long it
// took.
uint64_t match_await_client(rig_client *c);

// What has been sent each way, lost or not, for the average client.
typedef struct traffic_rate {
    double up_bytes, down_bytes, up_datagrams, down_datagrams;
} traffic_rate;

// Runs for a while, and gives the traffic of the average second.
traffic_rate match_measure_traffic(rig *r, uint32_t seconds);

#endif
