// The packets that are not a channel's: those that agree on keys, and the wrappers of the sealed
// control messages that follow. The client repeats its own until it is answered, so none needs to
// be reliable.
#ifndef PROTOCOL_HANDSHAKE_H
#define PROTOCOL_HANDSHAKE_H

#include "protocol/secrets.h"
#include "protocol/wire_format.h"
#include "sim/rules.h"

enum {
    // A hello is padded to this size, so that no answer to it is larger.
    HELLO_BYTES = 192,
    ECHO_BYTES = 8
};

// The first byte. HELLO and WRONG_VERSION start the same way in every version, so that any server
// can tell any client why they cannot play.
typedef enum handshake_kind {
    HANDSHAKE_NONE = 0,
    HANDSHAKE_HELLO = 1,         // client: our protocol version, and Noise's first message
    HANDSHAKE_WRONG_VERSION = 2, // server
    HANDSHAKE_RETRY = 3,         // server: we are busy, so first show that you can hear us
    HANDSHAKE_RESPONSE = 4,      // server: Noise's second message, which holds an offer
    HANDSHAKE_CONTROL_UP = 5,    // client: a sealed control message
    HANDSHAKE_CONTROL_DOWN = 6,  // server: the same
    HANDSHAKE_RESET = 7          // server: we have no keys for that control message
} handshake_kind;

// Which keys a client's packet is sealed with. The id is short, so it is used again in time. The
// serial is random.
typedef struct tunnel_name {
    uint16_t id;
    uint64_t serial;
} tunnel_name;

// Each kind uses the fields that name it.
typedef struct handshake {
    handshake_kind kind;
    uint32_t version;         // HELLO
    noise_key ephemeral;      // HELLO
    mac cookie;               // HELLO (all zero for none), RETRY
    uint8_t echo[ECHO_BYTES]; // RETRY, RESPONSE: how the hello's `ephemeral` starts
    instep_error reason;      // WRONG_VERSION
    tunnel_name tunnel;       // CONTROL_UP
    span sealed;              // RESPONSE, CONTROL_UP, CONTROL_DOWN: the rest of the packet
    mac reset_token;          // RESET
} handshake;

void handshake_put(buffer *out, const handshake *packet);
// False unless it is whole and well formed.
bool handshake_read(span bytes, handshake *packet);

// What a response tells the client, under the new keys.
typedef struct offer {
    tunnel_name tunnel;
    // The server says this in the clear only when it has no such tunnel. It can work the token out
    // again after a restart, if it has kept its key.
    mac reset_token;
    game_identity game; // all zero if the server has none yet
} offer;

// Makes the RESPONSE to a hello with this key, in at most HELLO_BYTES. False if the key is unsound.
bool handshake_respond(buffer *out, const noise_key *client, const noise_key_pair *ephemeral,
                       const noise_key_pair *lasting, const offer *made, noise_result *keys);
// False unless the response is authentic, whoever the server is.
bool handshake_finish(const handshake *response, const noise_key_pair *ephemeral, offer *made,
                      noise_key *server, noise_result *keys);

void reason_put(buffer *out, const instep_error *reason);
void reason_get(reader *in, instep_error *reason);

#endif
