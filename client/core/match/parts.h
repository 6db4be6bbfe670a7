// What the files of the client's match ask of one another.
#ifndef CLIENT_CORE_MATCH_PARTS_H
#define CLIENT_CORE_MATCH_PARTS_H

#include "base/life_cycle.h"
#include "client/core/match/match.h"
#include "protocol/up.h"

static inline void client_match_set_state(client_match *m, client_match_state next) {
    const unsigned behind = TO(CLIENT_FETCHING) | TO(CLIENT_CATCHING_UP);
    ASSERT_MOVE(
        m->state, next, [CLIENT_LOBBY] = TO(CLIENT_LIVE) | TO(CLIENT_OWED_STATE),
        [CLIENT_OWED_STATE] = behind, [CLIENT_FETCHING] = TO(CLIENT_LIVE) | TO(CLIENT_FETCHING),
        [CLIENT_CATCHING_UP] = TO(CLIENT_LIVE) | TO(CLIENT_CATCHING_UP),
        [CLIENT_LIVE] = TO(CLIENT_PAUSED) | behind, [CLIENT_PAUSED] = TO(CLIENT_LIVE) | behind);
    assert(next < CLIENT_LIVE || simulation_has_world(&m->sim));
    m->state = next;
}

// Whether the server has said which tick's frame comes next.
static inline bool frames_are_flowing(const client_match *m) {
    return m->state != CLIENT_LOBBY && m->state != CLIENT_OWED_STATE &&
           m->schedule.past == PAST_NONE;
}

// Whether a client that is behind is sent the frames that it has missed.
static inline bool joins_by_catching_up(const client_match *m) {
    return m->sim.config.header.relayed || !m->sim.config.rules->can_save;
}

static inline instep_status out_of_turn(instep_error *error) {
    return error_set(error, INSTEP_ERROR_DAMAGED, "the server sent a message that is out of turn");
}

static inline const steady_clock *clock_of(const client_match *m) {
    return m->sim.config.clock;
}

static inline uint32_t tick_rate(const client_match *m) {
    return m->sim.config.header.setup.tick_rate;
}

static inline uint64_t received_tick(const client_match *m) {
    return simulation_received_tick(&m->sim);
}

static inline int64_t seal_us_of(const client_match *m, uint64_t tick) {
    return seal_time(m->schedule.epoch_us, tick, tick_rate(m));
}

static inline void send_live(const client_match *m, const up_message *message) {
    up_put(channel_stream(m->config.channel, LANE_LIVE), message);
}

// repair.c
void repair_ask_for_snapshot(client_match *m, snapshot_need need);
// After a load: if the state was refused, asks for another.
void repair_follow_load(client_match *m);
// Sends a relay our state of a tick, or says that we have none.
void repair_donate(client_match *m, uint64_t tick);
// Tells the server of a desync that has just been found, if one has.
void repair_report_desync(client_match *m);
instep_status repair_update(client_match *m, instep_error *error);

// frames.c: each takes a message that is on the live lane, or inside a DOWN_PAST.
instep_status frames_take_frame(client_match *m, const down_message *message, int64_t seal_us,
                                span *body, instep_error *error);
instep_status frames_take_checks(client_match *m, const down_checks *news, instep_error *error);

// catch_up.c
instep_status catch_up_take_snapshot(client_match *m, const down_state *state, instep_error *error);
instep_status catch_up_take_past(client_match *m, const down_past *past, instep_error *error);
instep_status catch_up_take_from(client_match *m, const down_from *from, instep_error *error);

// playout.c
void playout_show_confirmed(client_match *m);
// Completes the view, unless the program has never asked for one.
void playout_show_previous(client_match *m);
instep_status playout_step(client_match *m, uint64_t began_us, instep_error *error);
// Runs ahead of the confirmed world, if that is wanted, and points the view there.
void playout_predict(client_match *m);

// input.c
instep_status input_sample(client_match *m, instep_error *error);
// Forgets our inputs as a frame shows them sealed, or as a snapshot's announcement does.
void input_note_frame(client_match *m, span body);
void input_note_snapshot(client_match *m, const down_from *from);
// Whether input is for a tick counted from the frames that we step, rather than by the lead clock.
bool input_follows_frames(const client_match *m);
// How far past the tick that we have stepped it then is.
uint64_t input_delay_ticks(const client_match *m);

#endif
