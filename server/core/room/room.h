// The room is the server's side of everything that could outlast a match: connections, admission,
// and a session for each client. It passes what clients say down to the match, and sends them what
// the match has to say.
#ifndef SERVER_CORE_ROOM_ROOM_H
#define SERVER_CORE_ROOM_ROOM_H

#include "base/shared_bytes.h"
#include "log/network_log.h"
#include "server/core/match/match.h"
#include "server/core/room/tunnels.h"

typedef enum room_state {
    ROOM_OPEN,
    ROOM_CLOSING, // the match is over, and clients are saying goodbye
    ROOM_CLOSED
} room_state;

typedef struct room_config {
    const instep_transport *transport;
    // Where the rules are kept. They are NULL while a relay has no game, and may change between
    // updates.
    rules *const *game;
    const content_list *content; // unless it is empty, what the first player of a relay must have
    // Gives a relay the game of its first player. It takes over `game` even if it fails, and
    // otherwise leaves it where the pointer above finds it.
    instep_status (*adopt_game)(void *user, rules *game, const build_info *build,
                                instep_error *why);
    void *user;
    server_keys keys;
    password_key password;
    uint32_t seat_count, max_spectators;
    bool players_may_pause;
    uint32_t seat_hold_s;
    int64_t load_timeout_us;
    size_t snapshot_budget_bytes;
    instep_machine machine;
    const steady_clock *clock;
    event_queue *events;
} room_config;

// The connections whose hellos have yet to be answered, and the limits on that work.
typedef struct hello_queue {
    uint64_t *peers; // a ring, with room for `most_per_host`
    uint32_t first, count;
    token_bucket answers, without_cookie, wrong_version_events;
} hello_queue;

typedef struct lobby {
    instep_seat *seats; // who has each, whether or not a frame has said so yet
    bool start_asked;
    int64_t
        roll_call_us; // since when there have been enough players ready; negative if there are not
    int64_t held_up_since_us;
    down_waiting waiting; // as clients were last told
} lobby;

// The last state of one kind that was packed, kept while anyone is still being sent it.
typedef struct packed_state {
    shared_bytes *message;
    uint64_t tick;
} packed_state;

typedef struct room {
    room_config config;
    room_state state;
    instep_error failure; // why it is closing, unless the match simply ended
    match *match;
    packet_io io;
    connections connections;
    tunnels tunnels;
    hello_queue hellos;
    struct session *sessions; // a list, newest first
    lobby lobby;
    uint32_t spectators;
    uint64_t desyncs; // reported by clients

    packed_state snapshot, evidence;
    size_t packed_bytes; // of all the states that are being sent

    instep_link_stats *links; // for each seat
    network_log network_log;
    int64_t counted_us; // when `links` was last brought up to date

    int64_t round_us;                     // when packets last went out
    int64_t expired_us;                   // when time limits were last checked
    int64_t closing_since_us, emptied_us; // in ROOM_CLOSING
} room;

// The match must be open by the first update. Close the room even if this fails.
instep_status room_open(room *r, const room_config *config, match *m, instep_error *error);
void room_close(room *r);

// Receives, advances the match and sends. `reading_us` is the caller's clock, for the transport.
// Returns how long it is until there is more to do.
uint64_t room_update(room *r, uint64_t reading_us);
// Ends the match, and begins to close.
void room_stop(room *r);

#endif
