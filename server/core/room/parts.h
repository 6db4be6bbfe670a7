// What the files of the room do for room.c, which calls them in this order.
#ifndef SERVER_CORE_ROOM_PARTS_H
#define SERVER_CORE_ROOM_PARTS_H

#include "protocol/up.h"
#include "server/core/room/session.h"

// admission.c: takes any packet but data for a session.
void admission_receive(room *r, connection *c, span bytes);

// requests.c: takes a data packet, and acts on the messages that it completes.
void requests_receive(room *r, connection *c, span bytes);

// states.c
// False if the report cannot be true.
bool states_take_report(room *r, session *s, const up_desync *report);
// False if the evidence has overtaken its report, and must wait for it.
bool states_take_evidence(room *r, session *s, const up_evidence *evidence);
// Does the next job that needs a state compressed, if there is one.
void states_work(room *r);

// expiry.c: applies the time limits to sessions, and frees those that have ended.
void sessions_expire(room *r);

#endif
