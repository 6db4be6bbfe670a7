// The transport's peers, joined or not. A session may have several connections, since a client that
// loses touch dials again without hanging up. And a connection may serve several clients in turn,
// since a program may keep its transport for a second attempt.
#ifndef SERVER_CORE_ROOM_CONNECTIONS_H
#define SERVER_CORE_ROOM_CONNECTIONS_H

#include "base/clock.h"
#include "base/token_bucket.h"
#include "protocol/handshake.h"
#include "protocol/packet_io.h"

typedef enum connection_state {
    CONNECTION_NEW,
    CONNECTION_CHALLENGED, // a client has been sent `challenge`
    CONNECTION_JOINED,     // it speaks for `session`
    CONNECTION_DISMISSED   // whatever that client says is answered with `farewell`
} connection_state;

typedef struct connection {
    struct connection *next; // in its bucket
    uint64_t peer, host;
    connection_state state;
    int64_t since_us; // when it opened, last spoke for its session, or was dismissed
    uint32_t unjoined_packets;
    token_bucket attempts;

    nonce instance; // of the client that is using it
    nonce challenge;
    struct session *session;
    struct connection **in_use; // where its session keeps the connection to answer on
    uint8_t last_tag;           // of the last session that it spoke for
    instep_error farewell;
} connection;

typedef struct connections {
    connection **buckets;
    uint32_t bucket_count; // a power of two
    uint32_t unjoined_per_host;
    packet_io *io;
    const steady_clock *clock;
} connections;

// False if out of memory.
bool connections_open(connections *table, uint32_t most_clients, packet_io *io,
                      const steady_clock *clock);
void connections_close(connections *table);

// Finds the connection that a packet came on, or adds it. Fails with INSTEP_ERROR_LIMIT if too many
// from that host are waiting to join. If there are too many in all, the oldest is dropped instead.
instep_status connections_get(connections *table, const instep_packet *from, connection **found);

// Entering any state but CONNECTION_JOINED parts a connection from its session.
void connection_set_state(connection *c, connection_state next);
// Lets a connection speak for a session, and stores it in `*in_use`. That is set to NULL if the
// connection parts from the session while it is still there.
void connections_join(connections *table, connection *c, struct session *owner,
                      connection **in_use);

void connection_send(const connections *table, const connection *c, handshake packet);
// Says why, now and in answer to whatever else the client sends, until the connection expires.
void connection_dismiss(const connections *table, connection *c, const instep_error *why);
void connections_dismiss_session(connections *table, const struct session *owner,
                                 const instep_error *why);

// Hangs up on those that have not joined in time, or that their session has stopped using.
void connections_expire(connections *table);

#endif
