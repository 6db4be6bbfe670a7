// A rig playing the tally, with a copy of the game for the server and for each client.
#ifndef TESTS_MATCH_TALLY_STAGE_H
#define TESTS_MATCH_TALLY_STAGE_H

#include "tests/match/stage.h"
#include "tests/match/tally.h"

// For `traits` below: the server is a relay.
#define RELAYED 16u

// The server has the last copy, and each client that of its index.
rig_config tally_config(unsigned traits, uint32_t players);
// A client that fidgets.
rig_client *tally_join(rig *r, const char *profile, instep_client_config config);
// Opens a match, adds its players in their seats, and plays a second.
rig *tally_start(rig_config config, const char *profile);
tally_copy *copy_of(const rig_client *c);
// Stops the match, checks that everyone still there ends on the server's tick and hash and that the
// server's log replays to it, and frees the rig.
void tally_close(rig *r);
// How many of the agreed state and the two of the bad tick a desync log has.
int desync_states(const memory_store *logs, const char *name);
// Replays a match log to its end with a fresh copy of the game, and returns the final hash.
uint64_t tally_replay(const memory_store *logs);

#endif
