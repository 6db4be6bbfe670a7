// The client's standing with a server, which could outlast a match: the handshake, the channel, who
// sits where in the lobby, reconnecting and leaving. It makes the match when it is welcomed to one.
#ifndef CLIENT_CORE_SESSION_SESSION_H
#define CLIENT_CORE_SESSION_SESSION_H

#include "base/token_bucket.h"
#include "client/core/match/match.h"
#include "log/network_log.h"
#include "protocol/control.h"
#include "sim/single_world.h"

typedef enum standing {
    STANDING_CALLING, // saying hello, with no keys yet
    STANDING_JOINING, // asking for a seat
    STANDING_JOINED,
    STANDING_RECONNECTING, // the server has gone quiet
    STANDING_LEAVING,      // saying goodbye
    STANDING_SAVING,       // done with the server, but the disk has yet to take all of the logs
    STANDING_CLOSED
} standing;

typedef struct client_session_config {
    instep_client_config given; // checked; its strings are read only while the session is opened
    build_info (*describe_build)(const instep_game *game);
    file_opener open_file;
    const client_controls *controls;
    const steady_clock *clock;
    event_queue *events;
    instep_link_stats *link; // where the session keeps its figures
} client_session_config;

// What has been counted into the link's figures, and told to the logs.
typedef struct link_accounts {
    bool open;
    int64_t began_us; // the time of tick 0, as near as we can tell
    int64_t counted_us;
    instep_traffic counted_traffic;
    uint64_t reported_stalls, reported_inputs;
    buffer injected, scratch; // the injected link, encoded
    network_log log;
} link_accounts;

// Our side of the handshake, and what it left.
typedef struct key_exchange {
    noise_key_pair ephemeral;
    mac cookie;
    password_key password;
    fingerprint pinned, server; // "" for any; "" until it has answered
    bool answered;
    token_bucket responses;
    tunnel_name tunnel;
    mac reset_token;

    // Anyone could have sent a refusal that is not sealed, so the real server gets time to answer.
    instep_error refusal;
    int64_t refused_us;
    bool disowned; // since we last heard the server, someone has said that it does not know us
} key_exchange;

typedef struct client_session {
    client_session_config config;
    standing state;
    instep_error failure; // why it is leaving or closed, unless that is by choice
    packet_io io;
    envelope envelope;
    channel *channel; // from STANDING_JOINING on

    const instep_game *game; // NULL until it has been picked from a list
    rules *rules;
    world_claim claim;     // until the world is made, so that a second client is refused at once
    content_list content;  // what the config names
    buffer description;    // of the game, for a server that asks; freed at the welcome
    piece_request request; // what of it goes before the next JOIN
    char *corrupt_field;
    join_request join;
    key_exchange exchange;

    down_welcome welcome; // all zero until it comes
    instep_seat *lobby;   // who is waiting for the start
    uint32_t lobby_count;
    client_match *match; // NULL until we are welcomed to one that we can play
    float progress;      // of a state that is arriving
    uint64_t reconnects;
    link_accounts accounts;
    bool has_just_loaded; // in this update, the game has made a world or loaded a state
    bool goodbye_due;     // the next update sends it, since the program may not make another
    int64_t saving_since_us;

    // These times are in time awake.
    int64_t heard_us, greeted_us, leaving_since_us;
    int64_t acked, acked_us; // how much of our stream the server has, and since when
    bool greeting_asked;     // the server has said something that lets us go on
} client_session;

// Close it even if it fails to open.
instep_status client_session_open(client_session *s, const client_session_config *config,
                                  instep_error *error);
void client_session_close(client_session *s);

// Receives, updates the match, and sends. `reading_us` is the caller's clock, for the transport.
void client_session_update(client_session *s, uint64_t reading_us);
// Says goodbye, unless it is leaving already. `why` is NULL if it leaves by choice.
void client_session_leave(client_session *s, const instep_error *why);

static inline bool client_session_is_active(const client_session *s) {
    return s->state < STANDING_LEAVING;
}

#endif
