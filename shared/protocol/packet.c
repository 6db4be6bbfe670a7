#include "protocol/packet.h"

#include <instep/transport.h>

enum {
    FLAG_BEHIND = 0x80,
    FLAG_BULK_REPORT = 0x40,
    FLAG_LIVE_REPORT = 0x20,
    FLAG_DUPLICATE = 0x10,
    COPIES_MASK = 0x0f,
    HEADER_BYTES = 8,
    REPORT_BYTES = 8,
    LIVE_RANGES = 8
};

static const float LOSS_SCALE = 255.0f;

// Headers are the hottest bytes we handle, so they are bounded once rather than field by field.
static uint8_t *store(uint8_t *at, uint32_t value, unsigned width) {
    for (unsigned i = 0; i < width; i++) {
        at[i] = (uint8_t)(value >> (8 * i));
    }
    return at + width;
}

static uint32_t load16(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8;
}

static uint32_t load24(const uint8_t *at) {
    return load16(at) | (uint32_t)at[2] << 16;
}

void packet_put_header(buffer *out, const packet_header *header) {
    const bool reports = header->reports_on[LANE_LIVE];
    uint8_t *at = buffer_extend(out, reports ? HEADER_BYTES + REPORT_BYTES : HEADER_BYTES);
    if (!at) {
        return;
    }
    *at++ = (uint8_t)((header->is_behind ? FLAG_BEHIND : 0) |
                      (header->reports_on[LANE_BULK] ? FLAG_BULK_REPORT : 0) |
                      (reports ? FLAG_LIVE_REPORT : 0) |
                      (header->wanted.duplicate ? FLAG_DUPLICATE : 0) | header->wanted.copies);
    at = store(at, header->time, 4);
    at = store(at, header->ack_offset, STREAM_OFFSET_BYTES);
    if (reports) {
        at = store(at, header->report.echo, 3);
        at = store(at, header->report.ack_delay, 2);
        at = store(at, header->report.received, 2);
        *at = (uint8_t)(header->wanted.loss * LOSS_SCALE);
    }
}

static bool get_header(reader *in, packet_header *header) {
    const uint8_t *at = get_bytes(in, HEADER_BYTES).data;
    if (in->failed) {
        return false;
    }
    *header = (packet_header){
        .is_behind = (at[0] & FLAG_BEHIND) != 0,
        .reports_on = {(at[0] & FLAG_LIVE_REPORT) != 0, (at[0] & FLAG_BULK_REPORT) != 0},
        .wanted = {at[0] & COPIES_MASK, (at[0] & FLAG_DUPLICATE) != 0, 0},
        .time = load16(at + 1) | load16(at + 3) << 16,
        .ack_offset = load24(at + 5)};
    if (!header->reports_on[LANE_LIVE]) {
        return !header->reports_on[LANE_BULK];
    }
    at = get_bytes(in, REPORT_BYTES).data;
    if (in->failed) {
        return false;
    }
    header->report =
        (packet_report){load24(at), (uint16_t)load16(at + 3), (uint16_t)load16(at + 5)};
    header->wanted.loss = (float)at[7] / LOSS_SCALE;
    return true;
}

static void put_section(buffer *out, lane on, bool is_ack, int64_t offset, span bytes) {
    put_varint(out, bytes.size << 2 | (is_ack ? 2u : 0u) | (unsigned)on);
    put_uint(out, (uint64_t)offset, STREAM_OFFSET_BYTES);
    put_bytes(out, bytes.data, bytes.size);
}

void packet_put_segment(buffer *out, lane on, const segment *taken) {
    put_section(out, on, false, taken->offset, taken->bytes);
}

void packet_put_selective_ack(buffer *out, lane on, const inbox *in) {
    // Within the window a varint takes at most three bytes, so this never has to grow.
    uint8_t room[1 + STREAM_REPORTED_RANGES * 2 * 3];
    buffer body = {.data = room, .capacity = sizeof room};
    const size_t most = on == LANE_LIVE ? LIVE_RANGES : STREAM_REPORTED_RANGES;
    put_uint(&body, inbox_range_count(in) > most, 1);
    int64_t from = in->ack_offset;
    for (size_t i = 0; i < inbox_range_count(in) && i < most; i++) {
        const stream_range range = inbox_ranges(in)[i];
        put_varint(&body, (uint64_t)(range.start - from));
        put_varint(&body, (uint64_t)(range.end - range.start));
        from = range.end;
    }
    put_section(out, on, true, in->ack_offset, buffer_span(&body));
}

bool packet_read(span bytes, data_packet *packet) {
    reader in = reader_of(bytes);
    if (bytes.size > INSTEP_MAX_PACKET_BYTES || !get_header(&in, &packet->header)) {
        return false;
    }
    for (packet->section_count = 0; in.left > 0 && packet->section_count < MAX_SECTIONS;) {
        const uint64_t head = get_varint(&in);
        section *next = &packet->sections[packet->section_count++];
        next->lane = head & 1 ? LANE_BULK : LANE_LIVE;
        next->is_ack = (head & 2) != 0;
        next->offset = (uint32_t)get_uint(&in, STREAM_OFFSET_BYTES);
        next->bytes = get_bytes(&in, head >> 2);
    }
    const uint8_t copies = packet->header.wanted.copies;
    return reader_done(&in) && copies >= MIN_COPIES && copies <= MAX_COPIES;
}

bool packet_read_selective_ack(const section *from, int64_t near_offset, selective_ack *ack) {
    reader in = reader_of(from->bytes);
    ack->ack_offset = unwrap(from->offset, STREAM_OFFSET_BITS, near_offset);
    ack->more = get_bounded(&in, 1) != 0;
    int64_t end = ack->ack_offset;
    for (ack->range_count = 0; in.left > 0 && ack->range_count < STREAM_REPORTED_RANGES;) {
        const int64_t start = end + get_bounded(&in, STREAM_WINDOW_BYTES);
        end = start + get_bounded(&in, STREAM_WINDOW_BYTES);
        ack->ranges[ack->range_count++] = (stream_range){start, end};
    }
    return reader_done(&in);
}
