// The proxy, on real sockets but by our own clock, and `instep proxy` as a program.
#include <instep/system.h>

#include "net/udp/link_proxy.h"
#include "tests/net/udp.h"
#include "tests/platform/child_wait.h"
#include "tests/unit.h"

typedef struct bench {
    udp server, clients[2];
    link_proxy *proxy;
    uint32_t events[LINK_PROXY_ENDED + 1];
    uint64_t last_seed;
} bench;

static void note(void *user, link_proxy_event event, const link_proxy_client *client) {
    bench *b = user;
    b->events[event]++;
    b->last_seed = client->link.link.seed;
}

static void bench_open(bench *b, link_proxy_config config) {
    *b = (bench){.server = udp_open(), .clients = {udp_open(), udp_open()}};
    config.listen = (address_list){1, {address_loopback(SOCKET_IPV4, 0)}};
    config.server = b->server.address;
    config.user = b;
    config.report = note;
    b->proxy = link_proxy_create(&config, NULL);
    assert_non_null(b->proxy);
}

static void bench_close(const bench *b) {
    link_proxy_destroy(b->proxy);
    udp_close(&b->server);
    udp_close(&b->clients[0]);
    udp_close(&b->clients[1]);
}

// Sends a datagram to one of the proxy's sockets, and has the proxy read it at `now_us`.
static uint64_t pass(const bench *b, const udp *from, socket_address to, size_t size,
                     uint64_t now_us) {
    udp_send(from, to, size, (uint8_t)size);
    link_proxy_wait(b->proxy, PATIENCE_US);
    return link_proxy_pump(b->proxy, now_us);
}

// Returns the address at which the server sees the client.
static socket_address pass_up(const bench *b, int client, size_t size, uint64_t now_us) {
    pass(b, &b->clients[client], link_proxy_address(b->proxy), size, now_us);
    return udp_expect(&b->server, size, (uint8_t)size);
}

TEST(each_client_has_its_own_port_and_seed_for_datagrams_of_any_size) {
    static const size_t sizes[] = {0, 1, 1400, 65507};
    bench b;
    bench_open(&b, (link_proxy_config){.most_clients = 2});
    for (size_t i = 0; i < 4; i++) {
        const socket_address first = pass_up(&b, 0, sizes[i], 0),
                             second = pass_up(&b, 1, sizes[i], 0);
        assert_int_not_equal(first.port, second.port);
        pass(&b, &b.server, second, sizes[i], 0);
        udp_expect(&b.clients[1], sizes[i], (uint8_t)sizes[i]);
        pass(&b, &b.clients[1], first, 5, 0); // not from the server
        assert_true(udp_is_empty(&b.clients[0]));
    }
    assert_int_equal(b.last_seed, 2);
    bench_close(&b);
    assert_int_equal(b.events[LINK_PROXY_ARRIVED], 2);
    assert_int_equal(b.events[LINK_PROXY_ENDED], 2);
}

TEST(a_datagram_leaves_when_it_is_due_and_not_before) {
    instep_link link = instep_link_default();
    link.up.delay_us = 1234;
    bench b;
    bench_open(&b, (link_proxy_config){.most_clients = 1, .link = &link});
    assert_int_equal(pass(&b, &b.clients[0], link_proxy_address(b.proxy), 9, 1000), 2234);
    link_proxy_pump(b.proxy, 2233);
    assert_true(udp_is_empty(&b.server));
    link_proxy_pump(b.proxy, 2234);
    udp_expect(&b.server, 9, 9);
    bench_close(&b);
}

TEST(a_full_proxy_turns_clients_away_until_one_expires) {
    bench b;
    bench_open(&b, (link_proxy_config){.most_clients = 1, .idle_us = 1000000});
    pass_up(&b, 0, 1, 0);
    pass(&b, &b.clients[1], link_proxy_address(b.proxy), 2, 500000);
    assert_int_equal(link_proxy_turned_away(b.proxy), 1);
    assert_int_equal(b.events[LINK_PROXY_EXPIRED], 0);
    link_proxy_pump(b.proxy, 1000000);
    assert_int_equal(b.events[LINK_PROXY_EXPIRED], 1);
    pass_up(&b, 1, 3, 1000000);
    bench_close(&b);
}

TEST(a_rebind_changes_the_source_port) {
    bench b;
    bench_open(&b, (link_proxy_config){.most_clients = 1, .rebind_us = 1000000});
    const socket_address old = pass_up(&b, 0, 1, 0);
    assert_int_equal(pass_up(&b, 0, 2, 500000).port, old.port);
    link_proxy_pump(b.proxy, 1000000);
    assert_int_equal(b.events[LINK_PROXY_REBOUND], 1);
    const socket_address fresh = pass_up(&b, 0, 3, 1000000);
    assert_int_not_equal(fresh.port, old.port);
    pass(&b, &b.server, fresh, 4, 1000000);
    udp_expect(&b.clients[0], 4, 4);
    bench_close(&b);
}

TEST(one_clients_flood_leaves_room_for_another) {
    instep_link link = instep_link_default();
    link.up.delay_us = 1000;
    bench b;
    bench_open(&b, (link_proxy_config){.most_clients = 2, .link = &link});
    for (int i = 0; i < 4200; i++) { // more than there is room for among all clients
        pass(&b, &b.clients[0], link_proxy_address(b.proxy), 65507, 0);
    }
    link.up.delay_us = 0;
    assert_int_equal(link_proxy_set_link(b.proxy, &link, NULL), INSTEP_OK);
    pass_up(&b, 1, 65507, 0);
    bench_close(&b);
}

TEST(each_client_is_passed_on_in_its_own_family_and_answered_from_the_address_it_asked) {
    const udp servers[] = {udp_open(), udp_open_at(address_loopback(SOCKET_IPV6, 0))};
    link_proxy_config config = {
        .server = servers[0].address, .other_server = servers[1].address, .most_clients = 2};
    assert_int_equal(address_to_bind("any", 0, &config.listen, NULL), INSTEP_OK);
    const bench b = {.proxy = link_proxy_create(&config, NULL)};
    const uint16_t port = link_proxy_address(b.proxy).port;
    const socket_address asked[] = {{.host = {127, 0, 0, ASKED_HOST}, .port = port},
                                    address_loopback(SOCKET_IPV6, port)};
    for (uint16_t family = 0; family < 2; family++) {
        const udp client = udp_open_at(address_loopback(family, 0));
        pass(&b, &client, asked[family], 3, 0);
        pass(&b, &servers[family], udp_expect(&servers[family], 3, 3), 4, 0);
        const socket_address from = udp_expect(&client, 4, 4);
        assert_true(socket_address_equal(&from, &asked[family]));
        udp_close(&client);
        udp_close(&servers[family]);
    }
    link_proxy_destroy(b.proxy);
}

TEST(a_proxy_to_itself_is_refused) {
    const udp vacated = udp_open();
    udp_close(&vacated);
    const link_proxy_config config = {
        .listen = {1, {vacated.address}}, .server = vacated.address, .most_clients = 1};
    instep_error error;
    assert_null(link_proxy_create(&config, &error));
    assert_int_equal(error.status, INSTEP_ERROR_ARGUMENT);
}

static const char *await_line(child *proxy, const char *part) {
    for (const uint64_t start_us = instep_now_us();;) {
        assert_in_range(instep_now_us() - start_us, 0, PATIENCE_US);
        const char *line = child_read_line(proxy, CHILD_OUTPUT);
        if (!line) {
            children_wait(&proxy, 1, 100000);
        } else if (strstr(line, part)) {
            return strstr(line, part) + strlen(part);
        }
    }
}

static void await_exit(child *proxy, int status) {
    child_exit how;
    assert_true(child_wait(proxy, PATIENCE_US, &how));
    assert_int_equal(how.status, status);
    child_destroy(proxy);
}

TEST(the_proxy_impairs_any_udp_program_and_prints_what_it_did) {
    const udp server = udp_open(), client = udp_open();
    const address_text to = address_format(server.address);
    const char *arguments[] = {INSTEP_PROGRAM, "proxy", "--listen",    "0",    "--to", to.text,
                               "--rtt",        "20ms",  "--duplicate", "100%", NULL};
    child *proxy = child_start(&(child_config){.arguments = arguments}, NULL);
    address_list listening;
    assert_int_equal(address_to_dial(await_line(proxy, "listening on "), &listening, NULL),
                     INSTEP_OK);
    udp_send(&client, listening.items[0], 972, 1);
    udp_expect(&server, 972, 1);
    udp_send(&server, udp_expect(&server, 972, 1), 10, 2);
    udp_expect(&client, 10, 2);
    child_terminate(proxy);
    assert_string_equal(await_line(proxy, "  up   "),
                        "1 datagrams, 1.0 kB, mean delay 10.0 ms; 0 lost (0.0%), 0 in the outage, "
                        "0 over the queue, 1 duplicated");
    await_exit(proxy, 0);
    udp_close(&server);
    udp_close(&client);
}

TEST(the_proxy_needs_a_server) {
    const char *arguments[] = {INSTEP_PROGRAM, "proxy", "--listen", "0", NULL};
    child *proxy = child_start(&(child_config){.arguments = arguments, .merge_errors = true}, NULL);
    await_line(proxy, "--to HOST:PORT");
    await_exit(proxy, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_client_has_its_own_port_and_seed_for_datagrams_of_any_size),
        cmocka_unit_test(a_datagram_leaves_when_it_is_due_and_not_before),
        cmocka_unit_test(a_full_proxy_turns_clients_away_until_one_expires),
        cmocka_unit_test(a_rebind_changes_the_source_port),
        cmocka_unit_test(one_clients_flood_leaves_room_for_another),
        cmocka_unit_test(
            each_client_is_passed_on_in_its_own_family_and_answered_from_the_address_it_asked),
        cmocka_unit_test(a_proxy_to_itself_is_refused),
        cmocka_unit_test(the_proxy_impairs_any_udp_program_and_prints_what_it_did),
        cmocka_unit_test(the_proxy_needs_a_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
