#include "server/core/room/connections.h"

#include "base/life_cycle.h"
#include "base/memory.h"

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

bool connections_open(connections *table, uint32_t most_clients, packet_io *io,
                      const steady_clock *clock) {
    *table = (connections){.bucket_count = 32,
                           .unjoined_per_host = SPARE_PER_HOST + most_clients,
                           .io = io,
                           .clock = clock};
    while (table->bucket_count < 2 * most_clients) {
        table->bucket_count *= 2;
    }
    table->buckets = memory_allocate(table->bucket_count, sizeof(connection *));
    return table->buckets != NULL;
}

void connections_close(connections *table) {
    for (uint32_t i = 0; table->buckets && i < table->bucket_count; i++) {
        while (table->buckets[i]) {
            connection *c = table->buckets[i];
            table->buckets[i] = c->next;
            memory_free(c);
        }
    }
    memory_free(table->buckets);
}

static bool is_in_use(const connection *c) {
    return c->state == CONNECTION_JOINED && *c->in_use == c;
}

void connection_set_state(connection *c, connection_state next) {
    ASSERT_MOVE(c->state, next,
                [CONNECTION_NEW] =
                    TO(CONNECTION_CHALLENGED) | TO(CONNECTION_JOINED) | TO(CONNECTION_DISMISSED),
                [CONNECTION_CHALLENGED] =
                    TO(CONNECTION_JOINED) | TO(CONNECTION_DISMISSED) | TO(CONNECTION_NEW),
                [CONNECTION_JOINED] = TO(CONNECTION_DISMISSED) | TO(CONNECTION_NEW),
                [CONNECTION_DISMISSED] = TO(CONNECTION_NEW));
    if (is_in_use(c)) {
        *c->in_use = NULL;
    }
    c->session = NULL;
    c->in_use = NULL;
    c->state = next;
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

static void hang_up(const connections *table, connection **link) {
    connection *c = *link;
    assert(c && !is_in_use(c));
    packet_io_hang_up(table->io, c->peer);
    *link = c->next;
    memory_free(c);
}

static instep_status add(connections *table, const instep_packet *from, connection **added) {
    const connection *oldest = NULL;
    uint32_t unjoined = 0;
    uint32_t from_host = 0;
    EACH_CONNECTION(table, c) {
        if (c->state != CONNECTION_JOINED) {
            unjoined++;
            from_host += c->host == from->host;
            if (!oldest || c->since_us < oldest->since_us) {
                oldest = c;
            }
        }
    }
    if (from_host >= table->unjoined_per_host) {
        return INSTEP_ERROR_LIMIT;
    }
    // Turning the newest away would let a few hosts shut out a player who is reconnecting.
    if (oldest && unjoined >= HOSTS_TO_FILL_THE_QUEUE * table->unjoined_per_host) {
        hang_up(table, link_of(table, oldest->peer));
    }
    *added = memory_allocate(1, sizeof **added);
    if (!*added) {
        return INSTEP_ERROR_MEMORY;
    }
    **added =
        (connection){.peer = from->peer, .host = from->host, .since_us = table->clock->awake_us};
    *link_of(table, from->peer) = *added;
    return INSTEP_OK;
}

instep_status connections_get(connections *table, const instep_packet *from, connection **found) {
    *found = *link_of(table, from->peer);
    return *found ? INSTEP_OK : add(table, from, found);
}

void connections_join(connections *table, connection *c, struct session *owner,
                      connection **in_use) {
    connection_set_state(c, CONNECTION_JOINED);
    c->session = owner;
    c->in_use = in_use;
    c->since_us = table->clock->awake_us;
    *in_use = c;

    uint32_t count = 0;
    const connection *stalest = NULL;
    EACH_CONNECTION(table, other) {
        if (other->session == owner && other != c) {
            count++;
            if (!stalest || other->since_us < stalest->since_us) {
                stalest = other;
            }
        }
    }
    if (count >= MOST_PER_SESSION) {
        hang_up(table, link_of(table, stalest->peer));
    }
}

void connection_send(const connections *table, const connection *c, handshake packet) {
    packet.instance = c->instance;
    handshake_put(&table->io->packet, &packet);
    packet_io_send(table->io, c->peer);
}

void connection_dismiss(const connections *table, connection *c, const instep_error *why) {
    connection_set_state(c, CONNECTION_DISMISSED);
    c->since_us = table->clock->awake_us;
    c->unjoined_packets = 0;
    c->farewell = *why;
    connection_send(table, c, (handshake){.kind = HANDSHAKE_FAREWELL, .reason = *why});
}

void connections_dismiss_session(connections *table, const struct session *owner,
                                 const instep_error *why) {
    EACH_CONNECTION(table, c) {
        if (c->session == owner) {
            connection_dismiss(table, c, why);
        }
    }
}

void connections_expire(connections *table) {
    for (uint32_t i = 0; i < table->bucket_count; i++) {
        for (connection **link = &table->buckets[i]; *link;) {
            if (!is_in_use(*link) && table->clock->awake_us - (*link)->since_us > IDLE_US) {
                hang_up(table, link);
            } else {
                link = &(*link)->next;
            }
        }
    }
}
