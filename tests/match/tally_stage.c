#include "tests/match/tally_stage.h"

#include "inspect/evidence.h"

static unsigned shape;
static tally_copy *copies[TALLY_COPIES];

rig_config tally_config(unsigned traits, uint32_t players) {
    shape = traits;
    for (uint32_t i = 0; i < TALLY_COPIES; i++) {
        copies[i] = tally_make(i, traits);
    }
    rig_config config = stage_config(players, 1);
    config.server.relay = (traits & RELAYED) != 0;
    config.server.game = config.server.relay ? NULL : &copies[TALLY_COPIES - 1]->game;
    return config;
}

rig_client *tally_join(rig *r, const char *profile, instep_client_config config) {
    assert_in_range(r->client_count, 0, TALLY_COPIES - 2);
    config.game = &copies[r->client_count]->game;
    rig_client *c = stage_join(r, profile, config);
    c->before_update = config.spectate ? NULL : fidget;
    return c;
}

rig *tally_start(rig_config config, const char *profile) {
    rig *r = stage_open(config);
    while (r->client_count < config.server.players) {
        instep_client_config player = instep_client_config_default();
        player.seat = r->client_count;
        tally_join(r, profile, player);
    }
    assert_true(rig_run_to_tick(r, config.server.tick_rate, SECONDS(60)));
    return r;
}

tally_copy *copy_of(const rig_client *c) {
    return copies[c->index];
}

int desync_states(const memory_store *logs, const char *name) {
    const memory_log *log = memory_store_find(logs, name);
    assert_non_null(log);
    log_file *file = log_file_open(memory_source(buffer_span(&log->bytes)), NULL);
    assert_non_null(file);
    evidence found = {0};
    assert_int_equal(evidence_read(file, &found, NULL), INSTEP_OK);
    const desync_record *record = &found.record;
    assert_non_null(evidence_frame(record, record->tick));
    assert_true(!record->server_state.data ||
                !span_equal(record->server_state, record->client_state));
    const int count =
        !!record->agreed.state.data + !!record->server_state.data + !!record->client_state.data;
    evidence_free(&found);
    log_file_close(file);
    return count;
}

uint64_t tally_replay(const memory_store *logs) {
    const memory_log *log = memory_store_find(logs, "match");
    assert_non_null(log);
    // Not in globals, since every copy's may be in use.
    static instep_game game;
    game = copies[0]->game;
    game.single_world = copies[0]->game.single_world = false;
    copies[0]->lies = copies[0]->forgets = false;
    instep_replay_config config = instep_replay_config_default();
    config.game = &game;
    instep_error error = {0};
    instep_replay *replay =
        instep_replay_open(memory_source(buffer_span(&log->bytes)), &config, &error);
    assert_string_equal(error.message, "");
    instep_replay_verify(replay, UINT64_MAX, &error);
    assert_string_equal(error.message, "");
    assert_false(instep_replay_get_info(replay)->truncated);
    const uint64_t hash = instep_replay_get_info(replay)->hash;
    instep_replay_close(replay);
    copies[0]->game.single_world = (shape & TALLY_GLOBAL) != 0;
    return hash;
}

void tally_close(rig *r) {
    instep_server_stop(r->server);
    assert_true(rig_run_to_end(r, SECONDS(8)));
    assert_int_equal(server_of(r)->phase, INSTEP_PHASE_ENDED);
    assert_int_equal(server_of(r)->checked_tick, server_of(r)->tick);
    for (uint32_t i = 0; i < r->client_count; i++) {
        const rig_client *c = r->clients[i];
        if (c->client) {
            assert_ended_with_server(c);
            assert_true(status_of(c)->in_sync);
            if (status_of(c)->desyncs == 0) {
                assert_int_equal(tally_replay(&c->logs), server_of(r)->hash);
            }
        }
    }
    assert_int_equal(tally_replay(&r->server_logs), server_of(r)->hash);
    rig_destroy(r);
}
