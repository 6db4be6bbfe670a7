// A frame's check is the low 32 bits of the server's hash, and a client compares every one of them.
// No state can be made to miss by one chosen bit, so the check is altered on its way instead.
#include "tests/match/stage.h"

enum {
    ALTERED_TICK = 10,
    CHECK_BYTES = 4
};

static struct {
    bool (*receive)(void *user, uint64_t now_us, instep_packet *packet); // the transport's own
    bool armed;
    uint8_t check[CHECK_BYTES];
    uint32_t bit;
    uint8_t packet[INSTEP_MAX_PACKET_BYTES];
} tap;

static bool receive_altered(void *user, uint64_t now_us, instep_packet *packet) {
    if (!tap.receive(user, now_us, packet)) {
        return false;
    }
    for (size_t at = 0; tap.armed && at + CHECK_BYTES <= packet->size; at++) {
        if (memcmp(packet->data + at, tap.check, CHECK_BYTES) == 0) {
            memmove(tap.packet, packet->data, packet->size);
            tap.packet[at + tap.bit / 8] ^= (uint8_t)(1u << tap.bit % 8);
            packet->data = tap.packet;
        }
    }
    return true;
}

static instep_transport *connect_tapped(void *network, const instep_link *link,
                                        instep_error *error) {
    instep_transport *transport = instep_network_connect(network, link, error);
    assert_non_null(transport);
    tap.receive = transport->receive;
    transport->receive = receive_altered;
    return transport;
}

TEST(a_check_that_differs_in_any_one_bit_is_a_desync_on_that_tick) {
    for (tap.bit = 0; tap.bit < 8 * CHECK_BYTES; tap.bit++) {
        tap.armed = false;
        rig *r = stage_open(stage_config(1, 1));
        r->config.wires.connect = connect_tapped;
        const rig_client *c = stage_join(r, "lan", instep_client_config_default());
        assert_true(rig_run_to_tick(r, ALTERED_TICK, SECONDS(10)));
        for (int i = 0; i < CHECK_BYTES; i++) {
            tap.check[i] = (uint8_t)(server_of(r)->hash >> 8 * i);
        }
        tap.armed = true;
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
