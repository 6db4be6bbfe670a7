// States for clients: a snapshot for one who joins late or has fallen far behind, and the server's
// side of the evidence for one who reports a desync.
#include <assert.h>
#include <inttypes.h>

#include "protocol/limits.h"
#include "server/core/room/parts.h"

enum {
    SECONDS_PER_STATE = 3,
    STATE_BURST = 16,
    LOGS_PER_CLIENT = 4,
    EVIDENCE_WAIT_US = 60 * SECOND
};

// Counts a state against what one client may ask for. False if it has had too many of late.
static bool may_have_state(const room *r, session *s) {
    return token_bucket_take(&s->limits.states, SECONDS_PER_STATE, 1,
                             SECONDS_PER_STATE * STATE_BURST, r->config.clock->now_us);
}

static void send_state(session *s, down_kind kind, uint64_t tick, span packed) {
    buffer *out = channel_stream(s->channel, LANE_BULK);
    out->failed |= !packed.data;
    down_put(out, &(down_message){kind, .state = {tick, packed}});
}

// Snapshots -----------------------------------------------------------------------------------

// Returns whether it sent one.
static bool send_snapshot(room *r, session *s) {
    // Only once it has taken all that went before, so one that never acknowledges costs no more.
    span packed;
    if (channel_backlog(s->channel, LANE_LIVE) > 0 || channel_backlog(s->channel, LANE_BULK) > 0 ||
        !may_have_state(r, s) ||
        archive_pack_state(&r->match->archive, r->match->tick, &packed) != STATE_READY) {
        return false;
    }
    session_set_state(r, s, SESSION_LOADING);
    match_describe(r->match, s->seat, channel_stream(s->channel, LANE_LIVE));
    send_state(s, DOWN_SNAPSHOT, r->match->tick, packed);
    s->snapshot_end = channel_offsets(s->channel, LANE_BULK).written;
    s->snapshots++;
    return true;
}

// Desyncs -------------------------------------------------------------------------------------

static void close_report(room *r, session *s) {
    desync_case_close(s->report.evidence, &r->match->archive);
    s->report = (desync_report){.next_tick = s->report.next_tick};
}

bool states_take_report(room *r, session *s, const up_desync *report) {
    archive *logs = &r->match->archive;
    if (report->tick > r->match->tick || report->tick < s->report.next_tick ||
        report->agreed_tick > sub_or_zero(report->tick, 1)) {
        return false;
    }
    const size_t unsent = (size_t)channel_backlog(s->channel, LANE_BULK);
    if (unsent > bulk_limit(logs->referee->largest_snapshot_bytes) || !may_have_state(r, s)) {
        session_drop(r, s, INSTEP_ERROR_DESYNC,
                     "it reported desyncs faster than they can be repaired");
        return true;
    }
    r->desyncs++;
    recorder_mark_desync(&logs->recorder, report->tick, s->seat);
    session_event(r, s, INSTEP_EVENT_DESYNC, report->tick, "desynced on tick %" PRIu64,
                  report->tick);

    close_report(r, s);
    s->report = (desync_report){.state = REPORT_UNANSWERED,
                                .next_tick = report->tick + 1,
                                .opened_us = r->config.clock->awake_us};
    if (s->limits.desync_logs < LOGS_PER_CLIENT) {
        desync_record record = {.tick = report->tick,
                                .agreed.tick = report->agreed_tick,
                                .seat = s->seat,
                                .loop = report->loop,
                                .client_build = s->build};
        memcpy(record.name, s->name, sizeof s->name);
        s->report.evidence = desync_case_open(logs, &record);
        s->limits.desync_logs += s->report.evidence != NULL;
    }
    return true;
}

bool states_take_evidence(room *r, session *s, const up_evidence *evidence) {
    desync_report *report = &s->report;
    if (evidence->tick >= report->next_tick) {
        return false;
    }
    if (report->evidence && !report->has_evidence && evidence->tick + 1 == report->next_tick) {
        report->has_evidence = true;
        desync_case_add_evidence(report->evidence, &r->match->archive, evidence->packed);
    }
    return true;
}

// Returns whether there was anything to do.
static bool work_on_report(room *r, session *s) {
    desync_report *report = &s->report;
    assert(report->state != REPORT_NONE);
    span packed;
    if (report->state == REPORT_UNANSWERED && s->state != SESSION_ENDED &&
        archive_pack_state(&r->match->archive, report->next_tick - 1, &packed) != STATE_PENDING) {
        report->state = REPORT_ANSWERED;
        send_state(s, DOWN_EVIDENCE, report->next_tick - 1, packed);
        return true;
    }
    if (report->has_evidence || r->config.clock->awake_us - report->opened_us > EVIDENCE_WAIT_US) {
        close_report(r, s);
        return true;
    }
    return false;
}

// Compression comes just after a frame has gone out, one state at a time, so that it makes no tick
// late. Joiners of one tick share a snapshot.
void states_work(room *r) {
    EACH_SESSION(r, s) {
        if (s->report.state != REPORT_NONE && work_on_report(r, s)) {
            return;
        }
    }
    bool sent = false;
    EACH_SESSION(r, s) {
        sent |= s->state == SESSION_OWED_STATE && send_snapshot(r, s);
    }
    if (!sent) {
        archive_add_keyframe_if_due(&r->match->archive);
    }
}
