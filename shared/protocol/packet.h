// The bytes of a data packet: a header, then sections. docs/protocol.md has the layout.
#ifndef PROTOCOL_PACKET_H
#define PROTOCOL_PACKET_H

#include "protocol/inbox.h"
#include "protocol/loss.h"
#include "protocol/outbox.h"

enum {
    WIRE_TIME_US = 64, // the unit of every time on the wire
    NO_HOLD = 0xffff,
    MAX_SECTIONS = 32,
    SECTION_OVERHEAD_BYTES = 2 + STREAM_OFFSET_BYTES
};

typedef enum lane {
    LANE_LIVE = 0, // inputs, frames and control: redundant, and never kept waiting
    LANE_BULK = 1, // states: paced
    LANE_COUNT
} lane;

typedef struct packet_header {
    uint8_t tag; // tells this session's packets from strays
    uint16_t sequence;
    uint32_t time;               // the sender's clock
    uint32_t echo;               // the low 24 bits of the `time` that it last received...
    uint16_t hold;               // ...this long ago, or NO_HOLD
    uint32_t whole;              // the low 24 bits of how much of the live stream it has
    redundancy wanted;           // of the packets sent to it
    bool reports_on[LANE_COUNT]; // without a receipt section, it has nothing further on that lane
} packet_header;

typedef struct section {
    lane lane;
    bool is_receipt;
    uint32_t offset; // low 24 bits: of a segment's bytes, or of a receipt's `whole`
    span bytes;
} section;

typedef struct data_packet {
    packet_header header;
    section sections[MAX_SECTIONS];
    uint32_t section_count;
} data_packet;

static inline bool packet_is_data(span bytes) {
    return bytes.size > 0 && bytes.data[0] >= 0x80;
}

void packet_put_header(buffer *out, const packet_header *header);
void packet_put_segment(buffer *out, lane on, const segment *taken);
void packet_put_receipt(buffer *out, lane on, const inbox *in);

// False unless all of it is well formed.
bool packet_read(span bytes, data_packet *packet);
bool packet_read_receipt(const section *from, int64_t near_offset, receipt *held);

#endif
