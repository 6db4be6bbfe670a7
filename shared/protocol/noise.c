// The static functions take their names from section 5 of the specification.
#include "protocol/noise.h"

#include <sodium.h>

// A name of exactly 32 bytes is its own hash.
static const char PROTOCOL_NAME[] = "Noise_NX_25519_ChaChaPoly_SHA256";
_Static_assert(sizeof PROTOCOL_NAME == NOISE_KEY_BYTES + 1, "the name needs no padding or hashing");

typedef struct symmetric_state {
    noise_key chaining_key, hash;
    noise_key key; // this pattern uses each only once, so its nonce is always 0
} symmetric_state;

typedef struct cipher_nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} cipher_nonce;

static span span_of_key(const noise_key *key) {
    return (span){key->bytes, sizeof key->bytes};
}

// The cipher ----------------------------------------------------------------------------------

static cipher_nonce encode_nonce(uint64_t n) {
    return (cipher_nonce){{0, 0, 0, 0, (uint8_t)n, (uint8_t)(n >> 8), (uint8_t)(n >> 16),
                           (uint8_t)(n >> 24), (uint8_t)(n >> 32), (uint8_t)(n >> 40),
                           (uint8_t)(n >> 48), (uint8_t)(n >> 56)}};
}

static void encrypt_with_ad(const noise_key *key, uint64_t n, span ad, span text, uint8_t *sealed) {
    const cipher_nonce nonce = encode_nonce(n);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, text.data, text.size, ad.data, ad.size,
                                              NULL, nonce.bytes, key->bytes);
}

static bool decrypt_with_ad(const noise_key *key, uint64_t n, span ad, span sealed, uint8_t *text) {
    const cipher_nonce nonce = encode_nonce(n);
    return crypto_aead_chacha20poly1305_ietf_decrypt(text, NULL, NULL, sealed.data, sealed.size,
                                                     ad.data, ad.size, nonce.bytes,
                                                     key->bytes) == 0;
}

void noise_encrypt(const noise_key *key, uint64_t nonce, uint8_t *text, size_t size) {
    encrypt_with_ad(key, nonce, (span){0}, (span){text, size}, text);
}

bool noise_decrypt(const noise_key *key, uint64_t nonce, span sealed, uint8_t *text) {
    return decrypt_with_ad(key, nonce, (span){0}, sealed, text);
}

// The symmetric state -------------------------------------------------------------------------

static void hkdf(const noise_key *chaining_key, span input, noise_key *first, noise_key *second) {
    uint8_t extracted[NOISE_KEY_BYTES];
    uint8_t block[NOISE_KEY_BYTES + 1] = {1};
    crypto_auth_hmacsha256(extracted, input.data, input.size, chaining_key->bytes);
    crypto_auth_hmacsha256(first->bytes, block, 1, extracted);
    memcpy(block, first->bytes, NOISE_KEY_BYTES);
    block[NOISE_KEY_BYTES] = 2;
    crypto_auth_hmacsha256(second->bytes, block, sizeof block, extracted);
    sodium_memzero(extracted, sizeof extracted);
    sodium_memzero(block, sizeof block);
}

static void mix_hash(symmetric_state *state, span data) {
    crypto_hash_sha256_state sum;
    crypto_hash_sha256_init(&sum);
    crypto_hash_sha256_update(&sum, state->hash.bytes, NOISE_KEY_BYTES);
    crypto_hash_sha256_update(&sum, data.data, data.size);
    crypto_hash_sha256_final(&sum, state->hash.bytes);
}

// MixKey(DH(ours, theirs)).
static bool mix_key(symmetric_state *state, const noise_key_pair *ours, const noise_key *theirs) {
    noise_key shared;
    if (crypto_scalarmult_curve25519(shared.bytes, ours->secret.bytes, theirs->bytes) != 0) {
        return false;
    }
    hkdf(&state->chaining_key, span_of_key(&shared), &state->chaining_key, &state->key);
    sodium_memzero(&shared, sizeof shared);
    return true;
}

static void encrypt_and_hash(symmetric_state *state, span text, uint8_t *sealed) {
    encrypt_with_ad(&state->key, 0, span_of_key(&state->hash), text, sealed);
    mix_hash(state, (span){sealed, text.size + NOISE_TAG_BYTES});
}

static bool decrypt_and_hash(symmetric_state *state, span sealed, uint8_t *text) {
    const bool authentic = decrypt_with_ad(&state->key, 0, span_of_key(&state->hash), sealed, text);
    mix_hash(state, sealed);
    return authentic;
}

// The handshake -------------------------------------------------------------------------------

// The state once each end's "e" has been sent.
static symmetric_state exchange_ephemerals(span prologue, const noise_key *initiator,
                                           const noise_key *responder) {
    symmetric_state state = {0};
    memcpy(state.hash.bytes, PROTOCOL_NAME, NOISE_KEY_BYTES);
    state.chaining_key = state.hash;
    mix_hash(&state, prologue);
    mix_hash(&state, span_of_key(initiator));
    mix_hash(&state, (span){0}); // the first message's payload
    mix_hash(&state, span_of_key(responder));
    return state;
}

noise_key_pair noise_key_pair_of(const noise_key *secret) {
    noise_key_pair pair = {.secret = *secret};
    crypto_scalarmult_curve25519_base(pair.public_key.bytes, secret->bytes);
    return pair;
}

bool noise_respond(span prologue, const noise_key *initiator, const noise_key_pair *ephemeral,
                   const noise_key_pair *lasting, span payload, uint8_t *response,
                   noise_result *result) {
    symmetric_state state = exchange_ephemerals(prologue, initiator, &ephemeral->public_key);
    memcpy(response, ephemeral->public_key.bytes, NOISE_KEY_BYTES);
    bool sound = mix_key(&state, ephemeral, initiator);
    if (sound) {
        encrypt_and_hash(&state, span_of_key(&lasting->public_key), response + NOISE_KEY_BYTES);
        sound = mix_key(&state, lasting, initiator);
    }
    if (sound) {
        encrypt_and_hash(&state, payload, response + NOISE_RESPONSE_BYTES - NOISE_TAG_BYTES);
        hkdf(&state.chaining_key, (span){0}, &result->receive, &result->send);
        result->hash = state.hash;
    }
    sodium_memzero(&state, sizeof state);
    return sound;
}

bool noise_finish(span prologue, const noise_key_pair *ephemeral, span response, uint8_t *payload,
                  noise_key *responder, noise_result *result) {
    if (response.size < NOISE_RESPONSE_BYTES) {
        return false;
    }
    reader in = reader_of(response);
    noise_key theirs;
    get_into(&in, &theirs, sizeof theirs);
    const span sealed_key = get_bytes(&in, NOISE_KEY_BYTES + NOISE_TAG_BYTES);
    const span sealed_payload = get_bytes(&in, in.left);

    symmetric_state state = exchange_ephemerals(prologue, &ephemeral->public_key, &theirs);
    const bool sound = mix_key(&state, ephemeral, &theirs) &&
                       decrypt_and_hash(&state, sealed_key, responder->bytes) &&
                       mix_key(&state, ephemeral, responder) &&
                       decrypt_and_hash(&state, sealed_payload, payload);
    if (sound) {
        hkdf(&state.chaining_key, (span){0}, &result->send, &result->receive);
        result->hash = state.hash;
    }
    sodium_memzero(&state, sizeof state);
    return sound;
}
