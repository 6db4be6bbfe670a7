#include "protocol/secrets.h"

#include <sodium.h>

#include "base/error.h"

enum {
    // The least that OWASP recommends for Argon2id. Both are part of the protocol.
    PASSWORD_PASSES = 2,
    PASSWORD_MEMORY_BYTES = 19 * 1024 * 1024
};

// Only a client's own server, or an impostor, ever sees a proof. If the server chose the salt, an
// impostor would always choose the same one, so that would gain nothing. A fixed salt lets a client
// do the slow work before it calls, at a cost that no server can raise.
static const uint8_t PASSWORD_SALT[crypto_pwhash_SALTBYTES] = "instep password";

instep_status crypto_start(instep_error *error) {
    return sodium_init() >= 0 ? INSTEP_OK
                              : error_set(error, INSTEP_ERROR_MEMORY, "libsodium could not start");
}

bool secret_equal(const void *a, const void *b, size_t size) {
    return sodium_memcmp(a, b, size) == 0;
}

bool secret_is_set(const void *secret, size_t size) {
    return !sodium_is_zero(secret, size);
}

void secret_wipe(void *secret, size_t size) {
    sodium_memzero(secret, size);
}

mac mac_of(const noise_key *key, span text) {
    mac made;
    crypto_generichash(made.bytes, sizeof made.bytes, text.data, text.size, key->bytes,
                       sizeof key->bytes);
    return made;
}

static noise_key derive(const noise_key *secret, uint64_t number) {
    noise_key key;
    crypto_kdf_derive_from_key(key.bytes, sizeof key.bytes, number, "instep 2", secret->bytes);
    return key;
}

server_keys server_keys_of(const noise_key *secret) {
    const noise_key lasting = derive(secret, 0);
    return (server_keys){noise_key_pair_of(&lasting), derive(secret, 1), derive(secret, 2)};
}

fingerprint fingerprint_of(const noise_key *public_key) {
    uint8_t hash[FINGERPRINT_DIGITS / 2];
    crypto_generichash(hash, sizeof hash, public_key->bytes, sizeof public_key->bytes, NULL, 0);
    fingerprint made;
    sodium_bin2hex(made.text, sizeof made.text, hash, sizeof hash);
    return made;
}

instep_status fingerprint_parse(const char *text, fingerprint *parsed, instep_error *error) {
    uint8_t hash[FINGERPRINT_DIGITS / 2];
    if (strlen(text) != FINGERPRINT_DIGITS ||
        sodium_hex2bin(hash, sizeof hash, text, FINGERPRINT_DIGITS, NULL, NULL, NULL) != 0) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "a server's fingerprint is %d hexadecimal digits, and \"%.80s\" is not; "
                         "copy all of it from the server's join line",
                         FINGERPRINT_DIGITS, text);
    }
    sodium_bin2hex(parsed->text, sizeof parsed->text, hash, sizeof hash);
    return INSTEP_OK;
}

instep_status password_key_make(const char *password, password_key *made, instep_error *error) {
    *made = (password_key){0};
    if (!password || password[0] == '\0') {
        return INSTEP_OK;
    }
    made->set = true;
    if (crypto_pwhash(made->key.bytes, sizeof made->key.bytes, password, strlen(password),
                      PASSWORD_SALT, PASSWORD_PASSES, PASSWORD_MEMORY_BYTES,
                      crypto_pwhash_ALG_ARGON2ID13) != 0) {
        return error_set(error, INSTEP_ERROR_MEMORY, "out of memory for hashing the password");
    }
    return INSTEP_OK;
}

mac password_proof(const password_key *password, const noise_key *handshake_hash) {
    if (!password->set) {
        return (mac){0};
    }
    return mac_of(&password->key, (span){handshake_hash->bytes, sizeof handshake_hash->bytes});
}
