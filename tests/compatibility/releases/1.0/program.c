// A program written against release 1.0, which calls every function that the release exports. It
// stands for its users' programs, so when it fails, mend the library and leave this file alone.
// Usage: program MODULE RACE_LOG
#define _DEFAULT_SOURCE

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <instep/instep.h>

#include "game.h"
#include "tests/unit.h"

enum {
    ROUND_US = 4000,
    MOST_ROUNDS = 30000,
    LAST_TICK = 90,
    QUEUE_PACKETS = 256
};

static const char *module_path, *log_path;

// Copies a struct to just before a page that cannot be touched. A library whose own version of the
// struct has grown then crashes if it reads or writes past the end of ours.
static void *fenced(const void *data, size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && size <= page);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    return memcpy(pages + page - size, data, size);
}

#define FENCED(variable) fenced(&(variable), sizeof(variable))

// A store and a source of our own, with room for one log ------------------------------------------

typedef struct log_in_memory {
    uint8_t bytes[1 << 16];
    size_t size;
    int closes;
} log_in_memory;

static instep_status write_log(void *user, const void *data, size_t size, instep_error *error) {
    log_in_memory *log = user;
    assert_non_null(error);
    assert_in_range(size, 0, sizeof log->bytes - log->size);
    memcpy(log->bytes + log->size, data, size);
    log->size += size;
    return INSTEP_OK;
}

static bool read_log(void *user, uint64_t offset, void *data, size_t size) {
    const log_in_memory *log = user;
    assert_in_range(offset + size, 0, log->size);
    memcpy(data, log->bytes + offset, size);
    return true;
}

static void close_log(void *user) {
    ((log_in_memory *)user)->closes++;
}

static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    assert_non_null(error);
    assert_string_equal(name, "match.instep");
    *sink = (instep_sink){user, write_log, close_log, "in memory"};
    return INSTEP_OK;
}

// A transport of our own, with only the members that are required ---------------------------------

typedef struct endpoint {
    struct endpoint *other;
    uint64_t peer; // what we call the other end
    uint8_t packets[QUEUE_PACKETS][INSTEP_MAX_PACKET_BYTES];
    size_t sizes[QUEUE_PACKETS];
    uint32_t arrived, taken;
} endpoint;

static bool receive_packet(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    endpoint *self = user;
    if (self->taken == self->arrived) {
        return false;
    }
    const uint32_t slot = self->taken++ % QUEUE_PACKETS;
    *packet = (instep_packet){self->peer, 1, self->packets[slot], self->sizes[slot]};
    return true;
}

static void send_packet(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    const endpoint *self = user;
    assert_int_equal(peer, self->peer);
    assert_in_range(size, 1, INSTEP_MAX_PACKET_BYTES);
    const uint32_t slot = self->other->arrived++ % QUEUE_PACKETS;
    memcpy(self->other->packets[slot], data, size);
    self->other->sizes[slot] = size;
}

static instep_transport *transport_of(endpoint *end) {
    const instep_transport transport = {
        .size = sizeof transport, .user = end, .receive = receive_packet, .send = send_packet};
    return FENCED(transport);
}

// A match of one player ---------------------------------------------------------------------------

typedef struct match {
    const instep_game *game;
    instep_transport *server_transport, *client_transport;
    instep_network *network; // if the transports are its own
    bool bot;
    instep_store logs;

    instep_server *server;
    instep_client *client;
    uint64_t now_us, observed_tick;
    uint32_t server_events, client_events; // a bit for each kind that has come
    uint32_t effects;
} match;

static void observe(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    (void)hash;
    assert_int_equal(tick->number, ++((match *)user)->observed_tick);
}

static void create_server(match *m) {
    const instep_server_config defaults = instep_server_config_default();
    instep_server_config *config = FENCED(defaults);
    instep_server_config_init(config, sizeof *config);
    config->game = m->game;
    config->transport = m->server_transport;
    config->logs = m->logs;
    config->settings = &(instep_setting_value){"speed", 20};
    config->setting_count = 1;
    config->password = "sesame";
    config->observer = (instep_observer){m, observe};
    config->machine = instep_machine_default();
    m->server = instep_server_create(config, NULL);
    assert_non_null(m->server);
}

static void create_client(match *m) {
    const instep_client_config defaults = instep_client_config_default();
    instep_client_config *config = FENCED(defaults);
    instep_client_config_init(config, sizeof *config);
    config->game = m->game;
    config->transport = m->client_transport;
    config->name = "Red";
    config->seat = 1;
    config->password = "sesame";
    config->bot = m->bot;
    m->client = instep_client_create(config, NULL);
    assert_non_null(m->client);
}

static uint32_t bit_of(instep_event_kind kind) {
    return kind <= INSTEP_EVENT_FAILED ? 1u << kind : 0;
}

static void update(match *m) {
    m->now_us += ROUND_US;
    assert_in_range(m->now_us / ROUND_US, 0, MOST_ROUNDS);
    if (m->network) {
        instep_network_advance(m->network, m->now_us);
    }
    instep_transport_wait(m->server_transport, 200);
    instep_server_update(m->server, m->now_us);
    instep_client_update(m->client, m->now_us);
    for (const instep_event *event; (event = instep_server_next_event(m->server));) {
        m->server_events |= bit_of(event->kind);
    }
    for (const instep_event *event; (event = instep_client_next_event(m->client));) {
        m->client_events |= bit_of(event->kind);
    }
    for (const instep_effect *effect; (effect = instep_client_next_effect(m->client));) {
        m->effects += effect->kind == RACE_EFFECT_BOOST && effect->value == 1;
    }
}

static void run_to_phase(match *m, instep_phase phase) {
    while (instep_client_get_info(m->client)->phase != phase) {
        assert_string_equal(instep_client_get_info(m->client)->error.message, "");
        update(m);
    }
}

static void run_to_tick(match *m, uint64_t tick) {
    while (instep_client_get_info(m->client)->tick < tick) {
        update(m);
    }
}

static void begin(match *m) {
    create_server(m);
    create_client(m);
    run_to_phase(m, INSTEP_PHASE_LOBBY);
    instep_server_start(m->server);
    run_to_tick(m, 1);
}

// Stops the server and frees both sides. Returns the final hash.
static uint64_t finish(match *m) {
    const instep_server_info *server = instep_server_get_info(m->server);
    instep_server_stop(m->server);
    while (!instep_phase_is_over(server->phase)) {
        update(m);
    }
    assert_int_equal(server->phase, INSTEP_PHASE_ENDED);
    assert_int_equal(server->tick, m->observed_tick);
    assert_int_equal(server->desyncs, 0);
    const uint64_t hash = server->hash;
    instep_client_destroy(m->client);
    instep_server_destroy(m->server);
    return hash;
}

// Plays a whole match, with input, prediction and a pause. Returns the final hash.
static uint64_t play(match *m) {
    begin(m);
    if (!m->bot) {
        instep_client_hold(m->client, &(race_held){true});
        assert_int_equal(instep_client_command(m->client, &(race_command){3}, NULL), INSTEP_OK);
    }
    instep_client_set_predict(m->client, true);
    instep_client_set_loop(m->client, INSTEP_LOOP_FIXED);
    run_to_tick(m, LAST_TICK);
    assert_int_equal(instep_client_pause(m->client, true, NULL), INSTEP_OK);
    run_to_phase(m, INSTEP_PHASE_PAUSED);

    const instep_client_info *client = instep_client_get_info(m->client);
    const instep_server_info *server = instep_server_get_info(m->server);
    const instep_view *view = instep_client_view(m->client);
    const race *shown = view->confirmed;
    assert_int_equal(client->paused_by, 1);
    assert_int_equal(client->hash, server->hash);
    assert_int_equal(client->setup.settings[0], 20);
    assert_true(client->traffic.bytes_sent > 0 && server->traffic.bytes_received > 0);
    assert_int_equal(view->confirmed_tick, server->tick);
    assert_string_equal(view->seats[1].name, "Red");
    assert_true(shown->runners[0].pos.x > 0 && shown->boosts[1] >= 3 && m->effects > 0);

    instep_server_pause(m->server, false);
    run_to_phase(m, INSTEP_PHASE_PLAYING);
    const uint64_t hash = finish(m);
    const uint32_t expected = bit_of(INSTEP_EVENT_ADMITTED) | bit_of(INSTEP_EVENT_STARTED) |
                              bit_of(INSTEP_EVENT_JOINED) | bit_of(INSTEP_EVENT_PAUSED) |
                              bit_of(INSTEP_EVENT_RESUMED) | bit_of(INSTEP_EVENT_ENDED);
    assert_int_equal(m->server_events & m->client_events & expected, expected);
    return hash;
}

static instep_replay *open_replay(instep_source source, const instep_game *game) {
    const instep_replay_config defaults = instep_replay_config_default();
    instep_replay_config *config = FENCED(defaults);
    instep_replay_config_init(config, sizeof *config);
    config->games = (const instep_game *[]){game, NULL};
    instep_replay *replay = instep_replay_open(source, config, NULL);
    assert_non_null(replay);
    return replay;
}

static uint64_t final_hash_of(instep_source source, const instep_game *game) {
    instep_replay *replay = open_replay(source, game);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_false(instep_replay_get_info(replay)->truncated);
    const uint64_t hash = instep_replay_get_info(replay)->hash;
    instep_replay_close(replay);
    return hash;
}

static instep_source source_of(const char *path) {
    instep_source source;
    assert_int_equal(instep_source_file(path, &source, NULL), INSTEP_OK);
    return source;
}

// The tests ---------------------------------------------------------------------------------------

TEST(a_match_plays_over_our_own_transport_into_our_own_store) {
    static endpoint server_end, client_end;
    static log_in_memory log;
    server_end.other = &client_end;
    server_end.peer = 77;
    client_end.other = &server_end;
    match m = {.game = FENCED(race_game),
               .server_transport = transport_of(&server_end),
               .client_transport = transport_of(&client_end),
               .logs = {&log, open_log}};
    const uint64_t hash = play(&m);
    assert_int_equal(final_hash_of((instep_source){&log, log.size, read_log, close_log}, m.game),
                     hash);
    assert_int_equal(log.closes, 2);
}

TEST(a_bot_plays_a_game_that_saves_itself_over_a_bad_link_in_memory) {
    const instep_link perfect = instep_link_default();
    instep_link *link = FENCED(perfect);
    instep_link_init(link, sizeof *link);
    match m = {.game = FENCED(saved_race_game), .network = instep_network_create(), .bot = true};
    m.server_transport = instep_network_listen(m.network, NULL);
    m.client_transport = instep_network_connect(m.network, link, NULL);
    assert_int_equal(instep_link_profile(link, "mobile", NULL), INSTEP_OK);
    assert_int_equal(instep_transport_set_link(m.client_transport, link, NULL), INSTEP_OK);
    play(&m);
    instep_transport_destroy(m.client_transport);
    instep_transport_destroy(m.server_transport);
    instep_network_destroy(m.network);
}

TEST(a_module_is_joined_and_left_over_enet_and_logged_to_a_folder) {
    instep_module *module = instep_module_open(module_path, NULL);
    assert_non_null(module);
    char folder[] = "logs-XXXXXX";
    assert_non_null(mkdtemp(folder));
    uint16_t port = 0;
    match m = {.game = instep_module_game(module),
               .server_transport = instep_enet_listen("127.0.0.1", &port, 8, NULL),
               .logs = instep_store_folder(folder)};
    char text[INSTEP_MAX_PATH_BYTES];
    snprintf(text, sizeof text, "127.0.0.1:%u", port);
    m.client_transport = instep_enet_connect(text, NULL, NULL);
    begin(&m);
    instep_client_leave(m.client);
    run_to_phase(&m, INSTEP_PHASE_ENDED);
    const uint64_t hash = finish(&m);
    instep_transport_destroy(m.client_transport);
    instep_transport_destroy(m.server_transport);

    snprintf(text, sizeof text, "%s/match.instep", folder);
    assert_int_equal(final_hash_of(source_of(text), m.game), hash);
    instep_module_close(module);
    assert_int_equal(remove(text), 0);
    assert_int_equal(remove(folder), 0);
}

TEST(a_log_that_the_release_wrote_of_this_game_replays) {
    assert_int_equal(final_hash_of(source_of(log_path), &race_game), UINT64_C(0x8e7805192bd0f2d5));
    instep_replay *replay = open_replay(source_of(log_path), &race_game);
    assert_int_equal(instep_replay_seek(replay, 119, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_step(replay, NULL), INSTEP_OK);
    assert_int_equal(instep_replay_last_step(replay)->number, 120);
    assert_int_equal(((const race *)instep_replay_view(replay, 1)->current)->runners_count, 2);
    assert_int_equal(instep_replay_step(replay, NULL), INSTEP_ERROR_END);
    instep_replay_close(replay);
}

TEST(the_defaults_are_those_of_the_release) {
    const instep_server_config server = instep_server_config_default();
    assert_true(server.size == sizeof server && server.seed == 1 && server.tick_rate == 60);
    assert_true(server.players == 2 && server.max_players == 0 && server.max_spectators == 16);
    assert_true(server.last_tick == 0 && server.late == INSTEP_LATE_PROCEED);
    assert_true(server.players_may_pause && server.seat_hold_s == 900);
    assert_true(server.history_bytes == 128 << 20 && !server.logs.open);

    const instep_client_config client = instep_client_config_default();
    assert_true(client.size == sizeof client && client.seat == INSTEP_NO_SEAT);
    assert_true(!client.spectate && !client.bot && !client.predict);
    assert_true(client.delay_ticks == INSTEP_DELAY_AUTO && client.max_predict_ticks == 24);
    assert_true(client.max_work_us == 50000 && client.give_up_s == 30);
    assert_true(client.loop == INSTEP_LOOP_FIXED && instep_link_default().queue_us == 500000);
}

// Checks that `name`, an expression in `i`, gives these words as `i` counts from 0.
#define assert_names(name, ...)                                                                    \
    do {                                                                                           \
        static const char *const words[] = {__VA_ARGS__};                                          \
        for (uint32_t i = 0; i < sizeof words / sizeof *words; i++) {                              \
            assert_string_equal(name, words[i]);                                                   \
        }                                                                                          \
    } while (0)

TEST(the_fixed_names_are_those_of_the_release) {
    assert_names(instep_status_name((instep_status)i), "ok", "argument", "limit", "memory", "busy",
                 "game", "other-game", "version", "file", "damaged", "network", "no-server",
                 "password", "full", "refused", "server-lost", "desync", "end");
    assert_names(instep_event_name((instep_event_kind)i), "admitted", "refused", "dropped",
                 "departed", "started", "joined", "away", "back", "left", "paused", "resumed",
                 "desync", "desync-saved", "resynced", "reconnecting", "reconnected", "warning",
                 "ended", "failed");
    assert_names(instep_loop_name((instep_loop)i), "fixed", "do-nothing", "delta");
    assert_names(instep_link_profile_name(i), "lan", "broadband", "wifi", "mobile", "awful",
                 "extreme");
    assert_memory_equal(instep_version(), "1.", 2);
}

TEST(an_error_has_its_status_and_a_message) {
    instep_game game = race_game;
    game.step = NULL;
    const instep_error none = {0};
    instep_error *error = FENCED(none);
    assert_int_equal(instep_game_check(&game, error), INSTEP_ERROR_GAME);
    assert_int_equal(error->status, INSTEP_ERROR_GAME);
    assert_says(error->message, "step");
}

TEST(the_clock_and_a_loop_without_a_match_work) {
    const uint64_t start_us = instep_now_us();
    instep_sleep_us(1000);
    assert_true(instep_now_us() > start_us);

    instep_timestep pace = instep_timestep_start(INSTEP_LOOP_FIXED, 50);
    const instep_steps due = instep_timestep_advance(&pace, 70000);
    assert_true(due.count == 3 && due.dt_us == 20000 && pace.ticks == 3);
    assert_near(due.blend, 0.5, 0.001);
}

int main(int count, char **arguments) {
    if (count != 3) {
        return 2;
    }
    module_path = arguments[1];
    log_path = arguments[2];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_plays_over_our_own_transport_into_our_own_store),
        cmocka_unit_test(a_bot_plays_a_game_that_saves_itself_over_a_bad_link_in_memory),
        cmocka_unit_test(a_module_is_joined_and_left_over_enet_and_logged_to_a_folder),
        cmocka_unit_test(a_log_that_the_release_wrote_of_this_game_replays),
        cmocka_unit_test(the_defaults_are_those_of_the_release),
        cmocka_unit_test(the_fixed_names_are_those_of_the_release),
        cmocka_unit_test(an_error_has_its_status_and_a_message),
        cmocka_unit_test(the_clock_and_a_loop_without_a_match_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
