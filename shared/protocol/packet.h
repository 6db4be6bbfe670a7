// The bytes of a data packet: a header, then sections. docs/protocol.md has the layout.
#ifndef PROTOCOL_PACKET_H
#define PROTOCOL_PACKET_H

#include "protocol/inbox.h"
#include "protocol/loss.h"
#include "protocol/outbox.h"
#include "protocol/wire_format.h"

enum {
    NO_ACK_DELAY = 0xffff,
    RECEIVED_UNIT_BYTES = 32,
    MAX_SECTIONS = 32,
    SECTION_OVERHEAD_BYTES = 2 + STREAM_OFFSET_BYTES
};

// What the sender has received of late. Not every packet has one.
typedef struct packet_report {
    uint32_t echo;      // the low 24 bits of the `time` that it last received...
    uint16_t ack_delay; // ...this long ago, or NO_ACK_DELAY
    uint16_t
        received; // the low bits of a count of all that it has received, in RECEIVED_UNIT_BYTES
} packet_report;

typedef struct packet_header {
    uint32_t time;               // the sender's clock
    uint32_t ack_offset;         // the low 24 bits of how much of the live stream it has
    redundancy wanted;           // of the packets sent to it; `loss` comes only with a report
    bool is_behind;              // it has live data that it must hold back
    bool reports_on[LANE_COUNT]; // it has only what its acks list on that lane
    packet_report report;        // if it reports on the live lane
} packet_header;

typedef struct section {
    lane lane;
    bool is_ack;
    uint32_t offset; // low 24 bits: of a segment's bytes, or of an ack's `ack_offset`
    span bytes;
} section;

typedef struct data_packet {
    packet_header header;
    section sections[MAX_SECTIONS];
    uint32_t section_count;
} data_packet;

void packet_put_header(buffer *out, const packet_header *header);
void packet_put_segment(buffer *out, lane on, const segment *taken);
void packet_put_selective_ack(buffer *out, lane on, const inbox *in);

// False unless all of it is well formed.
bool packet_read(span bytes, data_packet *packet);
bool packet_read_selective_ack(const section *from, int64_t near_offset, selective_ack *ack);

#endif
