// The exchanges with the server that put a wrong or stale world right.
#include "client/core/match/parts.h"
#include "log/pack.h"
#include "protocol/limits.h"

void repair_ask_for_snapshot(client_match *m, snapshot_need need) {
    if (!m->schedule.snapshot_asked && m->state != CLIENT_FETCHING) {
        m->schedule.snapshot_asked = true;
        send_live(m, &(up_message){UP_SNAPSHOT, .snapshot = {m->schedule.snapshots, need}});
    }
}

void repair_follow_load(client_match *m) {
    if (!simulation_has_world(&m->sim)) {
        client_match_set_state(m, CLIENT_CATCHING_UP);
        m->schedule.snapshot_asked = false;
        repair_ask_for_snapshot(m, NEED_ANOTHER);
    }
}

// Sends states of `tick`, which have been packed, and frees them. False if memory had run out.
static bool send_states(client_match *m, up_kind kind, uint64_t tick, buffer *packed) {
    const bool is_whole = !packed->failed;
    if (is_whole) {
        up_put(channel_stream(m->config.channel, LANE_BULK),
               &(up_message){kind, .evidence = {tick, buffer_span(packed)}});
    }
    buffer_free(packed);
    return is_whole;
}

void repair_donate(client_match *m, uint64_t tick) {
    const span state = history_snapshot(&m->sim.checks.history, tick).state;
    // However much a server asks for, it cannot make states pile up here.
    const int64_t backlog = channel_backlog(m->config.channel, LANE_BULK);
    if ((size_t)backlog > bulk_limit(m->sim.checks.history.largest_bytes)) {
        return;
    }
    buffer packed = {0};
    pack_put(&packed, state);
    if (!send_states(m, UP_DONATION, tick, &packed)) {
        events_warn_of_memory(m->sim.config.events, tick, "the relay gets no state from us");
    }
}

void repair_report_desync(client_match *m) {
    const desync_record *record = recovery_take_report(&m->sim);
    if (!record) {
        return;
    }
    send_live(m, &(up_message){UP_DESYNC, .desync = {record->tick, record->agreed.tick,
                                                     record->loop, record->tied}});

    // Where both sides know the size of the agreed state, the server takes no more than that would
    // justify.
    const bool is_sized = !m->sim.config.header.relayed && !m->sim.config.rules->hashes_itself;
    const size_t most =
        bulk_limit(is_sized ? record->agreed.state.size : m->sim.max_snapshot_bytes) / 2 - 1024;
    const size_t most_packed = most - most / 64;
    const bool state_fits = record->client_state.size <= most_packed || record->tick == 0;
    buffer packed = {0};
    pack_put(&packed, state_fits ? record->client_state : (span){0});
    pack_put(&packed,
             record->client_before.size <= most_packed ? record->client_before : (span){0});
    if (!send_states(m, UP_EVIDENCE, record->tick, &packed)) {
        events_warn_of_memory(m->sim.config.events, record->tick,
                              "the server gets no evidence of the desync");
    }
}

static instep_status load_evidence(client_match *m, const snapshot *state, instep_error *error) {
    const uint32_t check = frame_queue_entry(&m->sim.frames, state->tick)->check;
    const instep_status status = simulation_load(&m->sim, state, check, error);
    if (status == INSTEP_OK) {
        repair_follow_load(m);
    }
    return status;
}

instep_status repair_update(client_match *m, instep_error *error) {
    if (simulation_holds_up_checks(&m->sim)) {
        repair_ask_for_snapshot(m, NEED_REPAIR);
    }
    if (m->sim.in_sync) {
        return INSTEP_OK;
    }
    snapshot state;
    const bool is_arriving = channel_bulk_is_arriving(m->config.channel, clock_of(m)->now_us);
    switch (recovery_advise(&m->sim, m->schedule.ended, is_arriving, &state, error)) {
    case REPAIR_FROM_EVIDENCE:
        return load_evidence(m, &state, error);
    case REPAIR_FROM_SNAPSHOT:
        repair_ask_for_snapshot(m, NEED_REPAIR);
        return INSTEP_OK;
    case REPAIR_HOPELESS:
        return INSTEP_ERROR_DESYNC;
    default:
        return INSTEP_OK;
    }
}
