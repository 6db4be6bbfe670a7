// Packets gathered into a datagram of just the size that ENet would send: 2 bytes of header, and 8
// before each packet.
#ifndef NET_BUNDLE_H
#define NET_BUNDLE_H

#include "base/bytes.h"

enum {
    BUNDLE_HEADER_BYTES = 2,
    BUNDLE_PACKET_HEADER_BYTES = 8,
    BUNDLE_MOST_BYTES = 1392,
    BUNDLE_MOST_PACKETS = 32
};

// Starts from zero.
typedef struct bundle {
    uint32_t packets, used;
    uint8_t bytes[BUNDLE_MOST_BYTES];
} bundle;

// False if the packet must go in the next datagram.
static inline bool bundle_add(bundle *b, span packet) {
    const size_t at = BUNDLE_HEADER_BYTES + b->used + BUNDLE_PACKET_HEADER_BYTES;
    if (b->packets == BUNDLE_MOST_PACKETS || at + packet.size > BUNDLE_MOST_BYTES) {
        return false;
    }
    const uint64_t size = packet.size;
    memcpy(b->bytes + at - BUNDLE_PACKET_HEADER_BYTES, &size, sizeof size);
    memcpy(b->bytes + at, packet.data, packet.size);
    b->used += BUNDLE_PACKET_HEADER_BYTES + (uint32_t)packet.size;
    b->packets++;
    return true;
}

// Empties the bundle. The datagram lasts until the next packet is added.
static inline span bundle_finish(bundle *b) {
    const span datagram = {b->bytes, BUNDLE_HEADER_BYTES + b->used};
    b->packets = b->used = 0;
    return datagram;
}

static inline reader bundle_open(span datagram) {
    reader in = reader_of(datagram);
    get_bytes(&in, BUNDLE_HEADER_BYTES);
    return in;
}

// The next packet of an opened datagram that has bytes left.
static inline span bundle_next(reader *in) {
    uint64_t size = 0;
    memcpy(&size, get_bytes(in, BUNDLE_PACKET_HEADER_BYTES).data, sizeof size);
    return get_bytes(in, size);
}

#endif
