// What the server says about the match.
#include "client/core/match/parts.h"
#include "protocol/wire_frame.h"

static instep_status out_of_turn(instep_error *error) {
    return error_set(error, INSTEP_ERROR_DAMAGED, "the server sent a message that is out of turn");
}

static void expect_frames_after(client_match *m, uint64_t tick) {
    simulation_expect_frames_after(&m->sim, tick);
    // A guess, until the clock message that follows.
    m->schedule.epoch_us += channel_get_status(m->config.channel)->peer_us - seal_us_of(m, tick);
}

static instep_status take_start(client_match *m, const down_start *start, instep_error *error) {
    if (m->state != CLIENT_LOBBY) {
        return out_of_turn(error);
    }
    expect_frames_after(m, 0);
    m->schedule.waiting_for = INSTEP_NO_SEAT;
    const instep_status status = simulation_start(&m->sim, start->check, error);
    if (status == INSTEP_OK) {
        client_match_set_state(m, CLIENT_LIVE);
        repair_report_desync(m);
    }
    return status;
}

static instep_status take_from(client_match *m, const down_from *from, instep_error *error) {
    if (m->state == CLIENT_LOBBY || (frames_are_flowing(m) && from->tick < received_tick(m))) {
        return out_of_turn(error);
    }
    client_match_set_state(m, CLIENT_FETCHING);
    expect_frames_after(m, from->tick);
    m->schedule.snapshot_asked = false;
    m->schedule.snapshot_announced = true;
    m->schedule.snapshots++;
    m->schedule.old_frames = from->old_frames;
    input_note_snapshot(m, from);
    return INSTEP_OK;
}

static instep_status take_snapshot(client_match *m, const down_state *state, instep_error *error) {
    if (!m->schedule.snapshot_announced) {
        return INSTEP_ERROR_BUSY; // the live lane has yet to announce it
    }
    m->schedule.snapshot_announced = false;
    if (state->withdrawn) {
        return INSTEP_OK; // the server will announce another
    }
    const instep_status status = simulation_load_packed(&m->sim, state->tick, state->packed, error);
    if (status == INSTEP_OK) {
        client_match_set_state(m, CLIENT_LIVE);
        m->schedule.load_backlog = received_tick(m) - state->tick;
    }
    return status;
}

static void take_clock(client_match *m, const down_clock *clock) {
    const int64_t expected = channel_get_status(m->config.channel)->peer_us / WIRE_TIME_US;
    const int64_t seal_us = unwrap(clock->seal_time, 32, expected) * WIRE_TIME_US;
    m->schedule.epoch_us += seal_us - seal_us_of(m, received_tick(m) + 1);
}

static instep_status take_frame(client_match *m, sealed_frame frame, instep_error *error) {
    if (m->schedule.ended) {
        return out_of_turn(error);
    }
    const uint32_t seat_count = m->sim.config.header.setup.seat_count;
    if (wire_frame_differs(seat_count)) {
        if (!wire_frame_decode(frame.body, seat_count, m->sim.config.rules->held_size, &m->frame)) {
            return error_set(error, INSTEP_ERROR_DAMAGED,
                             "the server sent a frame that is damaged");
        }
        if (m->frame.failed) {
            return error_no_memory(error);
        }
        frame.body = buffer_span(&m->frame);
    }
    const int64_t seal_us = seal_us_of(m, received_tick(m) + 1);
    const instep_status status = simulation_add_frame(&m->sim, frame, seal_us, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (m->schedule.old_frames > 0) {
        m->schedule.old_frames--;
    } else {
        pacing_note_arrival(&m->pacing, seal_us, clock_of(m));
    }
    input_note_frame(m, frame.body);
    return INSTEP_OK;
}

// The messages that make sense only among frames.
static instep_status take_play(client_match *m, const down_message *message, instep_error *error) {
    switch (message->kind) {
    case DOWN_FRAME:
        return take_frame(m, message->frame, error);
    case DOWN_CLOCK:
        take_clock(m, &message->clock);
        return INSTEP_OK;
    case DOWN_PAUSE:
        m->schedule.pause = message->pause;
        return INSTEP_OK;
    case DOWN_LATE:
        m->input.late_count += message->late.inputs;
        return INSTEP_OK;
    default:
        return out_of_turn(error);
    }
}

instep_status client_match_take(client_match *m, const down_message *message, instep_error *error) {
    switch (message->kind) {
    case DOWN_START:
        return take_start(m, &message->start, error);
    case DOWN_FROM:
        return take_from(m, &message->from, error);
    case DOWN_SNAPSHOT:
        return take_snapshot(m, &message->state, error);
    case DOWN_EVIDENCE:
        return recovery_take_evidence(&m->sim, message->state.tick,
                                      message->state.withdrawn ? (span){0} : message->state.packed,
                                      error);
    case DOWN_WAITING:
        m->schedule.waiting_for = message->waiting.seat;
        return INSTEP_OK;
    case DOWN_END:
        if (!m->schedule.ended) {
            m->schedule.ended = true;
            m->schedule.ended_us = clock_of(m)->awake_us;
        }
        return INSTEP_OK;
    default:
        return frames_are_flowing(m) ? take_play(m, message, error) : out_of_turn(error);
    }
}

void client_match_note_packet(client_match *m) {
    pacing_note_ack(&m->pacing, m->config.channel, clock_of(m)->now_us);
    // While no frames come, packets are timed in their place.
    if (!frames_are_flowing(m) || m->schedule.pause.paused) {
        pacing_note_arrival(&m->pacing, channel_get_status(m->config.channel)->peer_us,
                            clock_of(m));
    }
}
