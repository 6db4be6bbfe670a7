// What can be asked of any transport.
#include "net/transport.h"

#include "base/error.h"
#include "platform/socket.h"

// A transport from an older header ends before the members that were added since.
#define OFFERS(transport, member)                                                                  \
    ((transport) && (transport)->size > offsetof(instep_transport, member) && (transport)->member)

void transport_wait_on_sockets(const instep_transport *transport, uint64_t timeout_us) {
    intptr_t sockets[SOCKET_MOST_WATCHED];
    const size_t count =
        transport->prepare_wait(transport->user, sockets, SOCKET_MOST_WATCHED, &timeout_us);
    socket_watch watches[SOCKET_MOST_WATCHED];
    for (size_t i = 0; i < count && i < SOCKET_MOST_WATCHED; i++) {
        watches[i] = (socket_watch){.socket = sockets[i]};
    }
    if (timeout_us > 0) {
        sockets_wait(watches, count, timeout_us);
    }
}

void instep_transport_wait(instep_transport *transport, uint64_t timeout_us) {
    if (OFFERS(transport, wait)) {
        transport->wait(transport->user, timeout_us);
    }
}

instep_status instep_transport_set_link(instep_transport *transport, const instep_link *link,
                                        instep_error *error) {
    if (!OFFERS(transport, set_link)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "this transport has no link to change; give it one when it is made");
    }
    return transport->set_link(transport->user, link, error);
}

void instep_transport_destroy(instep_transport *transport) {
    if (OFFERS(transport, destroy)) {
        transport->destroy(transport->user);
    }
}
