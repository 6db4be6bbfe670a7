// The exchanges with the server that put a wrong or stale world right.
#include <inttypes.h>

#include "client/core/match/parts.h"
#include "log/pack.h"
#include "protocol/limits.h"

void repair_ask_for_snapshot(client_match *m) {
    if (!m->schedule.snapshot_asked && m->state != CLIENT_FETCHING) {
        m->schedule.snapshot_asked = true;
        send_live(m, &(up_message){UP_SNAPSHOT, .snapshot = {m->schedule.snapshots}});
    }
}

void repair_report_desync(client_match *m) {
    const desync_record *record = recovery_take_report(&m->sim);
    if (!record) {
        return;
    }
    send_live(
        m, &(up_message){UP_DESYNC, .desync = {record->tick, record->agreed.tick, record->loop}});

    // The server takes no more than its own states would justify.
    const size_t most = bulk_limit(record->agreed.state.size) / 2 - 1024;
    const size_t most_packed = most - most / 64;
    const bool state_fits = record->client_state.size <= most_packed || record->tick == 0;
    buffer packed = {0};
    pack_put(&packed, state_fits ? record->client_state : (span){0});
    pack_put(&packed,
             record->client_before.size <= most_packed ? record->client_before : (span){0});
    if (packed.failed) {
        events_warn_of_memory(m->sim.config.events, record->tick,
                              "the server gets no evidence of the desync");
    } else {
        up_put(channel_stream(m->config.channel, LANE_BULK),
               &(up_message){UP_EVIDENCE, .evidence = {record->tick, buffer_span(&packed)}});
    }
    buffer_free(&packed);
}

instep_status repair_update(client_match *m, instep_error *error) {
    if (m->sim.in_sync) {
        return INSTEP_OK;
    }
    snapshot state;
    const bool is_arriving = channel_bulk_is_arriving(m->config.channel, clock_of(m)->now_us);
    switch (recovery_advise(&m->sim, m->schedule.ended, is_arriving, &state)) {
    case REPAIR_FROM_EVIDENCE:
        return simulation_load(&m->sim, &state, error);
    case REPAIR_FROM_SNAPSHOT:
        repair_ask_for_snapshot(m);
        return INSTEP_OK;
    case REPAIR_HOPELESS:
        return error_set(
            error, INSTEP_ERROR_DESYNC,
            "left the match after %" PRIu32 " desyncs in a row, the first on tick %" PRIu64
            ": this build does not play the game as the server's does; `instep desync` explains "
            "the logs",
            m->sim.recovery.strikes, m->sim.recovery.first_desync_tick);
    default:
        return INSTEP_OK;
    }
}
