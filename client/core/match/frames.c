// Frames and checks, from the wire into the simulation.
#include "client/core/match/parts.h"
#include "protocol/wire_frame.h"

instep_status frames_take_frame(client_match *m, const down_message *message, int64_t seal_us,
                                span *body, instep_error *error) {
    simulation *sim = &m->sim;
    const bool has_check = message->kind == DOWN_FRAME;
    const bool is_past_end = m->schedule.ended && m->schedule.past == PAST_NONE;
    if (is_past_end || has_check == sim->config.header.relayed ||
        (has_check && sim->frames.checked_end != sim->frames.end)) {
        return out_of_turn(error);
    }
    *body = message->frame.body;
    const uint32_t seat_count = sim->config.header.setup.seat_count;
    if (wire_frame_differs(seat_count)) {
        if (!wire_frame_decode(*body, seat_count, sim->config.rules->held_size, &m->frame)) {
            return error_set(error, INSTEP_ERROR_DAMAGED,
                             "the server sent a frame that is damaged");
        }
        if (m->frame.failed) {
            return error_no_memory(error);
        }
        *body = buffer_span(&m->frame);
    }
    const instep_status status = simulation_add_frame(sim, *body, seal_us, error);
    if (status == INSTEP_OK && has_check) {
        simulation_add_check(sim, message->frame.check, CHECK_SURE);
    }
    return status;
}

instep_status frames_take_checks(client_match *m, const down_checks *news, instep_error *error) {
    if (!m->sim.config.header.relayed && news->basis != CHECK_SURE) {
        return out_of_turn(error);
    }
    m->schedule.checks_ended = news->checks.size == 0;
    for (reader in = reader_of(news->checks); in.left > 0;) {
        if (!simulation_add_check(&m->sim, (uint32_t)get_uint(&in, 4), news->basis)) {
            return out_of_turn(error);
        }
    }
    repair_report_desync(m);
    return INSTEP_OK;
}
