// The evidence of one desync that a client has reported. The server's side is copied as soon as the
// referee has it, before it ages out, and the log is written when the client's side has come or is
// given up on.
#ifndef SERVER_CORE_REFEREE_DESYNC_CASE_H
#define SERVER_CORE_REFEREE_DESYNC_CASE_H

#include "server/core/referee/archive.h"

typedef struct desync_case desync_case;

// `report` has the bad tick, the agreed tick, and what is known of the client. Returns NULL if the
// match has had its share of desync logs or there is no memory for this one.
desync_case *desync_case_open(archive *a, const desync_record *report);
// Asks again for the states that the referee had to send for. True once none is pending.
bool desync_case_gather(desync_case *c, archive *a);
// Takes the client's packed states. Any that make no sense are left out.
void desync_case_add_evidence(desync_case *c, archive *a, span packed);
// Writes the log with whatever has come, and frees the case. NULL is ignored.
void desync_case_close(desync_case *c, archive *a);

#endif
