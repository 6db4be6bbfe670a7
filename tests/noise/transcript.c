// Runs both ends of seeded handshakes, and prints every secret, text and packet as NAME=HEX, one
// handshake to a line, for dissononce_test.py to check.
#include <instep/game.h>
#include <stdio.h>

#include "protocol/seal.h"
#include "protocol/secrets.h"

static void show(const char *name, const void *bytes, size_t size) {
    printf("%s=", name);
    for (size_t i = 0; i < size; i++) {
        printf("%02x", ((const uint8_t *)bytes)[i]);
    }
    printf(" ");
}

static span random_bytes(instep_rng *rng, const char *name, uint8_t *room, size_t size) {
    for (size_t i = 0; i < size; i++) {
        room[i] = (uint8_t)instep_rng_u64(rng);
    }
    show(name, room, size);
    return (span){room, size};
}

static noise_key_pair random_pair(instep_rng *rng, const char *name) {
    noise_key secret;
    random_bytes(rng, name, secret.bytes, sizeof secret.bytes);
    return noise_key_pair_of(&secret);
}

static void show_packets(const noise_result *end, uint64_t counter, span text, const char *data,
                         const char *control) {
    seal s = seal_of(end);
    s.data_sent = s.controls_sent = counter;
    buffer out = {0};
    size_t start = seal_begin_data(&s, &out);
    put_bytes(&out, text.data, text.size);
    seal_end_data(&s, &out, start);
    show(data, out.data, out.size);

    buffer_clear(&out);
    start = seal_begin_control(&s, &out);
    put_bytes(&out, text.data, text.size);
    seal_end_control(&s, &out, start);
    show(control, out.data, out.size);
    buffer_free(&out);
}

static bool show_handshake(uint32_t seed) {
    instep_rng rng = instep_rng_seed(seed);
    uint8_t rooms[4][1000];
    const span prologue = random_bytes(&rng, "prologue", rooms[0], seed % 20);
    const span payload = random_bytes(&rng, "payload", rooms[1], 3 * seed);
    const span text = random_bytes(&rng, "text", rooms[2], 17 * seed);
    const noise_key_pair client = random_pair(&rng, "client_ephemeral");
    const noise_key_pair server = random_pair(&rng, "server_ephemeral");
    const noise_key_pair lasting = random_pair(&rng, "server_static");

    const span response = {rooms[3], NOISE_RESPONSE_BYTES + payload.size};
    uint8_t read_back[1000];
    noise_key responder;
    noise_result at_client, at_server;
    if (!noise_respond(prologue, &client.public_key, &server, &lasting, payload, rooms[3],
                       &at_server) ||
        !noise_finish(prologue, &client, response, read_back, &responder, &at_client)) {
        return false;
    }
    show("first", &client.public_key, NOISE_KEY_BYTES);
    show("second", response.data, response.size);
    show("read_back", read_back, payload.size);
    show("responder", &responder, NOISE_KEY_BYTES);
    show("client_hash", &at_client.hash, NOISE_KEY_BYTES);
    show("server_hash", &at_server.hash, NOISE_KEY_BYTES);

    const uint64_t counter = instep_rng_u64(&rng) >> (3 + seed);
    show_packets(&at_client, counter, text, "data_up", "control_up");
    show_packets(&at_server, counter, text, "data_down", "control_down");
    printf("counter=%016llx fingerprint=%s\n", (unsigned long long)counter,
           fingerprint_of(&responder).text);
    return true;
}

int main(void) {
    bool sound = crypto_start(NULL) == INSTEP_OK;
    for (uint32_t seed = 0; sound && seed < 50; seed++) {
        sound = show_handshake(seed);
    }
    return sound ? 0 : 1;
}
