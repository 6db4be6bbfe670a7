// A server's key and what is derived from it, passwords, and tokens.
#ifndef PROTOCOL_SECRETS_H
#define PROTOCOL_SECRETS_H

#include <instep/client.h>

#include "protocol/noise.h"

enum {
    MAC_BYTES = 16,
    FINGERPRINT_DIGITS = 32
};

// Call it before anything else that uses libsodium. It may be called again, from any thread.
instep_status crypto_start(instep_error *error);
// These two take the same time whatever the bytes are.
bool secret_equal(const void *a, const void *b, size_t size);
bool secret_is_set(const void *secret, size_t size);
void secret_wipe(void *secret, size_t size);

// A keyed hash, which only the holder of the key can make.
typedef struct mac {
    uint8_t bytes[MAC_BYTES];
} mac;

mac mac_of(const noise_key *key, span text);

// A server's keys -----------------------------------------------------------------------------

typedef struct server_keys {
    noise_key_pair lasting; // Noise's static key
    noise_key for_cookies, for_resets;
} server_keys;

// All from one secret, so that a server which keeps it has the same ones after a restart.
server_keys server_keys_of(const noise_key *secret);

// What people compare in place of a server's public key: 128 bits of its hash, in lowercase hex.
typedef struct fingerprint {
    char text[FINGERPRINT_DIGITS + 1];
} fingerprint;

fingerprint fingerprint_of(const noise_key *public_key);
// Takes either case. Fails with INSTEP_ERROR_ARGUMENT.
instep_status fingerprint_parse(const char *text, fingerprint *parsed, instep_error *error);

// Passwords -----------------------------------------------------------------------------------

// What is kept of a password.
typedef struct password_key {
    bool set;
    noise_key key;
} password_key;

// Unless the password is NULL or empty, this takes some tens of milliseconds and 19 MiB.
instep_status password_key_make(const char *password, password_key *made, instep_error *error);
// It is good only in the handshake that has this hash. All zero if there is no password.
mac password_proof(const password_key *password, const noise_key *handshake_hash);

#endif
