// The sealed messages that travel outside a channel: asking for a seat, finding each other again,
// and saying farewell. Each is safe to act on twice.
#ifndef PROTOCOL_CONTROL_H
#define PROTOCOL_CONTROL_H

#include "base/build.h"
#include "protocol/envelope.h"
#include "protocol/handshake.h"

typedef enum control_kind {
    CONTROL_NONE = 0,      // what a malformed message is read as
    CONTROL_JOIN = 1,      // client: who we are
    CONTROL_PING = 2,      // client: we are here
    CONTROL_CHALLENGE = 3, // server: if you hear this, say so in a ping
    CONTROL_FAREWELL = 4   // server: refused, dropped, or with INSTEP_OK, free to go
} control_kind;

typedef struct join_request {
    game_identity game;
    instep_token token; // all zero for none
    char name[INSTEP_MAX_NAME_BYTES + 1];
    uint32_t seat; // or INSTEP_NO_SEAT
    bool spectate;
    mac proof; // of the password; all zero for none
    build_info build;
} join_request;

// Each kind uses the fields that name it.
typedef struct control {
    control_kind kind;
    join_request join;   // JOIN
    bool lost;           // PING: the client is not getting the server's data
    uint64_t challenge;  // CHALLENGE (0 if it needs no answer), PING (the one answered, or 0)
    instep_error reason; // FAREWELL
} control;

void control_put(buffer *out, const control *message);
// Gives CONTROL_NONE unless it is whole and well formed.
void control_read(span text, control *message);

// Appends a whole packet. `name` is the tunnel's for a client's message, and NULL for a server's.
void control_seal(buffer *out, seal *keys, const tunnel_name *name, const control *message);
// Opens a CONTROL_UP or CONTROL_DOWN. The message is filled in unless the verdict is SEAL_FORGED.
seal_verdict control_open(seal *keys, const handshake *packet, control *message);

#endif
