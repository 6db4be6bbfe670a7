// The cores' way to a transport, whose optional functions may be missing.
#ifndef PROTOCOL_WIRE_H
#define PROTOCOL_WIRE_H

#include <instep/transport.h>

#include "base/bytes.h"

typedef struct wire {
    instep_transport transport; // a full-sized copy
    instep_traffic own_traffic;
    buffer packet; // being put together
    bool unflushed;
} wire;

instep_status wire_open(wire *w, const instep_transport *transport, instep_error *error);
void wire_close(wire *w);
bool wire_receive(wire *w, uint64_t now_us, instep_packet *packet);
// Sends `w->packet` and empties it.
void wire_send(wire *w, uint64_t peer);
void wire_flush(wire *w);
void wire_hang_up(wire *w, uint64_t peer);
instep_traffic wire_traffic(const wire *w);

#endif
