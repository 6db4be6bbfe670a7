#include "protocol/handshake.h"

#include <assert.h>

static const span MAGIC = {(const uint8_t *)PACKET_MAGIC, sizeof PACKET_MAGIC - 1};
static const uint8_t PROLOGUE[] = {'i', 'n', 's', 't', 'e', 'p', PROTOCOL_VERSION};

void reason_put(buffer *out, const instep_error *reason) {
    put_varint(out, reason->status);
    put_text(out, reason->message);
}

void reason_get(reader *in, instep_error *reason) {
    const uint64_t status = get_varint(in);
    reason->status = status < INSTEP_ERROR_END ? (instep_status)status : INSTEP_ERROR_REFUSED;
    get_text(in, reason->message, sizeof reason->message);
}

static void tunnel_name_put(buffer *out, tunnel_name name) {
    put_uint(out, name.id, sizeof name.id);
    put_uint(out, name.serial, sizeof name.serial);
}

static tunnel_name tunnel_name_get(reader *in) {
    tunnel_name name;
    name.id = (uint16_t)get_uint(in, sizeof name.id);
    name.serial = get_uint(in, sizeof name.serial);
    return name;
}

void handshake_put(buffer *out, const handshake *packet) {
    static const uint8_t padding[HELLO_BYTES];
    const size_t start = out->size;
    put_uint(out, packet->kind, 1);
    put_bytes(out, MAGIC.data, MAGIC.size);
    switch (packet->kind) {
    case HANDSHAKE_HELLO:
        put_varint(out, packet->version);
        put_bytes(out, &packet->ephemeral, sizeof packet->ephemeral);
        put_bytes(out, &packet->cookie, sizeof packet->cookie);
        put_bytes(out, padding, HELLO_BYTES - (out->size - start));
        break;
    case HANDSHAKE_WRONG_VERSION:
        reason_put(out, &packet->reason);
        break;
    case HANDSHAKE_RETRY:
        put_bytes(out, packet->echo, sizeof packet->echo);
        put_bytes(out, &packet->cookie, sizeof packet->cookie);
        break;
    case HANDSHAKE_RESPONSE:
        put_bytes(out, packet->echo, sizeof packet->echo);
        break;
    case HANDSHAKE_CONTROL_UP:
        tunnel_name_put(out, packet->tunnel);
        break;
    case HANDSHAKE_RESET:
        put_bytes(out, &packet->reset_token, sizeof packet->reset_token);
        break;
    default:
        break;
    }
    put_bytes(out, packet->sealed.data, packet->sealed.size);
}

bool handshake_read(span bytes, handshake *packet) {
    reader in = reader_of(bytes);
    *packet = (handshake){.kind = (handshake_kind)get_bounded(&in, HANDSHAKE_RESET)};
    if (!span_equal(get_bytes(&in, MAGIC.size), MAGIC) || bytes.size > INSTEP_MAX_PACKET_BYTES) {
        return false;
    }
    switch (packet->kind) {
    case HANDSHAKE_HELLO:
        packet->version = get_bounded(&in, UINT32_MAX);
        if (packet->version != PROTOCOL_VERSION) {
            return !in.failed; // the rest is in a form that we do not know
        }
        get_into(&in, &packet->ephemeral, sizeof packet->ephemeral);
        get_into(&in, &packet->cookie, sizeof packet->cookie);
        return bytes.size == HELLO_BYTES;
    case HANDSHAKE_WRONG_VERSION:
        reason_get(&in, &packet->reason);
        break;
    case HANDSHAKE_RETRY:
        get_into(&in, packet->echo, sizeof packet->echo);
        get_into(&in, &packet->cookie, sizeof packet->cookie);
        break;
    case HANDSHAKE_RESPONSE:
        get_into(&in, packet->echo, sizeof packet->echo);
        packet->sealed = get_bytes(&in, in.left);
        break;
    case HANDSHAKE_CONTROL_UP:
        packet->tunnel = tunnel_name_get(&in);
        packet->sealed = get_bytes(&in, in.left);
        break;
    case HANDSHAKE_CONTROL_DOWN:
        packet->sealed = get_bytes(&in, in.left);
        break;
    case HANDSHAKE_RESET:
        get_into(&in, &packet->reset_token, sizeof packet->reset_token);
        break;
    default:
        return false;
    }
    return reader_done(&in);
}

bool handshake_respond(buffer *out, const noise_key *client, const noise_key_pair *ephemeral,
                       const noise_key_pair *lasting, const offer *made, noise_result *keys) {
    // An offer is far smaller than this, so the buffer never has to grow.
    uint8_t payload_room[HELLO_BYTES];
    buffer payload = {.data = payload_room, .capacity = sizeof payload_room};
    tunnel_name_put(&payload, made->tunnel);
    put_bytes(&payload, &made->reset_token, sizeof made->reset_token);
    identity_put(&payload, &made->game);

    uint8_t sealed[NOISE_RESPONSE_BYTES + sizeof payload_room];
    if (!noise_respond((span){PROLOGUE, sizeof PROLOGUE}, client, ephemeral, lasting,
                       buffer_span(&payload), sealed, keys)) {
        return false;
    }
    handshake response = {.kind = HANDSHAKE_RESPONSE,
                          .sealed = {sealed, NOISE_RESPONSE_BYTES + payload.size}};
    memcpy(response.echo, client->bytes, sizeof response.echo);
    handshake_put(out, &response);
    assert(out->size <= HELLO_BYTES);
    return true;
}

bool handshake_finish(const handshake *response, const noise_key_pair *ephemeral, offer *made,
                      noise_key *server, noise_result *keys) {
    uint8_t payload[HELLO_BYTES];
    if (response->sealed.size > sizeof payload ||
        !noise_finish((span){PROLOGUE, sizeof PROLOGUE}, ephemeral, response->sealed, payload,
                      server, keys)) {
        return false;
    }
    reader in = reader_of((span){payload, response->sealed.size - NOISE_RESPONSE_BYTES});
    made->tunnel = tunnel_name_get(&in);
    get_into(&in, &made->reset_token, sizeof made->reset_token);
    made->game = identity_get(&in);
    return reader_done(&in);
}
