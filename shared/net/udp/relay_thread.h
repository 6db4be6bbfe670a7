// A relay for one client, on a thread of its own so that delays do not follow the frame rate.
#ifndef NET_UDP_RELAY_THREAD_H
#define NET_UDP_RELAY_THREAD_H

#include <instep/link.h>

#include "net/udp/address.h"

typedef struct relay_thread relay_thread;

// Listens on loopback for `client` alone. Fails as relay_create does.
relay_thread *relay_thread_start(ENetAddress client, ENetAddress server, const instep_link *link,
                                 instep_error *error);

// Passes on what the client has sent, without waiting out its delay. NULL is ignored.
void relay_thread_stop(relay_thread *t);

ENetAddress relay_thread_address(const relay_thread *t);
instep_status relay_thread_set_link(relay_thread *t, const instep_link *link, instep_error *error);

#endif
