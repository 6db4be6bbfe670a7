#include "server/core/room/tunnels.h"

#include "base/life_cycle.h"
#include "base/memory.h"

enum {
    UNJOINED_US = 10 * SECOND,
    LONGEST_UPLOAD_US = 45 * SECOND // with the time above, less than a client waits
};

bool tunnels_open(tunnels *table, uint32_t most_clients, connections *peers) {
    // With half of the ids free, one is quickly found.
    *table = (tunnels){.id_count = 2 * (most_clients + peers->most_unused), .connections = peers};
    assert(table->id_count <= UINT16_MAX);
    table->by_id = memory_allocate(table->id_count, sizeof(tunnel *));
    return table->by_id != NULL;
}

void tunnels_close(tunnels *table) {
    for (uint32_t id = 0; table->by_id && id < table->id_count; id++) {
        if (table->by_id[id]) {
            tunnel_free(table, table->by_id[id]);
        }
    }
    memory_free(table->by_id);
}

static void leave_connection(const tunnels *table, tunnel *t) {
    if (t->connection) {
        t->connection->tunnel = NULL;
        connection_set_state(table->connections, t->connection, CONNECTION_KNOWN);
        t->connection = NULL;
    }
}

void tunnel_free(tunnels *table, tunnel *t) {
    leave_connection(table, t);
    if (t->state != TUNNEL_JOINED) {
        age_list_remove(&table->unjoined, &t->age);
    }
    upload_free(&table->uploads, t->description);
    table->by_id[t->name.id] = NULL;
    secret_wipe(t, sizeof *t);
    memory_free(t);
}

void tunnels_expire(tunnels *table) {
    const connections *peers = table->connections;
    const int64_t cutoff_us = peers->clock->awake_us - UNJOINED_US;
    for (tunnel *t; (t = age_list_overdue(&table->unjoined, cutoff_us, peers->most_unused));) {
        tunnel_free(table, t);
    }
}

tunnel *tunnels_add(tunnels *table) {
    tunnels_expire(table);
    tunnel *t = memory_allocate(1, sizeof *t);
    if (!t) {
        return NULL;
    }
    do {
        table->next_id = (table->next_id + 1) % table->id_count;
    } while (table->by_id[table->next_id]);
    t->name.id = (uint16_t)table->next_id;
    table->by_id[t->name.id] = t;
    age_list_add(&table->unjoined, &t->age, table->connections->clock->awake_us);
    return t;
}

static void set_state(tunnels *table, tunnel *t, tunnel_state next) {
    ASSERT_MOVE(t->state, next, [TUNNEL_OFFERED] = TO(TUNNEL_JOINED) | TO(TUNNEL_DISMISSED),
                [TUNNEL_JOINED] = TO(TUNNEL_DISMISSED));
    if (t->state != TUNNEL_JOINED) {
        age_list_remove(&table->unjoined, &t->age);
    }
    t->state = next;
    upload_free(&table->uploads, t->description);
    t->description = NULL;
    if (t->state != TUNNEL_JOINED) {
        age_list_add(&table->unjoined, &t->age, table->connections->clock->awake_us);
    }
}

void tunnel_take_piece(tunnels *table, tunnel *t, connection *c, const description_piece *piece) {
    assert(t->state == TUNNEL_OFFERED);
    const steady_clock *clock = table->connections->clock;
    if (!t->description || !upload_take(t->description, piece) ||
        clock->now_us - t->description->began_us > LONGEST_UPLOAD_US) {
        return;
    }
    age_list_remove(&table->unjoined, &t->age);
    age_list_add(&table->unjoined, &t->age, clock->awake_us);
    if (c->state == CONNECTION_KNOWN) {
        connection_set_state(table->connections, c, CONNECTION_KNOWN);
    }
}

void tunnel_join(tunnels *table, tunnel *t, struct session *owner) {
    set_state(table, t, TUNNEL_JOINED);
    t->session = owner;
}

void tunnel_move(tunnels *table, tunnel *t, connection *c) {
    assert(t->state == TUNNEL_JOINED);
    leave_connection(table, t);
    // An earlier client's session is left to find another connection, or to time out.
    if (c->tunnel) {
        leave_connection(table, c->tunnel);
    }
    connection_set_state(table->connections, c, CONNECTION_IN_USE);
    c->tunnel = t;
    t->connection = c;
    t->heard_us = t->moved_us = table->connections->clock->awake_us;
    t->moves++;
}

bool tunnel_reply(const tunnels *table, tunnel *t, connection *c, const control *message) {
    control_seal(&table->connections->io->packet, &t->envelope.seal, NULL, message);
    return connection_reply(table->connections, c);
}

void tunnel_say_farewell(const tunnels *table, tunnel *t, connection *c) {
    tunnel_reply(table, t, c, &(control){.kind = CONTROL_FAREWELL, .reason = t->farewell});
}

void tunnel_dismiss(tunnels *table, tunnel *t, const instep_error *why) {
    set_state(table, t, TUNNEL_DISMISSED);
    t->session = NULL;
    t->farewell = *why;
    if (t->connection) {
        tunnel_say_farewell(table, t, t->connection);
    }
    leave_connection(table, t);
}
