// What the project's own tools may ask of a client, beyond <instep/client.h>.
#ifndef CLIENT_CORE_CLIENT_H
#define CLIENT_CORE_CLIENT_H

#include <instep/client.h>

// The info's `predicted_ticks`, but true in the middle of an update too.
uint64_t client_predicted_steps(const instep_client *client);

// NULL until it has been welcomed to one.
struct client_match *client_current_match(instep_client *client);

#endif
