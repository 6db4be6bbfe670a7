#include "net/enet/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <instep/transport.h>

#include "base/error.h"
#include "platform/socket.h"

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

enum {
    MOST_TYPED_BYTES = 260
};

static bool is_all(const char *text, const char *allowed) {
    return text[strspn(text, allowed)] == '\0';
}

static instep_status trim(const char *typed, char out[MOST_TYPED_BYTES + 1], instep_error *error) {
    typed = typed ? typed + strspn(typed, SPACES) : "";
    size_t length = strlen(typed);
    while (length > 0 && strchr(SPACES, typed[length - 1])) {
        length--;
    }
    if (length == 0 || length > MOST_TYPED_BYTES) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the address is %s",
                         length == 0 ? "missing" : "longer than 260 bytes");
    }
    memcpy(out, typed, length);
    out[length] = '\0';
    if (strstr(out, "://")) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is no address; leave out all up to the two slashes", out);
    }
    if (strchr(out, ':') != strrchr(out, ':') || out[0] == '[') {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' looks like IPv6, and ENet has only IPv4; give a name or an address "
                         "such as 127.0.0.1",
                         out);
    }
    return INSTEP_OK;
}

static instep_status look_up(const char *host, ENetAddress *address, instep_error *error) {
    // The system's resolver would read "7420" as 0.0.28.252, and "010.0.0.1" as 8.0.0.1.
    if (is_all(host, DIGITS)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is no host; a port follows its host, as in 127.0.0.1:%s", host,
                         host);
    }
    if (is_all(host, DIGITS ".")) {
        return enet_address_set_host_ip(address, host) == 0
                   ? INSTEP_OK
                   : error_set(error, INSTEP_ERROR_ARGUMENT,
                               "'%s' is no IPv4 address: that is four numbers from 0 to 255, "
                               "without leading zeros",
                               host);
    }
    const bool found = enet_initialize() == 0 && enet_address_set_host(address, host) == 0;
    enet_deinitialize();
    return found ? INSTEP_OK
                 : error_set(error, INSTEP_ERROR_NETWORK,
                             "cannot find an IPv4 address for the host '%s'; check its spelling",
                             host);
}

instep_status address_to_dial(const char *typed, ENetAddress *address, instep_error *error) {
    char host[MOST_TYPED_BYTES + 1] = "";
    instep_status status = trim(typed, host, error);
    if (status != INSTEP_OK) {
        return status;
    }
    unsigned long port = INSTEP_DEFAULT_PORT;
    char *colon = strchr(host, ':');
    if (colon) {
        *colon = '\0';
        port = is_all(colon + 1, DIGITS) ? strtoul(colon + 1, NULL, 10) : 0;
        if (port == 0 || port > UINT16_MAX) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "the port '%s' is not a number from 1 to 65535", colon + 1);
        }
    }
    *address = (ENetAddress){.host = ENET_HOST_ANY, .port = (uint16_t)port};
    status = host[0] ? look_up(host, address, error) : INSTEP_OK;
    if (address->host == ENET_HOST_ANY) { // as copied from "listening on 0.0.0.0:7420"
        address->host = ADDRESS_LOOPBACK;
    }
    return status;
}

instep_status address_to_bind(const char *typed, uint16_t port, ENetAddress *address,
                              instep_error *error) {
    char host[MOST_TYPED_BYTES + 1] = "";
    const instep_status status = trim(typed, host, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (strchr(host, ':')) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' has a port in it; give the address to listen on and the port apart",
                         host);
    }
    *address = (ENetAddress){.port = port};
    return look_up(host, address, error);
}

address_text address_format(ENetAddress address) {
    char host[16] = "";
    enet_address_get_host_ip(&address, host, sizeof host);
    address_text out;
    snprintf(out.text, sizeof out.text, "%s:%u", host, (unsigned)address.port);
    return out;
}

instep_status address_bind_failed(ENetAddress address, instep_error *error) {
    const char *cause = socket_last_error_text();
    if (socket_last_error() == SOCKET_PORT_TAKEN) {
        cause = "the port is in use; stop what holds it, or choose another (0 picks a free one)";
    } else if (socket_last_error() == SOCKET_FOREIGN_ADDRESS) {
        cause = "that address is not one of this machine's; 0.0.0.0 stands for all of them";
    }
    return error_set(error, INSTEP_ERROR_NETWORK, "cannot listen on %s: %s",
                     address_format(address).text, cause);
}
