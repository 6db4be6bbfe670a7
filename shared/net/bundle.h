// Packets gathered into a datagram of just the size that ENet would send: 2 bytes of header, and 8
// before each packet.
#ifndef NET_BUNDLE_H
#define NET_BUNDLE_H

#include <instep/transport.h>

#include "base/bytes.h"

enum {
    BUNDLE_HEADER_BYTES = 2,
    BUNDLE_PACKET_HEADER_BYTES = 8,
    BUNDLE_MOST_BYTES = BUNDLE_HEADER_BYTES + BUNDLE_PACKET_HEADER_BYTES + INSTEP_MAX_PACKET_BYTES,
    // With IP and UDP this is the 576 bytes that every path carries. A sender that shrinks its
    // packets for a path that drops large ones must not have them merged again.
    BUNDLE_MOST_MERGED_BYTES = 548
};

// Whether a packet may join others in a datagram that has `datagram_size` bytes so far.
static inline bool bundle_can_merge(size_t datagram_size, size_t packet_size) {
    return datagram_size + BUNDLE_PACKET_HEADER_BYTES + packet_size <= BUNDLE_MOST_MERGED_BYTES;
}

// Starts from zero.
typedef struct bundle {
    uint32_t packets, used;
    uint8_t bytes[BUNDLE_MOST_BYTES];
} bundle;

// False if the packet must go in the next datagram.
static inline bool bundle_add(bundle *b, span packet) {
    const size_t at = BUNDLE_HEADER_BYTES + b->used + BUNDLE_PACKET_HEADER_BYTES;
    if (at + packet.size > BUNDLE_MOST_BYTES ||
        (b->packets > 0 && !bundle_can_merge(BUNDLE_HEADER_BYTES + b->used, packet.size))) {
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
