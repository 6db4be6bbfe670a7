// The inside of a server, shared by the files of this folder.
#ifndef SERVER_CORE_CORE_H
#define SERVER_CORE_CORE_H

#include <instep/server.h>

#include "base/clock.h"
#include "base/token_bucket.h"
#include "log/recorder.h"
#include "protocol/input_queue.h"
#include "protocol/messages.h"
#include "server/core/connections.h"
#include "server/core/history.h"

enum {
    AWAY_US = 3 * SECOND,
    // A longer gap between updates means that we were suspended: nobody is blamed for silence in
    // it, and its ticks are not made up.
    SUSPENDED_US = 250 * MS
};

typedef struct desync_case desync_case;

// One client, from its admission to its farewell, whatever happens to its connections.
typedef struct session {
    struct session *next;
    channel channel;
    uint64_t peer; // the connection that spoke last
    nonce instance;
    instep_token token;
    char name[INSTEP_MAX_NAME_BYTES + 1];
    uint32_t seat; // INSTEP_NO_SEAT for a spectator
    build_info build;
    bool ended; // it is freed at the next round

    // By the server's `awake_us`.
    int64_t admitted_us, heard_us, progressed_us;
    int64_t acked; // how much of the live stream it had at `progressed_us`
    uint32_t packets_heard;
    token_bucket packets, messages, pauses, states;

    bool streaming;     // gets frames; if not, it is owed a snapshot to carry on from
    uint64_t snapshots; // sent so far
    bool twin_due;
    int64_t commands_landed; // negative while an earlier owner's are still landing
    uint64_t late_inputs;    // that it has yet to be told of

    desync_case *desync;
    uint64_t next_report_tick; // each report is of a later tick than the last
    uint32_t desync_logs;
} session;

typedef struct seat {
    bool taken;
    bool ready;     // to join the world: present at the start, or loaded and sending input
    bool awaited;   // under INSTEP_LATE_WAIT, no frame is sealed without its input
    session *owner; // NULL in a taken seat means that it is leaving
    input_queue helds, commands;
    uint32_t unlabelled; // inputs since the last tick that the client named
    uint64_t label;      // that tick
    uint8_t held[INSTEP_MAX_HELD_BYTES];
    token_bucket command_bytes;
} seat;

struct instep_server {
    instep_server_config config; // its pointers to settings and password are cleared
    instep_server_info info;
    rules *rules;
    world *world;
    history history;
    recorder recorder;
    event_queue events;
    wire wire;
    connections connections;
    password_key password;
    session *sessions;
    seat *seats;
    instep_seat *lobby; // who has each seat, whether or not the world knows yet

    steady_clock clock;
    int64_t round_us, tidied_us;

    bool start_asked, begun;
    int64_t epoch_us; // tick 0's time; it moves when the schedule slips
    bool epoch_moved; // since clients were last told
    uint32_t paused_by;
    int64_t ending_since_us, emptied_us;

    int64_t waiting_since_us; // negative while nobody is being waited for
    int64_t drag_us;          // recent waiting, which fades
    uint32_t waiting_for;     // as clients were last told
    uint32_t first_seat;      // whose commands go first, after a frame had no room for them

    buffer frame, message;
    buffer packed; // the newest snapshot sent, kept for others who join on the same tick
    uint64_t packed_tick;
    uint32_t desync_logs;
    size_t desync_log_bytes;
};

static inline int64_t silence_us(const instep_server *server, const session *s) {
    return server->clock.awake_us - s->heard_us;
}

#define EACH_SESSION(server, s) for (session *s = (server)->sessions; s; s = s->next)

// admission.c: a packet that is not data for a session.
void admission_receive(instep_server *server, connection *c, span bytes);

// sessions.c
session *session_begin(instep_server *server, const handshake *join, uint32_t seat_index);
// `why` goes to the client; NULL is a plain goodbye.
void session_end(instep_server *server, session *s, const instep_error *why);
// Ends it for breaking a rule.
PRINTF_LIKE(4, 5)
void session_drop(instep_server *server, session *s, instep_status status, const char *format, ...);
// Adds an event about a session, with this text after its name.
PRINTF_LIKE(5, 6)
void session_event(instep_server *server, const session *s, instep_event_kind kind, uint64_t tick,
                   const char *format, ...);
// Appends `server->message` to the stream of everyone who is streaming, and empties it.
void sessions_tell(instep_server *server);
void sessions_tell_numbers(instep_server *server, down_kind kind, size_t count,
                           const uint64_t *numbers);
void sessions_tidy(instep_server *server);
void sessions_send(instep_server *server);
void sessions_free(instep_server *server);

// requests.c: a data packet, and the messages that it completes.
void requests_receive(instep_server *server, connection *c, span bytes);

// seats.c
void seat_take(instep_server *server, session *s);
void seat_release(instep_server *server, session *s);
void seat_label(instep_server *server, seat *place, uint64_t tick);
void seats_describe_lobby(instep_server *server, session *to);
// Gathers the inputs and changes that are due into `server->frame`.
void seats_make_frame(instep_server *server, uint64_t tick);
// Frees the seats of those who left in a step.
void seats_settle(instep_server *server, const instep_tick *step);

// match.c
// Starts the match or seals frames, as they fall due. Returns whether there is news to send.
bool match_advance(instep_server *server);
// When the next frame is due; INT64_MAX if none is.
int64_t match_next_us(const instep_server *server);
void match_pause(instep_server *server, bool paused, const session *by);
void match_end(instep_server *server);
void match_fail(instep_server *server, const instep_error *why);
// Tells a session that is starting to stream how the match stands.
void match_describe(instep_server *server, session *to);

// snapshots.c
// Appends a bulk message with the state of `tick`, which may have aged out.
void snapshot_send(instep_server *server, session *s, down_kind kind, uint64_t tick);
// Sends a snapshot to a session that is owed one and can take it. Returns whether it did.
bool snapshot_serve(instep_server *server, session *s);
// Counts a state against what one client may ask for. False if it has had too many of late.
bool session_may_have_state(instep_server *server, session *s);
// Stops a session's frames until it has had a snapshot.
void snapshot_owe(instep_server *server, session *s);

// desyncs.c
void desync_report(instep_server *server, session *s, reader *report);
// Takes a client's evidence. False if its report has yet to arrive.
bool desync_evidence(instep_server *server, session *s, reader *evidence);
// Does the next slow part of a session's case, if any is due. Returns whether it did.
bool desync_work(instep_server *server, session *s);
// Writes up a session's case with whatever has come.
void desync_close(instep_server *server, session *s);

#endif
