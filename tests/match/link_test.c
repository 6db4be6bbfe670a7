// Finding and keeping a delay on links that misbehave.
#include "tests/match/stage.h"

static rig *settled(uint32_t players, const char *profile, uint64_t seed) {
    rig_config config = stage_config(players, seed);
    config.keep_logs = false;
    rig *r = stage_fill(stage_open(config), profile);
    for (uint32_t k = 0; k < players; k++) {
        r->clients[k]->before_update = fidget;
    }
    rig_run(r, SECONDS(20));
    return r;
}

static uint64_t mean_delay_us(rig_client *c, uint32_t seconds) {
    uint64_t sum_us = 0;
    for (uint32_t i = 0; i < 4 * seconds; i++) {
        rig_run(c->rig, 250 * MS);
        sum_us += status_of(c)->input_delay_us;
    }
    return sum_us / (4 * seconds);
}

TEST(delay_is_back_within_two_ticks_15_s_after_an_outage_whatever_the_clock) {
    static const char *const profiles[] = {"lan", "broadband", "wifi", "mobile", "awful"};
    for (uint32_t i = 0; i < 30; i++) {
        rig *r = settled(1, profiles[i % 5], i);
        rig_client *c = r->clients[0];
        c->drift_ppm = ((int32_t)(i / 5 % 3) - 1) * 10000;
        rig_run(r, SECONDS(30));
        const uint64_t usual_us = mean_delay_us(c, 20);

        instep_link link = rig_link(profiles[i % 5]);
        link.outage_start_us = r->now_us;
        link.outage_us = SECONDS(2);
        link.outage_holds = i >= 15;
        set_link(c, link);
        rig_run(r, SECONDS(2 + 3));
        assert_true(status_of(c)->stalls > 100);
        assert_in_range(status_of(c)->behind_ticks, 0, usual_us / TICK_US + 8);
        rig_run(r, SECONDS(12));
        assert_in_range(mean_delay_us(c, 2) + 2 * TICK_US, usual_us, usual_us + 4 * TICK_US);
        stage_close(r);
    }
}

TEST(delay_follows_a_route_that_gets_longer_and_then_shorter) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        rig *r = settled(1, "mobile", seed);
        rig_client *c = r->clients[0];
        const uint64_t usual_us = mean_delay_us(c, 10);
        instep_link link = rig_link("mobile");
        link.up.delay_us = link.down.delay_us = 150 * MS;
        set_link(c, link);
        rig_run(r, SECONDS(5));
        const instep_client_info before = *status_of(c);
        assert_in_range(before.stalls, 0, 15);
        assert_in_range(mean_delay_us(c, 10), usual_us + 120 * MS, usual_us + 190 * MS);
        assert_in_range(status_of(c)->late_inputs - before.late_inputs, 0, 2);
        assert_in_range(status_of(c)->rtt_us, 270 * MS, 350 * MS);

        set_link(c, rig_link("lan"));
        rig_run(r, SECONDS(15));
        assert_in_range(mean_delay_us(c, 1), 0, 51 * MS);
        stage_close(r);
    }
}

TEST(a_link_that_turns_awful_is_soon_played_without_stalls) {
    rig *r = settled(1, "lan", 1);
    rig_client *c = r->clients[0];
    set_link(c, rig_link("awful"));
    rig_run(r, SECONDS(10));
    const uint64_t stalls = status_of(c)->stalls;
    rig_run(r, SECONDS(30));
    assert_in_range(status_of(c)->stalls - stalls, 0, 6);
    assert_in_range((uint64_t)(status_of(c)->loss_down * 100), 15, 35);
    stage_close(r);
}

typedef struct pace_watch {
    double last_ticks, fastest, slowest;
    uint64_t stalls;
} pace_watch;

static void watch_pace(rig_client *c) {
    pace_watch *watch = c->user;
    const instep_view *view = instep_client_view(c->client);
    const double ticks = (double)view->tick + view->blend;
    const double pace = (ticks - watch->last_ticks) * c->fps / 60;
    if (watch->last_ticks > 0 && watch->stalls == status_of(c)->stalls) {
        watch->fastest = pace > watch->fastest ? pace : watch->fastest;
        watch->slowest = pace < watch->slowest ? pace : watch->slowest;
    }
    watch->last_ticks = view->blend < 1 ? ticks : 0;
    watch->stalls = status_of(c)->stalls;
}

TEST(between_stalls_the_clock_is_eased_by_at_most_5_percent) {
    rig *r = settled(1, "mobile", 2);
    pace_watch watch = {.slowest = 1};
    r->clients[0]->fps = 144;
    rig_run(r, SECONDS(1));
    r->clients[0]->user = &watch;
    r->clients[0]->after_update = watch_pace;
    rig_run(r, SECONDS(60));
    assert_true(watch.fastest > 1 && watch.fastest < 1.051);
    assert_true(watch.slowest < 1 && watch.slowest > 0.949);
    r->clients[0]->after_update = NULL;
    stage_close(r);
}

TEST(one_bad_link_or_a_frozen_player_costs_the_others_nothing) {
    rig *r = settled(4, "lan", 3);
    const uint64_t tick = server_of(r)->tick;
    set_link(r->clients[3], rig_link("extreme"));
    rig_run(r, SECONDS(20));
    r->clients[3]->frozen_until_us = r->now_us + SECONDS(3);
    rig_run(r, SECONDS(10));
    assert_int_equal(server_of(r)->tick - tick, 30 * 60);
    for (uint32_t k = 0; k < 3; k++) {
        assert_int_equal(status_of(r->clients[k])->stalls, 0);
        assert_in_range(status_of(r->clients[k])->input_delay_us, 0, 35 * MS);
    }
    stage_close(r);
}

TEST(a_dead_link_is_not_flooded) {
    rig *r = settled(1, "awful", 4);
    rig_client *c = r->clients[0];
    set_link(c, dead_link());
    rig_run(r, SECONDS(5));
    const uint64_t up = status_of(c)->traffic.bytes_sent;
    const uint64_t down = server_of(r)->traffic.bytes_sent;
    rig_run(r, SECONDS(10));
    assert_in_range((status_of(c)->traffic.bytes_sent - up) / 10, 1, 2000);
    assert_in_range((server_of(r)->traffic.bytes_sent - down) / 10, 1, 4000);
    set_link(c, rig_link("awful"));
    rig_run(r, SECONDS(5));
    assert_in_range(status_of(c)->behind_ticks, 0, 40);
    stage_close(r);
}

TEST(a_link_too_narrow_for_full_redundancy_stays_playable) {
    rig *r = settled(4, "mobile", 5);
    rig_client *c = r->clients[0];
    instep_link link = rig_link("mobile");
    link.up.rate_kbit = link.down.rate_kbit = 32;
    set_link(c, link);
    rig_run(r, SECONDS(20));
    const uint64_t stalls = status_of(c)->stalls;
    assert_in_range(mean_delay_us(c, 120), 0, 500 * MS);
    assert_in_range(status_of(c)->stalls - stalls, 0, 120 * 60 / 100);
    stage_close(r);
}

TEST(upload_does_not_grow_with_the_number_of_players) {
    uint64_t bytes[2];
    for (uint32_t i = 0; i < 2; i++) {
        rig *r = settled(i == 0 ? 2 : 32, "lan", 6);
        bytes[i] = status_of(r->clients[0])->traffic.bytes_sent;
        rig_run(r, SECONDS(10));
        bytes[i] = status_of(r->clients[0])->traffic.bytes_sent - bytes[i];
        stage_close(r);
    }
    // It does vary with how often the player happens to change their input.
    assert_in_range(bytes[1], bytes[0] * 90 / 100, bytes[0] * 110 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delay_is_back_within_two_ticks_15_s_after_an_outage_whatever_the_clock),
        cmocka_unit_test(delay_follows_a_route_that_gets_longer_and_then_shorter),
        cmocka_unit_test(a_link_that_turns_awful_is_soon_played_without_stalls),
        cmocka_unit_test(between_stalls_the_clock_is_eased_by_at_most_5_percent),
        cmocka_unit_test(one_bad_link_or_a_frozen_player_costs_the_others_nothing),
        cmocka_unit_test(a_dead_link_is_not_flooded),
        cmocka_unit_test(a_link_too_narrow_for_full_redundancy_stays_playable),
        cmocka_unit_test(upload_does_not_grow_with_the_number_of_players),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
