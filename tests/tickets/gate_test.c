// Whole matches behind the server program's ticket gate, in virtual time.
#include "cli/ticket_files.h"
#include "protocol/secrets.h"
#include "server/program/ticket_gate.h"
#include "tests/match/contest.h"
#include "tests/match/wiretap.h"
#include "tests/platform/harness.h"

#define ANY INSTEP_NO_SEAT

static const ticket_key secret = {{1, 2, 3}};
static ticket_gate gate;
static uint64_t calendar_s;

static uint64_t read_calendar(void) {
    return calendar_s;
}

static rig_config gated(rig_config config) {
    const ticket_key public_key = ticket_public_key(&secret);
    assert_int_equal(ticket_key_save("key", TICKET_KEY_PUBLIC, &public_key, NULL), INSTEP_OK);
    ticket_gate_close(&gate);
    gate = (ticket_gate){.key_path = "key", .match = "final", .unix_time_s = read_calendar};
    calendar_s = 1800000000;
    assert_int_equal(ticket_gate_open(&gate, &config.server, NULL), INSTEP_OK);
    return config;
}

static rig *open_gated(uint32_t players) {
    return stage_open(gated(contest_config(players, INSTEP_LOBBY_HOST_NONE, false)));
}

// It is good for a minute.
static ticket_text issue(const char *name, uint32_t seat, bool spectate) {
    static uint32_t nonce;
    ticket claims = {
        .expires_s = calendar_s + 60, .nonce = nonce++, .seat = seat, .spectate = spectate};
    snprintf(claims.name, sizeof claims.name, "%s", name);
    return ticket_sign(&claims, "final", &secret);
}

static instep_client_config bearer(const ticket_text *held) {
    instep_client_config config = contestant("own choice");
    config.credential = held->text;
    return config;
}

static rig_client *enter(rig *r, instep_client_config config) {
    rig_client *c = stage_join(r, "lan", config);
    run_to_phase(c, INSTEP_PHASE_PLAYING);
    return c;
}

static void assert_turned_away(rig *r, instep_client_config config, const char *words) {
    rig_client *c = stage_join(r, "lan", config);
    run_to_phase(c, INSTEP_PHASE_FAILED);
    assert_says(status_of(c)->error.message, words);
    assert_null(strstr(status_of(c)->error.message, "ask for another, or any"));
    rig_kill(c);
}

TEST(the_ticket_fixes_name_and_seat_and_is_in_no_packet_or_event) {
    rig_config config = gated(contest_config(1, INSTEP_LOBBY_HOST_NONE, false));
    rig *r = wiretap_open(config);
    assert_turned_away(r, contestant("Eve"), "needs a ticket");
    const ticket_text anns = issue("Ann", 5, false), open = issue("", ANY, false);
    instep_client_config wishes = bearer(&anns);
    wishes.seat = 3;
    const rig_client *ann = enter(r, wishes);
    assert_int_equal(status_of(ann)->seat, 5);
    wishes.credential = open.text;
    assert_int_equal(status_of(enter(r, wishes))->seat, 0);
    rig_run(r, SECOND);
    assert_string_equal(server_of(r)->seats[5].name, "Ann");
    assert_string_equal(server_of(r)->seats[0].name, "player 0");
    assert_false(wiretap_saw(anns.text + 60, 16));
    stage_end(r);
    for (const instep_event *event; (event = instep_server_next_event(r->server));) {
        assert_null(strstr(event->text, anns.text + 60));
    }
    wiretap_close(r);
}

TEST(a_join_that_is_repeated_after_loss_is_no_reuse) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        rig_config config = gated(contest_config(1, INSTEP_LOBBY_HOST_NONE, seed % 2 == 0));
        config.seed = seed;
        rig *r = stage_open(config);
        instep_link link = rig_link("mobile");
        link.down.loss = 0.6;
        link.up.duplicate = 0.5;
        const ticket_text anns = issue("Ann", ANY, false);
        rig_client *c = rig_add(r, bearer(&anns), &link, NULL);
        run_to_phase(c, INSTEP_PHASE_PLAYING);
        assert_int_equal(server_of(r)->seats_taken, 1);
        rig_destroy(r);
    }
}

TEST(of_those_who_bring_one_ticket_in_the_same_update_one_gets_in) {
    rig *r = open_gated(1);
    const ticket_text shared = issue("Ann", ANY, false);
    for (int i = 0; i < 4; i++) {
        rig_add(r, bearer(&shared), NULL, NULL);
    }
    for (int i = 0; i < 8; i++) {
        r->server_frozen_until_us = r->now_us + 100 * (uint64_t)MS;
        rig_run(r, 101 * (uint64_t)MS);
    }
    rig_run(r, SECOND);
    uint32_t refused = 0;
    for (uint32_t i = 0; i < r->client_count; i++) {
        refused += strstr(status_of(r->clients[i])->error.message, "used already") != NULL;
    }
    assert_int_equal(refused, 3);
    assert_int_equal(server_of(r)->seats_taken, 1);
    rig_destroy(r);
}

TEST(a_ticket_that_is_refused_for_another_reason_is_not_used_up) {
    rig_config config = gated(contest_config(1, INSTEP_LOBBY_HOST_NONE, false));
    config.server.max_spectators = 1;
    rig *r = stage_open(config);
    const ticket_text anns = issue("Ann", 0, false), bobs = issue("Bob", 0, false);
    rig_client *ann = enter(r, bearer(&anns));
    instep_client_config bob = bearer(&bobs);
    assert_turned_away(r, bob, "seat 0 is taken");
    bob.spectate = true;
    assert_turned_away(r, bob, "is a player's");
    instep_client_leave(ann->client);
    rig_run(r, SECOND);
    rig_kill(ann);
    assert_turned_away(r, bearer(&anns), "used already");
    enter(r, bearer(&bobs));

    const ticket_text cys = issue("Cy", ANY, true);
    instep_client_config cy = bearer(&cys);
    assert_turned_away(r, cy, "is a spectator's");
    cy.spectate = true;
    assert_int_equal(status_of(enter(r, cy))->seat, INSTEP_NO_SEAT);
    assert_turned_away(r, cy, "used already");
    contest_close(r);
}

TEST(a_token_outlasts_its_ticket_but_not_a_kick) {
    rig *r = open_gated(1);
    const ticket_text anns = issue("Ann", 1, false), late = issue("Bob", ANY, false);
    instep_client_config again = bearer(&anns);
    rig_client *ann = enter(r, again);
    again.token = status_of(ann)->token;
    rig_kill(ann);
    calendar_s += 100;
    assert_turned_away(r, bearer(&late), "expired 40 s ago");
    ann = enter(r, again);
    rig_run(r, SECOND);
    assert_string_equal(status_of(ann)->seats[1].name, "Ann");

    assert_int_equal(instep_server_kick(r->server, 1, NULL, false, NULL), INSTEP_OK);
    run_to_phase(ann, INSTEP_PHASE_FAILED);
    assert_turned_away(r, again, "no seat is held");
    const ticket_text fresh = issue("Ann", 1, false);
    enter(r, bearer(&fresh));
    calendar_s -= 100; // the clock is set back
    assert_turned_away(r, bearer(&anns), "used already");
    rig_destroy(r);
}

TEST(a_rematch_needs_no_new_ticket_and_revives_no_old_one) {
    rig_config config = gated(contest_config(1, INSTEP_LOBBY_HOST_NONE, false));
    config.server.matches = 0;
    config.server.last_tick = 120;
    rig *r = stage_open(config);
    const ticket_text anns = issue("Ann", ANY, false);
    const rig_client *ann = enter(r, bearer(&anns));
    rig_run(r, SECONDS(3));
    assert_int_equal(status_of(ann)->match_number, 2);
    assert_turned_away(r, bearer(&anns), "used already");
    rig_destroy(r);
}

TEST(used_tickets_are_forgotten_a_day_after_they_expire) {
    rig *r = open_gated(1);
    for (int day = 0; day < 6; day += 2) {
        const ticket_text held = issue("", ANY, false);
        enter(r, bearer(&held));
        assert_int_equal(gate.used.size, sizeof(ticket));
        calendar_s += 2 * (uint64_t)TICKET_LONGEST_LIFE_S;
    }
    contest_close(r);
}

TEST(a_stranger_is_refused_before_a_relay_looks_at_their_game) {
    rig_config config = gated(contest_config(1, INSTEP_LOBBY_HOST_NONE, true));
    config.server.settings = &(instep_setting_value){"unheard_of", 1};
    config.server.setting_count = 1;
    rig *r = stage_open(config);
    assert_turned_away(r, contestant("Eve"), "needs a ticket");
    const ticket_text anns = issue("Ann", ANY, false);
    assert_turned_away(r, bearer(&anns), "unheard_of");
    assert_int_equal(gate.used.size, 0);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ticket_fixes_name_and_seat_and_is_in_no_packet_or_event),
        cmocka_unit_test(a_join_that_is_repeated_after_loss_is_no_reuse),
        cmocka_unit_test(of_those_who_bring_one_ticket_in_the_same_update_one_gets_in),
        cmocka_unit_test(a_ticket_that_is_refused_for_another_reason_is_not_used_up),
        cmocka_unit_test(a_token_outlasts_its_ticket_but_not_a_kick),
        cmocka_unit_test(a_rematch_needs_no_new_ticket_and_revives_no_old_one),
        cmocka_unit_test(used_tickets_are_forgotten_a_day_after_they_expire),
        cmocka_unit_test(a_stranger_is_refused_before_a_relay_looks_at_their_game),
    };
    const int failed = crypto_start(NULL) ||
                       cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    ticket_gate_close(&gate);
    return failed;
}
