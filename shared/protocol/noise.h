// The handshake Noise_NX_25519_ChaChaPoly_SHA256, as revision 34 of the Noise Protocol Framework
// specifies it, and the cipher that follows it:
//
//     -> e
//     <- e, ee, s, es
//
// The client is the initiator. Its message has no payload, so it is just its ephemeral public key.
#ifndef PROTOCOL_NOISE_H
#define PROTOCOL_NOISE_H

#include "base/bytes.h"

enum {
    NOISE_KEY_BYTES = 32, // of every key, and of a hash
    NOISE_TAG_BYTES = 16,
    // What the responder's message adds to its payload.
    NOISE_RESPONSE_BYTES = 2 * NOISE_KEY_BYTES + 2 * NOISE_TAG_BYTES
};

typedef struct noise_key {
    uint8_t bytes[NOISE_KEY_BYTES];
} noise_key;

typedef struct noise_key_pair {
    noise_key secret, public_key;
} noise_key_pair;

// What a finished handshake leaves to one end.
typedef struct noise_result {
    noise_key send, receive;
    noise_key hash; // of the whole handshake: the same at both ends, and unlike any other's
} noise_result;

// Any 32 bytes are a secret key.
noise_key_pair noise_key_pair_of(const noise_key *secret);

// Writes NOISE_RESPONSE_BYTES + `payload.size` bytes to `response`. Returns false if the
// initiator's key is one of the few that would make the shared secret predictable.
bool noise_respond(span prologue, const noise_key *initiator, const noise_key_pair *ephemeral,
                   const noise_key_pair *lasting, span payload, uint8_t *response,
                   noise_result *result);

// Reads a response, whose payload takes `response.size` - NOISE_RESPONSE_BYTES bytes. Returns false
// unless it was made for `ephemeral` by someone who holds the secret of `*responder`.
bool noise_finish(span prologue, const noise_key_pair *ephemeral, span response, uint8_t *payload,
                  noise_key *responder, noise_result *result);

// Encrypts `size` bytes in place, and writes NOISE_TAG_BYTES after them. A nonce must never be used
// twice with one key.
void noise_encrypt(const noise_key *key, uint64_t nonce, uint8_t *text, size_t size);
// Writes all but NOISE_TAG_BYTES of `sealed` to `text`. Returns false unless it is authentic.
bool noise_decrypt(const noise_key *key, uint64_t nonce, span sealed, uint8_t *text);

#endif
