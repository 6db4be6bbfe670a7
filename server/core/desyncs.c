// A client's report of a desync: the server's side of the evidence is copied at once, sent to the
// client, and written down when the client's side arrives.
#include <inttypes.h>

#include "base/memory.h"
#include "log/pack.h"
#include "server/core/core.h"

enum {
    // What clients can make us write, however much they lie.
    LOGS_PER_CLIENT = 4,
    LOGS_PER_MATCH = 64,
    LOG_BYTES_PER_MATCH = 256 * 1024 * 1024,
    EVIDENCE_WAIT_US = 60 * SECOND,
    MOST_FRAMES = 8 * CONTEXT_FRAMES
};

struct desync_case {
    desync_record record;
    bool to_log; // false past the limits: the client still gets its answer
    bool answered, complete;
    int64_t opened_us;
    buffer kept; // our states and frames
    buffer client_state, client_before;
    sealed_frame frames[MOST_FRAMES];
};

// `kept` has room already, so earlier copies stay where they are.
static span keep(desync_case *c, span bytes) {
    if (!bytes.data) {
        return bytes;
    }
    put_bytes(&c->kept, bytes.data, bytes.size);
    return (span){c->kept.data + c->kept.size - bytes.size, bytes.size};
}

// Points the record at history, and returns how many bytes that refers to.
static size_t gather(desync_case *c, const history *past, uint64_t agreed_tick) {
    desync_record *record = &c->record;
    record->agreed = record->tick > 0 ? history_snapshot(past, agreed_tick) : (snapshot){0};
    record->server_state = history_snapshot(past, record->tick).state;
    size_t bytes =
        record->agreed.roster.size + record->agreed.state.size + record->server_state.size;

    const uint64_t oldest = max_u64(1, sub_or_zero(past->end, past->capacity));
    record->first_frame_tick = max_u64(oldest, sub_or_zero(agreed_tick + 1, CONTEXT_FRAMES));
    record->frames = c->frames;
    for (uint64_t tick = record->first_frame_tick;
         tick <= record->tick + CONTEXT_FRAMES && tick < past->end &&
         record->frame_count < MOST_FRAMES;
         tick++) {
        const moment *m = history_at(past, tick);
        c->frames[record->frame_count++] =
            (sealed_frame){buffer_span(&m->frame), (uint32_t)m->hash};
        bytes += m->frame.size;
    }
    return bytes;
}

static void preserve(instep_server *server, session *s, desync_case *c, uint64_t agreed_tick) {
    const size_t bytes = gather(c, &server->history, agreed_tick);
    const size_t most_bytes = bytes + bulk_limit(server->history.largest_bytes);
    c->to_log = s->desync_logs < LOGS_PER_CLIENT && server->desync_logs < LOGS_PER_MATCH &&
                server->desync_log_bytes + most_bytes <= LOG_BYTES_PER_MATCH &&
                buffer_grow(&c->kept, bytes);
    if (!c->to_log) {
        return;
    }
    s->desync_logs++;
    server->desync_logs++;
    server->desync_log_bytes += most_bytes;
    desync_record *record = &c->record;
    record->agreed.roster = keep(c, record->agreed.roster);
    record->agreed.state = keep(c, record->agreed.state);
    record->server_state = keep(c, record->server_state);
    for (uint32_t i = 0; i < record->frame_count; i++) {
        c->frames[i].body = keep(c, c->frames[i].body);
    }
}

static bool may_report(instep_server *server, session *s) {
    const size_t unsent = outbox_backlog(&s->channel.out[LANE_BULK]);
    if (unsent > bulk_limit(server->history.largest_bytes) || !session_may_have_state(server, s)) {
        session_drop(server, s, INSTEP_ERROR_DESYNC,
                     "it reported desyncs faster than they can be repaired");
        return false;
    }
    return true;
}

void desync_report(instep_server *server, session *s, reader *report) {
    const uint64_t tick = get_varint(report);
    const uint64_t agreed_tick = get_varint(report);
    const instep_loop loop = (instep_loop)get_bounded(report, INSTEP_LOOP_DELTA);
    if (tick > server->info.tick || tick < s->next_report_tick ||
        agreed_tick > sub_or_zero(tick, 1)) {
        reader_fail(report);
    }
    if (!reader_done(report) || !may_report(server, s)) {
        return;
    }
    s->next_report_tick = tick + 1;
    server->info.desyncs++;
    recorder_mark_desync(&server->recorder, tick, s->seat);
    session_event(server, s, INSTEP_EVENT_DESYNC, tick, "desynced on tick %" PRIu64, tick);

    desync_close(server, s);
    desync_case *c = s->desync = memory_allocate(1, sizeof *c);
    if (!c) {
        session_drop(server, s, INSTEP_ERROR_MEMORY, "the server ran out of memory");
        return;
    }
    c->opened_us = server->clock.awake_us;
    c->record = (desync_record){.tick = tick,
                                .seat = s->seat,
                                .loop = loop,
                                .server_build = server->recorder.header.build,
                                .client_build = s->build};
    memcpy(c->record.name, s->name, sizeof s->name);
    preserve(server, s, c, agreed_tick);
}

bool desync_evidence(instep_server *server, session *s, reader *evidence) {
    const uint64_t tick = get_varint(evidence);
    desync_case *c = s->desync;
    if (tick >= s->next_report_tick) {
        return false;
    }
    if (c && !c->complete && c->record.tick == tick) {
        c->complete = true;
        if (c->to_log) {
            const size_t most = min_u64(world_max_snapshot_size(server->world),
                                        bulk_limit(server->history.largest_bytes) / 2);
            const span state = pack_get(evidence, most, &c->client_state);
            const span before = pack_get(evidence, most, &c->client_before);
            c->record.client_state = reader_done(evidence) ? state : (span){0};
            c->record.client_before = reader_done(evidence) ? before : (span){0};
        }
    }
    return true;
}

void desync_close(instep_server *server, session *s) {
    desync_case *c = s->desync;
    if (!c) {
        return;
    }
    if (c->to_log) {
        recorder_desync(&server->recorder, &c->record);
    }
    buffer_free(&c->kept);
    buffer_free(&c->client_state);
    buffer_free(&c->client_before);
    memory_free(c);
    s->desync = NULL;
}

bool desync_work(instep_server *server, session *s) {
    desync_case *c = s->desync;
    if (c && !c->answered && !s->ended) {
        c->answered = true;
        snapshot_send(server, s, DOWN_EVIDENCE, c->record.tick);
        return true;
    }
    if (c && (c->complete || server->clock.awake_us - c->opened_us > EVIDENCE_WAIT_US)) {
        desync_close(server, s);
        return true;
    }
    return false;
}
