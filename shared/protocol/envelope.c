#include "protocol/envelope.h"

static uint8_t first_byte(const envelope *e) {
    return (uint8_t)(0x80 | e->tag);
}

buffer *envelope_begin(const route *to) {
    put_uint(&to->io->packet,
             first_byte(to->envelope) | (uint32_t)to->envelope->next_sequence++ << 8, 3);
    return &to->io->packet;
}

void envelope_send(const route *to) {
    packet_io_send(to->io, to->peer);
}

bool envelope_open(envelope *e, span bytes, opened_packet *packet) {
    if (bytes.size < 3 || bytes.size > INSTEP_MAX_PACKET_BYTES || bytes.data[0] != first_byte(e)) {
        return false;
    }
    *packet = (opened_packet){(uint16_t)(bytes.data[1] | bytes.data[2] << 8),
                              {bytes.data + 3, bytes.size - 3},
                              bytes.size};
    return true;
}
