#include "server/core/connections.h"

#include "base/memory.h"
#include "server/core/core.h"

enum {
    IDLE_US = 10 * SECOND,
    HOSTS_TO_FILL_THE_QUEUE = 4,
    // Room for a classroom behind one address, each pupil with a second attempt under way.
    SPARE_PER_HOST = 64,
    MOST_PER_SESSION = 6
};

#define EACH_CONNECTION(table, c)                                                                  \
    for (uint32_t bucket = 0; bucket < (table)->bucket_count; bucket++)                            \
        for (connection *c = (table)->buckets[bucket]; c; c = c->next)

bool connections_open(connections *table, uint32_t most_clients) {
    *table = (connections){.bucket_count = 32, .unjoined_per_host = SPARE_PER_HOST + most_clients};
    while (table->bucket_count < 2 * most_clients) {
        table->bucket_count *= 2;
    }
    table->buckets = memory_allocate(table->bucket_count, sizeof(connection *));
    return table->buckets != NULL;
}

static void unlink_at(connection **link) {
    connection *c = *link;
    *link = c->next;
    memory_free(c->farewell);
    memory_free(c);
}

void connections_close(connections *table) {
    for (uint32_t i = 0; table->buckets && i < table->bucket_count; i++) {
        while (table->buckets[i]) {
            unlink_at(&table->buckets[i]);
        }
    }
    memory_free(table->buckets);
}

// Where the peer's connection is linked, or would be.
static connection **link_of(const connections *table, uint64_t peer) {
    const uint64_t mixed = peer * UINT64_C(0x9e3779b97f4a7c15) >> 40;
    connection **link = &table->buckets[mixed & (table->bucket_count - 1)];
    while (*link && (*link)->peer != peer) {
        link = &(*link)->next;
    }
    return link;
}

connection *connections_find(const connections *table, uint64_t peer) {
    return *link_of(table, peer);
}

connection *connections_add(connections *table, const instep_packet *from, wire *w,
                            int64_t now_us) {
    const connection *oldest = NULL;
    uint32_t unjoined = 0;
    uint32_t from_host = 0;
    EACH_CONNECTION(table, c) {
        unjoined += !c->session;
        from_host += !c->session && c->host == from->host;
        oldest = !c->session && (!oldest || c->since_us < oldest->since_us) ? c : oldest;
    }
    if (from_host >= table->unjoined_per_host) {
        return NULL;
    }
    // Turning the newest away would let a few hosts shut out a player who is reconnecting.
    if (oldest && unjoined >= HOSTS_TO_FILL_THE_QUEUE * table->unjoined_per_host) {
        wire_hang_up(w, oldest->peer);
        unlink_at(link_of(table, oldest->peer));
    }
    connection *added = memory_allocate(1, sizeof *added);
    if (added) {
        *added = (connection){.peer = from->peer, .host = from->host, .since_us = now_us};
        *link_of(table, from->peer) = added;
    }
    return added;
}

void connections_bind(connections *table, connection *c, session *owner, wire *w) {
    c->session = owner;
    uint32_t count = 0;
    const connection *stalest = NULL;
    EACH_CONNECTION(table, other) {
        if (other->session == owner && other != c) {
            count++;
            stalest = !stalest || other->since_us < stalest->since_us ? other : stalest;
        }
    }
    if (count >= MOST_PER_SESSION) {
        wire_hang_up(w, stalest->peer);
        unlink_at(link_of(table, stalest->peer));
    }
}

void connection_repeat_farewell(const connection *c, wire *w) {
    handshake_put(&w->packet, &(handshake){.kind = HANDSHAKE_FAREWELL, .reason = *c->farewell});
    wire_send(w, c->peer);
}

void connection_dismiss(connection *c, const instep_error *why, wire *w, int64_t now_us) {
    c->session = NULL;
    c->since_us = now_us;
    c->unjoined_packets = 0;
    c->farewell = memory_allocate(1, sizeof *why);
    if (c->farewell) {
        *c->farewell = *why;
        connection_repeat_farewell(c, w);
    }
}

void connections_dismiss_session(connections *table, const session *owner, const instep_error *why,
                                 wire *w, int64_t now_us) {
    EACH_CONNECTION(table, c) {
        if (c->session == owner) {
            connection_dismiss(c, why, w, now_us);
        }
    }
}

void connections_expire(connections *table, wire *w, int64_t now_us) {
    for (uint32_t i = 0; i < table->bucket_count; i++) {
        for (connection **link = &table->buckets[i]; *link;) {
            connection *c = *link;
            const bool in_use = c->session && c->session->peer == c->peer;
            if (!in_use && now_us - c->since_us > IDLE_US) {
                wire_hang_up(w, c->peer);
                unlink_at(link);
            } else {
                link = &c->next;
            }
        }
    }
}
