// A real server with one honest client, and peers that do whatever the script says. The honest
// client must never notice, and the server's books must always add up.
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
    MOST_BEATS = 1500,
    MOST_OPERATIONS = 400
};

// A script starts with a byte of these, then the ballast, the last tick and the tick of overflow.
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
    DESYNC,           // ticks ago, ticks since it agreed, loop
    EVIDENCE,         // ticks after its report, two spans
    RUN,              // beats
    SUSPEND,          // the logarithm of the time for which the server and the honest client stop
    CALL,             // which function of the server
    OPERATIONS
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
    uint64_t reported_tick;
} peer;

typedef struct trial {
    rig *rig;
    rig_client *honest;
    uint32_t commands; // that the honest client has sent
    peer peers[PEERS];
    peer *picked;
    uint32_t beats;
} trial;

static int64_t now_of(const trial *t) {
    return (int64_t)t->rig->now_us;
}

// Invariants ----------------------------------------------------------------------------------

static void check_memory(const instep_server *server, const session *s) {
    const size_t bulk_bytes = bulk_limit(server->match.referee->expected_snapshot_bytes);
    const channel *c = s->channel;
    REQUIRE(outbox_backlog(&c->out[LANE_LIVE]) <= 2 * STREAM_WINDOW_BYTES);
    REQUIRE(outbox_backlog(&c->out[LANE_BULK]) <= 2 * bulk_bytes);
    REQUIRE(fifo_size(&c->in[LANE_LIVE].data) <=
            STREAM_WINDOW_BYTES + 2 * INSTEP_MAX_COMMAND_BYTES);
    REQUIRE(fifo_size(&c->in[LANE_BULK].data) <= 3 * STREAM_WINDOW_BYTES + bulk_bytes);
}

static void check_books(const instep_server *server) {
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
    }
    require_sound_seats(server->info.seats, SEATS);
    if (!instep_phase_is_over(server->info.phase)) {
        check_books(server);
    }
    const instep_client_info *honest = instep_client_get_info(t->honest->client);
    REQUIRE(honest->desyncs == 0);
    REQUIRE(game_broke(t) ||
            (honest->error.status == INSTEP_OK && server->info.error.status == INSTEP_OK));
}

// Peers ---------------------------------------------------------------------------------------

static void send_target(trial *t, peer *p, int ahead) {
    const uint64_t tick = t->rig->server->info.tick + (uint64_t)ahead;
    message_put_numbers(channel_stream(p->actor.channel, LANE_LIVE), UP_TARGET, 1, &tick);
}

static void beat(trial *t, peer *p) {
    control message;
    while (actor_hear(&p->actor, &message, now_of(t))) {
        if (message.kind == CONTROL_CHALLENGE && message.challenge != 0) {
            actor_say_sealed(&p->actor,
                             &(control){.kind = CONTROL_PING, .challenge = message.challenge});
        }
    }
    const tunnel *own = tunnels_find(&t->rig->server->room.tunnels, p->actor.hand.offer.tunnel);
    if (own && own->session) {
        p->token = own->session->token;
    }
    if (p->actor.channel->status.heard && p->actor.lose_out != UINT8_MAX) {
        if (p->plays) {
            send_target(t, p, 4);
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
    join_request join = {.game.identity = p->actor.hand.offer.game};
    join.spectate = (flags & JOIN_WATCHING) != 0;
    join.token = flags & JOIN_WITH_TOKEN ? p->token : (instep_token){0};
    join.game.identity.rules_version += (flags & JOIN_OTHER_RULES) != 0;
    join.game.content_digest = flags & JOIN_OTHER_CONTENT;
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
    const uint64_t report[] = {p->reported_tick, agreed_tick, get_byte(script) % 4};
    message_put_numbers(channel_stream(p->actor.channel, LANE_LIVE), UP_DESYNC, 3, report);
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
    t->rig->server_frozen_until_us = t->honest->frozen_until_us = t->rig->now_us + duration_us;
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
    default:
        actor_do(&p->actor, (act)operation, script, now_of(t));
    }
}

// A whole trial -------------------------------------------------------------------------------

static void begin(trial *t, const instep_game *game, reader *script) {
    const uint8_t with = get_byte(script);
    rig_config config = rig_config_default(game, with & WITH_LOBBY ? 2 : 1, 1);
    instep_setting_value settings[] = {{"ballast", 4 * get_byte(script)}, {"overflow", 0}};
    config.server.last_tick = get_byte(script);
    settings[1].value = get_byte(script);
    config.server.settings = settings;
    config.server.setting_count = 2;
    config.server.max_players = SEATS;
    config.server.max_spectators = SPECTATORS;
    config.server.seat_hold_s = 4;
    config.server.tick_rate = with & WITH_FAST_TICKS ? 50 : 10;
    config.server.late = with & WITH_WAITING ? INSTEP_LATE_WAIT : INSTEP_LATE_PROCEED;
    config.server.password = with & WITH_PASSWORD ? "right" : NULL;
    config.server.players_may_pause = !(with & WITHOUT_PAUSING);
    config.server.history_bytes = with & WITH_SHORT_HISTORY ? 2000 : config.server.history_bytes;
    config.clock_start_us = with & WITH_WRAPPING_CLOCK ? UINT64_MAX - 2 * SECOND : 0;
    *t = (trial){.rig = rig_create(&config, NULL), .picked = t->peers};
    REQUIRE(t->rig);
    t->rig->server_logs.room = with & WITH_SMALL_DISK ? 2000 : 0;

    instep_client_config honest = instep_client_config_default();
    honest.password = "right";
    t->honest = rig_add(t->rig, honest, NULL, NULL);
    REQUIRE(t->honest);
    for (peer *p = t->peers; p < t->peers + PEERS; p++) {
        actor_open(&p->actor, instep_network_connect(t->rig->network, NULL, NULL));
    }
    while (!instep_client_get_info(t->honest->client)->game) {
        REQUIRE(t->beats < MOST_BEATS);
        run(t, 1);
    }
}

static void end(trial *t) {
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
        const ledger_seat *own = &((const ledger *)server->state)->seats[honest->seat];
        REQUIRE(own->commands <= t->commands);
        REQUIRE(own->change_tick[INSTEP_SEAT_WENT_AWAY] == 0);
    }
    for (peer *p = t->peers; p < t->peers + PEERS; p++) {
        actor_close(&p->actor);
    }
    rig_destroy(t->rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const instep_game game = small_ledger();
    reader script = reader_of((span){data, size});
    trial t;
    if (size == 0) {
        return 0;
    }
    begin(&t, &game, &script);
    for (int i = 0; i < MOST_OPERATIONS && script.left > 0 && t.picked->actor.budget > 0; i++) {
        operate(&t, t.picked, &script);
    }
    end(&t);
    return 0;
}

#define MATCH(with) with, 10, 0, 0
#define PLAYER ENTER, 0, 0, 2, 'a', 'b', RUN, 20
#define WATCHER ENTER, JOIN_WATCHING, 0, 0
#define REDIAL MOVE, 0, PING, 1, RUN, 2

void fuzz_seeds(void (*add)(span input)) {
    add(SCRIPT(MATCH(WITH_LOBBY), PLAYER, INPUT, 7, 3, 130, RUN, 5, INPUT, 8, 80, 120, RUN, 9));
    add(SCRIPT(MATCH(WITH_WAITING | WITH_LOBBY), PLAYER, PLAY, 1, RUN, 10, PLAY, 0, RUN, 220));
    add(SCRIPT(MATCH(WITH_PASSWORD), ENTER, JOIN_WRONG_PASSWORD, 0, 0, ENTER, JOIN_OTHER_RULES, 0,
               0, ENTER, 0, 1, 0, ENTER, 0, 9, 0, MOVE, 1, HELLO, 1, RUN, 2, HELLO, 0, RUN, 2));
    add(SCRIPT(MATCH(WITH_FAST_TICKS), PLAYER, INPUT, 1, 1, 131, RUN, 2, ENTER, JOIN_WITH_TOKEN, 0,
               0, PLAY, 1, MOVE, 2, RUN, 25, PING, 0, RUN, 5));
    add(SCRIPT(MATCH(0), PLAYER, DESYNC, 1, 1, 0, EVIDENCE, 0, 2, 1, 2, 0, RUN, 5, ACT_NUMBERS,
               UP_SNAPSHOT, 1, 1, RUN, 5));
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
    add(SCRIPT(WITHOUT_PAUSING, 255, 30, 0, PLAYER, ACT_NUMBERS, UP_PAUSE, 1, 1, RUN, 70));
    add(SCRIPT(WITH_FAST_TICKS, 0, 0, 40, PLAYER, RUN, 30));
}
