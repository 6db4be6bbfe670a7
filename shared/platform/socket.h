// What ENet's own socket functions lack: a wait finer than a millisecond, the state of a socket's
// buffers, and reasons for failure.
#ifndef PLATFORM_SOCKET_H
#define PLATFORM_SOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SOCKET_MOST_WATCHED 2048u

typedef struct socket_watch {
    intptr_t socket; // skipped if negative
    bool readable;
} socket_watch;

// Sleeps until one of them has a datagram, a signal comes or the timeout passes.
void sockets_wait(socket_watch *watches, size_t count, uint64_t timeout_us);

// Keeps a socket from the programs that this one starts.
void socket_close_on_exec(intptr_t socket);

// The sizes that the system granted, which include its own bookkeeping for each datagram.
typedef struct socket_capacity {
    size_t send_bytes, receive_bytes;
} socket_capacity;

socket_capacity socket_get_capacity(intptr_t socket);

// How much of the send buffer is taken by datagrams that have not left the machine.
size_t socket_queued_bytes(intptr_t socket);

typedef enum socket_error {
    SOCKET_NO_ERROR,
    SOCKET_WOULD_BLOCK, // nothing more to read, or no room to write
    SOCKET_PORT_TAKEN,
    SOCKET_FOREIGN_ADDRESS,
    SOCKET_OTHER_ERROR
} socket_error;

// The last thing that went wrong on this thread since socket_clear_error.
void socket_clear_error(void);
socket_error socket_last_error(void);
const char *socket_last_error_text(void);

#endif
