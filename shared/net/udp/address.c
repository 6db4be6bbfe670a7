#include "net/udp/address.h"

#include <stdio.h>
#include <stdlib.h>

#include <instep/transport.h>

#include "base/error.h"
#include "base/text.h"
#include "platform/socket.h"

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

enum {
    MOST_TYPED_BYTES = 260,
    MOST_RESOLVED = 64,
    MOST_PORTS_TRIED = 32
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
    if (strchr(out, '#')) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%.100s' is no address; give the part after the # to the client's config "
                         "as its fingerprint",
                         out);
    }
    if (strstr(out, "://")) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is no address; leave out all up to the two slashes", out);
    }
    return INSTEP_OK;
}

typedef struct typed_address {
    char text[MOST_TYPED_BYTES + 1];
    const char *host; // without brackets
    const char *port; // NULL if none was typed
} typed_address;

static instep_status split(const char *typed, typed_address *out, instep_error *error) {
    *out = (typed_address){.host = out->text};
    const instep_status status = trim(typed, out->text, error);
    if (status != INSTEP_OK) {
        return status;
    }
    char *colon = strchr(out->text, ':');
    if (out->text[0] == '[') {
        char *end = strchr(out->text, ']');
        if (!end || end == out->text + 1 || (end[1] != '\0' && end[1] != ':')) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "'%s' is no address; write an IPv6 address and its port as [::1]:7420",
                             out->text);
        }
        *end = '\0';
        out->host++;
        out->port = end[1] == ':' ? end + 2 : NULL;
    } else if (colon && colon == strrchr(out->text, ':')) {
        *colon = '\0';
        out->port = colon + 1;
    }
    return INSTEP_OK;
}

static void add_once(address_list *list, socket_address address) {
    for (size_t i = 0; i < list->count; i++) {
        if (socket_address_equal(&list->items[i], &address)) {
            return;
        }
    }
    if (list->count < MOST_ADDRESSES) {
        list->items[list->count++] = address;
    }
}

// The families take turns, so that a client without a route for one soon tries the other.
static instep_status resolve(const char *name, address_list *list, instep_error *error) {
    socket_address found[MOST_RESOLVED];
    const size_t count = socket_address_resolve(name, found, MOST_RESOLVED);
    address_list families[2] = {0};
    for (size_t i = 0; i < count; i++) {
        add_once(&families[found[i].family], found[i]);
    }
    for (size_t i = 0; i < MOST_ADDRESSES; i++) {
        for (size_t family = SOCKET_IPV4; family <= SOCKET_IPV6; family++) {
            if (i < families[family].count) {
                add_once(list, families[family].items[i]);
            }
        }
    }
    if (count == 0) {
        return error_set(error, INSTEP_ERROR_NETWORK,
                         "cannot find an address for the host '%s'; check its spelling", name);
    }
    return INSTEP_OK;
}

static instep_status look_up(const char *host, address_list *list, instep_error *error) {
    *list = (address_list){0};
    socket_address literal;
    if (socket_address_parse(host, &literal)) {
        const bool link_local = literal.family == SOCKET_IPV6 && literal.host[0] == 0xfe &&
                                (literal.host[1] & 0xc0) == 0x80;
        if (link_local && literal.scope == 0) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "'%s' is link-local, so name this machine's interface too, as in "
                             "[%s%%eth0]",
                             host, host);
        }
        add_once(list, literal);
        return INSTEP_OK;
    }
    // The system's resolver would read "7420" as 0.0.28.252, and "010.0.0.1" as 8.0.0.1.
    if (is_all(host, DIGITS)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is no host; a port follows its host, as in 127.0.0.1:%s", host,
                         host);
    }
    if (is_all(host, DIGITS ".")) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is no IPv4 address: that is four numbers from 0 to 255, without "
                         "leading zeros",
                         host);
    }
    if (strchr(host, ':')) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "'%s' is no IPv6 address%s", host,
                         strchr(host, '%') ? ", or this machine has no such interface"
                                           : "; write one with its port as [::1]:7420");
    }
    // Many systems list only one of the two under this name.
    if (text_equal_any_case(host, "localhost")) {
        add_once(list, address_loopback(SOCKET_IPV4, 0));
        add_once(list, address_loopback(SOCKET_IPV6, 0));
        return INSTEP_OK;
    }
    return resolve(host, list, error);
}

// Without brackets, "::1:7420" is a valid address, though hardly the one that was meant. A last
// group of four or five decimal digits is taken for such a port if an address comes before it.
static bool may_end_in_port(const char *host) {
    const char *last = strrchr(host, ':');
    if (!last || !is_all(last + 1, DIGITS) || strlen(last + 1) < 4) {
        return false;
    }
    char before[MOST_TYPED_BYTES + 1];
    snprintf(before, sizeof before, "%.*s", (int)(last - host), host);
    socket_address address;
    return socket_address_parse(before, &address);
}

instep_status address_to_dial(const char *typed, address_list *addresses, instep_error *error) {
    typed_address parts;
    instep_status status = split(typed, &parts, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (parts.text[0] != '[' && may_end_in_port(parts.host)) {
        const char *last = strrchr(parts.host, ':');
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' is ambiguous; put the IPv6 address in brackets, as in [%.*s]%s",
                         parts.host, (int)(last - parts.host), parts.host, last);
    }
    unsigned long port = INSTEP_DEFAULT_PORT;
    if (parts.port) {
        port = is_all(parts.port, DIGITS) ? strtoul(parts.port, NULL, 10) : 0;
    }
    if (port == 0 || port > UINT16_MAX) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the port '%s' is not a number from 1 to 65535", parts.port);
    }
    status = look_up(parts.host[0] ? parts.host : "127.0.0.1", addresses, error);
    for (size_t i = 0; i < addresses->count; i++) {
        socket_address *address = &addresses->items[i];
        if (socket_address_is_any(address)) { // as copied from "listening on 0.0.0.0:7420"
            *address = address_loopback(address->family, 0);
        }
        address->port = (uint16_t)port;
    }
    return status;
}

instep_status address_to_bind(const char *typed, uint16_t port, address_list *addresses,
                              instep_error *error) {
    typed_address parts;
    instep_status status = split(typed, &parts, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (parts.port) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%s' has a port in it; give the address to listen on and the port apart",
                         typed);
    }
    if (text_equal_any_case(parts.host, "any")) {
        *addresses = (address_list){2, {{.family = SOCKET_IPV4}, {.family = SOCKET_IPV6}}};
    } else {
        status = look_up(parts.host, addresses, error);
        addresses->count = text_equal_any_case(parts.host, "localhost") ? 2 : 1;
    }
    for (size_t i = 0; i < addresses->count; i++) {
        addresses->items[i].port = port;
    }
    return status;
}

address_text address_format(socket_address address) {
    const bool ipv6 = address.family == SOCKET_IPV6;
    address_text out;
    snprintf(out.text, sizeof out.text, "%s%s%s:%u", ipv6 ? "[" : "",
             socket_address_host(&address).text, ipv6 ? "]" : "", (unsigned)address.port);
    return out;
}

instep_status address_bind_failed(socket_address address, instep_error *error) {
    const char *cause = socket_last_error_text();
    if (socket_last_error() == SOCKET_PORT_TAKEN) {
        cause = "the port is in use; stop what holds it, or choose another (0 picks a free one)";
    } else if (socket_last_error() == SOCKET_FOREIGN_ADDRESS) {
        cause = "that address is not one of this machine's; 0.0.0.0 stands for all of its IPv4 "
                "addresses, and 'any' for IPv6 too";
    }
    return error_set(error, INSTEP_ERROR_NETWORK, "cannot listen on %s: %s",
                     address_format(address).text, cause);
}

// Returns the address that could not be opened, or NULL. What was opened stays open either way.
static const socket_address *open_each(const address_list *wanted, int buffer_bytes,
                                       address_list *opened, intptr_t *sockets) {
    for (size_t i = 0; i < wanted->count; i++) {
        socket_address address = wanted->items[i];
        if (opened->count > 0) {
            address.port = opened->items[0].port;
        }
        const intptr_t socket = socket_open(&address, buffer_bytes);
        const bool others = opened->count > 0 || i + 1 < wanted->count;
        if (socket != SOCKET_NONE) {
            sockets[opened->count] = socket;
            opened->items[opened->count++] = address;
        } else if (!others || socket_last_error() != SOCKET_FOREIGN_ADDRESS) {
            return &wanted->items[i];
        }
    }
    return NULL;
}

instep_status address_open_sockets(address_list *addresses, int buffer_bytes, intptr_t *sockets,
                                   instep_error *error) {
    for (uint32_t tried = 1;; tried++) {
        address_list opened = {0};
        const socket_address *failed = open_each(addresses, buffer_bytes, &opened, sockets);
        if (!failed) {
            *addresses = opened;
            return INSTEP_OK;
        }
        for (size_t i = 0; i < opened.count; i++) {
            socket_close(sockets[i]);
        }
        // A port that the system picked for one family may be taken in the other.
        if (failed->port != 0 || socket_last_error() != SOCKET_PORT_TAKEN ||
            tried == MOST_PORTS_TRIED) {
            return address_bind_failed(*failed, error);
        }
    }
}

socket_address address_loopback(uint16_t family, uint16_t port) {
    if (family == SOCKET_IPV6) {
        return (socket_address){.host[15] = 1, .port = port, .family = SOCKET_IPV6};
    }
    return (socket_address){.host = {127, 0, 0, 1}, .port = port, .family = SOCKET_IPV4};
}

bool address_is_loopback(socket_address address) {
    const socket_address ipv6 = address_loopback(SOCKET_IPV6, address.port);
    return address.family == SOCKET_IPV4 ? address.host[0] == 127
                                         : socket_address_equal(&address, &ipv6);
}

socket_address address_facing(socket_address remote) {
    return address_is_loopback(remote) ? address_loopback(remote.family, 0)
                                       : (socket_address){.family = remote.family};
}

// Most UDP servers on every address answer 127.0.1.1, which is Debian's address for the machine's
// own name, from 127.0.0.1.
bool address_answers(const socket_address *dialled, const socket_address *from) {
    if (socket_address_equal(dialled, from)) {
        return true;
    }
    const socket_address loopback = address_loopback(dialled->family, dialled->port);
    return address_is_loopback(*dialled) && socket_address_equal(&loopback, from);
}
