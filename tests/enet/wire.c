// It is libc's functions that are replaced, not ENet's: where ENet is linked with
// -Bsymbolic-functions, as on Ubuntu, its calls to itself cannot be.
#define _GNU_SOURCE

#include "tests/enet/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Declared under another name, since libc's prototypes differ from one version to the next.
#define REPLACES(name) __asm__(#name) __attribute__((visibility("default")))
int wire_gettimeofday(struct timeval *now, void *zone) REPLACES(gettimeofday);
int wire_bind(int descriptor, const struct sockaddr_in *address, socklen_t size) REPLACES(bind);
int wire_getsockname(int descriptor, struct sockaddr_in *address, socklen_t *size)
    REPLACES(getsockname);
ssize_t wire_sendmsg(int descriptor, const struct msghdr *message, int flags) REPLACES(sendmsg);
ssize_t wire_recvmsg(int descriptor, struct msghdr *message, int flags) REPLACES(recvmsg);
int wire_sendmmsg(int descriptor, struct mmsghdr *messages, unsigned count, int flags)
    REPLACES(sendmmsg);
int wire_recvmmsg(int descriptor, struct mmsghdr *messages, unsigned count, int flags,
                  void *timeout) REPLACES(recvmmsg);
int wire_socketpair(int domain, int type, int protocol, int ends[2]) REPLACES(socketpair);
int wire_getsockopt(int descriptor, int level, int option, int *value, const socklen_t *size)
    REPLACES(getsockopt);
int wire_ioctl(int descriptor, unsigned long request, int *value) REPLACES(ioctl);

enum {
    MOST_SOCKETS = 1024,
    INBOX_BYTES = 4 << 20,
    FIRST_PORT = 20000,
    ARP_TIMEOUT_US = 3000000,
    STUCK_DATAGRAM_BYTES = 832 // what Linux charges for a small one
};

uint64_t wire_now_us;
int64_t wire_wall_clock_error_s;
int wire_buffer_bytes;

static wire_socket sockets[MOST_SOCKETS];    // by descriptor
static const void *owners[MOST_SOCKETS];     // each transport's `user`
static int socket_count, last_bound, server; // the last two are descriptors
static uint16_t ports_given;
static bool is_real[MOST_SOCKETS]; // an end of a private pair, which the wire leaves alone

static void socket_forget(int descriptor) {
    delay_line_free(&sockets[descriptor].inbox);
    delay_line_free(&sockets[descriptor].stuck);
    sockets[descriptor] =
        (wire_socket){.inbox.most_bytes = INBOX_BYTES, .stuck.most_bytes = INBOX_BYTES};
    owners[descriptor] = NULL;
}

void wire_reset(void) {
    for (int i = 0; i < socket_count; i++) {
        socket_forget(i);
    }
    socket_count = server = ports_given = 0;
    wire_now_us = 0;
    wire_wall_clock_error_s = 0;
    wire_buffer_bytes = 2 * INBOX_BYTES;
}

wire_socket *wire_last_socket(void) {
    return &sockets[last_bound];
}

void wire_change_port(wire_socket *socket) {
    socket->address.port = (uint16_t)(FIRST_PORT + ports_given++);
}

static uint64_t address_tag(ENetAddress address) {
    return (uint64_t)address.host << 16 | address.port;
}

void wire_inject(wire_socket *to, ENetAddress from, span datagram) {
    delay_line_put(&to->inbox, wire_now_us, address_tag(from), datagram);
}

ENetAddress wire_server_address(void) {
    return (ENetAddress){ADDRESS_LOOPBACK, INSTEP_DEFAULT_PORT};
}

instep_transport *wire_listen(uint32_t clients, instep_error *error) {
    uint16_t port = INSTEP_DEFAULT_PORT;
    instep_transport *transport = instep_enet_listen("127.0.0.1", &port, clients, error);
    if (transport) {
        server = last_bound;
        owners[server] = transport->user;
    }
    return transport;
}

static wire_socket *socket_owned_by(const void *user) {
    for (int i = 0; i < socket_count; i++) {
        if (owners[i] == user) {
            return &sockets[i];
        }
    }
    abort();
}

wire_socket *wire_socket_of(const instep_transport *transport) {
    return socket_owned_by(transport->user);
}

static instep_status set_link(void *user, const instep_link *link, instep_error *error) {
    return link_model_change(&socket_owned_by(user)->link, link, error);
}

instep_transport *wire_connect(const instep_link *link, instep_error *error) {
    instep_link checked;
    instep_transport *transport = link_adopt(&checked, link, error) == INSTEP_OK
                                      ? instep_enet_connect("127.0.0.1", NULL, error)
                                      : NULL;
    if (transport) {
        for (int i = 0; i < socket_count; i++) { // its memory may once have been another's
            owners[i] = owners[i] == transport->user ? NULL : owners[i];
        }
        owners[last_bound] = transport->user;
        sockets[last_bound].link = link_model_of(&checked);
        transport->set_link = set_link;
    }
    return transport;
}

int wire_gettimeofday(struct timeval *now, void *zone) {
    (void)zone;
    now->tv_sec = (time_t)(1000000 + wire_wall_clock_error_s + (int64_t)(wire_now_us / 1000000));
    now->tv_usec = (suseconds_t)(wire_now_us % 1000000);
    return 0;
}

int wire_bind(int descriptor, const struct sockaddr_in *address, socklen_t size) {
    (void)size;
    if (descriptor >= MOST_SOCKETS) {
        errno = EMFILE;
        return -1;
    }
    socket_forget(descriptor);
    is_real[descriptor] = false;
    wire_socket *socket = &sockets[descriptor];
    socket->address = (ENetAddress){address->sin_addr.s_addr, ntohs(address->sin_port)};
    if (socket->address.port == 0) {
        wire_change_port(socket);
        socket->address.host = htonl(0x7f010000u + ports_given);
    }
    socket_count = descriptor < socket_count ? socket_count : descriptor + 1;
    last_bound = descriptor;
    return 0;
}

static struct sockaddr_in system_address(ENetAddress address) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_addr.s_addr = address.host, .sin_port = htons(address.port)};
}

int wire_getsockname(int descriptor, struct sockaddr_in *address, socklen_t *size) {
    *address = system_address(sockets[descriptor].address);
    *size = sizeof *address;
    return 0;
}

static wire_socket *socket_at(const struct sockaddr_in *name) {
    const ENetAddress address = {name->sin_addr.s_addr, ntohs(name->sin_port)};
    if (address_equal(address, sockets[server].address)) {
        return &sockets[server];
    }
    for (wire_socket *socket = sockets; socket < sockets + socket_count; socket++) {
        if (address_equal(address, socket->address) ||
            address_equal(address, socket->old_address)) {
            return socket;
        }
    }
    return NULL;
}

static int stuck_bytes(wire_socket *socket) {
    while (delay_line_take(&socket->stuck, wire_now_us)) {
    }
    return (int)socket->stuck.count * STUCK_DATAGRAM_BYTES;
}

int wire_getsockopt(int descriptor, int level, int option, int *value, const socklen_t *size) {
    (void)descriptor, (void)level, (void)size;
    *value = option == SO_SNDBUF || option == SO_RCVBUF ? wire_buffer_bytes : 0;
    return 0;
}

int wire_ioctl(int descriptor, unsigned long request, int *value) {
    if (request == TIOCOUTQ) {
        *value = stuck_bytes(&sockets[descriptor]);
    }
    return 0;
}

ssize_t wire_sendmsg(int descriptor, const struct msghdr *message, int flags) {
    if (is_real[descriptor]) {
        return syscall(SYS_sendmsg, descriptor, message, flags);
    }
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
    span datagram = {bytes, 0};
    for (size_t i = 0; i < message->msg_iovlen; i++) {
        const struct iovec *part = &message->msg_iov[i];
        if (part->iov_len > 0) {
            memcpy(bytes + datagram.size, part->iov_base, part->iov_len);
            datagram.size += part->iov_len;
        }
    }
    wire_socket *from = &sockets[descriptor], *to = socket_at(message->msg_name);
    if (to && to->unreachable) {
        errno = ENETUNREACH;
        return -1;
    }
    if (stuck_bytes(from) >= wire_buffer_bytes) {
        errno = EAGAIN;
        return -1;
    }
    if (to && to->vanished) {
        delay_line_put(&from->stuck, wire_now_us + ARP_TIMEOUT_US, 0, datagram);
    } else if (to && !(from->drops && from->drops(datagram))) {
        const bool down = descriptor == server;
        link_model_carry(down ? &to->link : &from->link, down ? LINK_DOWN : LINK_UP, wire_now_us,
                         datagram, &to->inbox, address_tag(from->address));
    }
    return (ssize_t)datagram.size;
}

ssize_t wire_recvmsg(int descriptor, struct msghdr *message, int flags) {
    if (is_real[descriptor]) {
        return syscall(SYS_recvmsg, descriptor, message, flags);
    }
    const delayed_datagram *datagram = delay_line_take(&sockets[descriptor].inbox, wire_now_us);
    if (!datagram) {
        errno = EAGAIN;
        return -1;
    }
    const size_t room = message->msg_iov[0].iov_len;
    const size_t size = datagram->size < room ? datagram->size : room;
    memcpy(message->msg_iov[0].iov_base, datagram->data, size);
    message->msg_controllen = 0;
    message->msg_flags = datagram->size > room ? MSG_TRUNC : 0;
    *(struct sockaddr_in *)message->msg_name =
        system_address((ENetAddress){(uint32_t)(datagram->tag >> 16), (uint16_t)datagram->tag});
    return (ssize_t)size;
}

int wire_sendmmsg(int descriptor, struct mmsghdr *messages, unsigned count, int flags) {
    unsigned done = 0;
    while (done < count && wire_sendmsg(descriptor, &messages[done].msg_hdr, flags) >= 0) {
        done++;
    }
    return done > 0 ? (int)done : -1;
}

int wire_recvmmsg(int descriptor, struct mmsghdr *messages, unsigned count, int flags,
                  void *timeout) {
    (void)timeout;
    unsigned done = 0;
    for (; done < count; done++) {
        const ssize_t size = wire_recvmsg(descriptor, &messages[done].msg_hdr, flags);
        if (size < 0) {
            break;
        }
        messages[done].msg_len = (unsigned)size;
    }
    return done > 0 ? (int)done : -1;
}

int wire_socketpair(int domain, int type, int protocol, int ends[2]) {
    if (syscall(SYS_socketpair, domain, type, protocol, ends) != 0 || ends[1] >= MOST_SOCKETS) {
        return -1;
    }
    is_real[ends[0]] = is_real[ends[1]] = true;
    return 0;
}
