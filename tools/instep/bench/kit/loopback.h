// Real ENet on real sockets, with a proxy that puts each client on `broadband`. The proxy keeps
// whatever time it is given, real or virtual.
#ifndef TOOLS_INSTEP_BENCH_KIT_LOOPBACK_H
#define TOOLS_INSTEP_BENCH_KIT_LOOPBACK_H

#include "net/udp/link_proxy.h"
#include "tools/instep/bench/kit/match.h"

// Starts from zero, with `clients` set.
typedef struct loopback {
    uint32_t clients;
    link_proxy *proxy;
    uint64_t next_pump_us;
} loopback;

// Starts the proxy, in front of a server that is listening on this port of 127.0.0.1.
void loopback_open(loopback *l, uint16_t server_port);
void loopback_close(loopback *l);

// The first opens the proxy too.
instep_transport *loopback_listen(loopback *l);
instep_transport *loopback_connect(const loopback *l);

// Moves datagrams along, at most once a millisecond.
void loopback_pump(loopback *l, uint64_t now_us);

rig_wires loopback_wires(loopback *l);

#endif
