// Links that are narrow, or that stop, or that drop large packets.
#include "base/arithmetic.h"
#include "net/network.h"
#include "tests/match/stage.h"

static instep_link narrow(uint32_t kbit) {
    instep_link link = instep_link_default();
    link.up = link.down = (instep_link_direction){.delay_us = 50 * MS, .rate_kbit = kbit};
    link.queue_us = 2 * SECOND;
    return link;
}

static rig_client *add_on(rig *r, instep_link link, instep_client_config config) {
    rig_client *c = rig_add(r, config, &link, NULL);
    assert_non_null(c);
    return c;
}

static uint32_t bulky_serial;

static void chatter(rig_client *c) {
    bulky_serial += command(c, bulky_serial, 200) == INSTEP_OK;
}

// The first client is on `link`, and the second fills the frames with about 100 kbit/s.
static rig *busy_match(instep_link link, uint64_t seed) {
    rig *r = stage_open(stage_config(2, seed));
    instep_client_config config = instep_client_config_default();
    config.seat = 0;
    add_on(r, link, config);
    stage_fill(r, "lan");
    bulky_serial = 0;
    r->clients[1]->before_update = chatter;
    rig_run(r, SECONDS(10));
    return r;
}

static uint64_t ticks_behind(const rig_client *c) {
    return server_of(c->rig)->tick - status_of(c)->tick;
}

static instep_transport *unfiltered;

static bool receive_only_small(void *user, uint64_t now_us, instep_packet *packet) {
    while (unfiltered->receive(user, now_us, packet)) {
        if (packet->size <= 1000 - 38) {
            return true;
        }
    }
    return false;
}

TEST(a_modem_is_sent_less_than_it_carries_and_is_playable) {
    rig *r = stage_fill(stage_open(stage_config(4, 1)), "modem");
    for (uint32_t i = 0; i < 4; i++) {
        r->clients[i]->before_update = fidget;
    }
    rig_run(r, SECONDS(15));
    const instep_link_stats before = server_of(r)->links[0];
    rig_run(r, SECONDS(40));
    const instep_link_stats *after = &server_of(r)->links[0];
    assert_in_range((after->bytes_down - before.bytes_down) / 40, 2000, 3600);
    assert_in_range(after->input_delay_us, 100 * MS, 350 * MS);
    assert_in_range(after->stalls - before.stalls, 0, 40 * 60 / 100);
    stage_close(r);
}

// On some seeds the outage begins while a queue is being drained.
TEST(a_busy_match_catches_up_after_an_outage_on_twice_the_rate_that_it_needs) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        rig *r = busy_match(narrow(240), seed);
        set_link(r->clients[0], dead_link());
        rig_run(r, SECONDS(3));
        set_link(r->clients[0], narrow(240));
        rig_run(r, SECONDS(3 + 3));
        assert_in_range(ticks_behind(r->clients[0]), 0, 59);
        stage_close(r);
    }
}

static void twitch(rig_client *c) {
    hold(c, (uint32_t)c->render_frames);
}

TEST(a_light_match_drains_the_queue_of_a_link_that_collapses_both_ways) {
    rig *r = stage_open(stage_config(1, 1));
    rig_client *c = add_on(r, narrow(124), instep_client_config_default());
    c->before_update = twitch;
    rig_run(r, SECONDS(10));
    instep_link collapsed = narrow(16);
    collapsed.queue_us = 10 * SECOND;
    set_link(c, collapsed);
    rig_run(r, SECONDS(4));
    const link_lane *lanes = network_link(c->transport)->lanes;
    const uint64_t busy_until_us = lanes[LINK_UP].busy_until_us + lanes[LINK_DOWN].busy_until_us;
    assert_in_range(busy_until_us - 2 * r->now_us, 0, 600 * MS);
    set_link(c, narrow(124));
    stage_close(r);
}

// The link collapses to 16 kbit/s for 4 s. Returns the longest that a packet waits for it.
static uint64_t longest_wait_in_collapse_us(rig_client *c) {
    instep_link collapsed = narrow(16);
    collapsed.queue_us = 10 * SECOND;
    set_link(c, collapsed);
    const link_model *link = network_link(c->transport);
    uint64_t longest_us = 0;
    for (int i = 0; i < 80; i++) {
        rig_run(c->rig, 50 * MS);
        longest_us = max_u64(longest_us, link_model_wait_us(link, c->rig->now_us));
    }
    set_link(c, narrow(0));
    return longest_us;
}

static rig *fast_match(instep_link link, void (*play)(rig_client *)) {
    rig_config config = stage_config(1, 1);
    config.server.tick_rate = 120;
    rig *r = stage_open(config);
    add_on(r, link, instep_client_config_default())->before_update = play;
    rig_run(r, SECONDS(20));
    return r;
}

TEST(a_collapse_is_noticed_soon_if_a_high_tick_rate_fills_the_link_with_headers) {
    rig *r = fast_match(narrow(140), fidget);
    assert_in_range(longest_wait_in_collapse_us(r->clients[0]), SECOND, 2 * SECOND);
    stage_close(r);
}

TEST(a_collapse_is_noticed_as_soon_after_the_server_has_frozen) {
    rig *r = fast_match(narrow(140), fidget);
    r->server_frozen_until_us = r->now_us + SECONDS(3);
    rig_run(r, SECONDS(9));
    assert_in_range(longest_wait_in_collapse_us(r->clients[0]), SECOND, 2 * SECOND);
    stage_close(r);
}

static void mutter(rig_client *c) {
    bulky_serial += command(c, bulky_serial, 48) == INSTEP_OK;
}

TEST(a_heavier_stream_stops_adding_to_the_queue_of_a_collapsed_link) {
    bulky_serial = 0;
    rig *r = fast_match(narrow(140), mutter);
    assert_in_range(longest_wait_in_collapse_us(r->clients[0]), SECOND, 2500 * MS);
    stage_close(r);
}

// The link has just become a little too narrow, so at some of these moments a queue is draining.
TEST(a_collapse_soon_after_a_smaller_fall_in_rate_leaves_a_queue_of_under_3_s) {
    for (uint64_t between_us = 100 * MS; between_us <= 2 * SECOND; between_us += 100 * MS) {
        rig *r = stage_open(stage_config(1, 1));
        rig_client *c = add_on(r, narrow(0), instep_client_config_default());
        bulky_serial = 0;
        c->before_update = mutter;
        rig_run(r, SECONDS(8));
        set_link(c, narrow(94));
        rig_run(r, between_us);
        assert_in_range(longest_wait_in_collapse_us(c), SECOND / 2, 3 * SECOND);
        stage_close(r);
    }
}

TEST(a_high_tick_rate_gets_no_duplicate_rounds_on_a_link_that_has_met_a_limit) {
    instep_link lossy = narrow(100);
    lossy.down.loss = 0.03;
    rig *r = fast_match(lossy, fidget);
    lossy.down.rate_kbit = lossy.up.rate_kbit = 0;
    set_link(r->clients[0], lossy);
    // They would make 19 kB/s. The rate has room for that after 15 s, and then the link opens.
    for (int i = 0; i < 15; i++) {
        const uint64_t before = server_of(r)->links[0].bytes_down;
        rig_run(r, SECONDS(2));
        assert_in_range((server_of(r)->links[0].bytes_down - before) / 2, 10000, 14000);
    }
    stage_close(r);
}

TEST(a_client_that_the_link_cannot_keep_up_says_how_far_behind_it_is) {
    rig *r = busy_match(narrow(240), 1);
    rig_client *c = r->clients[0];
    set_link(c, narrow(60));
    rig_run(r, SECONDS(15));
    assert_true(ticks_behind(c) > 300);
    assert_near(status_of(c)->behind_ticks, ticks_behind(c), 30);
    assert_says(client_event(c, INSTEP_EVENT_WARNING)->text, "ticks behind the server");
    set_link(c, rig_link("broadband"));
    rig_run(r, SECONDS(5));
    assert_in_range(ticks_behind(c), 0, 30);
    stage_close(r);
}

TEST(a_longer_route_in_either_direction_does_not_starve_a_busy_match) {
    for (int down = 0; down < 2; down++) {
        instep_link link = narrow(0);
        rig *r = busy_match(link, 1);
        (down ? &link.down : &link.up)->delay_us = 500 * MS;
        set_link(r->clients[0], link);
        rig_run(r, SECONDS(10));
        assert_in_range(ticks_behind(r->clients[0]), 0, down ? 45 : 15);
        stage_close(r);
    }
}

TEST(a_state_crosses_a_path_that_drops_large_packets) {
    rig *r = stage_fill(stage_open(stage_heavy_config(1, 1)), "lan");
    rig_client *c = stage_join(r, "broadband", instep_client_config_default());
    instep_client_destroy(c->client);
    unfiltered = c->transport;
    instep_transport filtered = *unfiltered;
    filtered.receive = receive_only_small;
    instep_client_config config = instep_client_config_default();
    config.game = &ledger_game;
    config.transport = &filtered;
    config.machine.stopwatch_us = NULL;
    c->client = instep_client_create(&config, NULL);
    rig_run(r, SECONDS(15));
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_PLAYING);
    stage_close(r);
}

TEST(a_repair_that_takes_over_a_minute_is_fetched_once) {
    rig *r = stage_open(stage_heavy_config(1, 1));
    instep_client_config config = instep_client_config_default();
    config.corrupt_field = "sum";
    config.corrupt_tick = 40;
    rig_client *c = add_on(r, narrow(64), config);
    rig_run(r, SECONDS(70));
    assert_false(status_of(c)->in_sync);
    rig_run(r, SECONDS(70));
    assert_int_equal(status_of(c)->resyncs, 1);
    assert_in_range(status_of(c)->traffic.bytes_received, 4 * LEDGER_BALLAST,
                    2 * 4 * LEDGER_BALLAST);
    stage_close(r);
}

TEST(tolerance_buys_less_delay_with_about_that_many_stalls) {
    rig *r = stage_open(stage_config(2, 1));
    instep_client_config config = instep_client_config_default();
    const rig_client *strict = stage_join(r, "awful", config);
    config.tolerance_percent = 5;
    rig_client *tolerant = stage_join(r, "awful", config);
    tolerant->before_update = fidget;
    rig_run(r, SECONDS(60));
    const instep_client_info *info = status_of(tolerant);
    assert_true(info->input_delay_us + 2 * TICK_US < status_of(strict)->input_delay_us);
    assert_in_range(info->stalls, 1, info->tick * 5 / 100);
    assert_in_range(info->late_inputs, 0, info->inputs * 8 / 100);
    config.tolerance_percent = 26;
    instep_error error;
    assert_null(rig_add(r, config, NULL, &error));
    assert_says(error.message, "tolerance");
    stage_close(r);
}

TEST(a_route_that_turns_longer_and_very_lossy_at_once_is_not_taken_for_a_narrow_one) {
    rig *r = busy_match(narrow(0), 1);
    instep_link link = narrow(0);
    link.down.delay_us = 300 * MS;
    link.down.loss = 0.5;
    set_link(r->clients[0], link);
    rig_run(r, SECONDS(30));
    assert_in_range(ticks_behind(r->clients[0]), 0, 120);
    set_link(r->clients[0], narrow(0));
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_modem_is_sent_less_than_it_carries_and_is_playable),
        cmocka_unit_test(a_busy_match_catches_up_after_an_outage_on_twice_the_rate_that_it_needs),
        cmocka_unit_test(a_light_match_drains_the_queue_of_a_link_that_collapses_both_ways),
        cmocka_unit_test(
            a_collapse_is_noticed_soon_if_a_high_tick_rate_fills_the_link_with_headers),
        cmocka_unit_test(a_collapse_is_noticed_as_soon_after_the_server_has_frozen),
        cmocka_unit_test(a_heavier_stream_stops_adding_to_the_queue_of_a_collapsed_link),
        cmocka_unit_test(a_collapse_soon_after_a_smaller_fall_in_rate_leaves_a_queue_of_under_3_s),
        cmocka_unit_test(a_high_tick_rate_gets_no_duplicate_rounds_on_a_link_that_has_met_a_limit),
        cmocka_unit_test(a_client_that_the_link_cannot_keep_up_says_how_far_behind_it_is),
        cmocka_unit_test(a_longer_route_in_either_direction_does_not_starve_a_busy_match),
        cmocka_unit_test(a_state_crosses_a_path_that_drops_large_packets),
        cmocka_unit_test(a_repair_that_takes_over_a_minute_is_fetched_once),
        cmocka_unit_test(tolerance_buys_less_delay_with_about_that_many_stalls),
        cmocka_unit_test(
            a_route_that_turns_longer_and_very_lossy_at_once_is_not_taken_for_a_narrow_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
