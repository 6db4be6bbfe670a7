#include "net/udp/peer_table.h"

#include <sodium.h>

#include <instep/system.h>

#include "base/memory.h"
#include "net/udp/server_socket.h"

peer_table *peer_table_create(size_t slot_count) {
    peer_table *table = memory_allocate(1, sizeof *table + slot_count * sizeof(plain_peer));
    if (table) {
        _Static_assert(sizeof table->key == crypto_shorthash_KEYBYTES, "the key fits the hash");
        const instep_machine machine = instep_machine_default();
        machine.entropy(machine.user, table->key, sizeof table->key);
        table->slot_count = slot_count;
    }
    return table;
}

uint64_t peer_host(const plain_peer *peer) {
    uint64_t prefix = 0;
    for (size_t i = 0; i < sizeof prefix; i++) {
        prefix = prefix << 8 | peer->path.remote.host[i];
    }
    return prefix;
}

// The low bits, which place a peer in the table, are no part of the cookie, so they stay secret.
static uint64_t number_of(const peer_table *table, const socket_path *path) {
    uint64_t hash = 0;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)path, sizeof *path, table->key);
    return hash >> 4 | UINT64_C(1) << 27;
}

// Where the peer's slot is linked, or would be.
static plain_peer **link_of(peer_table *table, uint64_t number) {
    plain_peer **link = &table->buckets[number % PEER_TABLE_BUCKETS];
    while (*link && (*link)->number != number) {
        link = &(*link)->next;
    }
    return link;
}

static plain_peer *stranger_of(peer_table *table, uint64_t number) {
    return &table->strangers[number % PEER_TABLE_STRANGERS];
}

const plain_peer *peer_table_find(peer_table *table, uint64_t number) {
    const plain_peer *peer = *link_of(table, number);
    if (!peer) {
        peer = stranger_of(table, number);
    }
    return number != 0 && peer->number == number ? peer : NULL;
}

void peer_table_remove(peer_table *table, uint64_t number) {
    plain_peer **link = link_of(table, number);
    plain_peer *slot = *link;
    if (slot) {
        *link = slot->next;
        *slot = (plain_peer){0};
        table->slots_taken--;
    }
    if (stranger_of(table, number)->number == number) {
        *stranger_of(table, number) = (plain_peer){0};
    }
}

// A slot that is vacant or may be emptied, or NULL. One host may hold half the slots, which is two
// for every client that the server has room for; beyond that it can only replace its own.
static plain_peer *choose_slot(peer_table *table, const plain_peer *newcomer) {
    plain_peer *vacant = NULL, *quietest = NULL, *quietest_of_host = NULL;
    size_t held_by_host = 0;
    table->searches++;
    for (plain_peer *slot = table->slots; slot < table->slots + table->slot_count; slot++) {
        if (slot->number == 0) {
            vacant = slot;
            continue;
        }
        const bool same_host = memcmp(slot->path.remote.host, newcomer->path.remote.host, 8) == 0;
        held_by_host += same_host;
        if (newcomer->heard_us - slot->heard_us < EVICTABLE_US) {
            continue;
        }
        if (!quietest || slot->heard_us < quietest->heard_us) {
            quietest = slot;
        }
        if (same_host && (!quietest_of_host || slot->heard_us < quietest_of_host->heard_us)) {
            quietest_of_host = slot;
        }
    }
    if (held_by_host >= table->slot_count / 2) {
        return quietest_of_host;
    }
    return vacant ? vacant : quietest;
}

const plain_peer *peer_table_hear(peer_table *table, const socket_path *path, uint32_t cookie,
                                  uint64_t now_us) {
    const plain_peer heard = {.number = number_of(table, path), .heard_us = now_us, .path = *path};
    const bool proved = cookie == peer_cookie(&heard);
    plain_peer *slot = *link_of(table, heard.number);
    if (slot) {
        if (proved) {
            slot->heard_us = now_us;
        }
        return slot;
    }
    slot = proved ? choose_slot(table, &heard) : NULL;
    if (!slot) {
        *stranger_of(table, heard.number) = heard;
        return stranger_of(table, heard.number);
    }
    peer_table_remove(table, slot->number);
    peer_table_remove(table, heard.number);
    *slot = heard;
    *link_of(table, heard.number) = slot;
    table->slots_taken++;
    return slot;
}
