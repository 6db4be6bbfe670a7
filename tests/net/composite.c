// One server on several transports.
#include <instep/system.h>
#include <instep/transport.h>

#include "base/units.h"
#include "tests/net/udp.h"
#include "tests/unit.h"

// A user's transport, which has `waiting` one-byte packets from `peer`.
typedef struct own {
    instep_transport transport;
    uint64_t peer, waiting, asked;
    uint64_t sent, sent_to, closed;
} own;

static bool own_receive(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    own *self = user;
    self->asked++;
    if (self->waiting == 0) {
        return false;
    }
    self->waiting--;
    *packet = (instep_packet){self->peer, 1, (const uint8_t *)"x", 1};
    return true;
}

static void own_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    (void)data, (void)size;
    own *self = user;
    self->sent++;
    self->sent_to = peer;
}

static void own_close(void *user, uint64_t peer) {
    ((own *)user)->closed = peer;
}

// It is as short as release 1.0 made it.
static instep_transport *own_open(own *self) {
    *self = (own){.transport = {.size = offsetof(instep_transport, get_link),
                                .user = self,
                                .receive = own_receive,
                                .send = own_send,
                                .close = own_close}};
    return &self->transport;
}

static instep_transport *combine(instep_transport *first, instep_transport *second) {
    instep_transport *all =
        instep_transport_combine((instep_transport *[]){first, second}, 2, NULL);
    assert_non_null(all);
    return all;
}

static instep_packet hear_from(const instep_transport *all, own *from, uint64_t peer) {
    from->peer = peer;
    from->waiting = 1;
    instep_packet packet, none;
    assert_true(all->receive(all->user, 0, &packet));
    assert_false(all->receive(all->user, 0, &none));
    return packet;
}

static void say(const instep_transport *t, uint64_t peer) {
    t->send(t->user, peer, (const uint8_t *)"hi", 2);
    t->flush(t->user);
}

TEST(any_peer_number_stays_distinct_and_leads_back_to_its_transport) {
    static const uint64_t numbers[] = {0, 1, UINT64_C(1) << 60, UINT64_C(15) << 60, UINT64_MAX};
    own parts[2];
    instep_transport *all = combine(own_open(&parts[0]), own_open(&parts[1]));
    instep_packet heard[10];
    for (size_t i = 0; i < 10; i++) {
        heard[i] = hear_from(all, &parts[i % 2], numbers[i / 2]);
        for (size_t earlier = 0; earlier < i; earlier++) {
            assert_true(heard[earlier].peer != heard[i].peer);
            assert_int_equal(heard[earlier].host == heard[i].host, earlier % 2 == i % 2);
        }
    }
    for (size_t i = 0; i < 10; i++) {
        own *part = &parts[i % 2];
        assert_true(hear_from(all, part, numbers[i / 2]).peer == heard[i].peer);
        say(all, heard[i].peer);
        all->close(all->user, heard[i].peer);
        assert_int_equal(part->sent, i / 2 + 1);
        assert_true(part->sent_to == numbers[i / 2] && part->closed == numbers[i / 2]);
    }
    assert_true(hear_from(all, &parts[1], UINT64_MAX).peer != heard[9].peer);
    say(all, heard[9].peer);
    say(all, UINT64_C(7) << 60);
    assert_int_equal(parts[0].sent + parts[1].sent, 10);
    instep_transport_destroy(all);
}

TEST(endless_strangers_displace_each_other_and_not_a_peer_that_talks) {
    own parts[2];
    instep_transport *all = combine(own_open(&parts[0]), own_open(&parts[1]));
    const uint64_t player = hear_from(all, &parts[0], UINT64_MAX).peer;
    const uint64_t first = UINT64_C(1) << 63;
    for (uint64_t i = 0; i < 8192; i++) {
        hear_from(all, &parts[1], first + i);
        if (i % 1000 == 0) {
            assert_true(hear_from(all, &parts[0], UINT64_MAX).peer == player);
        }
    }
    assert_true(parts[1].closed == first);
    say(all, player);
    assert_true(parts[0].sent_to == UINT64_MAX);
    instep_transport_destroy(all);
}

TEST(a_flood_on_one_transport_does_not_starve_another) {
    own parts[2];
    instep_transport *all = combine(own_open(&parts[0]), own_open(&parts[1]));
    parts[0].waiting = UINT64_MAX;
    for (uint64_t update = 1; update <= 3; update++) {
        parts[1].waiting = 5;
        parts[1].asked = 0;
        instep_packet packet;
        for (int i = 1; i <= 100; i++) {
            assert_true(all->receive(all->user, update, &packet));
            assert_true(i < 10 || parts[1].waiting == 0);
        }
        assert_int_equal(parts[1].asked, 6);
    }
    instep_transport_destroy(all);
}

TEST(traffic_is_summed_and_counted_for_a_transport_that_keeps_none) {
    own part;
    instep_network *network = instep_network_create();
    instep_transport *memory = instep_network_listen(network, NULL);
    instep_transport *client = instep_network_connect(network, NULL, NULL);
    instep_transport *all = combine(own_open(&part), memory);
    say(all, hear_from(all, &part, 3).peer);
    say(client, 0);
    instep_packet packet;
    assert_true(all->receive(all->user, 0, &packet));
    say(all, packet.peer);
    assert_true(client->receive(client->user, 0, &packet));
    instep_traffic total;
    all->traffic(all->user, &total);
    const instep_traffic expected = {2 + 40, 1 + 40, 2, 2};
    assert_memory_equal(&total, &expected, sizeof total);
    instep_transport_destroy(all);
    instep_transport_destroy(client);
    instep_transport_destroy(memory);
    instep_network_destroy(network);
}

static void assert_wait_ends_early(instep_transport *all) {
    const uint64_t start_us = instep_now_us();
    instep_transport_wait(all, 2 * PATIENCE_US);
    assert_in_range(instep_now_us() - start_us, 0, PATIENCE_US);
    for (instep_packet packet; all->receive(all->user, start_us, &packet);) {
    }
}

TEST(a_wait_sleeps_and_wakes_for_any_of_the_transports) {
    socket_address addresses[2] = {address_loopback(SOCKET_IPV4, 0),
                                   address_loopback(SOCKET_IPV4, 0)};
    instep_network *network = instep_network_create();
    instep_transport *first = instep_enet_listen("127.0.0.1", &addresses[0].port, 1, NULL);
    instep_transport *second = instep_enet_listen("127.0.0.1", &addresses[1].port, 1, NULL);
    instep_transport *memory = instep_network_listen(network, NULL);
    instep_transport *inner = combine(second, memory), *all = combine(first, inner);
    const uint64_t start_us = instep_now_us();
    instep_transport_wait(all, 20 * MS);
    assert_true(instep_now_us() - start_us >= 20 * MS);

    const udp stranger = udp_open();
    for (size_t i = 0; i < 2; i++) {
        udp_send(&stranger, addresses[i], 1, 0);
        assert_wait_ends_early(all);
    }
    instep_link link = instep_link_default();
    link.up.delay_us = 3 * MS;
    instep_transport *client = instep_network_connect(network, &link, NULL);
    say(client, 0);
    assert_wait_ends_early(all);

    own part;
    instep_transport *polled = combine(first, own_open(&part));
    part.waiting = 1;
    assert_wait_ends_early(polled);

    udp_close(&stranger);
    instep_transport *const made[] = {polled, all, inner, client, memory, second, first};
    for (size_t i = 0; i < sizeof made / sizeof made[0]; i++) {
        instep_transport_destroy(made[i]);
    }
    instep_network_destroy(network);
}

TEST(what_cannot_be_combined_is_refused_with_the_reason) {
    own part;
    instep_transport *parts[INSTEP_MAX_COMBINED_TRANSPORTS + 1] = {own_open(&part)};
    instep_error error;
    assert_null(instep_transport_combine(parts, 0, &error));
    assert_says(error.message, "no transports");
    assert_null(instep_transport_combine(parts, 2, &error));
    assert_says(error.message, "missing");
    assert_null(instep_transport_combine(parts, INSTEP_MAX_COMBINED_TRANSPORTS + 1, &error));
    assert_int_equal(error.status, INSTEP_ERROR_LIMIT);
    parts[1] = parts[0];
    assert_null(instep_transport_combine(parts, 2, &error));
    assert_says(error.message, "twice");
    part.transport.send = NULL;
    assert_null(instep_transport_combine(parts, 1, &error));
    assert_says(error.message, "`send`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_peer_number_stays_distinct_and_leads_back_to_its_transport),
        cmocka_unit_test(endless_strangers_displace_each_other_and_not_a_peer_that_talks),
        cmocka_unit_test(a_flood_on_one_transport_does_not_starve_another),
        cmocka_unit_test(traffic_is_summed_and_counted_for_a_transport_that_keeps_none),
        cmocka_unit_test(a_wait_sleeps_and_wakes_for_any_of_the_transports),
        cmocka_unit_test(what_cannot_be_combined_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
