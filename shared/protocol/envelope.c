#include "protocol/envelope.h"

#include <assert.h>

buffer *envelope_begin(const route *to) {
    buffer *out = &to->io->packet;
    assert(out->size == 0);
    if (to->envelope->sends_id) {
        put_uint(out, to->envelope->id, SESSION_ID_BYTES);
    }
    seal_begin_data(&to->envelope->seal, out);
    return out;
}

void envelope_send(const route *to) {
    const size_t start = SEAL_SEQUENCE_BYTES + (to->envelope->sends_id ? SESSION_ID_BYTES : 0);
    seal_end_data(&to->envelope->seal, &to->io->packet, start);
    packet_io_send(to->io, to->peer);
}

bool envelope_open(envelope *e, span bytes, opened_packet *packet) {
    const size_t id_bytes = e->receives_id ? SESSION_ID_BYTES : 0;
    if (bytes.size <= id_bytes || bytes.size > sizeof packet->room) {
        packet->verdict = SEAL_FORGED;
        return false;
    }
    const span sealed = {bytes.data + id_bytes, bytes.size - id_bytes};
    const unsealed got = seal_open_data(&e->seal, sealed, packet->room);
    packet->sequence = got.sequence;
    packet->contents = got.text;
    packet->size = bytes.size;
    packet->verdict = got.verdict;
    return got.verdict >= SEAL_LATE;
}
