// In a library built with INSTEP_ENET=OFF, this takes the place of net/enet/. IPv6 still works, and
// a program that asks for IPv4 learns why that cannot.
#include "base/error.h"
#include "net/udp/transports.h"

instep_status enet_transport_available(instep_error *error) {
    return error_set(error, INSTEP_ERROR_NETWORK,
                     "this Instep library was built without ENet, which IPv4 needs; build it with "
                     "-DINSTEP_ENET=ON, or use an IPv6 address or another transport");
}

instep_transport *enet_transport_listen(intptr_t socket, socket_address address, uint32_t clients,
                                        instep_error *error) {
    (void)socket, (void)address, (void)clients;
    enet_transport_available(error);
    return NULL;
}

instep_transport *enet_transport_connect(socket_address server, const instep_link *link,
                                         instep_error *error) {
    (void)server, (void)link;
    enet_transport_available(error);
    return NULL;
}
