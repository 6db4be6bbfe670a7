// What the files of the room do for room.c.
#ifndef SERVER_CORE_ROOM_PARTS_H
#define SERVER_CORE_ROOM_PARTS_H

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "protocol/up.h"
#include "server/core/room/session.h"

// Whether a client that is behind is sent the frames that it has missed, for want of a state of the
// newest tick.
static inline bool room_joins_by_catching_up(const room *r) {
    return r->match->relay || !(*r->config.game)->can_save;
}

// In any case of its letters. A player who gives no name is called "player N".
static inline bool join_has_name(const join_request *join, const char *name, uint32_t seat_index) {
    char unnamed[INSTEP_MAX_NAME_BYTES + 1];
    snprintf(unnamed, sizeof unnamed, UNNAMED_PLAYER, seat_index);
    return text_equal_any_case(name, join->name[0] ? join->name : unnamed);
}

// Whether the match is a resumed one that had players, and has yet to start.
static inline bool room_awaits_old_players(const match *m) {
    return !m->has_started && m->old_players > 0;
}

// A newcomer to a resumed match does not stand in for one of its players.
static inline bool session_counts_for_start(const room *r, const session *s) {
    return !room_awaits_old_players(r->match) || seat_is_in_world(&r->match->seats, s->seat);
}

// receiving.c: takes what has arrived. `began_us` is the stopwatch at the start of the update.
void receive_packets(room *r, uint64_t reading_us, uint64_t began_us);

// hellos.c
void hellos_take(room *r, connection *c, const handshake *hello);
// Answers as many queued hellos as the limits allow and as fit in `spare_us`.
void hellos_answer(room *r, int64_t spare_us, bool after_round);
// What tells a client that we no longer have its tunnel.
mac hellos_reset_token(const room *r, tunnel_name name);

// game_check.c
// Whether the room's game has changed since this tunnel was offered, to one that is not the
// client's. The client may have that one too, and should start again.
bool game_check_offer_is_stale(const room *r, const tunnel *t, const join_request *join);
// Whether the client has the room's game and content; a room that has none takes the client's.
// INSTEP_ERROR_BUSY while that needs a description which has yet to come.
instep_status game_check(room *r, tunnel *t, const join_request *join, instep_error *why);

// admission.c
// Leaves an offered tunnel joined to a new session, or dismissed, or still offered while the
// client's description of its game, the program's decision or the next match is awaited.
void admission_take_join(room *r, tunnel *t, uint64_t host, const join_request *join);
// `name` may be "".
void admission_report_refusal(const room *r, const char *name, const instep_error *why);

// requests.c: takes a data packet, and acts on the messages that it completes.
reception requests_receive(room *r, session *s, const opened_packet *packet);

// kicks.c
bool kicks_is_banned(const room *r, uint64_t host);
// Does nothing if the one whom the host meant has left.
void kicks_take_request(room *r, const up_kick *kick);

// messages.c
void messages_take(room *r, session *s, const user_message *message);
void messages_deliver(room *r);

// pauses.c. `asker` is NULL for the server's program.
void pauses_take_request(room *r, const session *asker, bool paused);
void pauses_update(room *r);

// gathering.c
// Seats those who are here in a match that has just been opened.
void gathering_begin(room *r);
// Whether it is time to fix the set-up, which the second does.
bool gathering_is_over(const room *r);
instep_status gathering_end(room *r, instep_error *error);
void gathering_take_ready(room *r, const session *s, const up_ready *news);
// False if the game has no such setting or value.
bool gathering_take_setting(room *r, const session *s, const up_set *set);
// False if it has to wait, since the host has sent too much of late.
bool gathering_take_start_data(room *r, session *s, span packed);
void gathering_take_start(room *r, const up_start *start);

// briefing.c
// Takes the config's start data, or what a saved match brings.
instep_status briefing_open(room *r, instep_error *error);
instep_status briefing_set_start_data(room *r, const start_data *data, instep_error *error);
// Whether the client has all that it needs but the set-up.
bool briefing_is_complete(const room *r, const session *s);
// Sends a client that is outside the next thing that it needs, if it is time.
void briefing_advance(room *r, session *s);

// claims.c
// False if the result cannot be true.
bool claims_take(room *r, session *s, const instep_result *result);
// Ends the match if enough players have claimed a result, or have passed its last tick with none.
void claims_count(room *r);

// lobby.c
// Returns whether it started the match.
bool lobby_start_if_ready(room *r);
// Frees a seat that a newcomer needs, if its owner has yet to play and has been silent too long.
void lobby_make_room(room *r, const join_request *join);
// Whether a resumed match's seat for this name has an owner whom we have yet to hear since
// `dialled_us`. That may be the newcomer's own last process, whose seat will soon be free.
bool lobby_doubts_namesake(const room *r, const join_request *join, int64_t dialled_us);

// sending.c
void send_round(room *r);
// When the next round is due, unless a frame comes first.
int64_t next_round_us(const room *r);

// states.c
// Counts a state against what one client may ask for. False if it has had too many of late.
bool states_take_token(const room *r, session *s);
void states_begin_transfer(const room *r, session *s, down_kind kind, shared_bytes *message);
// Sends the state of `tick`, at the cost of a token. False if that has to wait.
bool states_send_snapshot(room *r, session *s, uint64_t tick);
void states_take_request(room *r, session *s, const up_snapshot *request);
// Tells the program and the log, once, whether the client or a relay finds it first.
void states_name_desync(room *r, session *s, uint64_t tick);
// A client that has acknowledged the whole of its snapshot is live.
void states_take_acknowledgement(room *r, session *s);
// False if the report cannot be true.
bool states_take_report(room *r, session *s, const up_desync *report);
// False if the evidence has overtaken its report, and must wait for it.
bool states_take_evidence(room *r, session *s, const up_evidence *evidence);
// Does the next job that needs a state compressed, if there is one.
void states_work(room *r);

// catch_up.c: sends the next old frames to those who need them.
void catch_up_work(room *r);

// relaying.c: between the players and a relay.
// False if the hashes are not of sealed ticks.
bool relaying_take_hashes(room *r, session *s, const up_hashes *given);
instep_status relaying_update(room *r, instep_error *error);

// figures.c: how each player's link fares.
void figures_take_report(room *r, const session *s, const up_figures *report);
// False if the link makes no sense.
bool figures_take_link(room *r, session *s, const up_link *link);
// Brings the figures up to date, and logs them once a second and at the end.
void figures_update(room *r, bool at_end);

// expiry.c: applies the time limits to sessions, and frees those that have ended.
void sessions_expire(room *r);

#endif
