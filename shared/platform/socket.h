// What ENet's own socket functions lack: a wait finer than a millisecond, and reasons for failure.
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
void socket_keep_private(intptr_t socket);

typedef enum socket_trouble {
    SOCKET_FINE,
    SOCKET_WOULD_BLOCK, // nothing more to read, or no room to write
    SOCKET_PORT_TAKEN,
    SOCKET_FOREIGN_ADDRESS,
    SOCKET_OTHER_TROUBLE
} socket_trouble;

// The last thing that went wrong on this thread since socket_trouble_forget.
void socket_trouble_forget(void);
socket_trouble socket_last_trouble(void);
const char *socket_last_trouble_text(void);

#endif
