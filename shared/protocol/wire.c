#include "protocol/wire.h"

#include "base/error.h"

instep_status wire_open(wire *w, const instep_transport *transport, instep_error *error) {
    *w = (wire){0};
    const instep_status status =
        config_adopt(&w->transport, sizeof w->transport, transport, "transport", error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (!w->transport.receive || !w->transport.send) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the transport lacks `receive` or `send`");
    }
    return buffer_grow(&w->packet, INSTEP_MAX_PACKET_BYTES) ? INSTEP_OK : error_no_memory(error);
}

void wire_close(wire *w) {
    buffer_free(&w->packet);
}

bool wire_receive(wire *w, uint64_t now_us, instep_packet *packet) {
    *packet = (instep_packet){0};
    if (!w->transport.receive(w->transport.user, now_us, packet)) {
        return false;
    }
    w->own_traffic.bytes_received += packet->size;
    w->own_traffic.datagrams_received += packet->size > 0;
    return true;
}

void wire_send(wire *w, uint64_t peer) {
    w->transport.send(w->transport.user, peer, w->packet.data, w->packet.size);
    w->own_traffic.bytes_sent += w->packet.size;
    w->own_traffic.datagrams_sent++;
    w->unflushed = true;
    buffer_clear(&w->packet);
}

void wire_flush(wire *w) {
    if (w->unflushed && w->transport.flush) {
        w->transport.flush(w->transport.user);
    }
    w->unflushed = false;
}

void wire_hang_up(wire *w, uint64_t peer) {
    if (w->transport.close) {
        w->transport.close(w->transport.user, peer);
        w->unflushed = true;
    }
}

instep_traffic wire_traffic(const wire *w) {
    instep_traffic traffic = w->own_traffic;
    if (w->transport.traffic) {
        w->transport.traffic(w->transport.user, &traffic);
    }
    return traffic;
}
