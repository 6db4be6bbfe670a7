// Ways to inject faults into the in-memory network, for tests and soak runs. Each `client` is a
// transport from instep_network_connect.
#ifndef NET_NETWORK_H
#define NET_NETWORK_H

#include <instep/transport.h>

#include "net/link_model.h"

// Makes the client a new peer, as a changed port would. The server is not told that the old one is
// gone, and what was on its way up is lost.
void network_change_peer(instep_transport *client);

// The peer that the client is to the server, or will be once its next packet arrives.
uint64_t network_peer(const instep_transport *client);

// Each client starts on a host of its own.
void network_set_host(instep_transport *client, uint64_t host);

// Delivers 1 to 1,382 bytes at once, past the link: from this client (LINK_UP) or to it.
void network_inject(instep_transport *client, link_way way, const void *data, size_t size);

// The client's link, with counts of what it did.
const link_model *network_link(const instep_transport *client);

#endif
