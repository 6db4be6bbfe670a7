#include "tests/match/stage.h"

static uint32_t sent[2 * LEDGER_SEATS];

rig_config stage_config(uint32_t players, uint64_t seed) {
    rig_config config = rig_config_default(&ledger_game, players, seed);
    config.keep_logs = true;
    return config;
}

rig_config stage_heavy_config(uint32_t players, uint64_t seed) {
    static const instep_setting_value ballast = {"ballast", LEDGER_BALLAST};
    rig_config config = stage_config(players, seed);
    config.server.settings = &ballast;
    config.server.setting_count = 1;
    config.server.tick_rate = 20;
    return config;
}

rig *stage_open(rig_config config) {
    instep_error error = {0};
    memset(sent, 0, sizeof sent);
    rig *r = rig_create(&config, &error);
    assert_string_equal(error.message, "");
    return r;
}

rig_client *stage_join(rig *r, const char *profile, instep_client_config config) {
    const instep_link link = rig_link(profile);
    instep_error error = {0};
    rig_client *c = rig_add(r, config, &link, &error);
    assert_string_equal(error.message, "");
    return c;
}

rig *stage_fill(rig *r, const char *profile) {
    while (r->client_count < r->config.server.players) {
        instep_client_config config = instep_client_config_default();
        config.seat = r->client_count;
        stage_join(r, profile, config);
    }
    assert_true(rig_run_to_tick(r, r->config.server.tick_rate, SECONDS(60)));
    return r;
}

void assert_ended_with_server(const rig_client *c) {
    assert_string_equal(status_of(c)->error.message, "");
    assert_int_equal(status_of(c)->tick, server_of(c->rig)->tick);
    assert_int_equal(status_of(c)->hash, server_of(c->rig)->hash);
}

void stage_end(rig *r) {
    instep_server_stop(r->server);
    assert_true(rig_run_to_end(r, SECONDS(60)));
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_ENDED);
    assert_int_equal(book_of(r)->misordered, 0);
    for (uint32_t i = 0; i < r->client_count; i++) {
        const rig_client *c = r->clients[i];
        if (c->client) {
            assert_ended_with_server(c);
        }
    }
}

void stage_close(rig *r) {
    stage_end(r);
    rig_destroy(r);
}

const instep_client_info *status_of(const rig_client *c) {
    return instep_client_get_info(c->client);
}

const instep_server_info *server_of(const rig *r) {
    return instep_server_get_info(r->server);
}

const ledger *book_of(const rig *r) {
    return server_of(r)->state;
}

void set_link(rig_client *c, instep_link link) {
    assert_int_equal(instep_transport_set_link(c->transport, &link, NULL), INSTEP_OK);
}

instep_link dead_link(void) {
    instep_link link = instep_link_default();
    link.up.loss = link.down.loss = 1;
    return link;
}

void hold(rig_client *c, uint32_t value) {
    instep_client_hold(c->client, &(ledger_held){value});
}

instep_status command(rig_client *c, uint32_t serial, uint32_t filler) {
    static ledger_command order;
    order.serial = serial;
    order.filler_count = filler;
    return instep_client_command(c->client, &order, NULL);
}

uint32_t commands_sent(const rig_client *c) {
    return sent[c->index];
}

void fidget(rig_client *c) {
    instep_rng *rng = &c->rig->rng;
    if (instep_rng_below(rng, 10) == 0) {
        hold(c, (uint32_t)instep_rng_u64(rng));
    }
    if (instep_rng_below(rng, 20) == 0 && command(c, sent[c->index], 0) == INSTEP_OK) {
        sent[c->index]++;
    }
}

const instep_event *server_event(rig *r, instep_event_kind kind) {
    const instep_event *event;
    while ((event = instep_server_next_event(r->server)) && event->kind != kind) {
    }
    assert_non_null(event);
    return event;
}

const instep_event *client_event(rig_client *c, instep_event_kind kind) {
    const instep_event *event;
    while ((event = instep_client_next_event(c->client)) && event->kind != kind) {
    }
    assert_non_null(event);
    return event;
}

void assert_failed(const rig_client *c, instep_status status, const char *words) {
    assert_int_equal(status_of(c)->phase, INSTEP_PHASE_FAILED);
    assert_says(status_of(c)->error.message, words);
    assert_int_equal(status_of(c)->error.status, status);
}

uint64_t replay_hash(const memory_store *logs) {
    const memory_log *log = memory_store_find(logs, "match");
    assert_non_null(log);
    instep_replay_config config = instep_replay_config_default();
    config.game = &ledger_game;
    instep_replay *replay =
        instep_replay_open(memory_source(buffer_span(&log->bytes)), &config, NULL);
    assert_non_null(replay);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_false(instep_replay_get_info(replay)->truncated);
    const uint64_t hash = instep_replay_get_info(replay)->hash;
    instep_replay_close(replay);
    return hash;
}
