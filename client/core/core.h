// The inside of a client, shared by the files of this folder.
#ifndef CLIENT_CORE_CORE_H
#define CLIENT_CORE_CORE_H

#include <instep/client.h>

#include "client/core/delay_meter.h"
#include "client/core/effects.h"
#include "client/core/frame_queue.h"
#include "client/core/pacing.h"
#include "log/recorder.h"
#include "protocol/handshake.h"
#include "protocol/input_queue.h"
#include "protocol/messages.h"
#include "sim/bot.h"
#include "timestep/pace.h"

// Our standing with the server. Times are by `awake_us`.
typedef struct contact {
    handshake join;
    password_key password;
    bool answered;   // the server has said something
    bool challenged; // `join` is complete
    bool welcomed;
    bool unknown; // the server has asked who we are
    int64_t heard_us, greeted_us;
    int64_t acked, acked_us; // how much of our stream it has, and since when
    bool leaving;
    int64_t leaving_since_us;
} contact;

// The match as the stream has told it so far, which is ahead of what has been stepped.
typedef struct feed {
    frame_queue frames;
    bool flowing;     // it knows which tick comes next
    int64_t epoch_us; // tick 0's time on the server's clock
    int64_t frame_us; // when the last one came
    bool paused, ended;
    int64_t ended_us;
    bool snapshot_asked;
    uint64_t snapshots;    // announced so far
    bool snapshot_coming;  // of the tick before `frames.first`
    uint64_t load_backlog; // frames that piled up while the last one came, and are still waiting
} feed;

// The confirmed world.
typedef struct confirmed {
    world *now, *before;
    bool loaded;
    uint64_t newest_tick; // stepped so far; ahead of `now` while a resync steps frames again
    uint64_t newest_hash; // of our state of that tick
    int64_t seal_us;      // of the frame stepped last
    buffer encoded;
    buffer agreed; // the last state whose hash was right
    uint64_t agreed_tick;
    buffer roster;
    bool keyframe_due;
    uint64_t stalled_tick, stalled_periods;
} confirmed;

typedef struct own_input {
    buffer held, sent_held, command;
    input_queue helds, commands; // sent, and not yet seen in a frame
    uint64_t commands_sent;
    uint64_t label; // the last tick that we sent input for
    bool unsent;    // the stream has something that should go at once
    int64_t paused_us;
    bot *bot;
    delay_meter stepped, shown;
} own_input;

typedef struct prediction {
    world *now, *before;
    bool valid, wrong;
    frame_queue guesses; // what `now` was fed for the ticks whose frames have yet to come
    buffer guess;
    uint64_t depth; // what the work budget allows, up to the config's most
    int64_t deepened_us;
} prediction;

typedef struct recovery {
    desync_record record;
    buffer agreed_roster, agreed_state, before, bad, server_roster, server_state;
    bool open;      // the server's side of the evidence has yet to come
    bool has_state; // it came, and can repair us
    int64_t opened_us, repaired_us;
    uint32_t strikes, logs;
} recovery;

struct instep_client {
    instep_client_config config; // its strings are cleared
    instep_client_info info;
    instep_view view;
    char *corrupt_field;
    rules *rules;
    instep_seat *lobby;
    build_info server_build;

    steady_clock clock;
    uint64_t began_us; // this update, by the stopwatch
    wire wire;
    channel channel;
    pacing pacing;
    recorder recorder;
    event_queue events;
    effect_filter effects;
    buffer message;

    contact contact;
    feed feed;
    confirmed confirmed;
    own_input input;
    prediction prediction;
    recovery recovery;
};

// The newest tick whose frame has come.
static inline uint64_t received_tick(const instep_client *client) {
    return client->feed.frames.end - 1;
}

static inline int64_t seal_us_of(const instep_client *client, uint64_t tick) {
    return seal_time(client->feed.epoch_us, tick, client->info.setup.tick_rate);
}

// Whether our loop means to stay in time and in sync, and so takes a snapshot when it is neither.
static inline bool loop_is_exact(const instep_client *client) {
    return plan_steps(client->info.loop, (step_demand){0}).exact;
}

static inline bool is_active(const instep_client *client) {
    return !client->contact.leaving && !instep_phase_is_over(client->info.phase);
}

// An event about us, on the tick that we are at.
static inline instep_event own_event(const instep_client *client, instep_event_kind kind) {
    return (instep_event){.kind = kind,
                          .tick = client->info.tick,
                          .seat = client->info.seat,
                          .name = client->contact.join.name};
}

// How far into a tick `elapsed_us` is, from 0 to 1.
static inline float tick_fraction(const instep_client *client, int64_t elapsed_us) {
    const int64_t tick_us = client->pacing.tick_us;
    return (float)clamp_i64(elapsed_us, 0, tick_us) / (float)tick_us;
}

// create.c
instep_status client_take_game(instep_client *client, const instep_game *game, instep_error *error);
instep_status client_take_welcome(instep_client *client, const welcome *greeting,
                                  instep_error *error);

// contact.c
void contact_receive(instep_client *client, uint64_t reading_us);
void contact_send(instep_client *client);
// Gives up on a server that never answers or has gone, and finishes leaving.
void contact_watch(instep_client *client);
// Says goodbye, after which the phase is INSTEP_PHASE_FAILED if there is a `why`, or else ended.
void contact_leave(instep_client *client, const instep_error *why);
// Writes up what is unfinished and closes the log.
void contact_close_logs(instep_client *client);

// feed.c: reads whatever messages have come.
void feed_read(instep_client *client);
void feed_ask_for_snapshot(instep_client *client);

// stepping.c
// Begins at tick 0, which should have this check.
void stepping_start(instep_client *client, uint32_t check);
// Takes a state of the server's. False, having failed the client, if it makes no sense.
bool stepping_load(instep_client *client, const snapshot *state);
// Steps the frames that are due, and points the view at the result.
void stepping_update(instep_client *client);

// input.c
void input_sample(instep_client *client);
// Forgets our inputs as a frame shows them sealed.
void input_note_frame(instep_client *client, span body);
void input_note_landed(instep_client *client, uint64_t commands);
// Whether labels follow the frames that we step, rather than the lead clock.
bool input_follows_frames(const instep_client *client);

// prediction.c
void prediction_note_frame(instep_client *client, uint64_t tick, span body);
// Runs ahead of the confirmed world, and points the view there.
void prediction_update(instep_client *client);
uint64_t effect_window_ticks(const instep_client *client);

// recovery.c
// Our state of the tick just stepped, in `confirmed.encoded`, is not the server's.
void recovery_begin(instep_client *client);
void recovery_take_evidence(instep_client *client, uint64_t tick, reader *packed);
void recovery_update(instep_client *client);
// Saves the open case with whatever is known.
void recovery_close_case(instep_client *client);
// The oldest frame that is still needed.
uint64_t recovery_first_frame(const instep_client *client);
void recovery_free(recovery *r);

#endif
