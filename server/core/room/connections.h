// The transport's peers. A connection is only a way to reach someone: a packet says whose it is by
// its seal. So a session may use several in turn, and a connection may serve several clients in
// turn. Everything here takes constant time, since anyone can make a connection.
#ifndef SERVER_CORE_ROOM_CONNECTIONS_H
#define SERVER_CORE_ROOM_CONNECTIONS_H

#include "base/clock.h"
#include "base/token_bucket.h"
#include "protocol/handshake.h"
#include "protocol/packet_io.h"
#include "server/core/room/age_list.h"

// Those that are not in use are limited in number and in time. Each kind is limited apart, so
// that packets with forged addresses cannot push out a client who is halfway in.
typedef enum connection_state {
    CONNECTION_STRANGER,
    CONNECTION_ANNOUNCED, // a stranger too, but the transport has had a handshake with it
    CONNECTION_KNOWN,     // it has brought a hello that we accepted, or an authentic packet
    CONNECTION_IN_USE     // a session's data is sent on it
} connection_state;

// A test of whether a tunnel's client hears what is sent on this connection.
typedef struct path_challenge {
    uint64_t value;  // 0 if there is none
    uint64_t serial; // the tunnel's
    uint32_t moves;  // that the tunnel had made by then
    int64_t made_us; // in time awake
    int64_t next_us; // it is not sent again before this
} path_challenge;

typedef struct connection {
    age_link age;            // unless it is in use
    struct connection *next; // in its bucket
    uint64_t peer, host;
    uint64_t serial; // unlike `peer`, never used again
    connection_state state;
    size_t credit; // bytes received and not yet answered: see connection_reply
    struct tunnel *tunnel;

    noise_key hello;   // the key in the last one that we accepted
    bool hello_queued; // it has yet to be answered
    tunnel_name offer; // that answered it
    token_bucket attempts;
    bool wrong_version;
    path_challenge challenge;
} connection;

// What one machine has asked of us. A few may share one by chance.
typedef struct host_limits {
    uint32_t unused_connections;
    token_bucket handshakes;
} host_limits;

typedef struct connections {
    connection **buckets;
    host_limits *hosts;
    uint32_t bucket_count; // of both; a power of two
    uint64_t multiplier;   // odd and secret, so that nobody can aim at a bucket
    age_list unused[CONNECTION_IN_USE];
    uint32_t most_per_host; // unused ones
    uint32_t most_unused;   // of each kind
    uint64_t added;
    packet_io *io;
    const steady_clock *clock;
} connections;

// False if out of memory.
bool connections_open(connections *table, uint32_t most_clients, packet_io *io,
                      const steady_clock *clock, const instep_machine *machine);
void connections_close(connections *table);

connection *connections_find(const connections *table, uint64_t peer);
// Finds or adds the connection that a packet came on, and credits it. NULL if out of memory. Once
// the packet has been dealt with, call connections_trim.
connection *connections_receive(connections *table, const instep_packet *from);
// Hangs up on `last` if it is not known and its host has too many, and on any that are overdue.
void connections_trim(connections *table, connection *last);
// Hangs up on those that have been unused for too long, and on the oldest if there are too many.
void connections_expire(connections *table);

host_limits *connections_host(const connections *table, const connection *c);
// Also starts its time afresh.
void connection_set_state(connections *table, connection *c, connection_state next);

// Sends the packet that is in `table->io`, unless that would be more bytes than the peer has sent
// us. So nobody gains by forging a victim's address. Only a session's data is sent any other way.
// Returns whether it was sent.
bool connection_reply(const connections *table, connection *c);

#endif
