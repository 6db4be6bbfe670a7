#include "protocol/handshake.h"

#include <sodium.h>

#include "base/error.h"

static const span MAGIC = {(const uint8_t *)"instep", 6};

static void put_join(buffer *out, const handshake *join) {
    identity_put(out, &join->game);
    put_bytes(out, &join->challenge, sizeof join->challenge);
    put_uint(out, join->tag, 1);
    put_bytes(out, &join->token, sizeof join->token);
    put_text(out, join->name);
    put_seat(out, join->seat);
    put_varint(out, join->spectate);
    put_varint(out, join->has_proof);
    put_bytes(out, join->proof, sizeof join->proof);
    build_put(out, &join->build);
}

static void get_join(reader *in, handshake *join) {
    join->game = identity_get(in);
    get_into(in, &join->challenge, sizeof join->challenge);
    join->tag = (uint8_t)get_uint(in, 1);
    get_into(in, &join->token, sizeof join->token);
    get_text(in, join->name, sizeof join->name);
    join->seat = get_seat(in, INSTEP_MAX_SEATS);
    join->spectate = get_bounded(in, 1) != 0;
    join->has_proof = get_bounded(in, 1) != 0;
    get_into(in, join->proof, sizeof join->proof);
    build_get(in, &join->build);
}

void handshake_put(buffer *out, const handshake *packet) {
    put_uint(out, packet->kind, 1);
    put_bytes(out, MAGIC.data, MAGIC.size);
    switch (packet->kind) {
    case HANDSHAKE_HELLO:
        put_varint(out, packet->version);
        break;
    case HANDSHAKE_FAREWELL:
        put_varint(out, packet->reason.status);
        put_text(out, packet->reason.message);
        break;
    case HANDSHAKE_CHALLENGE:
        identity_put(out, &packet->game);
        put_bytes(out, &packet->challenge, sizeof packet->challenge);
        put_uint(out, packet->tag, 1);
        break;
    case HANDSHAKE_JOIN:
        put_join(out, packet);
        break;
    case HANDSHAKE_RESUME:
        put_bytes(out, &packet->token, sizeof packet->token);
        break;
    default:
        break;
    }
    if (nonce_is_set(&packet->instance)) {
        put_bytes(out, &packet->instance, sizeof packet->instance);
    }
}

bool handshake_read(span bytes, handshake *packet) {
    reader in = reader_of(bytes);
    *packet = (handshake){.kind = (handshake_kind)get_bounded(&in, HANDSHAKE_RESUME)};
    if (!span_equal(get_bytes(&in, MAGIC.size), MAGIC)) {
        return false;
    }
    switch (packet->kind) {
    case HANDSHAKE_HELLO:
        packet->version = get_bounded(&in, UINT32_MAX);
        if (packet->version != PROTOCOL_VERSION) {
            return !in.failed; // the rest is in a form that we do not know
        }
        break;
    case HANDSHAKE_FAREWELL: {
        const uint64_t status = get_varint(&in);
        packet->reason.status =
            status < INSTEP_ERROR_END ? (instep_status)status : INSTEP_ERROR_REFUSED;
        get_text(&in, packet->reason.message, sizeof packet->reason.message);
        break;
    }
    case HANDSHAKE_CHALLENGE:
        packet->game = identity_get(&in);
        get_into(&in, &packet->challenge, sizeof packet->challenge);
        packet->tag = (uint8_t)get_uint(&in, 1);
        break;
    case HANDSHAKE_JOIN:
        get_join(&in, packet);
        break;
    case HANDSHAKE_RESUME:
        get_into(&in, &packet->token, sizeof packet->token);
        break;
    default:
        break;
    }
    const bool may_be_anonymous =
        packet->kind == HANDSHAKE_FAREWELL || packet->kind == HANDSHAKE_WHO;
    if (in.left > 0 || !may_be_anonymous) {
        get_into(&in, &packet->instance, sizeof packet->instance);
    }
    return reader_done(&in) && packet->kind != HANDSHAKE_NONE;
}

password_key password_key_of(const char *password) {
    password_key key = {.set = password && password[0] != '\0'};
    if (key.set) {
        crypto_generichash(key.bytes, sizeof key.bytes, (const uint8_t *)password, strlen(password),
                           NULL, 0);
    }
    return key;
}

_Static_assert(PROOF_BYTES == crypto_auth_BYTES, "a proof is one authenticator");
_Static_assert(PROOF_BYTES == crypto_auth_KEYBYTES, "a password becomes one key");

void password_prove(const password_key *key, handshake *join) {
    const nonce text[] = {join->challenge, join->instance};
    join->has_proof = key->set;
    if (key->set) {
        crypto_auth(join->proof, (const uint8_t *)text, sizeof text, key->bytes);
    }
}

bool password_is_proven(const password_key *key, const handshake *join) {
    const nonce text[] = {join->challenge, join->instance};
    return !key->set ||
           crypto_auth_verify(join->proof, (const uint8_t *)text, sizeof text, key->bytes) == 0;
}

bool token_equal(const instep_token *a, const instep_token *b) {
    return sodium_memcmp(a, b, sizeof *a) == 0;
}

bool token_is_set(const instep_token *token) {
    return !sodium_is_zero(token->bytes, sizeof token->bytes);
}

bool nonce_equal(const nonce *a, const nonce *b) {
    return sodium_memcmp(a, b, sizeof *a) == 0;
}

bool nonce_is_set(const nonce *n) {
    return !sodium_is_zero(n->bytes, sizeof n->bytes);
}
