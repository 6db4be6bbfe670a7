// A real server with one honest client, and peers that do whatever the script says. The honest
// client must never notice, and the server's books must always add up. A relay has two honest
// players, since it can only trust a majority.
#include "client/core/client.h"
#include "client/core/match/match.h"
#include "log/pack.h"
#include "net/network.h"
#include "server/core/room/session.h"
#include "server/core/server.h"
#include "tests/fuzz/actor.h"
#include "tests/match/ledger.h"
#include "tools/rig/rig.h"

enum {
    PEERS = 4,
    SEATS = 3,
    SPECTATORS = 2,
    BEAT_US = 50 * MS,
    SHORT_HISTORY_BYTES = 2000,
    MOST_BEATS = 1500,
    MOST_OPERATIONS = 400
};

// A script starts with the game's shape, a byte of these, the ballast, the last tick and the tick
// of overflow.
enum {
    WITH_WAITING = 1,
    WITH_PASSWORD = 2,
    WITHOUT_PAUSING = 4,
    WITH_LOBBY = 8,
    WITH_SHORT_HISTORY = 16,
    WITH_SMALL_DISK = 32,
    WITH_FAST_TICKS = 64,
    WITH_WRAPPING_CLOCK = 128
};

// Operations are for the peer that was picked last.
enum {
    PICK = ACT_COUNT, // peer
    HELLO,            // how far its version is off
    JOIN,             // JOIN_ flags, seat + 1, span: the name
    PING,             // whether it says that it is lost
    ENTER,            // the whole handshake; operands as for JOIN
    MOVE,             // host: it becomes a new connection
    CROWD,            // hosts, connections from each
    INPUT,            // held value, the root of the command's size, ticks ahead + 128
    PLAY,             // whether it labels input by itself from now on
    DESYNC,           // ticks ago, ticks since it agreed, loop + 4 if it is a tie
    EVIDENCE,         // ticks after its report, two spans
    RUN,              // beats
    SUSPEND,          // the logarithm of the time for which the server and the honest client stop
    CALL,             // which function of the server
    HASHES,           // ticks ago, count, bits to flip
    VOTE,             // 1 to give each true hash by itself from now on, 2 for false ones
    DONATE,           // DONATE_ flags, ticks after the one that it was asked for
    ASK,              // need, how far its count of snapshots is off
    LATECOMER,        // an honest spectator joins
    OPERATIONS
};

enum {
    DONATE_SPOILED = 1,
    DONATE_MISSING = 2,
    DONATE_CUT_SHORT = 4
};

enum {
    JOIN_WATCHING = 1,
    JOIN_WITH_TOKEN = 2,
    JOIN_WRONG_PASSWORD = 4,
    JOIN_OTHER_RULES = 8,
    JOIN_SAME_KEYS = 16,
    JOIN_OTHER_CONTENT = 32 // with a description of one whole piece and three bytes
};

typedef struct peer {
    actor actor;
    instep_token token;
    bool plays;
    uint8_t votes;
    uint64_t reported_tick, voted_end;
} peer;

typedef struct trial {
    rig *rig;
    rig_client *honest, *latecomer;
    bool has_ledger;
    buffer hashes;     // the honest client's, from tick 1
    uint32_t commands; // that the honest client has sent
    peer peers[PEERS];
    peer *picked;
    uint32_t beats;
} trial;

// What the last trial came to, which shows that a seed still does what it was written for.
static struct { uint32_t malformed, desyncs, logs, passed_over, latecomer_steps; } outcome;

static const session *session_of(const trial *t, const peer *p) {
    const tunnel *own = tunnels_find(&t->rig->server->room.tunnels, p->actor.hand.offer.tunnel);
    return own ? own->session : NULL;
}

static int64_t now_of(const trial *t) {
    return (int64_t)t->rig->now_us;
}

// Invariants ----------------------------------------------------------------------------------

static void check_memory(const instep_server *server, const session *s) {
    const size_t bulk_bytes = match_bulk_limit(&server->match);
    const channel *c = s->channel;
    REQUIRE(outbox_backlog(&c->out[LANE_LIVE]) <= 2 * STREAM_WINDOW_BYTES);
    REQUIRE(outbox_backlog(&c->out[LANE_BULK]) <= 2 * bulk_bytes);
    REQUIRE(fifo_size(&c->in[LANE_LIVE].data) <=
            STREAM_WINDOW_BYTES + 2 * INSTEP_MAX_COMMAND_BYTES);
    REQUIRE(fifo_size(&c->in[LANE_BULK].data) <= 3 * STREAM_WINDOW_BYTES + bulk_bytes);
}

static void check_relay(const match *m) {
    const uint64_t unchecked = m->tick + 1 - m->referee->frames.checked_end;
    for (uint32_t i = 0; i < SEATS; i++) {
        REQUIRE(fifo_size(&m->relay->votes.at[i].ballots) <= unchecked * 2 * sizeof(uint64_t));
    }
    REQUIRE(unchecked <= 2 * (uint64_t)VOTE_WAIT_S * match_tick_rate(m));
}

static void check_books(const instep_server *server) {
    if (server->match.relay) {
        check_relay(&server->match);
    }
    uint32_t spectators = 0;
    uint32_t owners[SEATS] = {0};
    EACH_SESSION(&server->room, s) {
        if (s->state != SESSION_ENDED) {
            *(s->seat == INSTEP_NO_SEAT ? &spectators : &owners[s->seat]) += 1;
            REQUIRE(s->tunnel->session == s);
            REQUIRE(!s->tunnel->connection || s->tunnel->connection->tunnel == s->tunnel);
            check_memory(server, s);
        }
    }
    const connections *peers = &server->room.connections;
    REQUIRE(peers->unused[CONNECTION_STRANGER].count <= peers->most_unused);
    REQUIRE(server->room.tunnels.unjoined.count <= peers->most_unused + SEATS + SPECTATORS + 1);
    uint32_t players = 0;
    for (uint32_t i = 0; i < SEATS; i++) {
        const seat *place = &server->match.seats.at[i];
        players += place->state != SEAT_FREE;
        REQUIRE(owners[i] == (place->state != SEAT_FREE && place->state != SEAT_LEAVING));
        REQUIRE(place->commands.bytes <= 2 * MAX_PENDING_COMMAND_BYTES);
        REQUIRE(place->helds.count <= 2 * MAX_PENDING_HELDS);
    }
    REQUIRE(players == server->info.seats_taken);
    REQUIRE(spectators == server->info.spectators && spectators <= SPECTATORS);
}

static bool game_broke(const trial *t) {
    const instep_server_info *info = instep_server_get_info(t->rig->server);
    return info->error.status != INSTEP_OK && (int64_t)info->tick + 1 == info->setup.settings[1];
}

static void check(trial *t) {
    instep_server *server = t->rig->server;
    for (const instep_event *event; (event = instep_server_next_event(server));) {
        require_sound_event(event, SEATS);
        outcome.malformed += strstr(event->text, "malformed") != NULL;
        outcome.passed_over += strstr(event->text, "passed over") != NULL;
        outcome.desyncs += event->kind == INSTEP_EVENT_DESYNC;
        outcome.logs += event->kind == INSTEP_EVENT_DESYNC_SAVED;
    }
    require_sound_seats(server->info.seats, SEATS);
    if (!instep_phase_is_over(server->info.phase) && server->rules) {
        check_books(server);
    }
    REQUIRE(game_broke(t) || server->info.error.status == INSTEP_OK);
    for (uint32_t i = 0; i < t->rig->client_count; i++) {
        const rig_client *c = t->rig->clients[i];
        const instep_client_info *honest = instep_client_get_info(c->client);
        REQUIRE(honest->desyncs == 0);
        REQUIRE(game_broke(t) || c == t->latecomer || honest->error.status == INSTEP_OK);
    }
}

// Peers ---------------------------------------------------------------------------------------

static void send_target(trial *t, peer *p, int ahead) {
    const uint64_t tick = t->rig->server->info.tick + (uint64_t)ahead;
    message_put_numbers(channel_stream(p->actor.channel, LANE_LIVE), UP_TARGET, 1, &tick);
}

static uint64_t true_hash(const trial *t, uint64_t tick) {
    uint64_t hash = 0;
    if (tick > 0 && tick <= t->hashes.size / sizeof hash) {
        memcpy(&hash, t->hashes.data + (tick - 1) * sizeof hash, sizeof hash);
    }
    return hash;
}

static void put_hashes(trial *t, peer *p, uint64_t first, uint64_t count, uint8_t bits) {
    buffer hashes = {0};
    for (uint64_t i = 0; i < count; i++) {
        put_uint(&hashes, true_hash(t, first + i) ^ bits, sizeof(uint64_t));
    }
    up_put(channel_stream(p->actor.channel, LANE_LIVE),
           &(up_message){UP_HASHES, .hashes = {first, buffer_span(&hashes)}});
    buffer_free(&hashes);
}

static void vote_on_new_ticks(trial *t, peer *p) {
    const uint64_t end = 1 + t->hashes.size / sizeof(uint64_t);
    const uint64_t first = max_u64(max_u64(p->voted_end, 1), sub_or_zero(end, 100));
    if (first < end) {
        put_hashes(t, p, first, end - first, p->votes - 1);
        p->voted_end = end;
    }
}

static void beat(trial *t, peer *p) {
    control message;
    while (actor_hear(&p->actor, &message, now_of(t))) {
        if (message.kind == CONTROL_CHALLENGE && message.challenge != 0) {
            actor_say_sealed(&p->actor,
                             &(control){.kind = CONTROL_PING, .challenge = message.challenge});
        }
    }
    if (session_of(t, p)) {
        p->token = session_of(t, p)->token;
    }
    if (p->actor.channel->status.heard && p->actor.lose_out != UINT8_MAX) {
        if (p->plays) {
            send_target(t, p, 4);
        }
        if (p->votes) {
            vote_on_new_ticks(t, p);
        }
        actor_send(&p->actor, now_of(t));
    }
}

static void play_honestly(trial *t) {
    static ledger_command command;
    command.serial = t->commands;
    instep_client_hold(t->honest->client, &(ledger_held){t->beats / 4});
    if (t->beats % 8 == 0) {
        t->commands += instep_client_command(t->honest->client, &command, NULL) == INSTEP_OK;
    }
}

static void run(trial *t, uint32_t beats) {
    for (; beats > 0 && t->beats < MOST_BEATS; beats--, t->beats++) {
        for (peer *p = t->peers; p < t->peers + PEERS; p++) {
            beat(t, p);
        }
        play_honestly(t);
        rig_run(t->rig, BEAT_US);
        check(t);
    }
}

static void say_hello(peer *p, uint32_t off) {
    handshake hello = hand_hello(&p->actor.hand);
    hello.version += off;
    actor_say(&p->actor, &hello);
}

static void say_join(trial *t, peer *p, reader *script) {
    const uint8_t flags = get_byte(script);
    if (!(flags & JOIN_SAME_KEYS)) {
        actor_restart(&p->actor, instep_rng_u64(&t->rig->rng), now_of(t));
        say_hello(p, 0);
        run(t, 2);
    }
    join_request join = {.game = summary_of(t->rig->server->rules)};
    join.spectate = (flags & JOIN_WATCHING) != 0;
    join.token = flags & JOIN_WITH_TOKEN ? p->token : (instep_token){0};
    join.game.identity.rules_version += (flags & JOIN_OTHER_RULES) != 0;
    join.game.content_digest ^= flags & JOIN_OTHER_CONTENT;
    join.description_size = DESCRIPTION_PIECE_BYTES + 3;
    join.seat = (uint32_t)get_byte(script) - 1;
    const span name = get_span(script);
    memcpy(join.name, name.data, (size_t)min_u64(name.size, INSTEP_MAX_NAME_BYTES));
    password_key key;
    password_key_make(flags & JOIN_WRONG_PASSWORD ? "wrong" : "right", &key, NULL);
    join.proof = password_proof(&key, &p->actor.hand.hash);
    actor_say_sealed(&p->actor, &(control){.kind = CONTROL_JOIN, .join = join});
}

// The server takes each hello at once, since a change of peer loses what is on its way.
static void crowd(trial *t, peer *p, reader *script) {
    const uint32_t hosts = get_byte(script) % 8;
    const uint32_t each = get_byte(script) % 80;
    for (uint32_t i = 0; i < hosts * each && p->actor.budget > 0; i++, p->actor.budget -= 20) {
        network_change_peer(p->actor.link);
        network_set_host(p->actor.link, 1000 + i / each);
        say_hello(p, 0);
        instep_server_update(t->rig->server, t->rig->config.clock_start_us + t->rig->now_us);
    }
}

static void send_input(trial *t, peer *p, reader *script) {
    static const uint8_t zeros[2 * INSTEP_MAX_COMMAND_BYTES];
    buffer *out = channel_stream(p->actor.channel, LANE_LIVE);
    message_put(out, UP_HELD, (span){(const uint8_t[]){get_byte(script), 0, 0, 0}, 4});
    const size_t root = get_byte(script) % 92;
    if (root > 0) {
        message_put_head(out, UP_COMMAND, 8 + root * root);
        put_uint(out, 0, 4);
        put_uint(out, root * root, 4);
        put_bytes(out, zeros, root * root);
    }
    send_target(t, p, get_byte(script) - 128);
}

static void report_desync(trial *t, peer *p, reader *script) {
    p->reported_tick = sub_or_zero(t->rig->server->info.tick, get_byte(script));
    const uint64_t agreed_tick = sub_or_zero(p->reported_tick, get_byte(script));
    const uint8_t how = get_byte(script);
    const uint64_t report[] = {p->reported_tick, agreed_tick, how % 4, how / 4 % 2};
    message_put_numbers(channel_stream(p->actor.channel, LANE_LIVE), UP_DESYNC, 4, report);
}

static void send_hashes(trial *t, peer *p, reader *script) {
    const uint64_t first = sub_or_zero(t->rig->server->info.tick, get_byte(script));
    const uint8_t count = get_byte(script);
    put_hashes(t, p, first, count, get_byte(script));
}

static void ask_for_snapshot(trial *t, peer *p, reader *script) {
    const session *own = session_of(t, p);
    const uint64_t need = get_byte(script) % 4;
    const uint64_t request[] = {(own ? own->snapshots : 0) + get_byte(script) / 64, need};
    message_put_numbers(channel_stream(p->actor.channel, LANE_LIVE), UP_SNAPSHOT, 2, request);
}

// That of the newest state which a relay is waiting for.
static uint64_t wanted_tick(const instep_server *server) {
    uint64_t tick = 0;
    for (size_t i = 0; server->match.relay && i < MOST_DONATIONS; i++) {
        const donation *gift = &server->match.relay->donations.at[i];
        tick = gift->in_use && gift->answer == STATE_PENDING ? max_u64(tick, gift->tick) : tick;
    }
    return tick;
}

static void donate(trial *t, peer *p, reader *script) {
    const uint8_t flags = get_byte(script);
    const uint64_t tick = wanted_tick(t->rig->server) + get_byte(script) / 64;
    const client_match *honest = client_current_match(t->honest->client);
    const span kept = t->rig->server->match.relay
                          ? history_snapshot(&honest->sim.checks.history, tick).state
                          : (span){0};
    buffer state = {0}, packed = {0};
    put_bytes(&state, kept.data, kept.size);
    if (state.size > 0) {
        state.data[0] ^= flags & DONATE_SPOILED;
        state.size -= (flags & DONATE_CUT_SHORT) != 0;
    }
    pack_put(&packed, flags & DONATE_MISSING ? (span){0} : buffer_span(&state));
    up_put(channel_stream(p->actor.channel, LANE_BULK),
           &(up_message){UP_DONATION, .evidence = {tick, buffer_span(&packed)}});
    buffer_free(&state);
    buffer_free(&packed);
    p->actor.budget -= 500;
}

static void count_step(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)user, (void)tick, (void)state, (void)hash;
    outcome.latecomer_steps++;
}

static void add_latecomer(trial *t) {
    if (!t->latecomer) {
        instep_client_config config = instep_client_config_default();
        config.game = instep_client_get_info(t->honest->client)->game;
        config.password = "right";
        config.spectate = true;
        config.observer.tick = count_step;
        t->latecomer = rig_add(t->rig, config, NULL, NULL);
        REQUIRE(t->latecomer);
    }
}

static void send_evidence(peer *p, reader *script) {
    buffer body = {0};
    put_varint(&body, p->reported_tick + get_byte(script));
    pack_put(&body, get_span(script));
    pack_put(&body, get_span(script));
    message_put(channel_stream(p->actor.channel, LANE_BULK), UP_EVIDENCE, buffer_span(&body));
    buffer_free(&body);
    p->actor.budget -= 500;
}

// Up to 19 hours, which is within the reach of the clock on the wire.
static void suspend(trial *t, uint8_t logarithm) {
    const uint64_t duration_us = UINT64_C(1) << (logarithm % 37);
    t->rig->server_frozen_until_us = t->rig->now_us + duration_us;
    for (uint32_t i = 0; i < t->rig->client_count; i++) {
        t->rig->clients[i]->frozen_until_us = t->rig->server_frozen_until_us;
    }
    rig_run(t->rig, duration_us);
    run(t, 4);
}

static void call(instep_server *server, uint8_t which) {
    if (which % 4 < 2) {
        instep_server_pause(server, which % 4 == 1);
    } else if (which == UINT8_MAX) {
        instep_server_stop(server);
    } else {
        instep_server_start(server);
    }
}

static void operate(trial *t, peer *p, reader *script) {
    const unsigned operation = get_byte(script) % OPERATIONS;
    switch (operation) {
    case PICK:
        t->picked = &t->peers[get_byte(script) % PEERS];
        break;
    case HELLO:
        say_hello(p, get_byte(script));
        break;
    case JOIN:
        say_join(t, p, script);
        break;
    case PING:
        actor_say_sealed(&p->actor, &(control){.kind = CONTROL_PING, .lost = get_byte(script) % 2});
        break;
    case ENTER:
        network_change_peer(p->actor.link);
        say_join(t, p, script);
        up_put(channel_stream(p->actor.channel, LANE_LIVE), &(up_message){.kind = UP_LOADED});
        run(t, 3);
        break;
    case MOVE:
        network_change_peer(p->actor.link);
        network_set_host(p->actor.link, 1000 + get_byte(script) % 8);
        break;
    case CROWD:
        crowd(t, p, script);
        break;
    case INPUT:
        send_input(t, p, script);
        break;
    case PLAY:
        p->plays = get_byte(script) % 2;
        break;
    case DESYNC:
        report_desync(t, p, script);
        break;
    case EVIDENCE:
        send_evidence(p, script);
        break;
    case RUN:
        run(t, get_byte(script));
        break;
    case SUSPEND:
        suspend(t, get_byte(script));
        break;
    case CALL:
        call(t->rig->server, get_byte(script));
        break;
    case HASHES:
        send_hashes(t, p, script);
        break;
    case VOTE:
        p->votes = get_byte(script) % 3;
        break;
    case DONATE:
        donate(t, p, script);
        break;
    case ASK:
        ask_for_snapshot(t, p, script);
        break;
    case LATECOMER:
        add_latecomer(t);
        break;
    default:
        actor_do(&p->actor, (act)operation, script, now_of(t));
    }
}

// A whole trial -------------------------------------------------------------------------------

static void note_hash(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)tick, (void)state;
    put_bytes(&((trial *)user)->hashes, &hash, sizeof hash);
}

static void add_honest_player(trial *t, const instep_game *game) {
    instep_client_config config = instep_client_config_default();
    config.game = game;
    config.password = "right";
    config.observer = (instep_observer){t, t->honest ? NULL : note_hash};
    rig_client *c = rig_add(t->rig, config, NULL, NULL);
    REQUIRE(c);
    t->honest = t->honest ? t->honest : c;
    while (!instep_client_get_info(c->client)->game) {
        REQUIRE(t->beats < MOST_BEATS);
        run(t, 1);
    }
}

static void begin(trial *t, const instep_game *game, uint8_t shape, reader *script) {
    const uint8_t with = get_byte(script);
    const bool is_relayed = (shape & RELAYED) != 0;
    const uint32_t honest_players = is_relayed ? 2 : 1;
    rig_config config =
        rig_config_default(is_relayed ? NULL : game, honest_players + !!(with & WITH_LOBBY), 1);
    config.server.relay = is_relayed;
    instep_setting_value settings[] = {{"ballast", 4 * get_byte(script)}, {"overflow", 0}};
    config.server.last_tick = get_byte(script);
    settings[1].value = get_byte(script) * !is_relayed;
    config.server.settings = settings;
    config.server.setting_count = game->setting_count;
    config.server.max_players = SEATS;
    config.server.max_spectators = SPECTATORS;
    config.server.seat_hold_s = 4;
    config.server.tick_rate = with & WITH_FAST_TICKS ? 50 : 10;
    config.server.late = with & WITH_WAITING ? INSTEP_LATE_WAIT : INSTEP_LATE_PROCEED;
    config.server.password = with & WITH_PASSWORD ? "right" : NULL;
    config.server.players_may_pause = !(with & WITHOUT_PAUSING);
    config.server.history_bytes =
        with & WITH_SHORT_HISTORY ? SHORT_HISTORY_BYTES : config.server.history_bytes;
    config.clock_start_us = with & WITH_WRAPPING_CLOCK ? UINT64_MAX - 2 * SECOND : 0;
    *t = (trial){.rig = rig_create(&config, NULL),
                 .picked = t->peers,
                 .has_ledger = !is_relayed && !game->create};
    REQUIRE(t->rig);
    t->rig->server_logs.room = with & WITH_SMALL_DISK ? 2000 : 0;

    for (peer *p = t->peers; p < t->peers + PEERS; p++) {
        actor_open(&p->actor, instep_network_connect(t->rig->network, NULL, NULL));
    }
    while (t->rig->client_count < honest_players) {
        add_honest_player(t, game);
    }
}

// Whatever the peers have done, it gets in, unless there is no room or no past to give it.
static void await_latecomer(trial *t) {
    const instep_client_info *late = instep_client_get_info(t->latecomer->client);
    const instep_server_info *server = &t->rig->server->info;
    const uint64_t end_us = t->rig->now_us + 60 * SECOND;
    while (server->phase == INSTEP_PHASE_PLAYING && late->phase != INSTEP_PHASE_PLAYING) {
        const bool is_forgotten = late->error.status == INSTEP_ERROR_LIMIT &&
                                  t->rig->config.server.history_bytes == SHORT_HISTORY_BYTES;
        if (late->error.status == INSTEP_ERROR_FULL || is_forgotten) {
            return;
        }
        REQUIRE(t->rig->now_us < end_us && late->error.status == INSTEP_OK);
        rig_run(t->rig, BEAT_US);
    }
}

static void end(trial *t) {
    if (t->latecomer) {
        await_latecomer(t);
    }
    for (peer *p = t->peers; p < t->peers + PEERS; p++) {
        message_put_head(channel_stream(p->actor.channel, LANE_LIVE), UP_LEAVE, 0);
    }
    run(t, 2);
    instep_server_stop(t->rig->server);
    REQUIRE(rig_run_to_end(t->rig, 60 * SECOND));
    check(t);
    const instep_server_info *server = instep_server_get_info(t->rig->server);
    const instep_client_info *honest = instep_client_get_info(t->honest->client);
    if (server->tick > 0 && !game_broke(t)) {
        REQUIRE(honest->tick == server->tick && honest->hash == server->hash);
    }
    if (server->tick > 0 && !game_broke(t) && t->has_ledger) {
        const ledger_seat *own = &((const ledger *)server->state)->seats[honest->seat];
        REQUIRE(own->commands <= t->commands);
        REQUIRE(own->change_tick[INSTEP_SEAT_WENT_AWAY] == 0);
    }
    for (peer *p = t->peers; p < t->peers + PEERS; p++) {
        actor_close(&p->actor);
    }
    rig_destroy(t->rig);
    buffer_free(&t->hashes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reader script = reader_of((span){data, size});
    trial t;
    if (size == 0) {
        return 0;
    }
    memset(&outcome, 0, sizeof outcome);
    const uint8_t shape = get_byte(&script);
    const instep_game game = game_in_shape(shape);
    begin(&t, &game, shape, &script);
    for (int i = 0; i < MOST_OPERATIONS && script.left > 0 && t.picked->actor.budget > 0; i++) {
        operate(&t, t.picked, &script);
    }
    end(&t);
    return 0;
}

#define SHAPED(shape, with) shape, with, 10, 0, 0
#define MATCH(with) SHAPED(AS_LEDGER, with)
#define PLAYER ENTER, 0, 0, 2, 'a', 'b', RUN, 20
#define WATCHER ENTER, JOIN_WATCHING, 0, 0
#define REDIAL MOVE, 0, PING, 1, RUN, 2

// By the third request for a state, the relay has asked each of its players.
#define LATECOMER_AS_THIRD                                                                         \
    PICK, 1, WATCHER, RUN, 120, ASK, NEED_REPAIR, 0, RUN, 120, PICK, 0, LATECOMER, RUN, 12

static void add_catching_up_seeds(void (*add)(span input)) {
    add(SCRIPT(SHAPED(AS_UNSAVED, 0), RUN, 40, PLAYER, LATECOMER, ASK, NEED_SHORTCUT, 0, RUN, 5,
               ASK, NEED_REPAIR, 0, DESYNC, 1, 1, 0, EVIDENCE, 0, 0, 0, RUN, 9));
    REQUIRE(outcome.malformed == 0 && outcome.logs == 1 && outcome.latecomer_steps > 20);
    add(SCRIPT(SHAPED(AS_UNSAVED | RELAYED, WITH_SHORT_HISTORY | WITH_FAST_TICKS), RUN, 240,
               LATECOMER, PLAYER));
    REQUIRE(outcome.latecomer_steps == 0);
    for (unsigned shape = RELAYED; shape < RELAYED + SHAPES; shape++) {
        add(SCRIPT(SHAPED((uint8_t)shape, WITH_LOBBY), PLAYER, VOTE, 1, RUN, 10, VOTE, 2, RUN, 10,
                   DESYNC, 9, 1, 0, EVIDENCE, 0, 1, 7, 0, RUN, 20, HASHES, 9, 5, 0, HASHES, 200, 3,
                   1, DESYNC, 30, 9, 4, ASK, NEED_ANOTHER, 0, LATECOMER, RUN, 9));
        REQUIRE(outcome.malformed == 0 && outcome.desyncs > 0 && outcome.logs == 2);
    }
    add(SCRIPT(SHAPED(AS_SAVED | RELAYED, WITH_LOBBY), PLAYER, VOTE, 1, LATECOMER_AS_THIRD, DONATE,
               0, 0, RUN, 100));
    REQUIRE(outcome.passed_over == 0);
    add(SCRIPT(SHAPED(AS_SAVED | RELAYED, WITH_LOBBY), PLAYER, VOTE, 1, LATECOMER_AS_THIRD, DONATE,
               DONATE_SPOILED, 0));
    REQUIRE(outcome.passed_over == 1);
    add(SCRIPT(SHAPED(AS_SELF_HASHED | RELAYED, WITH_LOBBY), PLAYER, VOTE, 1, LATECOMER_AS_THIRD,
               DONATE, DONATE_CUT_SHORT, 0));
    add(SCRIPT(SHAPED(RELAYED, WITH_LOBBY | WITH_WAITING), PLAYER, PLAY, 1, VOTE, 1,
               LATECOMER_AS_THIRD, RUN, 100));
    REQUIRE(outcome.passed_over == 1);
}

void fuzz_seeds(void (*add)(span input)) {
    add_catching_up_seeds(add);
    add(SCRIPT(MATCH(WITH_LOBBY), PLAYER, INPUT, 7, 3, 130, RUN, 5, INPUT, 8, 80, 120, RUN, 9));
    add(SCRIPT(MATCH(WITH_WAITING | WITH_LOBBY), PLAYER, PLAY, 1, RUN, 10, PLAY, 0, RUN, 220));
    add(SCRIPT(MATCH(WITH_PASSWORD), ENTER, JOIN_WRONG_PASSWORD, 0, 0, ENTER, JOIN_OTHER_RULES, 0,
               0, ENTER, 0, 1, 0, ENTER, 0, 9, 0, MOVE, 1, HELLO, 1, RUN, 2, HELLO, 0, RUN, 2));
    add(SCRIPT(MATCH(WITH_FAST_TICKS), PLAYER, INPUT, 1, 1, 131, RUN, 2, ENTER, JOIN_WITH_TOKEN, 0,
               0, PLAY, 1, MOVE, 2, RUN, 25, PING, 0, RUN, 5));
    add(SCRIPT(MATCH(0), PLAYER, DESYNC, 1, 1, 0, EVIDENCE, 0, 2, 1, 2, 0, RUN, 5, ASK,
               NEED_SHORTCUT, 0, RUN, 5));
    REQUIRE(outcome.malformed == 0 && outcome.logs == 1);
    add(SCRIPT(MATCH(WITH_SHORT_HISTORY | WITH_SMALL_DISK), WATCHER, RUN, 60, DESYNC, 20, 1, 2, RUN,
               30));
    add(SCRIPT(MATCH(0), PLAYER, ACT_NUMBERS, UP_PAUSE, 1, 1, PICK, 1, WATCHER, CALL, 0, SUSPEND,
               25, CALL, 1, CALL, 255, WATCHER));
    add(SCRIPT(MATCH(0), PLAYER, PLAY, 1, RUN, 3, ACT_LOSE, 0, 255, RUN, 70, ACT_LOSE, 0x55, 0x11,
               RUN, 10, ACT_LOSE, 255, 255, RUN, 160));
    add(SCRIPT(MATCH(0), WATCHER, ACT_LOSE, 255, 0, RUN, 255, RUN, 200, ACT_LOSE, 0, 0, RUN, 20));
    add(SCRIPT(MATCH(WITH_LOBBY), WATCHER, PICK, 1, WATCHER, PICK, 2, WATCHER, CROWD, 5, 70, RUN, 3,
               CALL, 2, RUN, 210));
    add(SCRIPT(MATCH(0), PLAYER, ACT_FLOOD, 0, 50, 9, 0x84, 1, 0, 0, 0, 0, 0, 0, 0, RUN, 3, PLAYER,
               ACT_FLOOD, 0, 120, 1, UP_IDLE, RUN, 3, PLAYER, ACT_MANGLE, 2, 1, 0, 128, RUN, 1));
    add(SCRIPT(MATCH(WITH_WRAPPING_CLOCK), PLAYER, ACT_FORGE, 16, 140, 1, 2, 0, 0, 0, 1, 0,
               ACT_FORGE, 240, 0, 1, 0, 0, 0, 0, 3, 0, 5, 5, ACT_PACKET, 2, 1, 'i', ACT_MESSAGE, 1,
               UP_EVIDENCE, 1, 0, ACT_SEND, RUN, 5));
    add(SCRIPT(MATCH(0), PLAYER, REDIAL, REDIAL, REDIAL, REDIAL, REDIAL, REDIAL, REDIAL));
    add(SCRIPT(MATCH(0), PLAYER, ACT_SEALED_DATA, 3, 1, 2, 3, ACT_SEALED_CONTROL, 10, CONTROL_PING,
               1, 9, 0, 0, 0, 0, 0, 0, 0, ACT_SKIP, 20, RUN, 3, PING, 1, RUN, 3, ACT_SKIP, 63, PING,
               1, JOIN, JOIN_SAME_KEYS, 0, 0, RUN, 250, PING, 1, RUN, 2));
    add(SCRIPT(MATCH(0), ENTER, JOIN_OTHER_CONTENT, 0, 0, ACT_SEALED_CONTROL, 6, CONTROL_PIECE, 1,
               3, 1, 2, 3, JOIN, JOIN_SAME_KEYS | JOIN_OTHER_CONTENT, 0, 0, RUN, 2, JOIN,
               JOIN_SAME_KEYS, 0, 0, RUN, 2));
    add(SCRIPT(AS_LEDGER, WITHOUT_PAUSING, 255, 30, 0, PLAYER, ACT_NUMBERS, UP_PAUSE, 1, 1, RUN,
               70));
    add(SCRIPT(AS_LEDGER, WITH_FAST_TICKS, 0, 0, 40, PLAYER, RUN, 30));
}
