// The transport's peers, joined or not. A session may have several, since a client that loses touch
// dials again without hanging up.
#ifndef SERVER_CORE_CONNECTIONS_H
#define SERVER_CORE_CONNECTIONS_H

#include "protocol/handshake.h"
#include "protocol/wire.h"

struct session;

typedef struct connection {
    struct connection *next; // in its bucket
    uint64_t peer, host;
    struct session *session; // NULL until it joins, and after its farewell
    instep_error *farewell;  // once set, the only answer that it gets
    int64_t since_us;        // when it opened, last spoke for its session, or got its farewell
    uint32_t unjoined_packets;
    bool challenged;
    nonce challenge;
} connection;

typedef struct connections {
    connection **buckets;
    uint32_t bucket_count; // a power of two
    uint32_t unjoined_per_host;
} connections;

bool connections_open(connections *table, uint32_t most_clients);
void connections_close(connections *table);

connection *connections_find(const connections *table, uint64_t peer);
// NULL if too many from that host are waiting to join. If there are too many in all, the oldest
// goes.
connection *connections_add(connections *table, const instep_packet *from, wire *w, int64_t now_us);

// Lets a connection speak for a session.
void connections_bind(connections *table, connection *c, struct session *owner, wire *w);
// Says why, now and in answer to whatever else comes, until the connection expires.
void connection_dismiss(connection *c, const instep_error *why, wire *w, int64_t now_us);
void connection_repeat_farewell(const connection *c, wire *w);
void connections_dismiss_session(connections *table, const struct session *owner,
                                 const instep_error *why, wire *w, int64_t now_us);

// Hangs up on those that have not joined in time, or that their session has stopped using.
void connections_expire(connections *table, wire *w, int64_t now_us);

#endif
