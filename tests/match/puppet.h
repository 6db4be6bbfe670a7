// A client that is worked by hand, to say things that a real one never would.
#ifndef TESTS_MATCH_PUPPET_H
#define TESTS_MATCH_PUPPET_H

#include "tests/match/stage.h"
#include "tests/protocol/hand.h"
#include "tests/protocol/raw.h"

typedef struct puppet {
    rig *rig;
    instep_transport *transport;
    packet_io io;
    hand hand;
    channel *channel;
    password_key password;
    join_request join;
    bool dismissed;
    bool deaf; // takes in no data, so acknowledges none
    instep_error farewell;
} puppet;

puppet puppet_dial(rig *r, const char *password);
void puppet_free(puppet *p);

void puppet_say(puppet *p, const handshake *packet);
void puppet_say_hello(puppet *p);
void puppet_say_sealed(puppet *p, const control *message);
// Sends a data packet with nothing in it.
void puppet_say_nothing(puppet *p);
// Runs the rig, receiving and sending once a tick, and at least once.
void puppet_run(puppet *p, uint64_t duration_us);
// Gets keys, and makes `join` ready to say.
void puppet_greet(puppet *p);
// The whole handshake. True if it is let in.
bool puppet_join(puppet *p);

// Where to append messages.
static inline buffer *puppet_stream(puppet *p, lane on) {
    return channel_stream(p->channel, on);
}

#endif
