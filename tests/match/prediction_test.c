// Prediction changes what is drawn, and nothing else.
#include "tests/match/stage.h"

static rig *predicting(uint32_t players, const char *profile, uint64_t seed) {
    rig *r = stage_fill(stage_open(stage_config(players, seed)), profile);
    instep_client_set_predict(r->clients[0]->client, true);
    rig_run(r, SECONDS(10));
    return r;
}

static const ledger *shown(const rig_client *c) {
    return instep_client_view(c->client)->current;
}

TEST(own_input_shows_in_full_within_two_ticks_up_to_mobile) {
    for (uint32_t i = 0; i < 4; i++) {
        rig *r = predicting(1, instep_link_profile_name(i), i);
        rig_client *c = r->clients[0];
        for (uint32_t value = 1; value < 20; value++) {
            hold(c, value);
            rig_run(r, 3 * TICK_US); // up to one until it is sampled
            assert_int_equal(
                ((const ledger *)instep_client_view(c->client)->previous)->seats[0].held, value);
        }
        assert_in_range(status_of(c)->felt_delay_us, 1, 2 * TICK_US);
        stage_close(r);
    }
}

TEST(confirmed_hashes_are_the_same_with_it_on_or_off) {
    uint64_t hashes[2];
    for (int on = 0; on < 2; on++) {
        rig *r = stage_fill(stage_open(stage_config(2, 1)), "mobile");
        r->clients[0]->before_update = r->clients[1]->before_update = fidget;
        instep_client_set_predict(r->clients[0]->client, on);
        rig_run(r, SECONDS(20));
        assert_int_equal(status_of(r->clients[0])->rollbacks > 0, on);
        stage_end(r);
        hashes[on] = server_of(r)->hash;
        rig_destroy(r);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(it_steps_again_only_when_a_guess_was_wrong) {
    rig *r = predicting(2, "mobile", 2);
    rig_client *c = r->clients[0];
    c->before_update = fidget;
    const instep_client_info before = *status_of(c);
    rig_run(r, SECONDS(10));
    assert_int_equal(status_of(c)->late_inputs, before.late_inputs);
    assert_int_equal(status_of(c)->rollbacks, before.rollbacks);
    assert_in_range(status_of(c)->predicted_ticks - before.predicted_ticks, 595, 605);

    hold(r->clients[1], 8);
    rig_run(r, SECONDS(1));
    assert_int_equal(status_of(c)->rollbacks, before.rollbacks + 1);
    assert_int_equal(shown(c)->seats[1].held_tick, book_of(r)->seats[1].held_tick);
    stage_close(r);
}

TEST(past_its_depth_it_falls_back_to_delay) {
    rig *r = predicting(1, "extreme", 3);
    const instep_view *view = instep_client_view(r->clients[0]->client);
    assert_int_equal(view->tick - view->confirmed_tick, 24);
    assert_int_equal(shown(r->clients[0])->elapsed_us, view->tick * (TICK_US + 1));
    const instep_client_info *status = status_of(r->clients[0]);
    assert_in_range(status->input_delay_us - status->felt_delay_us, 22 * TICK_US, 24 * TICK_US);
    stage_close(r);
}

static rig_client *costly_client;

static void costly_step(void *state, const instep_tick *tick) {
    ledger_game.step(state, tick);
    costly_client->busy_us += 4 * MS;
}

static void watch_work(rig_client *c) {
    uint64_t *work = c->user; // the stopwatch at the last update, and the most in one
    work[1] = work[0] > 0 && c->busy_us - work[0] > work[1] ? c->busy_us - work[0] : work[1];
    work[0] = c->busy_us;
}

TEST(its_work_in_one_update_is_bounded_when_steps_are_costly) {
    instep_game costly = ledger_game;
    costly.step = costly_step;
    instep_client_config config = instep_client_config_default();
    config.game = &costly;
    config.predict = true;
    config.seat = 0;
    rig *r = stage_open(stage_config(2, 4));
    costly_client = stage_join(r, "mobile", config);
    stage_fill(r, "lan")->clients[1]->before_update = fidget;
    rig_run(r, SECONDS(5));
    uint64_t work[2] = {0};
    costly_client->user = work;
    costly_client->after_update = watch_work;
    rig_run(r, SECONDS(20));
    assert_true(status_of(costly_client)->rollbacks > 20);
    assert_in_range(work[1], 8 * MS, 32 * MS);
    assert_in_range(status_of(costly_client)->behind_ticks, 0, 15);
    stage_close(r);
}

static void count_effects(rig_client *c) {
    uint32_t *next_serial = c->user;
    for (const instep_effect *effect; (effect = instep_client_next_effect(c->client));) {
        assert_int_equal(effect->key, next_serial[effect->kind]++);
    }
}

TEST(each_effect_fires_once_and_our_own_at_once) {
    rig *r = predicting(2, "awful", 5);
    rig_client *c = r->clients[0];
    uint32_t next_serial[2] = {0};
    c->user = next_serial;
    c->after_update = count_effects;
    c->before_update = r->clients[1]->before_update = fidget;
    for (int i = 0; i < 30; i++) {
        instep_client_set_predict(c->client, i % 5 != 0);
        rig_run(r, SECONDS(1));
    }
    c->before_update = r->clients[1]->before_update = NULL;
    set_link(c, rig_link("mobile"));
    rig_run(r, SECONDS(10));
    assert_int_equal(next_serial[0], commands_sent(c));
    assert_int_equal(next_serial[1], commands_sent(r->clients[1]));
    assert_int_equal(command(c, next_serial[0], 0), INSTEP_OK);
    rig_run(r, 2 * TICK_US);
    assert_int_equal(next_serial[0], commands_sent(c) + 1);
    stage_close(r);
}

TEST(a_pause_shows_the_agreed_tick) {
    rig *r = predicting(1, "mobile", 6);
    instep_server_pause(r->server, true);
    rig_run(r, SECONDS(1));
    assert_int_equal(instep_client_view(r->clients[0]->client)->tick, server_of(r)->tick);
    stage_close(r);
}

TEST(the_confirmed_world_comes_before_prediction) {
    static const uint32_t costs_us[] = {2000, 5000, 7000, 9000, 13000};
    for (size_t i = 0; i < sizeof costs_us / sizeof costs_us[0]; i++) {
        rig *r = stage_open(stage_config(2, 1));
        instep_client_config config = instep_client_config_default();
        config.predict = true;
        rig_client *c = stage_join(r, "broadband", config);
        c->step_cost_us = costs_us[i];
        stage_fill(r, "broadband");
        c->before_update = r->clients[1]->before_update = fidget;
        for (int second = 0; second < 20; second++) {
            rig_run(r, SECOND);
            assert_in_range(server_of(r)->tick - status_of(c)->tick, 0, 15);
        }
        assert_int_equal(status_of(c)->predicted_ticks > 600, costs_us[i] <= 7000);
        stage_close(r);
    }
}

static uint32_t count_cost_warnings(rig_client *c) {
    uint32_t count = 0;
    for (const instep_event *event; (event = instep_client_next_event(c->client));) {
        count += event->kind == INSTEP_EVENT_WARNING && strstr(event->text, "prediction is off");
    }
    return count;
}

static uint64_t predicted_in_five_seconds(rig_client *c) {
    const uint64_t before = status_of(c)->predicted_ticks;
    rig_run(c->rig, SECONDS(5));
    return status_of(c)->predicted_ticks - before;
}

static void observe_slowly(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)user, (void)tick, (void)state, (void)hash;
    costly_client->busy_us += 7500;
}

TEST(it_pays_for_its_own_steps_only_and_says_once_that_they_cost_too_much) {
    rig *r = stage_open(stage_config(1, 1));
    instep_client_config config = instep_client_config_default();
    config.predict = true;
    config.observer.tick = observe_slowly;
    rig_client *c = costly_client = stage_join(r, "mobile", config);
    rig_run(r, SECONDS(10));
    for (uint32_t round = 0; round < 2; round++) {
        assert_in_range(predicted_in_five_seconds(c), 295, 330);
        assert_int_equal(count_cost_warnings(c), 0);

        c->step_cost_us = 5 * MS;
        rig_run(r, SECOND);
        assert_int_equal(predicted_in_five_seconds(c), 0);
        assert_int_equal(count_cost_warnings(c), round == 0);

        c->step_cost_us = 0;
        rig_run(r, SECONDS(4));
    }
    stage_close(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_input_shows_in_full_within_two_ticks_up_to_mobile),
        cmocka_unit_test(confirmed_hashes_are_the_same_with_it_on_or_off),
        cmocka_unit_test(it_steps_again_only_when_a_guess_was_wrong),
        cmocka_unit_test(past_its_depth_it_falls_back_to_delay),
        cmocka_unit_test(its_work_in_one_update_is_bounded_when_steps_are_costly),
        cmocka_unit_test(each_effect_fires_once_and_our_own_at_once),
        cmocka_unit_test(a_pause_shows_the_agreed_tick),
        cmocka_unit_test(the_confirmed_world_comes_before_prediction),
        cmocka_unit_test(it_pays_for_its_own_steps_only_and_says_once_that_they_cost_too_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
