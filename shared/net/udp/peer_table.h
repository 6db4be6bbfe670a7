// The addresses that a server hears plain datagrams from, in bounded memory.
//
// Anyone can send from a forged address, so a peer is a stranger until it repeats its cookie.
// Strangers push out only each other. A peer that has proved its address gets a slot, and keeps it
// for as long as it talks. Numbers and cookies are a keyed hash of the path, so a peer that was
// pushed out comes back with the same ones.
#ifndef NET_UDP_PEER_TABLE_H
#define NET_UDP_PEER_TABLE_H

#include "platform/socket.h"

enum {
    PEER_TABLE_STRANGERS = 4096,
    PEER_TABLE_BUCKETS = 4096
};

typedef struct plain_peer {
    uint64_t number; // under 2^60; 0 for a vacant entry
    uint64_t heard_us;
    socket_path path;
    struct plain_peer *next; // in its bucket, if it has a slot
} plain_peer;

typedef struct peer_table {
    uint8_t key[16];
    size_t slot_count, slots_taken;
    uint64_t searches; // for a slot, each of which visits them all
    plain_peer *buckets[PEER_TABLE_BUCKETS];
    plain_peer strangers[PEER_TABLE_STRANGERS];
    plain_peer slots[];
} peer_table;

// NULL if out of memory. Free it with memory_free.
peer_table *peer_table_create(size_t slot_count);

// Notes a datagram and the cookie on it. Returns its sender, which lasts until the next call.
const plain_peer *peer_table_hear(peer_table *table, const socket_path *path, uint32_t cookie,
                                  uint64_t now_us);

// NULL if the peer is unknown, or has been pushed out.
const plain_peer *peer_table_find(peer_table *table, uint64_t number);
void peer_table_remove(peer_table *table, uint64_t number);

static inline uint32_t peer_cookie(const plain_peer *peer) {
    return (uint32_t)(peer->number >> 28);
}

// The sender's /64. One machine is commonly given all the addresses in it.
uint64_t peer_host(const plain_peer *peer);

#endif
