// The packets that come before, between and after data packets. Each is repeated by the client
// until it is answered, so none needs to be reliable.
#ifndef PROTOCOL_HANDSHAKE_H
#define PROTOCOL_HANDSHAKE_H

#include <instep/client.h>

#include "base/build.h"
#include "protocol/wire_format.h"
#include "sim/rules.h"

enum {
    NONCE_BYTES = 16,
    PROOF_BYTES = 32
};

// The first byte. HELLO and FAREWELL start the same way in every version, so that any server can
// tell any client why they cannot play.
typedef enum handshake_kind {
    HANDSHAKE_NONE = 0,
    HANDSHAKE_HELLO = 1,     // client: our protocol version
    HANDSHAKE_FAREWELL = 2,  // server: refused, dropped, or with INSTEP_OK, free to go
    HANDSHAKE_CHALLENGE = 3, // server: the game, and a nonce for the password
    HANDSHAKE_JOIN = 4,      // client: who we are
    HANDSHAKE_WHO = 5,       // server: data came on a connection that we do not know
    HANDSHAKE_RESUME = 6     // client: this connection now speaks for our session
} handshake_kind;

typedef struct nonce {
    uint8_t bytes[NONCE_BYTES];
} nonce;

// Each kind uses the fields that name it.
typedef struct handshake {
    handshake_kind kind;
    // Random for each client, and in every kind but WHO. It tells a client's packets from those of
    // an earlier one on the same connection. All zero, and left out, between different versions.
    nonce instance;
    uint32_t version;    // HELLO
    instep_error reason; // FAREWELL
    game_identity game;  // CHALLENGE, JOIN
    nonce challenge;     // CHALLENGE, JOIN
    uint8_t tag;         // CHALLENGE, JOIN: for the session's data packets
    instep_token token;  // JOIN (all zero for none), RESUME

    // JOIN
    char name[INSTEP_MAX_NAME_BYTES + 1];
    uint32_t seat; // or INSTEP_NO_SEAT
    bool spectate;
    bool has_proof;
    uint8_t proof[PROOF_BYTES];
    build_info build;
} handshake;

void handshake_put(buffer *out, const handshake *packet);
// False unless it is whole and well formed.
bool handshake_read(span bytes, handshake *packet);

// Call it before any function below. It may be called again, from any thread.
instep_status crypto_start(instep_error *error);

// What is kept of a password.
typedef struct password_key {
    bool set;
    uint8_t bytes[PROOF_BYTES];
} password_key;

password_key password_key_of(const char *password);
// Fills in, or checks, the proof of a JOIN, which is good for its challenge and instance only.
void password_prove(const password_key *key, handshake *join);
bool password_is_proven(const password_key *key, const handshake *join);

// Compares in constant time.
bool token_equal(const instep_token *a, const instep_token *b);
bool token_is_set(const instep_token *token);
bool nonce_equal(const nonce *a, const nonce *b);
bool nonce_is_set(const nonce *n);

#endif
