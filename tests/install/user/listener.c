// A user's program that listens on the address given, or over ENet on loopback, or says why it
// cannot.
#include <stdio.h>

#include <instep/instep.h>

int main(int argc, char **argv) {
    instep_error error;
    uint16_t port = 0;
    instep_transport *transport =
        instep_enet_listen(argc > 1 ? argv[1] : "127.0.0.1", &port, 1, &error);
    if (!transport) {
        puts(error.message);
        return 1;
    }
    instep_transport_destroy(transport);
    return 0;
}
