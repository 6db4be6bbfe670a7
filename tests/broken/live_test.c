// Faulty games, and games behind pointers, in real matches.
#include "tests/unit.h"

#include "inspect/diff.h"
#include "inspect/evidence.h"
#include "tests/broken/broken.h"
#include "tests/broken/chain.h"
#include "tools/rig/rig.h"

enum {
    LAST_TICK = 300,
    DRAWN_TICK = 100
};

static rig *host(const instep_game *game, const instep_setting_value *settings, uint32_t count) {
    rig_config config = rig_config_default(game, 1, 1);
    config.keep_logs = true;
    config.server.last_tick = LAST_TICK;
    config.server.settings = settings;
    config.server.setting_count = count;
    rig *r = rig_create(&config, NULL);
    assert_non_null(r);
    return r;
}

static rig_client *join(rig *r, instep_client_config config) {
    const instep_link link = rig_link("broadband");
    rig_client *c = rig_add(r, config, &link, NULL);
    assert_non_null(c);
    return c;
}

static void assert_ends_in_sync(const rig_client *c, uint64_t desyncs) {
    assert_true(rig_run_to_end(c->rig, 60 * SECOND));
    const instep_client_info *status = instep_client_get_info(c->client);
    assert_int_equal(status->tick, LAST_TICK);
    assert_int_equal(status->hash, instep_server_get_info(c->rig->server)->hash);
    assert_int_equal(status->desyncs, desyncs);
}

static log_file *open_desync(const memory_store *logs, evidence *out) {
    const memory_log *log = memory_store_find(logs, "desync-");
    assert_non_null(log);
    log_file *file = log_file_open(memory_source(buffer_span(&log->bytes)), NULL);
    assert_non_null(file);
    assert_int_equal(evidence_read(file, out, NULL), INSTEP_OK);
    return file;
}

static void assert_only_difference(const log_file *file, span a, span b, const char *path) {
    state_diff diff;
    assert_int_equal(diff_states(file->state, a, b, 1, &diff, NULL), INSTEP_OK);
    assert_int_equal(diff.total, 1);
    assert_string_equal(diff.entries->path, path);
    diff_free(&diff);
}

// Draws once with the fault, and so writes once.
static void draw(rig_client *self) {
    uint64_t *drawn_tick = self->user;
    const instep_view *view = instep_client_view(self->client);
    if (view && view->tick >= DRAWN_TICK && *drawn_tick == 0) {
        broken_draw(view->current, &instep_client_get_info(self->client)->setup, view->tick);
        *drawn_tick = view->tick;
    }
}

static void assert_shows_write(const memory_store *logs, uint64_t drawn_tick) {
    evidence e = {0};
    log_file *file = open_desync(logs, &e);
    assert_int_equal(e.record.tick, drawn_tick + 1);
    assert_non_null(e.record.client_before.data);
    assert_only_difference(file, e.record.agreed.state, e.record.client_before, "glow");
    evidence_free(&e);
    log_file_close(file);
}

TEST(write_from_drawing_code_is_recorded_as_a_write_outside_step) {
    const instep_setting_value fault = {"fault", FAULT_DRAWING_WRITES};
    rig *r = host(&broken_game, &fault, 1);
    rig_client *c = join(r, instep_client_config_default());
    uint64_t drawn_tick = 0;
    c->user = &drawn_tick;
    c->after_update = draw;
    assert_ends_in_sync(c, 1);
    assert_shows_write(&c->logs, drawn_tick);
    assert_shows_write(&r->server_logs, drawn_tick);
    rig_destroy(r);
}

TEST(list_that_overflows_ends_the_match_and_is_named) {
    const instep_setting_value fault = {"fault", FAULT_LIST_OVERFLOW};
    rig *r = host(&broken_game, &fault, 1);
    join(r, instep_client_config_default());
    assert_true(rig_run_to_end(r, 60 * SECOND));
    const instep_error *error = &instep_server_get_info(r->server)->error;
    assert_int_equal(error->status, INSTEP_ERROR_GAME);
    assert_says(error->message, "list motes holds 17");
    rig_destroy(r);
}

static void play_behind_pointers(const instep_game *game, const char *path) {
    rig *r = host(game, NULL, 0);
    instep_client_config config = instep_client_config_default();
    config.bot = config.predict = true;
    const rig_client *first = join(r, config);
    assert_true(rig_run_to_tick(r, 50, 60 * SECOND));
    config.corrupt_field = path;
    config.corrupt_tick = 150;
    const rig_client *late = join(r, config);
    assert_ends_in_sync(first, 0);
    assert_ends_in_sync(late, 1);

    evidence e = {0};
    log_file *file = open_desync(&late->logs, &e);
    assert_int_equal(e.record.tick, 150);
    assert_only_difference(file, e.record.server_state, e.record.client_state, path);
    evidence_free(&e);
    log_file_close(file);
    rig_destroy(r);
}

TEST(described_saves_join_late_predict_and_resync) {
    play_behind_pointers(&described_chain, "links[3]");
}

TEST(undescribed_saves_join_late_predict_and_resync) {
    play_behind_pointers(&undescribed_chain, "byte 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(write_from_drawing_code_is_recorded_as_a_write_outside_step),
        cmocka_unit_test(list_that_overflows_ends_the_match_and_is_named),
        cmocka_unit_test(described_saves_join_late_predict_and_resync),
        cmocka_unit_test(undescribed_saves_join_late_predict_and_resync)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
