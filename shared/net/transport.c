// What can be asked of any transport.
#include <instep/transport.h>

#include "base/error.h"

// A transport from an older header ends before the members that were added since.
#define OFFERS(transport, member)                                                                  \
    ((transport) && (transport)->size > offsetof(instep_transport, member) && (transport)->member)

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
