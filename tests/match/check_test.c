// A frame's check is the low 32 bits of the server's hash, and a client compares every one of them.
// No state can be made to miss by one chosen bit, so the check is altered as it is sent instead.
#include "server/core/room/session.h"
#include "server/core/server.h"
#include "tests/match/stage.h"

enum {
    ALTERED_TICK = 10,
    CHECK_BYTES = 4
};

static struct {
    const instep_server *server;
    const instep_transport *transport;
    bool armed;
    uint8_t check[CHECK_BYTES];
    uint32_t bit;
} tap;

// Opens the packet that the server has just sealed, and seals it again.
static void send_altered(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    const session *s = tap.server->room.sessions;
    if (!s || !s->tunnel || !packet_is_data((span){data, size})) {
        tap.transport->send(user, peer, data, size);
        return;
    }
    if (!tap.armed && tap.server->match.tick == ALTERED_TICK) {
        tap.armed = true;
        for (int i = 0; i < CHECK_BYTES; i++) {
            tap.check[i] = (uint8_t)(tap.server->match.referee->hash >> 8 * i);
        }
    }
    const seal *keys = &s->tunnel->envelope.seal;
    uint8_t packet[INSTEP_MAX_PACKET_BYTES] = {data[0], data[1]};
    uint8_t *text = packet + SEAL_SEQUENCE_BYTES;
    const span sealed = {data + SEAL_SEQUENCE_BYTES, size - SEAL_SEQUENCE_BYTES};
    assert_true(noise_decrypt(&keys->send_key, keys->data_sent - 1, sealed, text));
    for (size_t at = 0; tap.armed && at + CHECK_BYTES <= size - SEAL_DATA_BYTES; at++) {
        if (memcmp(text + at, tap.check, CHECK_BYTES) == 0) {
            text[at + tap.bit / 8] ^= (uint8_t)(1u << tap.bit % 8);
        }
    }
    noise_encrypt(&keys->send_key, keys->data_sent - 1, text, size - SEAL_DATA_BYTES);
    tap.transport->send(user, peer, packet, size);
}

TEST(a_check_that_differs_in_any_one_bit_is_a_desync_on_that_tick) {
    for (tap.bit = 0; tap.bit < 8 * CHECK_BYTES; tap.bit++) {
        tap.armed = false;
        rig *r = stage_open(stage_config(1, 1));
        tap.server = r->server;
        tap.transport = r->server_transport;
        r->server->room.io.transport.send = send_altered;
        const rig_client *c = stage_join(r, "lan", instep_client_config_default());
        assert_true(rig_run_to_tick(r, ALTERED_TICK, SECONDS(10)));
        rig_run(r, SECONDS(0.5));
        assert_int_equal(status_of(c)->desyncs, 1);
        assert_int_equal(status_of(c)->first_desync_tick, ALTERED_TICK);
        stage_close(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_that_differs_in_any_one_bit_is_a_desync_on_that_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
