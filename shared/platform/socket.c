#include "platform/posix.h"

#include <assert.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "platform/socket.h"

void sockets_wait(socket_watch *watches, size_t count, uint64_t timeout_us) {
    assert(count <= SOCKET_MOST_WATCHED);
    struct pollfd polled[SOCKET_MOST_WATCHED];
    for (size_t i = 0; i < count; i++) {
        polled[i] = (struct pollfd){.fd = (int)watches[i].socket, .events = POLLIN};
    }
    const struct timespec timeout = posix_duration(timeout_us);
    const bool any = ppoll(polled, count, &timeout, NULL) > 0;
    for (size_t i = 0; i < count; i++) {
        watches[i].readable = any && polled[i].revents != 0;
    }
}

void socket_close_on_exec(intptr_t socket) {
    fcntl((int)socket, F_SETFD, FD_CLOEXEC);
}

static size_t buffer_bytes(intptr_t socket, int option) {
    int bytes = 0;
    socklen_t size = sizeof bytes;
    return getsockopt((int)socket, SOL_SOCKET, option, &bytes, &size) == 0 ? (size_t)bytes : 0;
}

socket_capacity socket_get_capacity(intptr_t socket) {
    return (socket_capacity){buffer_bytes(socket, SO_SNDBUF), buffer_bytes(socket, SO_RCVBUF)};
}

size_t socket_queued_bytes(intptr_t socket) {
    int bytes = 0;
    return ioctl((int)socket, TIOCOUTQ, &bytes) == 0 ? (size_t)bytes : 0;
}

void socket_clear_error(void) {
    errno = 0;
}

socket_error socket_last_error(void) {
    switch (errno) {
    case 0:
        return SOCKET_NO_ERROR;
    case EAGAIN:
        return SOCKET_WOULD_BLOCK;
    case EADDRINUSE:
        return SOCKET_PORT_TAKEN;
    case EADDRNOTAVAIL:
        return SOCKET_FOREIGN_ADDRESS;
    default:
        return SOCKET_OTHER_ERROR;
    }
}

const char *socket_last_error_text(void) {
    return strerror(errno);
}
