#include "server/core/room/connections.h"

#include "base/life_cycle.h"
#include "base/memory.h"

enum {
    IDLE_US = 10 * SECOND,
    HOSTS_TO_FILL_THE_QUEUE = 4,
    // Room for a classroom behind one address, each pupil with a second attempt under way.
    SPARE_PER_HOST = 64,
    MOST_CREDIT_BYTES = 4096
};

bool connections_open(connections *table, uint32_t most_clients, packet_io *io,
                      const steady_clock *clock, const instep_machine *machine) {
    const uint32_t most_per_host = SPARE_PER_HOST + most_clients;
    *table = (connections){.bucket_count = 1,
                           .most_per_host = most_per_host,
                           .most_unused = HOSTS_TO_FILL_THE_QUEUE * most_per_host,
                           .io = io,
                           .clock = clock};
    while (table->bucket_count < table->most_unused) {
        table->bucket_count *= 2;
    }
    machine->entropy(machine->user, &table->multiplier, sizeof table->multiplier);
    table->multiplier |= 1;
    table->buckets = memory_allocate(table->bucket_count, sizeof(connection *));
    table->hosts = memory_allocate(table->bucket_count, sizeof *table->hosts);
    return table->buckets && table->hosts;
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
    memory_free(table->hosts);
}

// The top bits of the product depend on every bit of the number.
static uint64_t bucket_of(const connections *table, uint64_t number) {
    return (number * table->multiplier >> 32) * table->bucket_count >> 32;
}

host_limits *connections_host(const connections *table, const connection *c) {
    return &table->hosts[bucket_of(table, c->host)];
}

// Where the peer's connection is linked, or would be.
static connection **link_of(const connections *table, uint64_t peer) {
    connection **link = &table->buckets[bucket_of(table, peer)];
    while (*link && (*link)->peer != peer) {
        link = &(*link)->next;
    }
    return link;
}

connection *connections_find(const connections *table, uint64_t peer) {
    return *link_of(table, peer);
}

static void list_as_unused(connections *table, connection *c) {
    age_list_add(&table->unused[c->state], &c->age, table->clock->awake_us);
    connections_host(table, c)->unused_connections++;
}

static void unlist(connections *table, const connection *c) {
    age_list_remove(&table->unused[c->state], &c->age);
    connections_host(table, c)->unused_connections--;
}

void connection_set_state(connections *table, connection *c, connection_state next) {
    ASSERT_MOVE(c->state,
                next, [CONNECTION_STRANGER] = TO(CONNECTION_KNOWN) | TO(CONNECTION_IN_USE),
                [CONNECTION_ANNOUNCED] = TO(CONNECTION_KNOWN) | TO(CONNECTION_IN_USE),
                [CONNECTION_KNOWN] = TO(CONNECTION_KNOWN) | TO(CONNECTION_IN_USE),
                [CONNECTION_IN_USE] = TO(CONNECTION_KNOWN));
    if (c->state != CONNECTION_IN_USE) {
        unlist(table, c);
    }
    c->state = next;
    if (c->state != CONNECTION_IN_USE) {
        list_as_unused(table, c);
    }
}

connection *connections_receive(connections *table, const instep_packet *from) {
    connection **link = link_of(table, from->peer);
    if (!*link) {
        *link = memory_allocate(1, sizeof **link);
        if (!*link) {
            return NULL;
        }
        **link =
            (connection){.peer = from->peer,
                         .host = from->host,
                         .serial = ++table->added,
                         .state = from->size == 0 ? CONNECTION_ANNOUNCED : CONNECTION_STRANGER};
        list_as_unused(table, *link);
    }
    connection *c = *link;
    c->credit = (size_t)min_u64(c->credit + from->size, MOST_CREDIT_BYTES);
    return c;
}

static void hang_up(connections *table, connection *c) {
    assert(c->state != CONNECTION_IN_USE);
    packet_io_hang_up(table->io, c->peer);
    unlist(table, c);
    *link_of(table, c->peer) = c->next;
    memory_free(c);
}

void connections_expire(connections *table) {
    const int64_t cutoff_us = table->clock->awake_us - IDLE_US;
    for (int state = 0; state < CONNECTION_IN_USE; state++) {
        // Turning the newest away would let a few hosts shut out a player who is reconnecting.
        connection *c;
        while ((c = age_list_overdue(&table->unused[state], cutoff_us, table->most_unused))) {
            hang_up(table, c);
        }
    }
}

void connections_trim(connections *table, connection *last) {
    if (last->state == CONNECTION_IN_USE) {
        return;
    }
    if (last->state < CONNECTION_KNOWN &&
        connections_host(table, last)->unused_connections > table->most_per_host) {
        hang_up(table, last);
    }
    connections_expire(table);
}

bool connection_reply(const connections *table, connection *c) {
    buffer *packet = &table->io->packet;
    if (packet->size > c->credit) {
        buffer_clear(packet);
        return false;
    }
    c->credit -= packet->size;
    packet_io_send(table->io, c->peer);
    return true;
}
