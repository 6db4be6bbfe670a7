// A proxy for one client, on a thread of its own so that delays do not follow the frame rate.
#ifndef NET_UDP_LINK_PROXY_THREAD_H
#define NET_UDP_LINK_PROXY_THREAD_H

#include "net/udp/link_proxy.h"

typedef struct link_proxy_thread link_proxy_thread;

// The proxy must listen on loopback. Fails as link_proxy_create does.
link_proxy_thread *link_proxy_thread_start(const link_proxy_config *config, instep_error *error);

// Passes on what the client has sent, without waiting out its delay. NULL is ignored.
void link_proxy_thread_stop(link_proxy_thread *t);

socket_address link_proxy_thread_address(const link_proxy_thread *t);
instep_status link_proxy_thread_set_link(link_proxy_thread *t, const instep_link *link,
                                         instep_error *error);

#endif
