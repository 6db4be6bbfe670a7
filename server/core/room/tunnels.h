// A tunnel is the keys that one handshake made. It begins before its session, so that the client
// can ask for a seat in private, and outlasts it, so that the farewell can be said again.
#ifndef SERVER_CORE_ROOM_TUNNELS_H
#define SERVER_CORE_ROOM_TUNNELS_H

#include "protocol/control.h"
#include "server/core/room/connections.h"
#include "server/core/room/uploads.h"

typedef enum tunnel_state {
    TUNNEL_OFFERED,  // we have sent `response`
    TUNNEL_JOINED,   // it carries `session`
    TUNNEL_DISMISSED // whatever the client says is answered with `farewell`
} tunnel_state;

typedef struct tunnel {
    age_link age; // unless it is joined
    tunnel_state state;
    tunnel_name name;
    struct session *session;
    connection *connection; // where the session's data goes; NULL if there is nowhere
    int64_t heard_us;       // the last authentic packet on that connection, even a duplicate
    envelope envelope;
    uint32_t moves;
    int64_t moved_us;
    token_bucket new_connections;

    noise_key handshake_hash;
    uint64_t offered_peer, offered_serial; // of the connection that `response` went to
    game_identity offered_game;
    upload *description; // NULL unless the client has proved the password and been asked for one
    size_t response_size;
    uint8_t response[HELLO_BYTES];
    instep_error farewell;
} tunnel;

typedef struct tunnels {
    tunnel **by_id;
    uint32_t id_count, next_id;
    age_list unjoined;
    upload_budget uploads;
    connections *connections;
} tunnels;

// False if out of memory.
bool tunnels_open(tunnels *table, uint32_t most_clients, connections *peers);
void tunnels_close(tunnels *table);

// A new tunnel with only its id, in place of the oldest unjoined one if there are too many. NULL if
// out of memory.
tunnel *tunnels_add(tunnels *table);
void tunnel_free(tunnels *table, tunnel *t);
// Frees those that have been without a session for too long.
void tunnels_expire(tunnels *table);

static inline tunnel *tunnels_find_id(const tunnels *table, uint16_t id) {
    return id < table->id_count ? table->by_id[id] : NULL;
}

static inline tunnel *tunnels_find(const tunnels *table, tunnel_name name) {
    tunnel *t = tunnels_find_id(table, name.id);
    return t && t->name.serial == name.serial ? t : NULL;
}

// Takes a piece that an offered tunnel was asked for. A new one keeps the tunnel and `c` for
// longer.
void tunnel_take_piece(tunnels *table, tunnel *t, connection *c, const description_piece *piece);

void tunnel_join(tunnels *table, tunnel *t, struct session *owner);
// Sends the session's data on `c` from now on. The client must have shown that it hears there.
void tunnel_move(tunnels *table, tunnel *t, connection *c);
// Parts it from its session and says why, now if it has a connection, and in answer to whatever
// else the client sends.
void tunnel_dismiss(tunnels *table, tunnel *t, const instep_error *why);

// Both go through connection_reply.
bool tunnel_reply(const tunnels *table, tunnel *t, connection *c, const control *message);
void tunnel_say_farewell(const tunnels *table, tunnel *t, connection *c);

#endif
