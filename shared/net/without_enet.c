// In a library built with INSTEP_ENET=OFF, these take the place of net/enet/. It thus has every
// function that the headers declare, and a program that calls one learns why it cannot work.
#include <instep/transport.h>

#include "base/error.h"

static instep_transport *refuse(instep_error *error) {
    error_set(error, INSTEP_ERROR_NETWORK,
              "this Instep library was built without ENet; build it with -DINSTEP_ENET=ON, or use "
              "another transport");
    return NULL;
}

instep_transport *instep_enet_listen(const char *address, uint16_t *port, uint32_t clients,
                                     instep_error *error) {
    (void)address, (void)port, (void)clients;
    return refuse(error);
}

instep_transport *instep_enet_connect(const char *address, const instep_link *link,
                                      instep_error *error) {
    (void)address, (void)link;
    return refuse(error);
}
